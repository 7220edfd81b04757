//! The steps of the tour. Each checks the project, and fails with an instruction if it has yet to be done.

use egui::Context;
use ethogram_core::expression::{Expr, ExprKind};
use ethogram_core::project::{Formula, Id, Node, NodeKind, Project, Side, Slot, Tree};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{self, Words, kind_name, spaced, titled};

use super::pointer::{Hint, hint, listed};
use crate::editor::context::commands::{PLAY, RESET, TO_ARENA, TO_DIAGRAM, TO_INSPECTOR, UNDO};
use crate::editor::context::run::VenueKind;
use crate::editor::context::{Command, Subject, Workspace};

pub(super) const STEPS: usize = 10;

pub(super) struct Instruction {
    pub step: usize,
    pub text: String,
    pub keys: String,
    /// Where to do it, and then the ways to get there.
    pub hints: Vec<Hint>,
}

/// What the tour speaks of. The designer may rename any of it.
#[derive(Clone, Copy)]
pub(super) struct TourIds {
    behaviour: Id,
    hero: Id,
    food: Id,
    yard: Id,
}

impl TourIds {
    pub fn of(project: &Project) -> Option<Self> {
        let ([behaviour], [hero, food], [yard]) =
            (&project.behaviours[..], &project.characters[..], &project.scenarios[..])
        else {
            return None;
        };
        Some(Self { behaviour: behaviour.id, hero: hero.id, food: food.id, yard: yard.id })
    }

    /// The behaviour's name and tree, and the food's name, while the hero and food are in the yard.
    fn find(self, project: &Project) -> Option<(&str, &Tree, &str)> {
        let behaviour = project.behaviour(self.behaviour)?;
        let yard = project.scenarios.iter().find(|it| it.id == self.yard && !it.measures.is_empty())?;
        let placed = |id| {
            let character = project.characters.iter().find(|it| it.id == id)?;
            yard.things.iter().any(|thing| thing.character == character.name).then_some(character)
        };
        placed(self.hero).filter(|hero| hero.behaviour.as_ref() == Some(&behaviour.name))?;
        Some((&behaviour.name, behaviour.tree()?, &placed(self.food)?.name))
    }
}

/// Passes once the whole tree is drawn.
pub(super) fn drawing(ctx: &Context, workspace: &Workspace, ids: TourIds) -> Result<(), Instruction> {
    let Some((name, tree, food)) = ids.find(workspace.document.project()) else {
        let text = "The tour needs its goal tree, a Hero who runs it, and Food in the Yard. Undo your last change, or \
                    start the tour again.";
        let hints = vec![listed(UNDO.label, "Choose"), hint("Edit", "Undo is here")];
        return Err(Instruction { step: 1, text: text.into(), keys: UNDO.shortcut_text(ctx), hints });
    };
    let is_open = workspace.location.is_some_and(|location| location.behaviour == ids.behaviour);
    let check = Check { ctx, workspace, tree, food, closed: (!is_open).then_some(name) };

    let eat = check.goal(1, None, "Eat food", "The Hero is hungry, and has nothing to do yet.")?;
    let consume = check.action(2, (eat, Side::Action), "consume", "A goal’s action hangs on its right.")?;
    check.target(3, consume, "An action needs to know what to act on.")?;
    let why = "Food must be within reach first. What has to come first hangs on a goal’s left.";
    let go = check.goal(4, Some((eat, Side::Condition)), "Go to food", why)?;
    let walk = check.action(5, (go, Side::Action), "move_to", "This goal needs an action too.")?;
    check.target(6, walk, "Say where to go.")?;
    check.needs_action(7, go)?;
    let search = check.action(8, (go, Side::Condition), "explore", "The Hero can go only to food that it has seen.")?;
    check.until(9, search)
}

