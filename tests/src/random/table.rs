//! Random intention tables, with teams and the reading of an opponent.

use ethogram_core::project::*;

use super::{AWKWARD, Dice};

impl Dice {
    /// With `has_team`, it always has one.
    pub(super) fn table(&mut self, has_team: bool) -> Table {
        let [intentions, levels] = [(); 2].map(|()| self.at_least_one(3, Self::heading));
        let mut table = Table { intentions, levels, goals: self.at_least_one(4, Self::desire), ..Table::default() };
        let goals: Vec<Id> = table.goals.iter().map(|goal| goal.id).collect();
        for (row, column) in table.intentions.iter().flat_map(|row| table.levels.iter().map(move |it| (row, it))) {
            let (id, goal, priority) = (self.ids.fresh(), self.pick(&goals), self.below(3) as i32);
            let cell = Cell { id, intention: row.id, level: column.id, goal, priority };
            table.cells.extend((!self.one_in(5)).then_some(cell));
        }
        table.reading = self.one_in(2).then(|| self.reading(&goals));
        table.team = (has_team || self.one_in(3)).then(|| self.team(&table, &goals));
        table
    }

    fn at_least_one<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.below(most)).map(|_| make(self)).collect()
    }

    /// Half are plain, so that they change as often as the script's sensors do.
    fn belief(&mut self) -> Formula {
        if self.one_in(2) {
            self.pick(&["a", "not b", "power < 50", "flag", ""]).into()
        } else {
            self.formula(&Type::YesNo)
        }
    }

    fn rare_belief(&mut self) -> Formula {
        if self.one_in(3) { self.belief() } else { Formula::default() }
    }

    fn heading(&mut self) -> Heading {
        let (id, name) = (self.ids.fresh(), self.pick(&AWKWARD));
        Heading {
            when: if self.one_in(4) { self.row_condition() } else { self.belief() },
            stay: self.rare_belief(),
            ..Heading::new(id, name, "")
        }
    }

    fn desire(&mut self) -> Desire {
        let work = self.call().filter(|_| self.one_in(2)).map_or_else(|| Work::Action(self.action(true)), Work::Call);
        Desire { id: self.ids.fresh(), name: self.pick(&AWKWARD).into(), work, note: String::new() }
    }

    fn reading(&mut self, goals: &[Id]) -> PatternReading {
        let (action, answered) = self.pick(&[
            ("mood", ["Calm", "Angry"]),
            ("round(time_here() * 30) % 3", ["0", "2"]),
            ("abs(ammo) % 2", ["0", "1"]),
        ]);
        let counters =
            answered.map(|it| Counter { action: it.into(), name: String::new(), goal: Some(self.pick(goals)) });
        PatternReading {
            action: action.into(),
            when: self.rare_belief(),
            only_while: self.rare_belief(),
            length: self.pick(&[2, 2, 3]),
            gaps: self.pick(&[0, 1]),
            window: self.pick(&[6, 64]),
            forget_after: self.pick(&[1, 3]),
            anticipate: self.pick(&[None, Some(0.0), Some(0.03)]),
            patience: self.pick(&[0.05, 1.0]),
            counters: counters.into(),
            ..PatternReading::new(self.ids.fresh())
        }
    }

    fn team(&mut self, table: &Table, goals: &[Id]) -> Team {
        let mut team = Team::new(self.ids.fresh());
        team.transfer = (!self.one_in(4)).then(|| Transfer {
            reward: if self.one_in(2) { "power".into() } else { self.formula(&Type::Number) },
            by_value: self.one_in(2),
            only_while: self.rare_belief(),
            round: self.pick(&[0.0, 0.04]),
            accumulation: self.pick(&[0, 3]),
            means: None,
        });
        team.shared = ["fear", "seen", "feeling", "laps", "home", "word"]
            .into_iter()
            .filter(|_| self.one_in(2))
            .map(String::from)
            .collect();
        let (id, places, claim, give_up) = (self.ids.fresh(), self.pick(&[1, 2]), self.belief(), self.rare_belief());
        team.roles.extend((!self.one_in(3)).then(|| Role { id, variable: "flag".into(), places, claim, give_up }));
        let role = team.roles.first().map(|role| role.id);
        team.strategies = self.up_to(2, |dice| Strategy {
            id: dice.ids.fresh(),
            name: dice.pick(&AWKWARD).into(),
            when: dice.rare_belief(),
            share: dice.pick(&[Share::MoreThanHalf, Share::All, Share::None, Share::AtLeast(2)]),
            test: dice.belief(),
            goal: Some(dice.pick(goals)),
            role: role.filter(|_| dice.one_in(2)),
        });
        let seats = vec![Some(self.pick(goals)), None, Some(self.pick(goals))];
        team.experience.extend(self.one_in(3).then(|| Record {
            intention: table.intentions[0].id,
            reward: -1.5,
            goals: seats,
        }));
        team
    }
}
