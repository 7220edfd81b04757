//! Why a condition gave its answer: the values that decided it, and since when.

use ethogram_runtime::internal::definition::{ExprIx, Node, NodeKind, Op};
use ethogram_runtime::{Thing, Value};

use super::{Cause, Inquiry, MOST_ALIKE, Quote};
use crate::recording::phrase::Phrases;
use crate::recording::{Gave, Journal, Located, PartSite, Piece, TickView};

/// One test of one condition.
struct Evaluation<'a> {
    phrases: Phrases<'a>,
    look: TickView<'a>,
    path: u64,
}

impl<'a> Evaluation<'a> {
    fn last(journal: &'a Journal, look: TickView<'a>, part: Located<'a>, expr: ExprIx) -> Self {
        Self { phrases: phrases(journal, part), look: look.as_tested(part.path, expr), path: part.path }
    }

    fn value(&self, expr: ExprIx) -> Option<Value> {
        self.look.value(self.path, expr)
    }

    /// The values without which it would not have given its answer, each with the one that it was compared with.
    fn deciding(&self, expr: ExprIx, found: &mut Vec<(ExprIx, Value, Option<Value>)>) {
        let Some(value) = self.value(expr) else { return };
        match self.phrases.op(expr) {
            Op::Constant(_) => {}
            Op::Not(_) | Op::All(_) | Op::Any(_) => {
                self.deciding_parts(expr, value).into_iter().for_each(|part| self.deciding(part, found));
            }
            Op::Compare(_, left, right) => {
                for (side, other) in [(*left, *right), (*right, *left)] {
                    let value = self.value(side).filter(|_| !self.is_constant(side));
                    found.extend(value.map(|value| (side, value, self.value(other))));
                }
            }
            _ => found.push((expr, value, None)),
        }
    }

    /// The named conditions on the way to what decided it, the outermost first.
    fn deciding_names(&self, expr: ExprIx, found: &mut Vec<ExprIx>) {
        let Some(value) = self.value(expr) else { return };
        found.extend(self.phrases.is_named(expr).then_some(expr));
        for part in self.deciding_parts(expr, value) {
            self.deciding_names(part, found);
        }
    }

    /// Of the parts of an `and`, `or` or `not`: the one that settled it, or else all of them.
    fn deciding_parts(&self, expr: ExprIx, value: Value) -> Vec<ExprIx> {
        match self.phrases.op(expr) {
            Op::Not(operand) => vec![*operand],
            op @ (Op::All(parts) | Op::Any(parts)) => {
                let settling = Value::YesNo(matches!(op, Op::Any(_)));
                let settler = parts.iter().find(|&&part| value == settling && self.value(part) == Some(settling));
                settler.map_or_else(|| parts.clone(), |&part| vec![part])
            }
            _ => Vec::new(),
        }
    }

    /// "“in danger” means “health below 30 and sees Monster”, and its part “health below 30” was false."
    fn opening(&self, named: ExprIx) -> Option<String> {
        let value = self.value(named)?;
        let meaning = format!("“{}” means “{}”", self.phrases.expression(named), self.phrases.opened(named));
        let held = value.as_yes_no();
        Some(match (self.phrases.op(named), &self.deciding_parts(named, value)[..]) {
            (Op::All(_) | Op::Any(_), &[part]) => {
                format!("{meaning}, and its part “{}” was {held}.", self.phrases.expression(part))
            }
            (Op::All(_) | Op::Any(_), _) => format!("{meaning}, and every part was {held}."),
            _ => format!("{meaning}, which was {held}."),
        })
    }

    fn is_constant(&self, expr: ExprIx) -> bool {
        match self.phrases.op(expr) {
            Op::Math(_, operands) => operands.iter().all(|&operand| self.is_constant(operand)),
            op => matches!(op, Op::Constant(_)),
        }
    }

    fn quotes(&self, expr: ExprIx) -> Vec<Quote> {
        let mut found = Vec::new();
        self.deciding(expr, &mut found);
        let quote = |(expr, value, rival): (ExprIx, Value, Option<Value>)| {
            let (name, shown) = (self.phrases.expression(expr), self.phrases.value(expr, value, rival));
            let is_test = matches!(value, Value::YesNo(_));
            let text = if is_test { format!("“{name}” was {shown}") } else { format!("{name} was {shown}") };
            Quote { tick: self.look.tick, path: self.path, expr, value, text }
        };
        let mut quotes: Vec<Quote> = found.into_iter().map(quote).collect();
        let mut said = std::collections::HashSet::new();
        quotes.retain(|quote| said.insert(quote.text.clone()));
        quotes.truncate(MOST_ALIKE);
        quotes
    }
}

pub(super) fn phrases<'a>(journal: &'a Journal, part: Located<'a>) -> Phrases<'a> {
    Phrases { journal: Some(journal), ..part.phrases() }
}

fn joined(quotes: &[Quote], word: &str) -> String {
    quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join(word)
}

