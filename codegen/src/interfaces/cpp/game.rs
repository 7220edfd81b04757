//! The base class: a pure virtual method for each sensor and action, and the switches that call them.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::{Parameter, Sensor};

use super::Header;
use super::syntax::{comment, indented, scope};
use crate::identifiers::Identifiers;
use crate::interfaces::OfferedAction;

/// The methods of `ethogram::Body`, and the names in the switches.
const RESERVED: &str = "on_sense on_list on_start on_update on_stop on_output send log fault observe abandon is_observed \
    id handle arguments things index";

struct Class<'a> {
    header: &'a Header<'a>,
    names: Identifiers,
    methods: String,
    sense: String,
    list: String,
    start: String,
    update: String,
    stop: String,
    output: String,
}

pub(super) fn class(header: &Header<'_>) -> String {
    let mut class = Class {
        header,
        names: scope(RESERVED),
        methods: String::new(),
        sense: String::new(),
        list: String::new(),
        start: String::new(),
        update: String::new(),
        stop: String::new(),
        output: String::new(),
    };
    header.interface.sensors.iter().enumerate().for_each(|(id, sensor)| class.add_sensor(id, sensor));
    header.interface.actions.iter().enumerate().for_each(|(id, action)| class.add_action(id, action));

    let arguments = "[[maybe_unused]] ethogram::Values arguments";
    let handle = "[[maybe_unused]] ethogram::Handle handle";
    let things = "[[maybe_unused]] ethogram::ThingList& things";
    let index = "[[maybe_unused]] std::uint32_t index";
    let failure = "return ethogram::Status::Failure;";
    let switches = [
        switch("ethogram::Value on_sense", &[arguments], &class.sense, "return {};"),
        switch("void on_list", &[arguments, things], &class.list, "return;"),
        switch("ethogram::Status on_start", &[handle, arguments], &class.start, failure),
        switch("ethogram::Status on_update", &[handle], &class.update, failure),
        switch("void on_stop", &[handle], &class.stop, "return;"),
        switch("ethogram::Value on_output", &[handle, index], &class.output, "return {};"),
    ];
    format!(
        "/// One agent's view of the world. Derive from it, and attach that to an agent of an export that `load` has read.\n\
         class Game : public ethogram::Body {{\npublic:\n{}\nprivate:\n{}}};\n",
        indented(&class.methods),
        indented(&switches.join("\n"))
    )
}

fn switch(signature: &str, parameters: &[&str], cases: &str, otherwise: &str) -> String {
    let parameters = parameters.join(", ");
    if cases.is_empty() {
        return format!("{signature}(std::uint32_t, {parameters}) final {{\n    {otherwise}\n}}\n");
    }
    let cases = indented(&format!("{cases}default: {otherwise}\n"));
    let body = indented(&format!("switch (id) {{\n{cases}}}\n"));
    format!("{signature}(std::uint32_t id, {parameters}) final {{\n{body}}}\n")
}

/// A parameter as a method declares it, and as a switch passes it.
type Passed = (String, String);

fn handle() -> Passed {
    ("ethogram::Handle handle".into(), "handle".into())
}

impl Class<'_> {
    fn passed(&self, parameters: &[Parameter]) -> Vec<Passed> {
        let header = self.header;
        let each = header.named(parameters, "handle things").into_iter().enumerate();
        each.map(|(place, (name, ty))| {
            (format!("{} {name}", header.type_name(ty)), header.read_value(ty, &format!("arguments[{place}]")))
        })
        .collect()
    }

    /// Answers the code that calls it.
    fn declare(&mut self, result: &str, name: &str, parameters: impl IntoIterator<Item = Passed>) -> String {
        let name = self.names.snake(name);
        let (declared, passed): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        self.methods += &format!("virtual {result} {name}({}) = 0;\n", declared.join(", "));
        format!("{name}({})", passed.join(", "))
    }

    fn add_sensor(&mut self, id: usize, sensor: &Sensor) {
        self.methods += &comment(&sensor.help);
        let mut parameters = self.passed(&sensor.parameters);
        if sensor.ty == Type::Things {
            parameters.push(("ethogram::ThingList& things".into(), "things".into()));
            let call = self.declare("void", &sensor.name, parameters);
            self.list += &format!("case {id}: return {call};\n");
        } else {
            let call = self.declare(&self.header.type_name(sensor.ty), &sensor.name, parameters);
            self.sense += &format!("case {id}: return {};\n", self.header.to_value(sensor.ty, &call));
        }
    }

    fn add_action(&mut self, id: usize, offered: &OfferedAction<'_>) {
        let action = offered.action;
        let name = &action.name;
        self.methods += &format!("\n{}", comment(&action.help));
        let parameters = self.passed(&action.parameters);
        if action.lasting {
            let call =
                self.declare("ethogram::Status", &format!("start {name}"), [handle()].into_iter().chain(parameters));
            self.start += &format!("case {id}: return {call};\n");
            let call = self.declare("ethogram::Status", &format!("update {name}"), [handle()]);
            self.update += &format!("case {id}: return {call};\n");
            let call = self.declare("void", &format!("stop {name}"), [handle()]);
            self.stop += &format!("case {id}: return {call};\n");
        } else {
            let call = self.declare("bool", name, parameters);
            self.start += &format!("case {id}: return ethogram::status_of({call});\n");
        }
        let mut cases = String::new();
        for (index, output) in offered.used_outputs.iter().map(|&place| &action.outputs[place]).enumerate() {
            let result = self.header.type_name(output.ty);
            let call = self.declare(&result, &format!("{name} {}", output.name), action.lasting.then(handle));
            cases += &format!("if (index == {index}) return {};\n", self.header.to_value(output.ty, &call));
        }
        if !cases.is_empty() {
            self.output += &format!("case {id}:\n{}", indented(&(cases + "return {};")));
        }
    }
}
