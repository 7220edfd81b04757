//! What a case uses that a project's game model lacks, and what could stand in for it.

use ethogram_compiler::references::{Dependencies, Subject};
use ethogram_model::project::offer::{KIND, PROPERTY};
use ethogram_model::project::stage::ActionBinding;
use ethogram_model::project::{
    Action, Formula, GameModel, Invocation, ModelSource, Parameter, Project, Sensor, Type, find_named,
};

use super::extract::{declares, showing};
use super::text::{Bag, folded};

/// A stand-in must be at least this alike to be chosen before the designer has said so.
const CONVINCING: f64 = 0.45;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Sensor,
    Action,
    /// An option of the choice with this name.
    Option(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Add it to the project.
    Bring,
    /// Use what the project has under this name.
    Use(String),
    /// Do the arena's action that the case does when it runs there, with the values that it always gives it.
    Perform(Invocation),
    /// Work a sensor out from the arena's, as the case does when it runs there.
    Compute(Formula),
    /// Leave it for the checker to mark.
    Leave,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    pub word: Word,
    pub name: String,
    pub help: String,
    /// The likeliest stand-ins first.
    pub offers: Vec<Answer>,
    pub answer: Answer,
}

/// How a case is to be inserted into a project.
#[derive(Clone, Debug, PartialEq)]
pub struct Insertion {
    pub needs: Vec<Dependency>,
    /// Whether to bring the scenario that shows the case. There is none if it could not run in this project.
    pub with_scenario: Option<bool>,
}

impl Insertion {
    /// It starts with the likeliest answers.
    pub fn new(case: &Project, project: &Project) -> Self {
        let (uses, main) = (Dependencies::of(case), case.main_behaviour().map(|main| main.id));
        let matcher = Matcher { case, project, theirs: &case.game_model(), ours: &project.game_model() };
        let needs = uses.reached_from(main).iter().filter_map(|subject| matcher.need(subject)).collect();
        let can_run = matcher.share_the_arena() && main.and_then(|main| showing(case, &uses, main)).is_some();
        Self { needs, with_scenario: can_run.then_some(false) }
    }

    /// The instant actions for which a lasting one is to stand in. The behaviour will wait where it did not.
    pub fn slowed(&self, case: &Project, project: &Project) -> Vec<&str> {
        let (theirs, ours) = (case.game_model(), project.game_model());
        let lasts = |model: &GameModel, name: &str| find_named(&model.actions, name).is_some_and(|it| it.lasting);
        let is_slowed = |need: &&Dependency| match &need.answer {
            Answer::Use(name) | Answer::Perform(Invocation { name, .. }) => {
                need.word == Word::Action && lasts(&ours, name) && !lasts(&theirs, &need.name)
            }
            _ => false,
        };
        self.needs.iter().filter(is_slowed).map(|need| need.name.as_str()).collect()
    }

    pub(super) fn answer(&self, word: &Word, name: &str) -> Option<&Answer> {
        self.needs.iter().find(|need| need.word == *word && need.name == name).map(|need| &need.answer)
    }
}

/// Whether a value of one type can stand where the other is wanted, once its options are mapped.
fn fits(given: &Type, wanted: &Type) -> bool {
    given == wanted || matches!((given, wanted), (Type::Whole, Type::Number) | (Type::Choice(_), Type::Choice(_)))
}

/// Whether every use of the first list is right for the second as it is.
fn takes_the_same(theirs: &[Parameter], ours: &[Parameter], by_name: bool) -> bool {
    let is_taken = |(place, their): (usize, &Parameter)| {
        let own = if by_name { ours.iter().find(|own| own.name == their.name) } else { ours.get(place) };
        own.is_some_and(|own| fits(&their.ty, &own.ty))
    };
    let is_given = |(place, own): (usize, &Parameter)| {
        !own.default.is_blank()
            || if by_name { theirs.iter().any(|it| it.name == own.name) } else { place < theirs.len() }
    };
    theirs.iter().enumerate().all(is_taken) && ours.iter().enumerate().all(is_given)
}