fn own_condition(node: &Node) -> Option<ExprIx> {
    use NodeKind::*;
    let of_its_kind = match node.kind {
        Condition(test) => Some(test),
        Goal { only_while, .. } => only_while,
        Action(_) | Group { .. } | Priority(_) | WeightedChoice(_) | Call { .. } | Task(_) | Not(_) | Set(..) => None,
        Send(_) | Wait { .. } | Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => None,
    };
    of_its_kind.or_else(|| node.continuous?.until)
}

/// The numbers and choices that decided a part's own condition in a tick: "power was 42".
pub fn values_behind(journal: &Journal, thing: Thing, tick: u32, site: PartSite) -> Option<String> {
    let look = journal.look(thing, tick)?;
    let part = look.outline().locate(site)?;
    let expr = match part.piece {
        Piece::Node(node) => own_condition(&part.behaviour().nodes[node as usize])?,
        Piece::Transition(transition) => part.behaviour().transitions[transition as usize].when?,
        Piece::State(_) => return None,
    };
    let mut quotes = Evaluation::last(journal, look, part, expr).quotes(expr);
    quotes.retain(|quote| !matches!(quote.value, Value::YesNo(_)));
    (!quotes.is_empty()).then(|| joined(&quotes, ", "))
}

impl<'a> Inquiry<'a> {
    /// Says "{lead} power above 70, and power was 42." `owner` holds the expression, and `decided` is the part
    /// whose fate it settled.
    pub(super) fn blame_test(
        &mut self,
        look: TickView<'a>,
        owner: Located<'a>,
        expr: ExprIx,
        decided: PartSite,
        lead: &str,
    ) {
        let evaluation = Evaluation::last(self.journal, look, owner, expr);
        let held = evaluation.value(expr).is_some_and(Value::as_yes_no);
        let (quotes, condition) = (evaluation.quotes(expr), evaluation.phrases.expression(expr));
        let is_plain = |expr: ExprIx| matches!(&quotes[..], [only] if only.expr == expr);
        let rest = match evaluation.phrases.op(expr) {
            _ if quotes.is_empty() => format!("“{condition}”, which is always {held}"),
            Op::Compare(..) if !evaluation.phrases.is_named(expr) => {
                format!("{condition}, and {}", joined(&quotes, " and "))
            }
            _ if is_plain(expr) => format!("“{condition}”, which was {held}"),
            _ => format!("“{condition}”, and {}", joined(&quotes, " and ")),
        };
        let cause = Cause::Test { tick: look.tick, path: owner.path, expr, held, decided };
        let is_its_own_name = matches!(owner.kind(), Some(NodeKind::Condition(_)))
            && owner.name().to_lowercase() == condition.to_lowercase();
        let text = match is_its_own_name && is_plain(expr) {
            true => format!("“{}” was {held}", owner.name()),
            false => format!("{lead} {rest}"),
        };
        self.conclude(owner, Some(look.tick), format!("{text}{}.", self.at(look)), cause);
        if !is_plain(expr) {
            self.answer.quotes.extend(quotes);
        }
        let mut names = Vec::new();
        evaluation.deciding_names(expr, &mut names);
        for text in names.into_iter().take(MOST_ALIKE).filter_map(|named| evaluation.opening(named)) {
            self.say(owner, Some(look.tick), text);
        }
        if look.tick == self.tick {
            self.since(look, owner, expr, held);
        }
        self.about_sources(look, owner, &[expr]);
    }

    fn since(&mut self, look: TickView<'a>, owner: Located<'a>, expr: ExprIx, held: bool) {
        let (same, mut since, mut has_gaps) = (if held { Gave::Yes } else { Gave::No }, look.tick, false);
        let mut was_otherwise = false;
        for (ticks, turn) in self.journal.stretches(self.thing, 0..=look.tick).rev() {
            // An edit renumbers expressions.
            let is_edited = !std::ptr::eq(&*turn.outline, look.outline());
            let given = if is_edited { None } else { turn.evaluation(owner.path, expr, usize::MAX) };
            if is_edited || given.is_some_and(|(_, gave)| gave != same) {
                was_otherwise = true;
                break;
            } else if given.is_some() {
                (has_gaps, since) = (has_gaps || ticks.end() + 1 < since, *ticks.start());
            }
        }
        if since < look.tick {
            let how = if has_gaps { " at every test" } else { "" };
            let first =
                if was_otherwise || since <= self.journal.start() + 1 { "" } else { ", when it was first tested" };
            self.say(owner, Some(since), format!("The condition has been {held}{how} since tick {since}{first}."));
        }
    }

    /// What an expression gave in a tick, as text, noting that it is quoted.
    pub(super) fn quote(&mut self, look: TickView<'a>, owner: Located<'a>, expr: ExprIx) -> Option<String> {
        let value = look.value(owner.path, expr)?;
        let text = phrases(self.journal, owner).value(expr, value, None);
        self.answer.quotes.push(Quote { tick: look.tick, path: owner.path, expr, value, text: text.clone() });
        Some(text)
    }
}
