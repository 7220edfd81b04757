//! Why an intention table chose a goal: the row, the popped cells, a counter, experience or a strategy.

use ethogram_model::project::Id;
use ethogram_runtime::internal::table::{Cell, GOALS_NODE, Heading, Table, Thought, Transfer, numbered};

use super::{Cause, Inquiry, MOST_ALIKE, quoted};
use crate::recording::{Located, Piece, TickView};

/// The goal of a cell or a strategy, or the table's root for a row or a column, at each call site.
pub(super) fn stand_ins<'a>(look: TickView<'a>, behaviour: Id, part: Id) -> impl Iterator<Item = Located<'a>> {
    look.outline().roots_of(behaviour).filter_map(move |root| {
        let table = root.behaviour().table.as_ref()?;
        let cells = table.cells.iter().map(|cell| (&cell.id, cell.goal));
        let strategies = table.team.iter().flat_map(|team| &team.strategies).map(|it| (&it.id, it.goal));
        let goal = cells.chain(strategies).find(|it| it.0 == part.as_str()).map(|it| GOALS_NODE + 1 + it.1);
        let is_heading = table.intentions.iter().chain(&table.levels).any(|heading| heading.id == part.as_str());
        goal.or(is_heading.then_some(0)).map(|node| root.beside(Piece::Node(node)))
    })
}

/// One tick of one table.
#[derive(Clone, Copy)]
struct Planning<'a> {
    look: TickView<'a>,
    root: Located<'a>,
    table: &'a Table,
    thought: Thought,
}

impl<'a> Planning<'a> {
    fn of(look: TickView<'a>, part: Located<'a>) -> Option<Self> {
        let (root, table) = (part.beside(Piece::Node(0)), part.behaviour().table.as_deref()?);
        let thought = look.thought(part.path)?;
        // A damaged file can hold any numbers.
        let exists = |goal: u32| goal == 0 || part.behaviour().goal(goal).is_some();
        (exists(thought.queued) && exists(thought.final_goal())).then_some(Self { look, root, table, thought })
    }

    fn goal(self, number: u32) -> Located<'a> {
        self.root.beside(Piece::Node(GOALS_NODE + number))
    }

    fn queue(self) -> impl Iterator<Item = &'a Cell> {
        self.table.cells.iter().filter(move |cell| cell.intention + 1 == self.thought.intention)
    }

    fn level(self, cell: &Cell) -> &'a Heading {
        &self.table.levels[cell.level as usize]
    }

    fn learning(self) -> Option<&'a Transfer> {
        self.table.team.as_ref()?.transfer.as_ref()
    }

    /// What the team did in putting another goal in the place of the planned one, and why.
    fn learning_words(self) -> [&'static str; 2] {
        match self.learning().and_then(|transfer| transfer.means) {
            Some(_) if self.thought.followed.explores != 0 => {
                ["tried", "to find out what it earns in this row and column"]
            }
            Some(_) => ["chose", "which has earned most on average in this row and column"],
            None => ["recalled", "from a joint choice that earned more in this situation than the planned one"],
        }
    }

    /// The row or column that keeps the team's learning from changing its goal.
    fn protector(self) -> Option<&'a Heading> {
        let level = numbered(&self.table.levels, self.thought.level);
        let intention = numbered(&self.table.intentions, self.thought.intention);
        self.learning().and(level.into_iter().chain(intention).find(|heading| heading.protected))
    }
}

impl<'a> Inquiry<'a> {
    /// Explains, if the part is a table's goal and the table planned in this tick.
    pub(super) fn why_table_chose(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let (Some(planning), Piece::Node(node)) = (Planning::of(look, part), part.piece) else { return false };
        let (thought, asked) = (planning.thought, node.saturating_sub(GOALS_NODE));
        let chosen = thought.final_goal();
        if asked != 0 && chosen != 0 && asked != chosen {
            let winner = planning.goal(chosen);
            self.say(winner, None, format!("{} was chosen instead of {}.", quoted(winner), quoted(part)));
        }
        if self.overruled(planning) && (asked == chosen || thought.queued == asked) {
            return true;
        }
        if let Some(heading) = planning.protector() {
            let text = format!("“{}” is protected, so the team’s learning leaves its goal alone.", heading.name);
            self.say(planning.root, None, text);
        }
        self.why_queued(planning, asked);
        true
    }

    /// Says what replaced the goal from the queue, if anything did.
    fn overruled(&mut self, planning: Planning<'a>) -> bool {
        let Planning { look, thought, table, root } = planning;
        let (goal, at) = (planning.goal(thought.final_goal()), self.at(look));
        let strategy = table.team.as_ref().and_then(|team| numbered(&team.strategies, thought.followed.strategy));
        let reason = match strategy {
            Some(strategy) => format!("The team’s strategy “{}” ordered {}{at}", strategy.name, quoted(goal)),
            None if thought.revised_goal() != thought.planned_goal() => {
                let [deed, reason] = planning.learning_words();
                format!("The team {deed} {}{at}, {reason}", quoted(goal))
            }
            None if thought.counter != 0 => {
                format!("{} was scheduled{at} to counter the opponent’s pattern", quoted(goal))
            }
            None => return false,
        };
        let own = match thought.queued {
            0 => String::new(),
            own if own == thought.final_goal() => ", and its own table agreed".into(),
            own => format!(", in place of {} from its own table", quoted(planning.goal(own))),
        };
        self.conclude(
            if thought.final_goal() == 0 { root } else { goal },
            Some(look.tick),
            format!("{reason}{own}."),
            Cause::Other,
        );
        true
    }

