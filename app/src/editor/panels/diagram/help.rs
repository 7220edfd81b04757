//! What the canvas explains: each kind of node, the gesture at hand, and why something is not allowed.

use egui::{Event, Popup, PopupAnchor, PopupKind, Response, RichText, Tooltip, Ui, Vec2};
use ethogram_core::layout::{CardShape, Tie};
use ethogram_core::project::{Behaviour, Graph, GroupOp, Id, Manner, NodeKind, StateKind};
use ethogram_core::vocabulary::{Family, Vocabulary};
use ethogram_core::words::{self, Words};
use ethogram_core::{Finding, Refusal};

use super::gesture::Drag;
use super::linking::Held;
use super::target::Target;
use super::{Canvas, open_graph};
use crate::editor::context::{Panel, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

/// In seconds.
const TOOLTIP_DELAY: f32 = 0.6;

pub fn of_node(kind: &NodeKind) -> &'static str {
    match kind {
        NodeKind::Condition(_) => "A condition asks about the world, and is true or false at once.",
        NodeKind::Action(_) => "An action does something in the game. It runs until it succeeds or fails.",
        NodeKind::Goal { .. } => "A goal runs its left side, and when that is true, does its right side.",
        NodeKind::Group { .. } if kind.manner(None) == Some(Manner::TakingTurns) => {
            "It runs one child each time, the next in turn, and has that one’s result."
        }
        NodeKind::Group { .. } if kind.manner(None) == Some(Manner::EndingWithFirst) => {
            "It runs its children together. When the leftmost ends, it stops the others and has that one’s result."
        }
        NodeKind::Group { op: GroupOp::And, .. } => "AND runs its children, and is true if all of them were.",
        NodeKind::Group { op: GroupOp::Or, .. } => "OR runs its children, and is true if any of them was.",
        NodeKind::Priority { .. } => "A priority runs the first row that applies, and looks again on every tick.",
        NodeKind::Call(_) => "A call runs another behaviour and has its result.",
        NodeKind::Not(_) => "Not turns its child’s true into false, and false into true.",
        NodeKind::Set { .. } => "Set variable remembers a value, and is true at once.",
        NodeKind::Send(_) => "Send event tells this character or others that something has happened.",
        NodeKind::Wait { .. } => "A wait is true once its time has passed or its event is heard.",
        NodeKind::Repeat { retry: true, .. } => "Retry runs its child until that is true, up to a number of times.",
        NodeKind::Repeat { .. } => "Repeat runs its child a number of times, and gives up if a round is false.",
        NodeKind::TimeLimit { .. } => "A time limit stops its child, and is false, if that takes too long.",
        NodeKind::Cooldown { .. } => "A cooldown is false until some time has passed since its child last ran.",
        NodeKind::ForEach { .. } => {
            "For each runs its child for every thing of a list, and gives up if a round is false."
        }
        NodeKind::WeightedChoice { .. } => "A weighted choice runs one child at random. A greater weight is likelier.",
    }
}

pub fn of_state(kind: StateKind) -> &'static str {
    match kind {
        StateKind::Plain => "A state is one thing that the character can be doing. It can hold states of its own.",
        StateKind::Parallel => "A parallel state runs all the states inside it at once, each as a region.",
        StateKind::Final => "A final state finishes the state that holds it, or ends the machine as true.",
        StateKind::Failure => "A failure state is a final state that ends the machine as false.",
        StateKind::ShallowHistory => "History leads back to whichever state beside it was last active.",
        StateKind::DeepHistory => "Deep history leads back to exactly where the character was, at every level.",
    }
}

pub const NOTE: &str = "A note is for people. It changes nothing in the behaviour.";
pub const FRAME: &str = "A frame gives a title to part of the diagram, and carries what lies in it.";
const PORTAL: &str = "This state is on another level. Double-click to go there.";
const TRANSITION: &str = "A transition leaves its state when its label applies. Lower numbers are tried first.";
const CONTINUOUS: &str = "The double outline means continuous: it begins again until its “until” holds.";

