//! The interface with a member for each sensor and action, and the host that calls those by number.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::{Parameter, Sensor};

use super::File;
use super::syntax::{LIBRARY, block, listed, scope, summary};
use crate::identifiers::Identifiers;
use crate::interfaces::OfferedAction;

/// What the same class may have for the library's listeners, and what Unity would call by itself or has already.
const RESERVED: &str = "IGame Send Log Fault Observe Dispose Agent Awake Start Update FixedUpdate LateUpdate Reset \
    OnEnable OnDisable OnDestroy OnValidate";

struct Members<'a> {
    file: &'a File<'a>,
    names: Identifiers,
    declarations: String,
    cases: Cases,
}

#[derive(Default)]
struct Cases {
    sense: String,
    list: String,
    start: String,
    update: String,
    stop: String,
    output: String,
}

/// A parameter as a method declares it, and as the host passes it.
type Passed = (String, String);

fn handle() -> Passed {
    (format!("{LIBRARY}.Handle handle"), "handle".into())
}

pub(super) fn interface(file: &File<'_>) -> String {
    summary("One agent's view of the world. Attach it to an agent of an export that Binding.Load has read.")
        + &block("public interface IGame", Members::of(file).declarations.trim_start())
}

pub(super) fn host(file: &File<'_>) -> String {
    let cases = Members::of(file).cases;
    let arguments = format!("{LIBRARY}.Arguments arguments");
    let action = format!("int action, {LIBRARY}.Handle handle");
    let members = [
        "private readonly IGame game;\n".into(),
        "public Host(IGame game) => this.game = game ?? throw new global::System.ArgumentNullException(nameof(game));\n"
            .into(),
        format!("public {LIBRARY}.Offer Offer => Binding.Offer;\n"),
        switch(&format!("{LIBRARY}.Value Sense(int sensor, {arguments})"), "sensor", &cases.sense),
        switch(&format!("void List(int sensor, {arguments}, {LIBRARY}.ThingList things)"), "sensor", &cases.list),
        switch(&format!("{LIBRARY}.Status Start({action}, {arguments})"), "action", &cases.start),
        switch(&format!("{LIBRARY}.Status Update({action})"), "action", &cases.update),
        switch(&format!("void Stop({action})"), "action", &cases.stop),
        switch(&format!("{LIBRARY}.Value Output({action}, int output)"), "action", &cases.output),
    ];
    block(&format!("private sealed class Host : {LIBRARY}.IHost"), &members.join("\n"))
}

fn switch(signature: &str, subject: &str, cases: &str) -> String {
    let otherwise = format!("default: throw new global::System.ArgumentOutOfRangeException(nameof({subject}));\n");
    block(&format!("public {signature}"), &block(&format!("switch ({subject})"), &format!("{cases}{otherwise}")))
}

impl<'a> Members<'a> {
    fn of(file: &'a File<'a>) -> Self {
        let mut members = Self { file, names: scope(RESERVED), declarations: String::new(), cases: Cases::default() };
        file.interface.sensors.iter().enumerate().for_each(|(id, sensor)| members.add_sensor(id, sensor));
        file.interface.actions.iter().enumerate().for_each(|(id, action)| members.add_action(id, action));
        members
    }

    fn passed(&self, parameters: &[Parameter]) -> Vec<Passed> {
        let each = self.file.named(parameters, "Handle Things").into_iter().enumerate();
        each.map(|(place, it)| {
            (format!("{} {}", it.ty.name, it.local), it.ty.read_value(&format!("arguments[{place}]")))
        })
        .collect()
    }

    /// Answers the code that calls it.
    fn method(&mut self, result: &str, name: &str, parameters: impl IntoIterator<Item = Passed>) -> String {
        let name = self.names.camel(name);
        let (declared, passed): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        self.declarations += &format!("{result} {name}({});\n", listed(declared));
        format!("game.{name}({})", listed(passed))
    }

    /// Answers the code that reads it.
    fn property(&mut self, result: &str, name: &str) -> String {
        let name = self.names.camel(name);
        self.declarations += &format!("{result} {name} {{ get; }}\n");
        format!("game.{name}")
    }

    fn add_sensor(&mut self, id: usize, sensor: &Sensor) {
        self.declarations += &format!("\n{}", summary(&sensor.help));
        let mut parameters = self.passed(&sensor.parameters);
        let ty = self.file.typed(sensor.ty);
        if sensor.ty == Type::Things {
            parameters.push((format!("{} things", ty.name), "things".into()));
            let call = self.method("void", &sensor.name, parameters);
            self.cases.list += &format!("case {id}: {call}; return;\n");
            return;
        }
        let answer = if parameters.is_empty() {
            self.property(&ty.name, &sensor.name)
        } else {
            self.method(&ty.name, &sensor.name, parameters)
        };
        self.cases.sense += &format!("case {id}: return {};\n", ty.to_value(&answer));
    }

    fn add_action(&mut self, id: usize, offered: &OfferedAction<'_>) {
        let action = offered.action;
        let name = &action.name;
        let status = &format!("{LIBRARY}.Status");
        self.declarations += &format!("\n{}", summary(&action.help));
        let parameters = self.passed(&action.parameters);
        if action.lasting {
            let call = self.method(status, &format!("start {name}"), [handle()].into_iter().chain(parameters));
            self.cases.start += &format!("case {id}: return {call};\n");
            let call = self.method(status, &format!("update {name}"), [handle()]);
            self.cases.update += &format!("case {id}: return {call};\n");
            let call = self.method("void", &format!("stop {name}"), [handle()]);
            self.cases.stop += &format!("case {id}: {call}; return;\n");
        } else {
            let call = self.method("bool", name, parameters);
            self.cases.start += &format!("case {id}: return {call} ? {status}.Success : {status}.Failure;\n");
        }
        for (index, output) in offered.used_outputs.iter().map(|&place| &action.outputs[place]).enumerate() {
            let ty = self.file.typed(output.ty);
            let call = self.method(&ty.name, &format!("{name} {}", output.name), action.lasting.then(handle));
            self.cases.output += &format!("case {id} when output == {index}: return {};\n", ty.to_value(&call));
        }
    }
}
