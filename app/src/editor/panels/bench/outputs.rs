//! What the bench's actions give when they succeed.

use std::collections::BTreeSet;

use egui::Ui;
use ethogram_core::bench::{Bench, OutputValue};
use ethogram_core::project::Given;
use ethogram_core::recording::given;
use ethogram_core::words::{spaced, titled};

use super::{row, value_field};
use crate::editor::widgets;

/// A row for each output that the behaviour puts into a variable.
pub(super) fn ui(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>) {
    let program = bench.host.program();
    let definition = program.definition();
    let calls = definition.behaviours.iter().flat_map(|behaviour| behaviour.action_calls());
    let used: BTreeSet<_> =
        calls.flat_map(|call| call.outputs.iter().map(|output| (call.action, output.from as usize))).collect();
    if !used.is_empty() {
        widgets::section(ui, "What actions give when they succeed", |_| ());
    }
    for (action, index) in used {
        let held = OutputValue { action, index, value: bench.host.outputs.held(definition, action, index) };
        let (owner, output) = held.declared(definition);
        let label = format!("{}: {}", titled(&owner.name), spaced(&output.name));
        let field = |ui: &mut Ui| value_field(ui, &label, definition, output.ty, output.range, held.value);
        if let Some(value) = row(ui, &label, field) {
            given.push(given::output(program, &OutputValue { value, ..held }, false));
        }
    }
}
