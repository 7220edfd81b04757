//! Facts and expectations as sentences.

use ethogram_compiler::words;
use ethogram_compiler::words::{capitalised, spaced};
use ethogram_model::project::{Assertion, Does, Expectation, Fact, Graph, PartFact, Project};

/// What a fact's part is called, if it still exists.
pub fn part_name(project: &Project, fact: PartFact) -> Option<String> {
    words::part_name(project, project.behaviour(fact.behaviour)?, fact.part)
}

/// How something that a part does reads, which for a state or a transition is in its own terms.
pub fn does(project: &Project, fact: PartFact) -> &'static str {
    match project.behaviour(fact.behaviour).map(|behaviour| &behaviour.graph) {
        Some(Graph::Machine(machine)) => match (machine.states.contains_key(&fact.part), fact.does) {
            (true, Does::Begins) => "is entered",
            (true, Does::Runs) => "is active",
            (false, Does::Begins | Does::Runs) => "is taken",
            (_, does) => does.words(),
        },
        Some(Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_)) | None => fact.does.words(),
    }
}

/// "“Eat” begins while power below 60".
pub fn fact(project: &Project, fact: &Fact) -> String {
    let part = |part| format!("“{}” {}", part_name(project, part).unwrap_or_else(|| "…".into()), does(project, part));
    match fact {
        Fact::Holds(formula) => format!("“{}” holds", words::formula(formula)),
        Fact::Part(fact) => part(*fact),
        Fact::While(fact, formula) => format!("{} while “{}” holds", part(*fact), words::formula(formula)),
    }
}

pub fn expectation(project: &Project, expectation: &Expectation) -> String {
    let claim = match &expectation.that {
        Assertion::Always(it) => format!("always: {}", fact(project, it)),
        Assertion::Never(it) => format!("never: {}", fact(project, it)),
        Assertion::Within { seconds, fact: it } => format!("within {seconds} s: {}", fact(project, it)),
        Assertion::Before(first, second) => format!("{} before {}", fact(project, first), fact(project, second)),
        Assertion::AtLeast { measure, bound } => format!("{} is at least {bound}", spaced(measure)),
        Assertion::AtMost { measure, bound } => format!("{} is at most {bound}", spaced(measure)),
    };
    let character = project.characters.iter().find(|character| Some(character.id) == expectation.of);
    let who = match expectation.any {
        true => Some(format!("for at least one {}, ", character.map_or("agent", |it| &it.name))),
        false => character.map(|it| format!("for every {}, ", it.name)),
    };
    let who = who.filter(|_| !expectation.that.facts().is_empty());
    let share = (expectation.percent < 100.0).then(|| format!(", in at least {}% of runs", expectation.percent));
    capitalised(&format!("{}{claim}{}", who.unwrap_or_default(), share.unwrap_or_default()))
}
