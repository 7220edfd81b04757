//! Values that make a proposition hold, in words.

use ethogram_compiler::vocabulary::Meaning;
use ethogram_compiler::words::spaced;
use ethogram_model::project::Type;
use ethogram_runtime::{SensorId, Value};

use super::terms::{Bounds, Form, Term};
use super::{Logic, Outcome, Proposition};

/// The most combinations of values that are tried.
const MOST_TRIES: usize = 200;

/// What a behaviour is told from outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Sensor(SensorId, Vec<Value>),
    /// A variable or a parameter, by its declared name.
    Variable(String),
    /// A field of any event, by its declared name.
    Field(String),
}

/// Values with which a proposition is shown to hold.
#[derive(Default)]
pub struct Example {
    /// Such as "power is 50" and "sees(Food) is yes".
    pub phrases: Vec<String>,
    /// Those that a run can be given, each as its number.
    pub values: Vec<(Input, f64)>,
    /// Whether nothing but these values goes into the proposition.
    pub is_whole: bool,
    /// The names of the variables among them.
    pub variables: Vec<String>,
}

/// The value that a term's number stands for.
pub fn value_of(ty: ethogram_runtime::Type, number: f64) -> Option<Value> {
    use ethogram_runtime::Type;
    match ty {
        Type::YesNo => Some(Value::YesNo(number > 0.0)),
        Type::Whole => Some(Value::Whole(number as i32)),
        Type::Number => Some(Value::Number(number as f32)),
        Type::Choice(_) => Some(Value::Choice(number as u32)),
        _ => None,
    }
}