    fn why_queued(&mut self, planning: Planning<'a>, asked: u32) {
        let Planning { thought, root, look, .. } = planning;
        let Some(row) = self.why_intention(planning) else { return };
        let cells: Vec<&Cell> = planning.queue().collect();
        let matched = cells.iter().position(|cell| cell.level + 1 == thought.level);
        let stayed = thought.stayed & Thought::STAYED_IN_LEVEL != 0;
        let popped = &cells[..if stayed { 0 } else { matched.unwrap_or(cells.len()) }];
        let is_about_another = asked != 0 && asked != thought.queued;
        for cell in popped.iter().filter(|cell| !is_about_another || cell.goal + 1 == asked).take(MOST_ALIKE) {
            let goal = planning.goal(cell.goal + 1);
            self.blame_heading(planning, planning.level(cell).when, goal, format!("{} was popped", quoted(goal)));
        }
        if is_about_another && cells.iter().all(|cell| cell.goal + 1 != asked) {
            let text = format!("{} is not in the queue of “{}”.", quoted(planning.goal(asked)), row.name);
            return self.conclude(planning.goal(asked), None, text, Cause::Other);
        }
        let goal = planning.goal(thought.queued);
        match matched.map(|place| planning.level(cells[place])) {
            Some(level) if stayed => {
                self.blame_heading(planning, level.stay, goal, format!("“{}” was kept", level.name))
            }
            Some(level) => self.blame_heading(planning, level.when, goal, format!("{} matched", quoted(goal))),
            None if cells.is_empty() => self.conclude(root, None, format!("“{}” has no goal.", row.name), Cause::Other),
            None => {
                let text = format!("No goal matched, so it fell back to the last, {}.", quoted(goal));
                self.conclude(goal, Some(look.tick), text, Cause::Other);
            }
        }
    }

    fn why_intention(&mut self, planning: Planning<'a>) -> Option<&'a Heading> {
        let Planning { thought, root, table, .. } = planning;
        let row = numbered(&table.intentions, thought.intention);
        match row {
            Some(row) if thought.stayed & Thought::STAYED_IN_INTENTION != 0 => {
                self.blame_heading(planning, row.stay, root, format!("The intention “{}” was kept", row.name));
            }
            Some(row) if row.when.is_some() || thought.intention == 1 => {
                self.blame_heading(planning, row.when, root, format!("The intention “{}” was chosen", row.name));
            }
            _ => {
                let lead = row.map_or("No intention applied.".into(), |row| {
                    format!("The intention “{}” was chosen, because no row before it applied.", row.name)
                });
                self.say(root, None, lead);
                for earlier in table.intentions.iter().take_while(|it| it.when.is_some()).take(MOST_ALIKE) {
                    self.blame_heading(planning, earlier.when, root, format!("“{}” was passed over", earlier.name));
                }
            }
        }
        row
    }

    fn blame_heading(&mut self, planning: Planning<'a>, test: Option<u32>, about: Located<'a>, what: String) {
        match test {
            Some(test) => {
                self.blame_test(planning.look, about, test, about.site(), &format!("{what}, because it needs"))
            }
            None => self.conclude(about, None, format!("{what}, as it has no condition."), Cause::Other),
        }
    }

    /// Answers a question about a row or a column, which are not nodes. False if the table did not plan.
    pub(super) fn why_heading(&mut self, look: TickView<'a>, root: Located<'a>, id: Id, who: &str) -> bool {
        let Some(planning @ Planning { table, thought, .. }) = Planning::of(look, root) else { return false };
        let find = |headings: &'a [Heading], chosen: u32| {
            headings
                .iter()
                .zip(1..)
                .find(|it| it.0.id == id.as_str())
                .map(|(heading, number)| (heading, number == chosen))
        };
        let row = find(&table.intentions, thought.intention);
        let Some((heading, is_chosen)) = row.or(find(&table.levels, thought.level)) else { return false };
        self.answer.question = format!("Why is {who} {}in “{}”?", if is_chosen { "" } else { "not " }, heading.name);
        if !is_chosen && heading.when.is_some_and(|test| look.held(root.path, test) == Some(false)) {
            self.blame_heading(planning, heading.when, root, format!("“{}” was passed over", heading.name));
        } else if row.is_some() {
            self.why_intention(planning);
        } else {
            self.why_queued(planning, 0);
        }
        true
    }
}