/// Passes once the hero has eaten.
pub(super) fn playing(
    ctx: &Context,
    workspace: &Workspace,
    ids: TourIds,
    is_fresh_run: bool,
) -> Result<(), Instruction> {
    let instruct = |text: &str, keys: String, hints| Err(Instruction { step: STEPS, text: text.into(), keys, hints });
    let run = &workspace.run;
    if workspace.findings.is_current(&workspace.document) && workspace.findings.all().iter().any(|it| it.is_error()) {
        let text = "An error keeps the project from running. Problems says how to mend it.";
        instruct(text, "F8 goes to it".into(), vec![hint("Problems tab", "Look here")])
    } else if run.venue() != VenueKind::Arena || workspace.scenario != Some(ids.yard) {
        let keys = format!("{}, or Tab to the drop-down", TO_ARENA.shortcut_text(ctx));
        instruct("Choose the Yard as the place to run.", keys, vec![hint("Where to run", "Choose the Yard")])
    } else if !is_fresh_run {
        let text = "The tree is complete. Reset the run, to see it from the start.";
        instruct(text, RESET.shortcut_text(ctx), vec![hint(RESET.label, "Click")])
    } else if run.world().is_some_and(|world| world.measures().first().is_some_and(|meals| meals.1 > 0.0)) {
        Ok(())
    } else if run.is_playing() {
        let text = "Watch the Hero. A node is amber while it runs, and green once it has succeeded.";
        instruct(text, format!("{} pauses", PLAY.shortcut_text(ctx)), Vec::new())
    } else {
        let text = "The tree reads from the bottom left: explore, go to the food, and eat it. Press Play.";
        instruct(text, PLAY.shortcut_text(ctx), vec![hint("Play", "Click")])
    }
}

struct Check<'a> {
    ctx: &'a Context,
    workspace: &'a Workspace,
    tree: &'a Tree,
    food: &'a str,
    /// The behaviour's name, while the diagram shows another.
    closed: Option<&'a str>,
}

/// A goal, and one of its sides.
type Socket<'a> = (&'a Node, Side);

fn name(node: &Node) -> String {
    Words::plain().node(node)
}

impl<'a> Check<'a> {
    fn key(&self, command: &Command) -> String {
        command.shortcut_text(self.ctx)
    }

    fn is_selected(&self, node: &Node) -> bool {
        self.workspace.subject == Subject::Diagram && self.workspace.selection.iter().eq([&node.id])
    }

    fn keys_to_select(&self, node: &Node) -> String {
        format!("{}, the arrows to select “{}”", self.key(&TO_DIAGRAM), name(node))
    }

    fn card(&self, node: &Node, caption: &'static str) -> Hint {
        let shown = Words::new(&Vocabulary::new(self.workspace.document.project())).node(node);
        hint(format!("{}: {shown}", kind_name(&node.kind)), caption)
    }

    fn on_diagram(&self, step: usize, text: String, keys: String, mut hints: Vec<Hint>) -> Instruction {
        hints.extend([hint("Fit", "Bring it into view"), hint("Diagram tab", "Go back to the diagram")]);
        Instruction { step, text, keys, hints: self.closed.map_or(hints, |name| vec![hint(name, "Open it")]) }
    }

    /// `keys` are for once the focus is in the inspector.
    fn in_inspector(&self, step: usize, node: &Node, text: String, keys: &str, mut hints: Vec<Hint>) -> Instruction {
        let keys = format!("{}, Tab to {keys}", self.key(&TO_INSPECTOR));
        if !self.is_selected(node) {
            let keys = format!("{}, {keys}", self.keys_to_select(node));
            return self.on_diagram(step, text, keys, vec![self.card(node, "Select it first")]);
        }
        hints.push(hint("Inspector tab", "Go to the inspector"));
        Instruction { step, text, keys, hints }
    }

