//! Gives each name in an expression its meaning and each part its type.

use std::collections::HashMap;
use std::ops::Range;

use ethogram_model::expression::{Arithmetic, Comparison, Expr, ExprKind, Function, SyntaxError};
use ethogram_model::project::offer::{ROUTE, ZONE};
use ethogram_model::project::{Formula, Id, Parameter, Type};
use ethogram_runtime::internal::definition::{self as program, ExprIx, Math, Op, VariableRef};
use ethogram_runtime::{EventId, SensorId, Value};

use super::inline::{Application, Setting};
use super::tables::Tables;
use crate::vocabulary::{Meaning, Origin, Vocabulary, suggest};
use crate::words::spaced;

/// What is wrong with an expression, and which bytes of it are.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub code: &'static str,
    pub message: String,
    pub remedy: String,
    pub span: Range<usize>,
}

impl From<SyntaxError> for Mistake {
    fn from(error: SyntaxError) -> Self {
        Self { code: "syntax", message: error.message, remedy: error.remedy.into(), span: error.span }
    }
}

/// A name in an expression, as it is written there.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub meaning: Meaning,
    pub written: String,
    /// The part that it stands in: the name itself, the call that it starts, or the field that it ends.
    pub span: Range<usize>,
}

/// An expression with its names resolved, apart from any program.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub ty: Result<Type, Mistake>,
    /// Operands come first and the whole last. Nodes and states are all numbered 0: `mentions` tells them apart.
    pub parts: Vec<program::Expr>,
    /// The names up to the first mistake.
    pub mentions: Vec<Mention>,
    /// Whether a thing in it stands for its position.
    pub locates: bool,
}

impl Resolved {
    /// Whether it draws a random number, itself or through a named expression.
    pub fn draws(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.op, Op::Draw { .. }))
    }
}