impl Logic<'_> {
    pub fn example(&self, proposition: &Proposition) -> Option<Example> {
        let mut inputs = Vec::new();
        proposition.each_term(&mut |term| self.find_inputs(term, &mut inputs));
        let mut chosen = Vec::new();
        self.choose(proposition, &inputs, &mut chosen, &mut 0)?;
        let mut example = Example { is_whole: true, ..Example::default() };
        for (term, value) in inputs.into_iter().zip(chosen) {
            let described = self.describe(term, value);
            example.is_whole &= described.is_some();
            example.variables.extend(self.variable_name(term));
            if let Some((about, words)) = described {
                example.phrases.push(format!("{about} is {words}"));
                example.values.extend(self.input(term).map(|input| (input, value)));
            }
        }
        Some(example)
    }

    fn variable_name(&self, term: Term) -> Option<String> {
        match self.terms[term].form {
            Form::Stored(Meaning::Parameter(_)) => None,
            Form::Stored(meaning) => Some(self.vocabulary.name_of(meaning).to_owned()),
            _ => None,
        }
    }

    /// The terms whose values are given, not worked out.
    fn find_inputs(&self, term: Term, inputs: &mut Vec<Term>) {
        let entry = &self.terms[term];
        match entry.form {
            Form::Constant(_) => {}
            Form::Sensor(_) | Form::Stored(_) | Form::Event(..) | Form::TimeIn(_) | Form::Other(_) => {
                inputs.extend((inputs.len() < MOST_TRIES && !inputs.contains(&term)).then_some(term));
            }
            _ => entry.operands.iter().for_each(|&operand| self.find_inputs(operand, inputs)),
        }
    }

    /// Gives each input in turn a value with which the proposition stays possible.
    fn choose(
        &self,
        proposition: &Proposition,
        inputs: &[Term],
        chosen: &mut Vec<f64>,
        tries: &mut usize,
    ) -> Option<()> {
        let Outcome::Possible(narrowed) = self.search(proposition) else { return None };
        let Some(&term) = inputs.get(chosen.len()) else { return Some(()) };
        let entry = &self.terms[term];
        let assumed = narrowed.iter().filter(|(other, _)| *other == term);
        let bounds = assumed.fold(entry.declared, |bounds, (_, half)| bounds.meet(*half));
        for value in round_values(bounds, entry.whole) {
            *tries += 1;
            (*tries <= MOST_TRIES).then_some(())?;
            let pin =
                Proposition::AtMost(term, value).and(&Proposition::AtMost(term, entry.last_before(value, false)).not());
            chosen.push(value);
            if self.choose(&pin.and(proposition), inputs, chosen, tries).is_some() {
                return Some(());
            }
            chosen.pop();
        }
        None
    }

    /// There is none for a sensor whose arguments can vary.
    fn input(&self, term: Term) -> Option<Input> {
        let entry = &self.terms[term];
        let name = |meaning| self.vocabulary.name_of(meaning).to_owned();
        match entry.form {
            Form::Sensor(place) => {
                let parameters = self.vocabulary.model().sensors[place].parameters.iter();
                let arguments =
                    parameters.zip(&entry.operands).map(|(parameter, &term)| self.constant(&parameter.ty, term));
                Some(Input::Sensor(SensorId(place as u32), arguments.collect::<Option<_>>()?))
            }
            Form::Stored(meaning) => Some(Input::Variable(name(meaning))),
            Form::Event(ref events, Some(field)) if field < u32::MAX => {
                Some(Input::Field(name(Meaning::Field(*events.first()? as usize, field as usize))))
            }
            _ => None,
        }
    }

    fn constant(&self, ty: &Type, term: Term) -> Option<Value> {
        let entry = &self.terms[term];
        let number = matches!(entry.form, Form::Constant(_)).then_some(entry.declared.0)?;
        value_of(self.vocabulary.lower_type(ty), number)
    }

    fn describe(&self, term: Term, value: f64) -> Option<(String, String)> {
        let (vocabulary, entry) = (&self.vocabulary, &self.terms[term]);
        let meaning = match entry.form {
            Form::Sensor(place) => Meaning::Sensor(place),
            Form::Stored(meaning) => meaning,
            Form::Event(ref events, None) => {
                let event = spaced(vocabulary.name_of(Meaning::Event(*events.first()? as usize)));
                return Some((event, if value > 0.0 { "heard" } else { "not heard" }.into()));
            }
            Form::Event(ref events, Some(field)) if field < u32::MAX => {
                Meaning::Field(*events.first()? as usize, field as usize)
            }
            _ => return None,
        };
        let value = self.value_in_words(&vocabulary.type_of_name(meaning)?, value)?;
        Some((self.with_arguments(meaning, &entry.operands), value))
    }

    fn with_arguments(&self, meaning: Meaning, operands: &[Term]) -> String {
        let name = spaced(self.vocabulary.name_of(meaning));
        let (Meaning::Sensor(place), [_, ..]) = (meaning, operands) else { return name };
        let argument = |(parameter, &term): (&ethogram_model::project::Parameter, &Term)| match &self.terms[term].form {
            Form::Constant(_) => self.value_in_words(&parameter.ty, self.terms[term].declared.0),
            &Form::Stored(meaning) => Some(spaced(self.vocabulary.name_of(meaning))),
            &Form::Sensor(place) => Some(self.with_arguments(Meaning::Sensor(place), &self.terms[term].operands)),
            _ => None,
        };
        let arguments = self.vocabulary.model().sensors[place].parameters.iter().zip(operands).map(argument);
        format!("{name}({})", Vec::from_iter(arguments.map(|words| words.unwrap_or("…".into()))).join(", "))
    }

    fn value_in_words(&self, ty: &Type, value: f64) -> Option<String> {
        match ty {
            Type::YesNo => Some(if value > 0.0 { "yes" } else { "no" }.into()),
            Type::Whole => Some(value.to_string()),
            Type::Number => Some((value as f32).to_string()),
            Type::Choice(name) => {
                self.vocabulary.choice(name)?.options.get(value as usize).map(|option| spaced(option))
            }
            _ => None,
        }
    }
}

/// Values within the bounds, the roundest first.
fn round_values(Bounds(least, most): Bounds, whole: bool) -> Vec<f64> {
    let nearest = 0.0_f64.clamp(least.min(most), most);
    let outwards = if nearest < 0.0 { f64::floor } else { f64::ceil };
    let rounded = [10.0, 1.0, 0.1, 0.01].map(|step: f64| outwards(nearest / step) * step);
    let further = [1.0, -1.0, 10.0, -10.0, 50.0, 100.0, -100.0, 1000.0].map(|step| nearest.round() + step);
    let all = rounded.into_iter().chain([nearest]).chain(further).chain([((least + most) / 2.0).round(), most, least]);
    let mut values = Vec::new();
    for value in all.map(|value| if whole { value } else { f64::from(value as f32) } + 0.0) {
        let fits = (least..=most).contains(&value) && (!whole || value.fract() == 0.0);
        values.extend((fits && !values.contains(&value)).then_some(value));
    }
    values
}