/// For each of an action's parameters, the one of its stand-in that takes the value: by name, and then by type.
pub(super) fn counterparts<'a>(theirs: &[Parameter], ours: &'a [Parameter]) -> Vec<Option<&'a Parameter>> {
    let mut free: Vec<&Parameter> = ours.iter().collect();
    let mut take = |test: &dyn Fn(&Parameter) -> bool| Some(free.remove(free.iter().position(|own| test(own))?));
    let by_name: Vec<_> = theirs.iter().map(|it| take(&|own| own.name == it.name && fits(&it.ty, &own.ty))).collect();
    by_name.into_iter().zip(theirs).map(|(found, it)| found.or_else(|| take(&|own| fits(&it.ty, &own.ty)))).collect()
}

/// The output of an action's stand-in that gives what one of its own gave: by name, and then by type.
pub(super) fn output_counterpart<'a>(their: &Parameter, ours: &'a [Parameter]) -> Option<&'a Parameter> {
    let mut fitting = ours.iter().filter(|own| fits(&own.ty, &their.ty));
    fitting.clone().find(|own| own.name == their.name).or_else(|| fitting.next())
}

/// From 0 to 1, by name more than by help.
fn likeness((name, help): (&str, &str), (other, others_help): (&str, &str)) -> f64 {
    let spelling = strsim::normalized_damerau_levenshtein(&folded(name), &folded(other));
    let names = Bag::of(name).cosine(&Bag::of(other)).max(if spelling > 0.6 { spelling } else { spelling / 4.0 });
    0.75 * names + 0.25 * Bag::of(&format!("{name} {help}")).cosine(&Bag::of(&format!("{other} {others_help}")))
}

/// Whether a case has added this to the arena's game model.
pub(super) fn is_addition(case: &Project, word: &Word, name: &str) -> bool {
    case.model == ModelSource::Arena
        && match word {
            Word::Sensor => find_named(&case.additions.sensors, name).is_some(),
            Word::Action => find_named(&case.additions.actions, name).is_some(),
            Word::Option(choice) => case.additions.choices.iter().any(|added| added.name == *choice),
        }
}

struct Matcher<'a> {
    case: &'a Project,
    project: &'a Project,
    theirs: &'a GameModel,
    ours: &'a GameModel,
}