impl Vocabulary<'_> {
    pub fn resolve(&self, formula: &Formula, expected: Option<&Type>) -> Resolved {
        let (mut parts, mut tables) = (Vec::new(), Tables::new(self));
        let mut typer = Typer::new(self, &mut tables, &mut parts, None);
        let ty = match expected {
            Some(Type::Things) => typer.list(formula).map(|()| Type::Things),
            _ => typer.formula(formula, expected).map(|typed| typed.ty),
        };
        Resolved { ty, locates: typer.locates, mentions: typer.mentions, parts }
    }

    pub fn type_of(&self, formula: &Formula, expected: Option<&Type>) -> Result<Type, Mistake> {
        self.resolve(formula, expected).ty
    }

    /// An unknown choice has been reported where it is declared, and stands as a whole number here.
    pub fn lower_type(&self, ty: &Type) -> ethogram_runtime::Type {
        use ethogram_runtime::Type as Lowered;
        match ty {
            Type::YesNo => Lowered::YesNo,
            Type::Whole => Lowered::Whole,
            Type::Number => Lowered::Number,
            Type::Text => Lowered::Text,
            Type::Thing => Lowered::Thing,
            Type::Position => Lowered::Position,
            Type::Things => Lowered::Things,
            Type::Choice(name) => self.shared.choices.get(name).map_or(Lowered::Whole, |n| Lowered::Choice(n as u32)),
        }
    }

    pub(super) fn variable_ref(&self, meaning: Meaning) -> Option<VariableRef> {
        let parameters = self.behaviour.map_or(0, |behaviour| behaviour.parameters.len());
        match meaning {
            Meaning::Parameter(place) => Some(VariableRef::Local(place as u32)),
            Meaning::Variable(place) => Some(VariableRef::Local((parameters + place) as u32)),
            Meaning::Bound(place) => Some(VariableRef::Local(self.bound[place].slot)),
            Meaning::AgentVariable(place) => Some(VariableRef::Agent(place as u32)),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Typed {
    pub at: ExprIx,
    pub ty: Type,
}

pub(super) type Typing<T = Typed> = Result<T, Mistake>;

/// The numbers of a behaviour's nodes or states, and the one that an expression belongs to.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts<'a> {
    pub numbers: &'a HashMap<Id, u32>,
    pub here: Option<Id>,
}

pub(super) struct Typer<'a, 'p> {
    pub vocabulary: &'a Vocabulary<'p>,
    pub tables: &'a mut Tables,
    pub out: &'a mut Vec<program::Expr>,
    pub whereabouts: Option<Whereabouts<'a>>,
    pub mentions: Vec<Mention>,
    /// How many `count` and `best` enclose the part under way.
    pub surveys: usize,
    pub setting: Setting,
    /// Whether a thing has stood for its position.
    locates: bool,
    /// The use of the named expression that the part under way is written in.
    pub application: Option<&'a Application<'a, 'p>>,
    /// Whether the part under way is being written out from a named expression, or from an argument of one.
    pub is_copying: bool,
    /// How many parts enclose the one under way.
    pub depth: usize,
    /// How many parts had been written out when this expression began.
    pub inlined_before: usize,
}

pub(super) fn mistake(code: &'static str, expr: &Expr, message: String, remedy: impl Into<String>) -> Mistake {
    Mistake { code, message, remedy: remedy.into(), span: expr.span.clone() }
}

/// The editor's drop-downs write a part that is not chosen yet as the empty name.
pub(super) fn not_chosen(expr: &Expr) -> Mistake {
    mistake("missing-part", expr, "Something is not chosen yet.".into(), "Choose it in the inspector.")
}

fn is_numeric(ty: &Type) -> bool {
    matches!(ty, Type::Whole | Type::Number)
}

impl<'a, 'p> Typer<'a, 'p> {
    pub fn new(
        vocabulary: &'a Vocabulary<'p>,
        tables: &'a mut Tables,
        out: &'a mut Vec<program::Expr>,
        whereabouts: Option<Whereabouts<'a>>,
    ) -> Self {
        Self {
            vocabulary,
            inlined_before: tables.inlined_parts,
            setting: Setting::new(vocabulary, out.len()),
            tables,
            out,
            whereabouts,
            mentions: Vec::new(),
            surveys: usize::from(vocabulary.is_considering),
            locates: false,
            application: None,
            is_copying: false,
            depth: 0,
        }
    }

    /// Goes on with the same expression, in text that is written somewhere else and sees other names.
    pub fn elsewhere<T>(
        &mut self,
        vocabulary: &Vocabulary<'p>,
        application: Option<&Application<'_, 'p>>,
        setting: Setting,
        write: impl FnOnce(&mut Typer<'_, 'p>) -> T,
    ) -> T {
        let mentions = Vec::new();
        write(&mut Typer {
            vocabulary,
            tables: self.tables,
            out: self.out,
            mentions,
            setting,
            application,
            is_copying: true,
            ..*self
        })
    }

    /// Runs `write` one level further inside the expression.
    pub fn deeper<T>(&mut self, expr: &Expr, write: impl FnOnce(&mut Self) -> Typing<T>) -> Typing<T> {
        self.refuse_depth(expr)?;
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    pub fn op(&self, at: ExprIx) -> &Op {
        &self.out[at as usize].op
    }

    /// The thing that one of the enclosing surveys is considering, counted from the outermost as 1.
    pub fn thing_of(&mut self, survey: usize) -> Typed {
        let op = if survey == self.surveys { Op::It } else { Op::Outer((self.surveys - survey - 1) as u32) };
        self.push(Type::Thing, op)
    }

    /// How many parts there are so far.
    pub fn emitted(&self) -> usize {
        self.out.len()
    }

    /// Drops the parts from this one on.
    pub fn take_back(&mut self, first: usize) {
        self.out.truncate(first);
        self.tables.forget_uses_from(first);
    }

    fn list(&mut self, formula: &Formula) -> Typing<()> {
        self.candidates(&formula.parse()?).map(drop)
    }

    pub fn formula(&mut self, formula: &Formula, expected: Option<&Type>) -> Typing {
        let expr = formula.parse()?;
        match expected {
            Some(ty) => Ok(Typed { at: self.expect(&expr, ty)?, ty: ty.clone() }),
            None => self.single(&expr, None),
        }
    }

    /// The value of an initial or default. A blank one is no, zero, nothing or the first option.
    pub fn constant(&mut self, formula: &Formula, ty: &Type) -> Typing<Value> {
        if formula.is_blank() {
            return Ok(Value::Nothing.conform(self.vocabulary.lower_type(ty), None));
        }
        let start = self.out.len();
        let typed = self.formula(formula, Some(ty));
        let last = self.out.drain(start..).next_back();
        self.take_back(start);
        match (typed?, last.map(|expr| expr.op)) {
            (_, Some(Op::Constant(value))) => Ok(value),
            _ => Err(Mistake {
                code: "not-constant",
                message: format!("“{}” has to be worked out, and only a plain value can stand here.", formula.0),
                remedy: "Give the value itself.".into(),
                span: 0..formula.0.len(),
            }),
        }
    }

    /// A parameter's default as an argument. A wrong default has been reported where it is declared.
    pub fn default_of(&mut self, parameter: &Parameter) -> Option<ExprIx> {
        if parameter.default.is_blank() {
            return None;
        }
        let mentions = self.mentions.len();
        let value = self.constant(&parameter.default, &parameter.ty).unwrap_or_default();
        self.mentions.truncate(mentions);
        Some(self.push(parameter.ty.clone(), Op::Constant(value)).at)
    }

    pub fn push(&mut self, ty: Type, op: Op) -> Typed {
        self.tables.forget_uses_from(self.out.len());
        self.out.push(program::Expr { ty: self.vocabulary.lower_type(&ty), op });
        Typed { at: self.out.len() as u32 - 1, ty }
    }

    pub fn mention(&mut self, meaning: Meaning, written: &str, expr: &Expr) {
        self.mentions.push(Mention { meaning, written: written.to_owned(), span: expr.span.clone() });
    }

    pub fn expect(&mut self, expr: &Expr, ty: &Type) -> Typing<ExprIx> {
        let typed = self.infer(expr, Some(ty))?;
        self.convert(expr, typed, ty)
    }

    pub fn convert(&mut self, expr: &Expr, typed: Typed, wanted: &Type) -> Typing<ExprIx> {
        let remedy = match (&typed.ty, wanted) {
            (found, _) if found == wanted => return Ok(typed.at),
            (Type::Whole, Type::Number) => return Ok(self.widen(typed.at)),
            (Type::Thing, Type::Position) => match self.vocabulary.locator() {
                Some(sensor) => {
                    self.locates = true;
                    return Ok(self.push(Type::Position, Op::Sensor(SensorId(sensor as u32), vec![typed.at])).at);
                }
                None => "In the game model, mark the sensor that gives a thing’s position.",
            },
            (Type::Number, Type::Whole) => "Round it.",
            (_, Type::Things) => "Choose a sensor that gives a list.",
            (Type::Things, _) => "Take the count of them, or the best one.",
            (_, Type::YesNo) => "Compare it with something.",
            _ => "Choose something else.",
        };
        Err(mistake("wrong-type", expr, format!("“{expr}” is {}, but {wanted} is needed here.", typed.ty), remedy))
    }

    fn widen(&mut self, whole: ExprIx) -> ExprIx {
        let part = &mut self.out[whole as usize];
        if let Op::Constant(value) = &mut part.op {
            (*value, part.ty) = (value.as_number().into(), ethogram_runtime::Type::Number);
            return whole;
        }
        self.push(Type::Number, Op::Math(Math::ToNumber, vec![whole])).at
    }

    /// Makes a position of constants into a constant, so that it can be an initial value.
    pub fn position(&mut self, axes: Vec<ExprIx>) -> Typed {
        let constant = |&axis: &ExprIx| match self.out[axis as usize].op {
            Op::Constant(value) => Some(value.as_number()),
            _ => None,
        };
        match axes.iter().map(constant).collect::<Option<Vec<f32>>>().as_deref() {
            // The source map may point at a part that was written out.
            Some(&[x, y, z]) if !self.is_copying => {
                self.out.truncate(axes[0] as usize);
                self.push(Type::Position, Op::Constant([x, y, z].into()))
            }
            _ => self.push(Type::Position, Op::Math(Math::Position, axes)),
        }
    }

    /// Anything but a list.
    fn single(&mut self, expr: &Expr, hint: Option<&Type>) -> Typing {
        let typed = self.infer(expr, hint)?;
        if typed.ty == Type::Things {
            self.convert(expr, typed.clone(), &Type::Thing)?;
        }
        Ok(typed)
    }

    pub fn numeric(&mut self, expr: &Expr) -> Typing {
        let typed = self.infer(expr, None)?;
        if !is_numeric(&typed.ty) {
            self.convert(expr, typed.clone(), &Type::Number)?;
        }
        Ok(typed)
    }

    /// `hint` only settles which choice an option belongs to.
    pub fn infer(&mut self, expr: &Expr, hint: Option<&Type>) -> Typing {
        self.deeper(expr, |typer| typer.infer_part(expr, hint))
    }

    fn infer_part(&mut self, expr: &Expr, hint: Option<&Type>) -> Typing {
        let (ty, op) = match &expr.kind {
            ExprKind::YesNo(value) => (Type::YesNo, Op::Constant((*value).into())),
            ExprKind::Whole(value) => (Type::Whole, Op::Constant((*value).into())),
            ExprKind::Number(value) => (Type::Number, Op::Constant((*value).into())),
            ExprKind::Text(text) => (Type::Text, Op::Constant(Value::Text(self.tables.text(text)))),
            ExprKind::Nothing => (Type::Thing, Op::Constant(Value::Nothing)),
            ExprKind::It if let Some(survey) = self.setting.it => return Ok(self.thing_of(survey)),
            ExprKind::It => {
                let message = "“it” has a meaning only in the filter or score of a count, a best or a query.".into();
                return Err(mistake("misplaced", expr, message, "Choose a thing."));
            }
            ExprKind::Name(name) | ExprKind::Call(name, _) if name.is_empty() => return Err(not_chosen(expr)),
            ExprKind::Name(name) => return self.name(expr, name, hint),
            ExprKind::Call(name, arguments) => return self.call(expr, name, arguments),
            ExprKind::Field(owner, field) => return self.field(expr, owner, field),
            ExprKind::Not(inner) => (Type::YesNo, Op::Not(self.expect(inner, &Type::YesNo)?)),
            ExprKind::Negate(inner) => {
                let typed = self.number_or_position(inner)?;
                (typed.ty, Op::Math(Math::Negate, vec![typed.at]))
            }
            ExprKind::All(parts) => (Type::YesNo, Op::All(self.conditions(parts)?)),
            ExprKind::Any(parts) => (Type::YesNo, Op::Any(self.conditions(parts)?)),
            ExprKind::Compare(op, left, right) => {
                let (ty, [a, b]) = self.pair(left, right, None)?;
                if !matches!(op, Comparison::Equal | Comparison::NotEqual) && !is_numeric(&ty) {
                    let message = format!("“{left}” is {ty}, and only numbers can be above or below each other.");
                    return Err(mistake("wrong-type", expr, message, "Ask whether the two are the same."));
                }
                (Type::YesNo, Op::Compare(*op, a, b))
            }
            ExprKind::Arithmetic(op, left, right) => return self.arithmetic(*op, left, right),
            ExprKind::If(test, then, otherwise) => {
                let test = self.expect(test, &Type::YesNo)?;
                let (ty, [then, otherwise]) = self.pair(then, otherwise, hint)?;
                (ty, Op::If(test, then, otherwise))
            }
        };
        Ok(self.push(ty, op))
    }

    fn conditions(&mut self, parts: &[Expr]) -> Typing<Vec<ExprIx>> {
        parts.iter().map(|part| self.expect(part, &Type::YesNo)).collect()
    }

    /// Two expressions of one type. An option on the left takes its choice from the right.
    fn pair(&mut self, left: &Expr, right: &Expr, hint: Option<&Type>) -> Typing<(Type, [ExprIx; 2])> {
        let is_option = |expr: &Expr| match &expr.kind {
            ExprKind::Name(name) => matches!(self.vocabulary.meaning(name, None), Some(Meaning::Option(..))),
            _ => false,
        };
        let swapped = is_option(left) && !is_option(right);
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let a = self.single(first, hint)?;
        let b = self.single(second, Some(&a.ty))?;
        let ty = match (&a.ty, &b.ty) {
            (Type::Whole, Type::Number) | (Type::Thing, Type::Position) => b.ty.clone(),
            _ => a.ty.clone(),
        };
        let (a, b) = (self.convert(first, a, &ty)?, self.convert(second, b, &ty)?);
        Ok((ty, if swapped { [b, a] } else { [a, b] }))
    }

    fn number_or_position(&mut self, expr: &Expr) -> Typing {
        let typed = self.infer(expr, None)?;
        if typed.ty == Type::Thing && self.vocabulary.locator().is_some() {
            return Ok(Typed { at: self.convert(expr, typed, &Type::Position)?, ty: Type::Position });
        }
        if typed.ty != Type::Position && !is_numeric(&typed.ty) {
            self.convert(expr, typed.clone(), &Type::Number)?;
        }
        Ok(typed)
    }

    fn arithmetic(&mut self, op: Arithmetic, left: &Expr, right: &Expr) -> Typing {
        use Arithmetic::*;
        let (mut a, mut b) = ((left, self.number_or_position(left)?), (right, self.number_or_position(right)?));
        if op == Multiply && b.1.ty == Type::Position {
            std::mem::swap(&mut a, &mut b);
        }
        let (ty, other) = match (op, &a.1.ty, &b.1.ty) {
            (Add | Subtract, Type::Position, _) => (Type::Position, Type::Position),
            (Multiply | Divide, Type::Position, _) => (Type::Position, Type::Number),
            (Add | Subtract | Multiply | Remainder, Type::Whole, Type::Whole) => (Type::Whole, Type::Whole),
            _ => (Type::Number, Type::Number),
        };
        let op = Op::Arithmetic(op, self.convert(a.0, a.1, &ty)?, self.convert(b.0, b.1, &other)?);
        Ok(self.push(ty, op))
    }

    fn name(&mut self, expr: &Expr, name: &str, hint: Option<&Type>) -> Typing {
        let vocabulary = self.vocabulary;
        let Some(meaning) = vocabulary.meaning(name, hint) else { return Err(self.unknown_value(expr, name, hint)) };
        self.mention(meaning, name, expr);
        if let Some(typed) = self.applied(expr, meaning, &[]) {
            return typed;
        }
        let op = match (meaning, vocabulary.variable_ref(meaning)) {
            (_, Some(variable)) => Op::Variable(variable),
            (Meaning::Sensor(place), _) => return self.sensor(expr, place, &[]),
            (Meaning::Option(_, option), _) => Op::Constant(Value::Choice(option as u32)),
            _ => return Err(self.unknown_value(expr, name, hint)),
        };
        Ok(self.push(vocabulary.type_of_name(meaning).unwrap_or_default(), op))
    }

    /// For a named expression, a parameter of one, or a variable with a value for each thing.
    fn applied(&mut self, expr: &Expr, meaning: Meaning, arguments: &[Expr]) -> Option<Typing> {
        let vocabulary = self.vocabulary;
        match meaning {
            Meaning::Expression(place) => Some(self.named(expr, &vocabulary.project.expressions[place], arguments)),
            Meaning::AgentVariable(place) => vocabulary.per_thing(meaning).map(|_| self.entry(expr, place, arguments)),
            Meaning::Bound(place) if matches!(vocabulary.bound[place].origin, Origin::Argument(_)) => {
                self.argument(place)
            }
            _ => None,
        }
    }

    fn unknown_value(&self, expr: &Expr, name: &str, hint: Option<&Type>) -> Mistake {
        let vocabulary = self.vocabulary;
        if let Some(Type::Choice(choice)) = hint
            && let Some(choice) = vocabulary.choice(choice)
        {
            let remedy = suggest(name, choice.options.iter().map(String::as_str), "Choose another.");
            let message = match &*choice.name {
                ZONE | ROUTE => format!("There is no {} called “{name}”.", choice.name.to_lowercase()),
                choice => format!("“{name}” is not an option of {choice}."),
            };
            return mistake("unknown-name", expr, message, remedy);
        }
        let own = vocabulary.behaviour.into_iter().flat_map(|own| {
            own.parameters.iter().map(|parameter| &parameter.name).chain(own.variables.iter().map(|own| &own.name))
        });
        let shared = vocabulary.project.variables.iter().map(|variable| &variable.name);
        let named = vocabulary.project.expressions.iter().map(|named| &named.name);
        let known = own.chain(shared).chain(named).chain(vocabulary.model().sensors.iter().map(|sensor| &sensor.name));
        let remedy = suggest(name, known.map(String::as_str), "Choose another, or add it.");
        mistake("unknown-name", expr, format!("There is no sensor or variable called “{name}”."), remedy)
    }

    fn call(&mut self, expr: &Expr, name: &str, arguments: &[Expr]) -> Typing {
        if let Some(meaning) = self.vocabulary.applied(name) {
            self.mention(meaning, name, expr);
            if let Some(typed) = self.applied(expr, meaning, arguments) {
                return typed;
            }
        }
        let sensor = self.vocabulary.shared.sensors.get(name);
        let hides_function = self.vocabulary.sensor(name).is_some_and(|sensor| !sensor.parameters.is_empty());
        match (sensor, Function::named(name).filter(|_| !hides_function)) {
            (_, Some(function)) => self.function(expr, function, arguments),
            (Some(place), None) => {
                self.mention(Meaning::Sensor(place), name, expr);
                self.sensor(expr, place, arguments)
            }
            (None, None) => {
                let sensors = self.vocabulary.model().sensors.iter().map(|sensor| sensor.name.as_str());
                let named = self.vocabulary.project.expressions.iter().map(|named| named.name.as_str());
                let known = Function::all().map(|function| function.name()).chain(named).chain(sensors);
                let remedy = suggest(name, known, "Choose another, or add it to the game model.");
                Err(mistake("unknown-name", expr, format!("There is no sensor called “{name}”."), remedy))
            }
        }
    }

    fn sensor(&mut self, expr: &Expr, place: usize, arguments: &[Expr]) -> Typing {
        let sensor = &self.vocabulary.model().sensors[place];
        if let Some(extra) = arguments.get(sensor.parameters.len()) {
            let message = format!("“{}” is given more values than it takes.", spaced(&sensor.name));
            return Err(mistake("extra-argument", extra, message, format!("Remove “{extra}”.")));
        }
        let mut values = Vec::new();
        for (place, parameter) in sensor.parameters.iter().enumerate() {
            values.push(match arguments.get(place) {
                Some(argument) => self.expect(argument, &parameter.ty)?,
                None => self.default_of(parameter).ok_or_else(|| {
                    let message = format!("“{}” needs a value for {}.", spaced(&sensor.name), spaced(&parameter.name));
                    mistake("missing-part", expr, message, "Choose one.")
                })?,
            });
        }
        Ok(self.push(sensor.ty.clone(), Op::Sensor(SensorId(place as u32), values)))
    }

    fn field(&mut self, expr: &Expr, owner: &Expr, field: &str) -> Typing {
        if field.is_empty() || *owner == Expr::name("") {
            return Err(not_chosen(expr));
        }
        let vocabulary = self.vocabulary;
        let axis = [("x", Math::X), ("y", Math::Y), ("z", Math::Z)].into_iter().find(|axis| axis.0 == field);
        if let ExprKind::Name(name) = &owner.kind {
            let value = vocabulary.meaning(name, None).and_then(|meaning| vocabulary.type_of_name(meaning));
            let is_event = vocabulary.event(name).is_some() || (axis.is_none() && value.is_none());
            if is_event && !(axis.is_some() && value == Some(Type::Position)) {
                return self.event_field(expr, owner, name, field);
            }
        }
        let position = self.expect(owner, &Type::Position)?;
        let no_axis = || mistake("unknown-name", expr, format!("A position has no “{field}”."), "Choose x, y or z.");
        Ok(self.push(Type::Number, Op::Math(axis.ok_or_else(no_axis)?.1, vec![position])))
    }

    fn event_field(&mut self, expr: &Expr, owner: &Expr, name: &str, field: &str) -> Typing {
        let place = self.event(owner, name)?;
        let (event, id) = (self.vocabulary.event_at(place), EventId(place as u32));
        match event.fields.iter().position(|declared| declared.name == field) {
            Some(index) => {
                self.mention(Meaning::Field(place, index), field, expr);
                Ok(self.push(event.fields[index].ty.clone(), Op::Field(id, index as u32)))
            }
            None if field == "sender" => Ok(self.push(Type::Thing, Op::Sender(id))),
            None => {
                let known = event.fields.iter().map(|field| field.name.as_str()).chain(["sender"]);
                let remedy = suggest(field, known, "Choose one of its fields.");
                Err(mistake("unknown-name", expr, format!("The event “{}” has no “{field}”.", event.name), remedy))
            }
        }
    }

    pub fn event(&mut self, expr: &Expr, name: &str) -> Typing<usize> {
        let Some(place) = self.vocabulary.shared.events.get(name) else {
            let remedy =
                suggest(name, self.vocabulary.events().map(|event| event.name.as_str()), "Choose another, or add it.");
            return Err(mistake("unknown-name", expr, format!("There is no event called “{name}”."), remedy));
        };
        self.mention(Meaning::Event(place), name, expr);
        Ok(place)
    }
}
