//! Expressions as Rust, with brackets only where Rust needs them.

use ethogram_runtime::internal::definition::{Arithmetic, Comparison, Drawer, ExprIx, Math, Op, Variable, VariableRef};
use ethogram_runtime::internal::keys::Aspect;
use ethogram_runtime::{Type, Value};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::unit::{Owner, Unit};

/// How tightly a piece of Rust holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    If,
    Or,
    And,
    Comparison,
    Unary,
    Atom,
}

/// A longer chain of `&&` or `||` is split into bracketed ones, to keep the syntax tree shallow.
const LONGEST_CHAIN: usize = 32;

impl<'a> Unit<'a> {
    pub fn expr(&mut self, expr: ExprIx) -> TokenStream {
        self.bound(expr, Binding::If)
    }

    pub fn negated(&mut self, expr: ExprIx) -> TokenStream {
        match self.scope.expressions[expr as usize].op {
            Op::Not(inner) => self.expr(inner),
            // Numbers are never NaN, so the opposite comparison is the exact negation.
            Op::Compare(op, left, right) => self.comparison(opposite(op), left, right),
            _ => {
                let inner = self.bound(expr, Binding::Atom);
                quote!(!#inner)
            }
        }
    }

    /// A test that can stand on the right of `&&`.
    pub fn conjunct(&mut self, expr: ExprIx) -> TokenStream {
        self.bound(expr, Binding::And)
    }

    /// Seconds as whole milliseconds.
    pub fn milliseconds(&mut self, seconds: ExprIx) -> TokenStream {
        if let Op::Constant(value) = self.scope.expressions[seconds as usize].op {
            let time = Literal::u64_unsuffixed(ethogram_runtime::internal::maths::milliseconds(value.as_number()));
            return quote!(#time);
        }
        let seconds = self.expr(seconds);
        quote!(maths::milliseconds(#seconds))
    }

    /// A value brought into a range. A constant is brought there now.
    pub fn within(&mut self, expr: ExprIx, ty: Type, range: Option<[f64; 2]>) -> TokenStream {
        match self.scope.expressions[expr as usize].op {
            Op::Constant(value) => self.interface.constant(ty, value.conform(ty, range)),
            _ => self.interface.clamped(self.expr(expr), ty, range),
        }
    }

    pub fn variable(&self, variable: VariableRef) -> (TokenStream, &'a Variable) {
        match variable {
            VariableRef::Agent(index) | VariableRef::Entry { variable: index, .. } => {
                let name = &self.interface.variables[index as usize];
                (quote!(cx.variables.#name), &self.interface.definition.agent.variables[index as usize])
            }
            VariableRef::Local(index) => {
                let name = &self.faces[self.index].variables[index as usize];
                (quote!(self.#name), &self.scope.variables[index as usize])
            }
        }
    }

    fn bound(&mut self, expr: ExprIx, least: Binding) -> TokenStream {
        let (code, binding) = self.code(expr);
        if binding < least { quote!((#code)) } else { code }
    }

    fn comparison(&mut self, op: Comparison, left: ExprIx, right: ExprIx) -> TokenStream {
        let op: TokenStream = if op == Comparison::Equal { "==" } else { op.symbol() }.parse().unwrap_or_default();
        for (drifting, threshold, sides) in [(left, right, quote!(left, right)), (right, left, quote!(right, left))] {
            if let Some(drift) = self.drift(drifting) {
                let threshold = self.expr(threshold);
                return quote!(cx.against_threshold(#drift, #threshold, |#sides| left #op right));
            }
        }
        let left = self.bound(left, Binding::Unary);
        let right = self.bound(right, Binding::Unary);
        quote!(#left #op #right)
    }

    fn code(&mut self, index: ExprIx) -> (TokenStream, Binding) {
        let (interface, expr) = (self.interface, &self.scope.expressions[index as usize]);
        if let Some(drift) = self.drift(index) {
            return (quote!(cx.following_drift(#drift)), Binding::Atom);
        }
        let atom = match &expr.op {
            Op::Constant(value @ (Value::Whole(_) | Value::Number(_))) if value.as_number().is_sign_negative() => {
                return (interface.constant(expr.ty, *value), Binding::Unary);
            }
            Op::Constant(value) => interface.constant(expr.ty, *value),
            Op::Variable(variable) => self.variable(*variable).0,
            Op::Entry { variable, thing } => self.read_entry(*variable, *thing),
            Op::Sensor(id, arguments) => {
                let name = &interface.sensors[id.index()];
                let arguments = self.arguments(arguments, &interface.definition.sensors[id.index()].parameters);
                if expr.ty == Type::Things {
                    quote!(cx.game.#name(#(#arguments),*))
                } else {
                    quote!(cx.#name(#(#arguments),*))
                }
            }
            Op::Heard(events) => {
                let pattern = interface.any_of(events);
                let cx = self.listening_for(events);
                quote!(#cx.heard(|arrived| matches!(arrived, #pattern)))
            }
            Op::Field(id, field) => {
                let reader = &interface.events[id.index()].readers[*field as usize];
                let cx = self.listening_for(&[*id]);
                quote!(#cx.#reader())
            }
            Op::Sender(id) => {
                let pattern = interface.any_of(&[*id]);
                let cx = self.listening_for(&[*id]);
                quote!(#cx.event(|arrived| matches!(arrived, #pattern)).and_then(|message| message.sender))
            }
            Op::InState(state) => return (self.is_active(*state), Binding::Comparison),
            Op::TimeInState(state) => self.time_since(Owner::State(*state)),
            Op::TimeInNode(node) => self.time_since(Owner::Node(*node)),
            Op::It => quote!(Some(it)),
            Op::Outer(surveys_between) => {
                let thing = super::lists::outer_thing(*surveys_between);
                quote!(Some(#thing))
            }
            Op::Draw { by, number, thing } => {
                let seed = self.seed_of(*by);
                let thing = thing.map(|thing| self.bound(thing, Binding::Atom));
                let thing = thing.map_or(quote!(0), |thing| quote!(#thing.map_or(0, |thing| thing.0)));
                quote!(random::drawn(#seed, #number, #thing))
            }
            Op::Plan => quote!(self.plan(cx)),
            Op::Pursues(goal) => return (self.pursues(*goal), Binding::Comparison),
            Op::Not(inner) => return (self.negated(*inner), self.binding_of_negated(*inner)),
            Op::All(parts) => return (self.chain(parts, quote!(&&), Binding::Comparison), Binding::And),
            Op::Any(parts) => return (self.chain(parts, quote!(||), Binding::And), Binding::Or),
            Op::Compare(op, left, right) => return (self.comparison(*op, *left, *right), Binding::Comparison),
            Op::Arithmetic(op, left, right) => self.arithmetic(*op, expr.ty, *left, *right),
            Op::If(test, then, otherwise) => {
                let [test, then, otherwise] = [test, then, otherwise].map(|&part| self.expr(part));
                return (quote!(if #test { #then } else { #otherwise }), Binding::If);
            }
            Op::Math(Math::Negate, operands) if expr.ty == Type::Number => {
                let operand = self.bound(operands[0], Binding::Atom);
                return (quote!(-#operand), Binding::Unary);
            }
            Op::Math(function, operands) => self.math(*function, expr.ty, operands),
            Op::Survey { list, filter, score } => self.count_or_best(*list, *filter, *score),
            Op::Rank { list, filter, rows } => self.rank(*list, *filter, rows),
        };
        (atom, Binding::Atom)
    }

    fn binding_of_negated(&self, expr: ExprIx) -> Binding {
        match self.scope.expressions[expr as usize].op {
            Op::Not(_) => Binding::If,
            Op::Compare(..) => Binding::Comparison,
            _ => Binding::Unary,
        }
    }

    fn seed_of(&mut self, drawer: Drawer) -> TokenStream {
        let seed = match drawer {
            Drawer::Node(node) => self.extra(Owner::Node(node), Aspect::Seed),
            Drawer::Round(node) => self.extra(Owner::Node(node), Aspect::RoundSeed),
            Drawer::State(state) => self.extra(Owner::State(state), Aspect::Seed),
            Drawer::Step => Some(quote!(cx.step_seed)),
        };
        seed.unwrap_or(quote!(0))
    }

    fn time_since(&mut self, owner: Owner) -> TokenStream {
        let began = self.began(owner);
        quote!(cx.time_since(#began))
    }

    fn chain(&mut self, parts: &[ExprIx], operator: TokenStream, least: Binding) -> TokenStream {
        let join = |parts: &[TokenStream]| {
            let (first, rest) = (parts.first(), parts.iter().skip(1));
            quote!(#first #(#operator #rest)*)
        };
        let mut parts: Vec<TokenStream> = parts.iter().map(|&part| self.bound(part, least)).collect();
        while parts.len() > LONGEST_CHAIN {
            parts = parts.chunks(LONGEST_CHAIN).map(join).map(|chunk| quote!((#chunk))).collect();
        }
        join(&parts)
    }

    fn arithmetic(&mut self, op: Arithmetic, ty: Type, left: ExprIx, right: ExprIx) -> TokenStream {
        let (on_numbers, on_wholes) = match op {
            Arithmetic::Add => (quote!(maths::add), quote!(i32::saturating_add)),
            Arithmetic::Subtract => (quote!(maths::subtract), quote!(i32::saturating_sub)),
            Arithmetic::Multiply => (quote!(maths::multiply), quote!(i32::saturating_mul)),
            Arithmetic::Divide => (quote!(maths::divide), quote!()),
            Arithmetic::Remainder => (quote!(maths::remainder), quote!(maths::whole_remainder)),
        };
        let (a, b) = (self.expr(left), self.expr(right));
        match (ty, self.scope.expressions[right as usize].ty) {
            (Type::Whole, _) => quote!(#on_wholes(#a, #b)),
            (Type::Position, Type::Position) => quote!(maths::each_axis(#a, #b, #on_numbers)),
            (Type::Position, _) => quote!(maths::each_axis(#a, [#b; 3], #on_numbers)),
            _ => quote!(#on_numbers(#a, #b)),
        }
    }

    fn math(&mut self, function: Math, ty: Type, operands: &[ExprIx]) -> TokenStream {
        let axis = [Math::X, Math::Y, Math::Z].iter().position(|&axis| axis == function).map(Literal::usize_unsuffixed);
        if let Some(axis) = axis {
            let position = self.bound(operands[0], Binding::Atom);
            return quote!(#position[#axis]);
        }
        let operands: Vec<TokenStream> = operands.iter().map(|&operand| self.expr(operand)).collect();
        let function = match (function, ty) {
            (Math::Negate, Type::Whole) => quote!(i32::saturating_neg),
            (Math::Negate, _) => quote!(maths::opposite),
            (Math::Abs, Type::Whole) => quote!(i32::saturating_abs),
            (Math::Abs, _) => quote!(f32::abs),
            (Math::ToNumber, _) => quote!(maths::to_number),
            (Math::Round, _) => quote!(maths::round),
            (Math::Sqrt, _) => quote!(maths::sqrt),
            (Math::Min, _) => quote!(maths::min),
            (Math::Max, _) => quote!(maths::max),
            (Math::Pow, _) => quote!(maths::pow),
            (Math::Distance, _) => quote!(maths::distance),
            (Math::Along, _) => quote!(random::along),
            (Math::Clamp, _) => quote!(maths::clamp),
            (Math::Position | Math::X | Math::Y | Math::Z, _) => return quote!([#(#operands),*]),
        };
        quote!(#function(#(#operands),*))
    }
}

fn opposite(op: Comparison) -> Comparison {
    match op {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}