impl Matcher<'_> {
    fn share_the_arena(&self) -> bool {
        self.case.model == ModelSource::Arena && self.project.model == ModelSource::Arena
    }

    fn is_editable(&self) -> bool {
        matches!(self.project.model, ModelSource::Own(_))
    }

    fn need(&self, subject: &Subject) -> Option<Dependency> {
        match subject {
            Subject::Sensor(name) => self.sensor(find_named(&self.theirs.sensors, name)?),
            Subject::Action(name) => self.action(find_named(&self.theirs.actions, name)?),
            Subject::Character(id) => self.option(KIND, &self.case.characters.iter().find(|it| it.id == *id)?.name),
            Subject::Option { choice, name } => self.option(choice, name),
            _ => None,
        }
    }

    fn ask(
        &self,
        word: Word,
        (name, help): (&str, &str),
        mut ranked: Vec<(f64, Answer)>,
        can_bring: bool,
    ) -> Dependency {
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Within one game model, another name is another thing.
        let convincing = ranked.first().filter(|best| best.0 >= CONVINCING && !(self.share_the_arena() && can_bring));
        let answer = convincing.map_or(if can_bring { Answer::Bring } else { Answer::Leave }, |best| best.1.clone());
        let stand_ins = ranked.into_iter().map(|(_, answer)| answer);
        let offers = can_bring.then_some(Answer::Bring).into_iter().chain(stand_ins).chain([Answer::Leave]).collect();
        Dependency { word, name: name.into(), help: help.into(), offers, answer }
    }

    fn sensor(&self, their: &Sensor) -> Option<Dependency> {
        let takes_values = |own: &Sensor| takes_the_same(&their.parameters, &own.parameters, false);
        let namesake = find_named(&self.ours.sensors, &their.name);
        if namesake.is_some_and(|own| fits(&own.ty, &their.ty) && takes_values(own)) {
            return None;
        }
        let fitting = |own: &&Sensor| fits(&own.ty, &their.ty) && (own.parameters.is_empty() || takes_values(own));
        let about = (&*their.name, &*their.help);
        let rank = |own: &Sensor| {
            // One that drops the values that it is given means something else, so it is offered but never chosen.
            let doubt = if takes_values(own) { 1.0 } else { CONVINCING / 2.0 };
            (doubt * likeness(about, (&own.name, &own.help)), Answer::Use(own.name.clone()))
        };
        let mut ranked: Vec<_> = self.ours.sensors.iter().filter(fitting).map(rank).collect();
        let binding = self.case.bindings.sensors.get(&their.name).filter(|_| their.parameters.is_empty());
        let binding = binding.filter(|it| self.project.model == ModelSource::Arena && self.can_compute(it));
        ranked.extend(binding.map(|formula| (1.0, Answer::Compute(formula.clone()))));
        // The only sensors that one arena has and another lacks are additions, and those of properties.
        let can_bring = (self.is_editable() || self.share_the_arena()) && namesake.is_none();
        Some(self.ask(Word::Sensor, about, ranked, can_bring))
    }

    /// Whether all that a binding names is in the project's arena, or is a character that can come along.
    fn can_compute(&self, binding: &Formula) -> bool {
        let is_known = |name: &String| {
            find_named(&self.ours.sensors, name).is_some()
                || find_named(&self.case.characters, name).is_some()
                || self.ours.choices.iter().any(|choice| choice.options.contains(name))
        };
        binding.parse().is_ok_and(|expr| expr.names().all(is_known))
    }

    fn action(&self, their: &Action) -> Option<Dependency> {
        let namesake = find_named(&self.ours.actions, &their.name);
        let gives_the_same = |own: &Action| {
            let has =
                |output: &Parameter| output_counterpart(output, &own.outputs).is_some_and(|it| it.name == output.name);
            their.outputs.iter().all(has)
        };
        if namesake.is_some_and(|own| takes_the_same(&their.parameters, &own.parameters, true) && gives_the_same(own)) {
            return None;
        }
        let about = (&*their.name, &*their.help);
        let binding = self.case.bindings.actions.get(&their.name).filter(|_| self.project.model == ModelSource::Arena);
        let rank = |own: &Action| match binding {
            Some(ActionBinding::Do(bound)) if bound.name == own.name => {
                let mut bound = bound.clone();
                bound.arguments.retain(|_, value| self.can_compute(value));
                (1.0, Answer::Perform(bound))
            }
            _ => (likeness(about, (&own.name, &own.help)), Answer::Use(own.name.clone())),
        };
        let can_bring = (self.is_editable() || self.share_the_arena()) && namesake.is_none();
        Some(self.ask(Word::Action, about, self.ours.actions.iter().map(rank).collect(), can_bring))
    }

    fn option(&self, choice: &str, name: &str) -> Option<Dependency> {
        let namesake = self.ours.choices.iter().find(|own| own.name == choice);
        if namesake.is_some_and(|own| own.options.iter().any(|option| option == name)) {
            return None;
        }
        let choices = self.ours.choices.iter().filter(|own| namesake.is_none() || own.name == choice);
        let rank = |own: &String| (likeness((name, ""), (own, "")), Answer::Use(own.clone()));
        let subject = Subject::Option { choice: choice.into(), name: name.into() };
        let is_staged =
            [KIND, PROPERTY].contains(&choice) || self.case.scenarios.iter().any(|it| declares(it, &subject));
        let is_added = is_addition(self.case, &Word::Option(choice.into()), name);
        let can_bring = self.is_editable() || (self.share_the_arena() && (is_staged || is_added));
        let ranked = choices.flat_map(|own| &own.options).map(rank).collect();
        Some(self.ask(Word::Option(choice.into()), (name, ""), ranked, can_bring))
    }
}
