//! Lowers resource variables and response curves to plain expressions.

use ethogram_model::project::{Amount, Bend, Deed, Drive, End, Formula, Need, Response, Span, Standing, Type};
use ethogram_runtime::internal::arbitration::{MAX_NEEDS, MAX_RANKS};
use ethogram_runtime::internal::definition::{self as program, Arithmetic, Comparison, ExprIx, Math, Op};
use ethogram_runtime::{Type as Lowered, Value};

use super::drives::{DrivesLowering, Slots};

const MOST_RANGES: usize = (MAX_RANKS - 1) / 2;
const MOST_PREFERRED: usize = 32;

/// A bound, and whether the value must be at least that.
fn bounds(span: &Span, soft: bool) -> impl Iterator<Item = (&Formula, bool)> {
    let both = [(&span.least, true, span.soft_least), (&span.most, false, span.soft_most)];
    both.into_iter().filter(move |end| !end.0.is_blank() && end.2 == soft).map(|end| (end.0, end.1))
}

impl<'p> DrivesLowering<'_, '_, 'p> {
    pub fn push(&mut self, ty: Lowered, op: Op) -> ExprIx {
        self.lowering.expressions.push(program::Expr { ty, op });
        self.lowering.expressions.len() as ExprIx - 1
    }

    fn constant(&mut self, number: f32) -> ExprIx {
        self.push(Lowered::Number, Op::Constant(Value::Number(number)))
    }

    fn math(&mut self, function: Math, operands: &[ExprIx]) -> ExprIx {
        self.push(Lowered::Number, Op::Math(function, operands.to_vec()))
    }

    fn arithmetic(&mut self, left: ExprIx, op: Arithmetic, right: ExprIx) -> ExprIx {
        self.push(Lowered::Number, Op::Arithmetic(op, left, right))
    }

    fn constant_first(&mut self, left: f32, op: Arithmetic, right: ExprIx) -> ExprIx {
        let left = self.constant(left);
        self.arithmetic(left, op, right)
    }

    /// `(value - from) / span`.
    fn stretched(&mut self, value: ExprIx, from: f32, span: f32) -> ExprIx {
        let (from, span) = (self.constant(from), self.constant(span));
        let moved = self.arithmetic(value, Arithmetic::Subtract, from);
        self.arithmetic(moved, Arithmetic::Divide, span)
    }

    fn all(&mut self, tests: Vec<ExprIx>) -> Option<ExprIx> {
        if tests.len() > 1 { Some(self.push(Lowered::YesNo, Op::All(tests))) } else { tests.first().copied() }
    }

    /// 0 at the curve's one end, and 1 at its other.
    fn between_ends(&mut self, input: ExprIx, Response { from, to, .. }: &Response) -> ExprIx {
        let Some((from, to)) = from.fixed().zip(to.fixed()) else {
            let mut end = |end: &Amount| self.number(&end.to_formula(), "An end of the response curve");
            let [start, to, from] = [end(from), end(to), end(from)];
            let moved = self.arithmetic(input, Arithmetic::Subtract, start);
            let span = self.arithmetic(to, Arithmetic::Subtract, from);
            return self.arithmetic(moved, Arithmetic::Divide, span);
        };
        let span = (to - from) as f32;
        if span == 0.0 || !span.is_finite() || !(from as f32).is_finite() {
            let message = "The ends of the response curve are the same, or too far apart.";
            self.lowering.error("bad-range", message, "Change where it is 0 or 1.");
        }
        self.stretched(input, from as f32, span)
    }

    pub fn urgency(&mut self, drive: &Drive, standing: Standing) -> Option<ExprIx> {
        use Arithmetic::{Add, Divide, Subtract};
        if drive.urgency.is_blank() && standing != Standing::Animate {
            return None;
        }
        let input = self.number(&drive.urgency, "The urgency");
        if drive.curve == Response::default() {
            return Some(input);
        }
        let clamped = [self.between_ends(input, &drive.curve), self.constant(0.0), self.constant(1.0)];
        let along = self.math(Math::Clamp, &clamped);
        let square = |own: &mut Self, base| {
            let two = own.constant(2.0);
            own.math(Math::Pow, &[base, two])
        };
        Some(match drive.curve.shape {
            Bend::Straight => along,
            Bend::SlowStart => square(self, along),
            Bend::FastStart => {
                let left = self.constant_first(1.0, Subtract, along);
                let left = square(self, left);
                self.constant_first(1.0, Subtract, left)
            }
            Bend::SCurve => {
                let power = [self.constant(Bend::STEEPNESS), self.constant_first(0.5, Subtract, along)];
                let power = self.math(Math::Pow, &power);
                let below = self.constant_first(1.0, Add, power);
                let curve = self.constant_first(1.0, Divide, below);
                self.stretched(curve, Bend::FOOT, 1.0 - 2.0 * Bend::FOOT)
            }
        })
    }