pub fn findings(workspace: &Workspace, id: Id) -> Vec<&Finding> {
    workspace.location.map(|at| workspace.findings.of_part(at.behaviour, id).collect()).unwrap_or_default()
}

/// Beside the pointer, during a drag.
pub fn show_drop_hint(ui: &Ui, drop_hint: Result<String, &Refusal>) {
    let popup = Popup::new(ui.id().with("prospect"), ui.ctx().clone(), PopupAnchor::Pointer, ui.layer_id());
    popup.kind(PopupKind::Tooltip).interactable(false).gap(20.0).width(300.0).show(|ui| {
        ui.set_max_width(300.0);
        match drop_hint {
            Ok(words) => ui.label(words),
            Err(refusal) => widgets::labelled(
                ui.colored_label(tokens(ui).failure, format!("{}  {refusal}", icon::PROHIBIT)),
                &refusal.0,
            ),
        }
    });
}

impl Canvas {
    pub(super) fn explain(&mut self, surface: &Response, workspace: &mut Workspace, hovered: Option<Target>) {
        surface.ctx.input(|input| {
            let is_input = |event: &Event| {
                matches!(event, Event::Key { .. } | Event::PointerButton { .. } | Event::MouseWheel { .. })
            };
            self.tooltips_suppressed =
                input.events.iter().any(is_input) || self.tooltips_suppressed && input.pointer.delta() == Vec2::ZERO;
        });
        if surface.contains_pointer() || self.drag.is_some() || workspace.has_keys(&surface.ctx, Panel::Diagram) {
            workspace.hint(self.hint(workspace, hovered));
        }
        let Some((target, behaviour)) =
            hovered.filter(|_| self.rename.is_none() && !self.tooltips_suppressed).zip(workspace.behaviour())
        else {
            return;
        };
        let id = surface.id.with(("help", target));
        let wait = TOOLTIP_DELAY - surface.ctx.input(|input| input.pointer.time_since_last_movement());
        if wait > 0.0 {
            return surface.ctx.request_repaint_after_secs(wait);
        }
        let mut tooltip = Tooltip::always_open(surface.ctx.clone(), surface.layer_id, id, PopupAnchor::Pointer);
        tooltip.popup = tooltip.popup.interactable(false);
        tooltip.gap(18.0).show(|ui| match self.part(target) {
            Some(id) => self.explain_part(ui, id, behaviour, workspace),
            None => _ = ui.label(self.label(target)),
        });
    }

