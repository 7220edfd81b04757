//! Turns a typed expression into a proposition.

use ethogram_compiler::compile::Resolved;
use ethogram_compiler::vocabulary::{Meaning, Vocabulary};
use ethogram_model::project::{Id, Range};
use ethogram_runtime::internal::definition::{Comparison, Expr, Math, Op, VariableRef};
use ethogram_runtime::{Type, Value};

use super::solver::Proposition;
use super::terms::{Bounds, Entry, Form, Term, Terms};

/// With a `placeholder`, it is one side of a relation between sensors, whose variable stands for that term.
pub(super) fn proposition(
    vocabulary: &Vocabulary<'_>,
    terms: &mut Terms,
    resolved: &Resolved,
    here: Id,
    placeholder: Option<Term>,
) -> Proposition {
    let parts = &resolved.parts[..];
    let mut named = Vec::from_iter(resolved.mentions.iter().rev().filter_map(|mention| match mention.meaning {
        Meaning::Part(id) => Some(id),
        _ => None,
    }));
    // `time_here` names nothing, so beside names there is no telling which part asks about which.
    match questions_about_parts(resolved) {
        count if named.is_empty() => named = vec![here; count],
        // A named expression can ask about its arguments in another order.
        _ if resolved.mentions.iter().any(|it| matches!(it.meaning, Meaning::Expression(_))) => named.clear(),
        count if named.len() != count => named.clear(),
        _ => {}
    }
    let mut translator = Translator { vocabulary, terms, parts, made: Vec::new(), named };
    for part in parts {
        match placeholder.filter(|_| matches!(part.op, Op::Variable(_))) {
            Some(term) => translator.made.push(term),
            None => translator.add_term(part),
        }
    }
    translator.proposition(parts.len() as u32 - 1)
}

fn questions_about_parts(resolved: &Resolved) -> usize {
    let asks = |part: &&Expr| matches!(part.op, Op::InState(_) | Op::TimeInState(_) | Op::TimeInNode(_));
    resolved.parts.iter().filter(asks).count()
}

/// Whether it asks about a part that it does not name, and so means something else in each place.
pub(super) fn asks_about_here(resolved: &Resolved) -> bool {
    let named = resolved.mentions.iter().filter(|mention| matches!(mention.meaning, Meaning::Part(_)));
    questions_about_parts(resolved) > named.count()
}

struct Translator<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    terms: &'a mut Terms,
    parts: &'a [Expr],
    /// The term of each part so far.
    made: Vec<Term>,
    /// The nodes or states that are still to be asked about, the next one last.
    named: Vec<Id>,
}

impl Translator<'_, '_> {
    fn add_term(&mut self, part: &Expr) {
        let (form, range) = self.form(&part.op);
        let whole = part.ty != Type::Number;
        let widest = match part.ty {
            Type::YesNo => Bounds::YES_NO,
            Type::Whole => Bounds::WHOLE,
            Type::Choice(place) => {
                Bounds(0.0, self.vocabulary.model().choices[place as usize].options.len() as f64 - 1.0)
            }
            _ => Bounds::NUMBER,
        };
        let declared = match (range, part.ty, &part.op) {
            (_, _, Op::Constant(value)) => number(*value).map_or(widest, |value| Bounds(value, value)),
            (_, Type::Whole, Op::Survey { .. }) => Bounds(0.0, widest.1),
            (Some(Range(least, most)), Type::Whole, _) => widest.meet(Bounds(least.ceil(), most.floor())),
            (Some(Range(least, most)), Type::Number, _) => {
                widest.meet(Bounds((least as f32).into(), (most as f32).into()))
            }
            _ => widest,
        };
        let declared = if declared.is_empty() { Bounds::WHOLE } else { declared };
        let mut operands: Vec<Term> = part.op.operands().into_iter().map(|it| self.made[it as usize]).collect();
        if let Op::Entry { variable, .. } = part.op {
            // The variable is an operand, so that setting it for any thing counts as changing what this reads.
            let form = Form::Stored(Meaning::AgentVariable(variable as usize));
            operands.push(self.terms.add(Entry { form, operands: Vec::new(), declared, whole }));
        }
        // Arithmetic on positions is no arithmetic on numbers.
        let form = match (form, part.ty) {
            (Form::Arithmetic(op), Type::Position) => Form::Other(op.symbol()),
            (Form::Math(Math::Negate), Type::Position) => Form::Other("opposite"),
            (form, _) => form,
        };
        self.made.push(self.terms.add(Entry { form, operands, declared, whole }));
    }