    /// The node at a socket, or else the root, if it is of the kind that `fits`.
    fn node(
        &self,
        step: usize,
        socket: Option<Socket<'_>>,
        (item, fits): (&str, fn(&NodeKind) -> bool),
        why: &str,
    ) -> Result<&'a Node, Instruction> {
        let child = |(goal, side): Socket<'_>| goal.kind.children().into_iter().find(|it| it.0 == Slot::Side(side));
        let id = socket.map_or(self.tree.root, |socket| child(socket).map(|child| child.1));
        match id.and_then(|id| self.tree.nodes.get(&id)) {
            Some(node) if fits(&node.kind) => Ok(node),
            Some(other) => {
                let text = format!("“{}” stands where {item} goes. Select it and press Delete, or undo.", name(other));
                let keys = format!("{}, Delete", self.keys_to_select(other));
                Err(self.on_diagram(step, text, keys, vec![self.card(other, "Delete this")]))
            }
            None => Err(self.adding(step, socket, item, why)),
        }
    }

    fn adding(&self, step: usize, socket: Option<Socket<'_>>, item: &str, why: &str) -> Instruction {
        let (gesture, keys, place) = match socket {
            None => {
                let keys = format!("{}, Space", self.key(&TO_DIAGRAM));
                ("Double-click the diagram".into(), keys, hint("Canvas", "Double-click"))
            }
            Some((goal, side)) => {
                let (hand, word, part) = match side {
                    Side::Condition => ("left", "When…", "a condition"),
                    Side::Action => ("right", "Do…", "an action"),
                };
                let keys = format!("{}, Space, choose {word}", self.keys_to_select(goal));
                let label = format!("Add {part} to {}", name(goal));
                (format!("Click the {hand} socket under “{}”", name(goal)), keys, hint(label, "Click"))
            }
        };
        let keys = format!("{keys}, type “{}”, Enter", item.to_lowercase());
        let hints = vec![listed(item, "Choose"), listed("Search for what to add", "Search"), place];
        self.on_diagram(step, format!("{why} {gesture}, and choose {item}."), keys, hints)
    }

    fn goal(&self, step: usize, socket: Option<Socket<'_>>, called: &str, why: &str) -> Result<&'a Node, Instruction> {
        let goal = self.node(step, socket, ("Goal", |kind| matches!(kind, NodeKind::Goal { .. })), why)?;
        if !goal.name.trim().is_empty() {
            return Ok(goal);
        }
        let (text, keys) = (format!("Call the goal “{called}”, and press Enter."), "F2 renames what is selected");
        let hints = vec![hint("New name", "Type"), self.card(goal, "Double-click")];
        Err(self.on_diagram(step, text, keys.into(), hints))
    }

    fn action(&self, step: usize, socket: Socket<'_>, action: &str, why: &str) -> Result<&'a Node, Instruction> {
        let item = titled(action);
        let node = self.node(step, Some(socket), (&item, |kind| matches!(kind, NodeKind::Action(_))), why)?;
        if matches!(&node.kind, NodeKind::Action(chosen) if chosen.name == action) {
            return Ok(node);
        }
        Err(self.choosing(step, node, ("Do", &item), ("Do", &item), "This is not the action that the Hero needs here."))
    }

    /// A setting is to read `whole`. `next` is the drop-down to open now, and the item to choose from it.
    fn choosing(
        &self,
        step: usize,
        node: &Node,
        (setting, whole): (&str, &str),
        next: (&str, &str),
        why: &str,
    ) -> Instruction {
        let text = format!("{why} In the inspector, set {setting} to “{whole}”.");
        let keys = format!("{setting}, Enter, type “{}”, Enter", whole.to_lowercase());
        let in_list = [listed(whole, "Choose"), listed(next.1, "Choose"), listed("Search the list", "Search")];
        self.in_inspector(step, node, text, &keys, in_list.into_iter().chain([hint(next.0, "Click")]).collect())
    }

    /// Passes if a setting asks a sensor about the food.
    fn asks(
        &self,
        step: usize,
        node: &Node,
        setting: (&str, Option<&Formula>),
        sensor: &str,
        why: &str,
    ) -> Result<(), Instruction> {
        let wanted = Formula::from(&Expr::from(ExprKind::Call(sensor.into(), vec![Expr::name(self.food)])));
        let (label, given) = (setting.0, setting.1.and_then(|formula| formula.parse().ok()));
        let next = match given {
            Some(given) if Formula::from(&given) == wanted => return Ok(()),
            Some(Expr { kind: ExprKind::Call(asked, _), .. }) if asked == sensor => {
                (format!("{label}, kind"), spaced(self.food))
            }
            _ => (label.into(), sensor.into()),
        };
        Err(self.choosing(step, node, (label, &words::formula(&wanted)), (&next.0, &next.1), why))
    }

    fn target(&self, step: usize, node: &Node, why: &str) -> Result<(), Instruction> {
        let target = if let NodeKind::Action(action) = &node.kind { action.arguments.get("target") } else { None };
        self.asks(step, node, ("Target", target), "nearest", why)
    }

    fn needs_action(&self, step: usize, goal: &Node) -> Result<(), Instruction> {
        if matches!(goal.kind, NodeKind::Goal { needs_action: true, .. }) {
            return Ok(());
        }
        let text =
            format!("The Hero should eat only if it gets there. Select “{}”, and tick Needs its action.", name(goal));
        Err(self.in_inspector(step, goal, text, "Needs its action, Enter", vec![hint("Needs its action", "Tick")]))
    }

    fn until(&self, step: usize, node: &Node) -> Result<(), Instruction> {
        let Some(continuous) = &node.continuous else {
            let text = "Exploring should go on until there is food in sight. In the inspector, tick Continuous.";
            return Err(self.in_inspector(
                step,
                node,
                text.into(),
                "Continuous, Enter",
                vec![hint("Continuous", "Tick")],
            ));
        };
        self.asks(step, node, ("Until", Some(&continuous.until)), "sees", "Say when to stop.")
    }
}