    fn explain_part(&self, ui: &mut Ui, id: Id, behaviour: &Behaviour, workspace: &Workspace) {
        let (card, plain) = (self.diagram.card(id), Words::plain());
        let (mut facts, mut help): (Vec<String>, Vec<&str>) = Default::default();
        let shape = card.map(|card| card.shape);
        match &behaviour.graph {
            _ if shape == Some(CardShape::Note) => help.push(NOTE),
            _ if shape == Some(CardShape::Frame) => help.push(FRAME),
            _ if shape == Some(CardShape::Portal) => help.push(PORTAL),
            Graph::Drives(_) => {
                let project = workspace.document.project();
                let family = Family::of(behaviour, Some(&Vocabulary::new(project)));
                let live = card.zip(self.arbitration.as_ref()).and_then(|(card, it)| super::drives::standing(card, it));
                facts.extend(live.map(|(status, _)| format!("Now: {status}")));
                facts.extend(family.lines(plain).into_iter().filter(|line| line.0 == id).skip(1).map(|line| line.1));
                help.push(match shape {
                    Some(CardShape::Drive) => super::drives::DRIVE,
                    Some(CardShape::Program) => super::drives::PROGRAM,
                    _ => super::drives::RESOURCE,
                });
            }
            Graph::Tree(tree) => {
                let Some(node) = tree.nodes.get(&id) else { return };
                let settings = [plain.kind_settings(&node.kind), plain.node_settings(node)].concat();
                facts.extend(settings.iter().map(|setting| words::capitalised(setting)));
                facts.push(node.note.clone());
                help.extend([of_node(&node.kind)].into_iter().chain(node.continuous.as_ref().map(|_| CONTINUOUS)));
            }
            Graph::Table(_) => {}
            Graph::Machine(machine) => {
                if let Some(state) = machine.states.get(&id) {
                    facts.extend(state.body.iter().map(|body| plain.body(body)).chain([state.note.clone()]));
                    help.push(of_state(state.kind));
                } else if let Some((_, transition)) = machine.transition(id) {
                    facts.push(words::capitalised(&plain.transition(transition)));
                    facts.extend(transition.steps.iter().map(|step| plain.step(step)).chain([transition.note.clone()]));
                    help.push(TRANSITION);
                }
            }
        }
        let name = card.map(|card| card.name.clone()).or_else(|| plain.part(behaviour, id)).unwrap_or_default();
        ui.label(RichText::new(name).font(theme::strong(theme::TEXT_SIZE)));
        facts.iter().filter(|fact| !fact.is_empty()).for_each(|fact| _ = ui.label(fact));
        help.into_iter().for_each(|line| _ = widgets::faint(ui, line));
        workspace.differences_at(id).iter().take(3).for_each(|text| _ = ui.colored_label(tokens(ui).warning, text));
        if self.hidden_problems.contains_key(&id) {
            ui.colored_label(tokens(ui).warning, "There is a problem inside. Open or expand it to see where.");
        }
        for finding in findings(workspace, id).into_iter().take(3) {
            ui.colored_label(
                if finding.is_error() { tokens(ui).failure } else { tokens(ui).warning },
                finding.to_string(),
            );
        }
    }

    fn hint(&self, workspace: &Workspace, hovered: Option<Target>) -> &'static str {
        match open_graph(workspace) {
            Some(Graph::Tree(_)) => self.hint_for_gesture(hovered).unwrap_or(match self.drag {
                Some(_) => "Shift leaves the branch behind\tCtrl turns snapping off\tEsc cancels",
                None => "Drag from a socket to add a node\tSpace searches for a node\tDouble-click renames\tRight-drag pans",
            }),
            Some(Graph::Machine(_)) => self.hint_for_gesture(hovered).unwrap_or(match self.drag {
                Some(_) => "Drop on a state to move inside it\tCtrl turns snapping off\tEsc cancels",
                None => "Drag from a state’s edge to add a transition\tSpace adds a state\tEnter opens a state\tRight-drag pans",
            }),
            Some(Graph::Drives(_)) => match self.drag {
                Some(Drag::Link(_)) => "Drop on a resource to need it\tDrop on a drive to delegate\tDrop on a program to take its goal",
                Some(_) => "Ctrl turns snapping off\tEsc cancels",
                None => "Drag from a drive’s edge to what it needs\tSpace adds a drive or resource\tT puts the cards in columns",
            },
            Some(Graph::Table(_)) | None => "",
        }
    }

    /// What trees and machines have in common, which is all but moving cards and resting on nothing.
    fn hint_for_gesture(&self, hovered: Option<Target>) -> Option<&'static str> {
        Some(match (&self.drag, hovered) {
            (Some(Drag::Move(_)), _) => return None,
            (Some(Drag::Link(linking)), _) if matches!(linking.held, Held::Head(_)) => {
                "Drop on a state to lead there\tShift adds it as another target\tEsc cancels"
            }
            (Some(Drag::Link(_)), _) => {
                "Drop on a node or state to join it\tDrop on empty space for a new one\tEsc cancels"
            }
            (Some(_), _) => "Esc cancels",
            (None, Some(Target::Link(link))) => match self.diagram.links[link].tie {
                Tie::Transition { .. } => {
                    "Drag to bend it\tClick, then drag an end to reattach it\tDouble-click straightens it"
                }
                _ => "Drag to reattach or detach it\tDouble-click to insert a node",
            },
            (None, _) => return None,
        })
    }
}