    /// Afterwards the needs' names are in the vocabulary.
    pub fn needs(&mut self, needs: &'p [Need], owner: &str, slots: &mut Slots) -> Vec<program::Need> {
        let mut all_lowered = Vec::new();
        for (need, count) in needs.iter().zip(0..) {
            let Some(resource) = self.family.place_of_resource(need.resource) else {
                self.lowering.error("broken-link", "It needs a resource that no longer exists.", "Choose another.");
                continue;
            };
            if !need.name.is_empty() && needs[..count].iter().any(|earlier| earlier.name == need.name) {
                self.lowering.error(
                    "duplicate-name",
                    format!("More than one need is called “{}”.", need.name),
                    "Rename one.",
                );
            }
            let mut lowered = program::Need { resource: resource as u32, ..program::Need::default() };
            lowered.amount = self.lowering.optional(&need.amount, &Type::Number);
            let declared = &self.family.resources[resource].item;
            if !declared.among.is_blank() {
                let name = if need.name.is_empty() { need.id.as_str() } else { &need.name };
                let owner = format!("{owner}/{}", declared.id.as_str());
                let slot = *slots
                    .entry((name.into(), resource))
                    .or_insert_with(|| self.bound_variable(name, &owner, &Type::Thing));
                let outer = self.lowering.vocabulary.clone();
                self.lowering.vocabulary = outer.considering();
                (lowered.variable, lowered.required, lowered.ranks) =
                    (Some(slot), self.required(need), self.ranks(need));
                self.lowering.vocabulary = outer.with_thing(need.id, &need.name, slot);
            }
            all_lowered.push(lowered);
        }
        self.limit(all_lowered.len(), MAX_NEEDS, "resources");
        all_lowered
    }

    /// A channel that the step names among its needs is taken as that says.
    pub fn add_channels(&mut self, deed: &Deed, needs: &mut Vec<program::Need>) {
        for resource in self.family.channels_of(deed).into_iter().map(|place| place as u32) {
            if needs.iter().all(|need| need.resource != resource) {
                needs.push(program::Need { resource, channel: true, ..program::Need::default() });
            }
        }
        self.limit(needs.len(), MAX_NEEDS, "resources");
    }

    fn limit(&mut self, count: usize, most: usize, what: &str) {
        if count > most {
            self.lowering.error(
                "over-limit",
                format!("It asks for more than the limit of {most} {what} at once."),
                "Remove some.",
            );
        }
    }

    fn properties(&mut self, properties: &[Formula]) -> Vec<ExprIx> {
        properties.iter().map(|test| self.lowering.required(test, &Type::YesNo, "A property")).collect()
    }

    /// How far a value is on the good side of a bound.
    fn margin(&mut self, span: &Span, (bound, is_least): (&Formula, bool)) -> [ExprIx; 2] {
        let (value, bound) = (self.number(&span.value, "The number of a range"), self.number(bound, "A bound"));
        if is_least { [value, bound] } else { [bound, value] }
    }

    fn inside(&mut self, span: &Span, soft: bool) -> Vec<ExprIx> {
        let test = |bound| {
            let [greater, lesser] = self.margin(span, bound);
            self.push(Lowered::YesNo, Op::Compare(Comparison::AtLeast, greater, lesser))
        };
        bounds(span, soft).map(test).collect()
    }

    fn required(&mut self, need: &Need) -> Option<ExprIx> {
        let mut tests = self.properties(&need.required);
        need.ranges.iter().for_each(|span| tests.extend(self.inside(span, false)));
        self.all(tests)
    }

    /// How many preferences a thing meets, and then for each range how little it misses by, and its ordering.
    fn ranks(&mut self, need: &Need) -> Vec<ExprIx> {
        self.limit(need.ranges.len(), MOST_RANGES, "ranges");
        self.limit(need.preferred.len(), MOST_PREFERRED, "preferred properties");
        let (mut preferences, mut count) = (self.properties(&need.preferred), None);
        for span in &need.ranges {
            let inside = self.inside(span, true);
            preferences.extend(self.all(inside));
        }
        for test in preferences {
            let (one, none) = (self.constant(1.0), self.constant(0.0));
            let point = self.push(Lowered::Number, Op::If(test, one, none));
            count = Some(count.map_or(point, |sum| self.arithmetic(sum, Arithmetic::Add, point)));
        }
        let mut ranks = Vec::from_iter(count);
        for span in &need.ranges {
            let mut miss = None;
            for bound in bounds(span, true) {
                let [greater, lesser] = self.margin(span, bound);
                let margin = self.arithmetic(greater, Arithmetic::Subtract, lesser);
                let so_far = miss.unwrap_or_else(|| self.constant(0.0));
                miss = Some(self.math(Math::Min, &[so_far, margin]));
            }
            ranks.extend(miss);
            if let Some(end) = span.best {
                let value = self.number(&span.value, "The number of a range");
                ranks.push(if end == End::Lowest { self.math(Math::Negate, &[value]) } else { value });
            }
        }
        ranks
    }
}
