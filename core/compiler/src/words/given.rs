//! How an input to a run reads.

use ethogram_model::project::Given;
use ethogram_model::project::stage::Command;
use serde_json::Value as Json;

use super::spaced;

pub fn given(input: &Given) -> String {
    let plain = |json: &Json| match json {
        Json::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Json::Null => "nothing".to_owned(),
        Json::String(text) => spaced(text),
        other => other.to_string(),
    };
    match input {
        Given::Sensor(name, value) | Given::Variable(name, value) | Given::SensorChange { sensor: name, value, .. } => {
            format!("Set {} to {}", spaced(&name.replace('(', " ").replace(['"', ')'], "")), plain(value))
        }
        Given::ResetParameter(name) => format!("Reset {}", spaced(name)),
        Given::Variant(name) if name.is_empty() => "Use no variant".into(),
        Given::Variant(name) => format!("Use the variant {name}"),
        Given::Event(event) => format!("Send {}", plain(event.get("name").unwrap_or(event))),
        Given::Finish { action, success: true, .. } | Given::Answer(action, Some(true)) => {
            format!("Let {} succeed", spaced(action))
        }
        Given::Finish { action, .. } | Given::Answer(action, Some(false)) => format!("Let {} fail", spaced(action)),
        Given::Answer(action, None) => format!("Let {} go on", spaced(action)),
        Given::Output { action, name, value, .. } => {
            format!("Let {} give {} as its {}", spaced(action), plain(value), spaced(name))
        }
        Given::TickMs(milliseconds) => format!("Let a tick last {milliseconds} ms"),
        Given::Command(Command::Steer(0, 0)) => "Stand still".into(),
        Given::Command(Command::Steer(..)) => "Steer".into(),
        Given::Command(Command::GoTo(tile)) => format!("Go to {}, {}", tile.0, tile.1),
        Given::Command(Command::Press(key)) => format!("Press {key}"),
        Given::Command(Command::Release) => "Let go".into(),
        Given::State(Some(_)) => "Put it as the game had it".into(),
        Given::State(None) => "Go on without knowing what it does".into(),
        Given::ClearExperience => "Clear the team’s experience".into(),
        Given::AddTeammate(_) => "Add a teammate".into(),
        Given::DismissTeammate(number) => format!("Dismiss teammate {number}"),
        Given::ToTeammate(number, input) => format!("{}, for teammate {number}", given(input)),
        Given::Drag(x, y) => format!("Drag to {x:.1}, {y:.1}"),
        Given::Property(name, value) => format!("Set {} to {value}", spaced(name)),
    }
}
