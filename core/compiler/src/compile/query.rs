//! Lowers a query: to a `best` if one row decides, and otherwise to a ranking. Where a list is wanted, to a list and a filter.

use ethogram_model::expression::{Expr, ExprKind};
use ethogram_model::project::{Formula, NamedExpression, Score, ThingQuery, Type};
use ethogram_runtime::internal::definition::{ExprIx, Math, Op, ScoreRow};
use ethogram_runtime::internal::limits::{MAX_SCORES, MAX_SURVEY_DEPTH};

use super::typing::{Typed, Typer, Typing, mistake};
use crate::source_map::{FilterRow, QueryRows};
use crate::vocabulary::Meaning;

/// A sensor's list, and what a thing in it must pass.
pub(super) struct Candidates {
    pub list: ExprIx,
    /// In the order in which they are tested. Each is about `it`, one survey further in than the list.
    pub filters: Vec<FilterRow>,
}

impl<'p> Typer<'_, 'p> {
    /// A sensor that gives a list, or a query.
    pub(super) fn candidates(&mut self, expr: &Expr) -> Typing<Candidates> {
        let Some((named, query, arguments)) = self.query_in(expr) else {
            return Ok(Candidates { list: self.expect(expr, &Type::Things)?, filters: Vec::new() });
        };
        let write = |inner: &mut Typer<'_, 'p>| inner.deeper(expr, |inner| inner.filtered(query));
        self.apply(expr, named, arguments, write).map(|(candidates, _)| candidates)
    }

    fn query_in<'e>(&mut self, expr: &'e Expr) -> Option<(&'p NamedExpression, &'p ThingQuery, &'e [Expr])> {
        let (name, meaning, arguments): (_, Meaning, &[Expr]) = match &expr.kind {
            ExprKind::Name(name) => (name, self.vocabulary.meaning(name, None)?, &[]),
            ExprKind::Call(name, arguments) => (name, self.vocabulary.applied(name)?, arguments),
            _ => return None,
        };
        let named = self.vocabulary.expression_meant(meaning)?;
        let query = named.query()?;
        self.mention(meaning, name, expr);
        Some((named, query, arguments))
    }

    fn filtered(&mut self, query: &ThingQuery) -> Typing<Candidates> {
        let among = self.read(&query.among, "Where to look")?;
        let mut candidates = self.candidates(&among)?;
        let Some(named) = self.vocabulary.expression else { return Ok(candidates) };
        for (row, filter) in query.filters.iter().enumerate().filter(|(_, filter)| !filter.is_blank()) {
            let filter = self.read(filter, "A filter")?;
            let at = self.about_each(|typer| typer.expect(&filter, &Type::YesNo))?;
            candidates.filters.push(FilterRow { at, query: named.id, row });
        }
        Ok(candidates)
    }

    /// Runs `write` where `it` is each thing of one more list.
    pub(super) fn about_each<T>(&mut self, write: impl FnOnce(&mut Self) -> Typing<T>) -> Typing<T> {
        self.surveys += 1;
        let around = self.setting;
        self.setting.it = Some(self.surveys);
        self.setting.draws_for = Some(self.surveys);
        let written = write(self);
        self.setting.it = around.it;
        self.setting.draws_for = around.draws_for;
        self.surveys -= 1;
        written
    }

    /// One test for a query's filters, and then a further one.
    pub(super) fn passing_all(&mut self, filters: &[FilterRow], further: Option<ExprIx>) -> Option<ExprIx> {
        let tests: Vec<ExprIx> = filters.iter().map(|filter| filter.at).chain(further).collect();
        if tests.len() > 1 { Some(self.push(Type::YesNo, Op::All(tests)).at) } else { tests.first().copied() }
    }

    /// Its best thing.
    pub(super) fn query(&mut self, query: &ThingQuery) -> Typing<(ExprIx, QueryRows)> {
        let whole = Expr::name("");
        refuse_many_scores(query)?;
        let Candidates { list, filters } = self.filtered(query)?;
        let filter = self.passing_all(&filters, None);
        let mut scores = Vec::new();
        for score in &query.scores {
            scores.push(self.about_each(|typer| typer.score(score))?);
        }
        let op = match (&query.scores[..], &scores[..]) {
            ([], _) => Op::Survey { list, filter, score: Some(self.number(0.0)) },
            ([only], &[value]) if is_positive(&only.weight) => Op::Survey { list, filter, score: Some(value) },
            _ => {
                let row = |(score, &value): (&Score, &ExprIx)| Ok(ScoreRow { weight: self.weight(score)?, value });
                Op::Rank { list, filter, rows: query.scores.iter().zip(&scores).map(row).collect::<Typing<_>>()? }
            }
        };
        Ok((self.push_survey(&whole, Type::Thing, op)?.at, QueryRows { list, filters, scores }))
    }

    fn number(&mut self, number: f32) -> ExprIx {
        self.push(Type::Number, Op::Constant(number.into())).at
    }

    fn weight(&mut self, score: &Score) -> Typing<ExprIx> {
        if score.weight.is_blank() {
            return Ok(self.number(1.0));
        }
        let weight = self.read(&score.weight, "A weight")?;
        self.expect(&weight, &Type::Number)
    }

    /// A number about `it` that is higher for the better thing.
    pub(super) fn score(&mut self, score: &Score) -> Typing<ExprIx> {
        let value = if score.prefer.is_by_distance() {
            let place = self.read(&score.value, "What to measure the distance from")?;
            if self.vocabulary.locator().is_none() {
                let message = "This goes by distance, and no sensor is marked as giving a thing’s position.".into();
                return Err(mistake("wrong-type", &place, message, "Mark one in the game model, or go by a number."));
            }
            let own = self.expect(&ExprKind::It.into(), &Type::Position)?;
            let other = self.expect(&place, &Type::Position)?;
            self.push(Type::Number, Op::Math(Math::Distance, vec![own, other])).at
        } else {
            let value = self.read(&score.value, "What to score by")?;
            let typed = self.infer(&value, None)?;
            if typed.ty == Type::YesNo {
                let [yes, no] = [1.0, 0.0].map(|number| self.number(number));
                self.push(Type::Number, Op::If(typed.at, yes, no)).at
            } else {
                self.convert(&value, typed, &Type::Number)?
            }
        };
        if score.prefer.wants_less() {
            return Ok(self.push(Type::Number, Op::Math(Math::Negate, vec![value])).at);
        }
        Ok(value)
    }

    /// Named expressions can put lists inside each other where no one text shows it.
    pub(super) fn push_survey(&mut self, expr: &Expr, ty: Type, op: Op) -> Typing {
        let typed: Typed = self.push(ty, op);
        if self.survey_depth(typed.at) > MAX_SURVEY_DEPTH {
            let message = format!("Counts, bests and queries nest deeper than the limit of {MAX_SURVEY_DEPTH} levels.");
            return Err(mistake("over-limit", expr, message, "Keep an inner result in a variable."));
        }
        Ok(typed)
    }

    fn survey_depth(&self, at: ExprIx) -> usize {
        let op = self.op(at);
        let inside = op.operands().into_iter().map(|operand| self.survey_depth(operand)).max().unwrap_or(0);
        inside + usize::from(matches!(op, Op::Survey { .. } | Op::Rank { .. }))
    }
}

pub(super) fn refuse_many_scores(query: &ThingQuery) -> Typing<()> {
    if query.scores.len() <= MAX_SCORES {
        return Ok(());
    }
    let message = format!("A query has more than the limit of {MAX_SCORES} rows that score.");
    Err(mistake("over-limit", &Expr::name(""), message, "Remove some."))
}

fn is_positive(weight: &Formula) -> bool {
    match weight.parse().map(|expr| expr.kind) {
        Ok(ExprKind::Whole(whole)) => whole > 0,
        Ok(ExprKind::Number(number)) => number > 0.0,
        _ => weight.is_blank(),
    }
}