    fn form(&mut self, op: &Op) -> (Form, Option<Range>) {
        let vocabulary = self.vocabulary;
        let form = match op {
            Op::Sensor(id, _) => {
                let natural = || vocabulary.sense(id.index())?.natural_range();
                return (Form::Sensor(id.index()), vocabulary.model().sensors[id.index()].range.or_else(natural));
            }
            Op::Variable(variable) => {
                let meaning = self.meaning(*variable);
                return (Form::Stored(meaning), vocabulary.stored_as(meaning).and_then(|stored| stored.range));
            }
            &Op::Entry { variable, .. } => {
                return (Form::Other("for"), vocabulary.project.variables[variable as usize].range);
            }
            &Op::Field(id, field) => {
                return (
                    Form::Event(vec![id.0], Some(field)),
                    vocabulary.event_at(id.index()).fields[field as usize].range,
                );
            }
            Op::Sender(id) => Form::Event(vec![id.0], Some(u32::MAX)),
            Op::Heard(events) => Form::Event(events.iter().map(|id| id.0).collect(), None),
            Op::InState(_) => self.named.pop().map_or(self.terms.unique(), Form::InState),
            Op::TimeInState(_) | Op::TimeInNode(_) => self.named.pop().map_or(self.terms.unique(), Form::TimeIn),
            Op::Constant(Value::Nothing) => Form::Other("nothing"),
            Op::Constant(Value::Position(axes)) => Form::Constant(axes.map(|axis| axis.to_bits().into())),
            Op::Constant(value) => match number(*value) {
                Some(number) => Form::Constant([number.to_bits(), u64::MAX, 0]),
                // Texts are numbered afresh in each expression.
                None => self.terms.unique(),
            },
            Op::Arithmetic(op, ..) => Form::Arithmetic(*op),
            Op::Math(function, _) => Form::Math(*function),
            Op::If(..) => Form::If,
            Op::Compare(op, ..) => Form::Other(op.symbol()),
            Op::Survey { score, .. } => Form::Other(if score.is_some() { "best" } else { "count" }),
            Op::It => Form::Other("it"),
            Op::Rank { filter, .. } => Form::Other(if filter.is_some() { "filtered ranking" } else { "ranking" }),
            Op::Outer(_) | Op::Draw { .. } => self.terms.unique(),
            Op::Plan | Op::Pursues(_) => self.terms.unique(),
            Op::Not(_) => Form::Other("not"),
            Op::All(_) => Form::Other("and"),
            Op::Any(_) => Form::Other("or"),
        };
        (form, None)
    }

    fn meaning(&self, variable: VariableRef) -> Meaning {
        let parameters = self.vocabulary.behaviour.map_or(0, |behaviour| behaviour.parameters.len());
        match variable {
            VariableRef::Agent(place) | VariableRef::Entry { variable: place, .. } => {
                Meaning::AgentVariable(place as usize)
            }
            VariableRef::Local(place) if (place as usize) < parameters => Meaning::Parameter(place as usize),
            VariableRef::Local(place) => Meaning::Variable(place as usize - parameters),
        }
    }

    fn proposition(&mut self, at: u32) -> Proposition {
        match &self.parts[at as usize].op {
            Op::Not(inner) => self.proposition(*inner).not(),
            Op::All(parts) => Proposition::all(parts.iter().map(|&part| self.proposition(part))),
            Op::Any(parts) => Proposition::any(parts.iter().map(|&part| self.proposition(part))),
            &Op::If(test, then, otherwise) if self.is_small(test) => {
                let test = self.proposition(test);
                Proposition::any([test.and(&self.proposition(then)), test.not().and(&self.proposition(otherwise))])
            }
            &Op::Compare(op, left, right) => self.comparison(op, left, right),
            _ => Proposition::AtMost(self.made[at as usize], 0.0).not(),
        }
    }

    /// A proposition that is used twice must not hold another that is, or its size would double with each level.
    fn is_small(&self, at: u32) -> bool {
        match &self.parts[at as usize].op {
            op @ (Op::Not(_) | Op::All(_) | Op::Any(_)) => op.operands().into_iter().all(|part| self.is_small(part)),
            Op::If(..) => false,
            Op::Compare(_, left, _) => self.parts[*left as usize].ty != Type::YesNo,
            _ => true,
        }
    }

    fn comparison(&mut self, op: Comparison, left: u32, right: u32) -> Proposition {
        if self.parts[left as usize].ty == Type::YesNo && self.is_small(left) && self.is_small(right) {
            let (left, right) = (self.proposition(left), self.proposition(right));
            let same = Proposition::any([left.and(&right), left.not().and(&right.not())]);
            return if op == Comparison::Equal { same } else { same.not() };
        }
        let constant =
            |at: u32| if let Op::Constant(value) = self.parts[at as usize].op { number(value) } else { None };
        let (a, b) = (self.made[left as usize], self.made[right as usize]);
        match (constant(left), constant(right)) {
            (_, Some(value)) => self.against(a, op, value),
            (Some(value), _) => self.against(b, mirrored(op), value),
            _ => {
                let declared = if a == b { Bounds(0.0, 0.0) } else { Bounds(-1.0, 1.0) };
                let order = self.terms.add(Entry {
                    form: Form::Order,
                    operands: vec![a.min(b), a.max(b)],
                    declared,
                    whole: true,
                });
                self.against(order, if a <= b { op } else { mirrored(op) }, 0.0)
            }
        }
    }

    fn against(&self, mut term: Term, op: Comparison, value: f64) -> Proposition {
        // A whole number that is small enough compares the same before it is made a number.
        if self.terms[term].form == Form::Math(Math::ToNumber) && value.abs() < f64::from(1 << 23) {
            term = self.terms[term].operands[0];
        }
        let [below, at_most] =
            [false, true].map(|or_equal| Proposition::AtMost(term, self.terms[term].last_before(value, or_equal)));
        match op {
            Comparison::Less => below,
            Comparison::AtMost => at_most,
            Comparison::Greater => at_most.not(),
            Comparison::AtLeast => below.not(),
            Comparison::Equal => at_most.and(&below.not()),
            Comparison::NotEqual => at_most.and(&below.not()).not(),
        }
    }
}

pub(super) fn number(value: Value) -> Option<f64> {
    match value {
        Value::YesNo(yes) => Some(yes.into()),
        Value::Whole(whole) => Some(whole.into()),
        Value::Number(number) => Some(number.into()),
        Value::Choice(option) => Some(option.into()),
        _ => None,
    }
}

fn mirrored(op: Comparison) -> Comparison {
    match op {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        same => same,
    }
}
