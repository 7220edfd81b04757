//! Random sets of drives.

use ethogram_core::project::*;

use super::{AWKWARD, Dice, own_variables, parameters};

/// Like [`super::project_with_tables`], but one seed in three adds a set of drives. That is the main behaviour, or the main one
/// inherits from it or calls it.
pub fn mixed(seed: u64) -> Project {
    let (mut project, dice) = (super::project_with_tables(seed), &mut Dice::new(!seed));
    if seed % 3 != 2 {
        return project;
    }
    if let ModelSource::Own(model) = &mut project.model {
        model
            .actions
            .iter_mut()
            .take(3)
            .zip(["legs", "eyes", "legs"])
            .for_each(|(action, channel)| action.channels.push(channel.into()));
    }
    (dice.in_behaviour, dice.callable) = (true, project.behaviours.iter().map(|it| it.name.clone()).collect());
    let mut add = |dice: &mut Dice, name: &str, graph: Graph| {
        let behaviour = Behaviour::new(dice.ids.fresh(), name, graph);
        project.behaviours.insert(0, Behaviour { parameters: parameters(), variables: own_variables(), ..behaviour });
    };
    let drives = dice.drives();
    add(dice, "Society", Graph::Drives(Box::new(drives.clone())));
    dice.callable = vec!["Society".into()];
    match seed / 3 % 3 {
        0 => {}
        1 => {
            let heir = Drives { extends: "Society".into(), excluded: vec![drives.drives[1].id], ..Drives::default() };
            add(dice, "Heir", Graph::Drives(Box::new(heir)));
        }
        _ => {
            let (mut tree, call) = (Tree::default(), NodeKind::Call(dice.call().unwrap_or_default()));
            let child = tree.insert(Node::new(dice.ids.fresh(), "", call));
            let rows = vec![Row::new("power < 95", child)];
            tree.root =
                Some(tree.insert(Node::new(dice.ids.fresh(), "", NodeKind::Priority { rows, falls_through: false })));
            add(dice, "Caller", Graph::Tree(tree));
        }
    }
    project
}

impl Dice {
    pub(super) fn drives(&mut self) -> Drives {
        let mut resources =
            vec![Resource::new(self.ids.fresh(), "Attention"), Resource::new(self.ids.fresh(), "Others")];
        resources[0].quantity = self.pick(&["", "2", "abs(ammo)"]).into();
        (resources[1].among, resources[1].shared) = ("others(mood)".into(), self.one_in(4));
        resources[1].quantity = self.pick(&["", "3", "`size of`(it) + 2"]).into();
        let ids: Vec<Id> = (0..2 + self.below(3)).map(|_| self.ids.fresh()).collect();
        let drives = (0..ids.len()).map(|place| self.drive(&ids, place, &resources)).collect();
        let program = |success: &str, dice: &mut Self| RuleProgram {
            rules: (0..1 + dice.below(3)).map(|_| dice.plan_step(&[], &ids, &resources)).collect(),
            ..RuleProgram::new(dice.ids.fresh(), dice.pick(&AWKWARD), success.into())
        };
        let programs = vec![program("a and b", self), program("power > 90", self)];
        let until = if self.one_in(3) { "a and b and type".into() } else { Formula::default() };
        Drives { until, resources, drives, programs, ..Drives::default() }
    }

    /// Only the first can be a generator, and each delegates only to later ones.
    fn drive(&mut self, ids: &[Id], place: usize, resources: &[Resource]) -> Drive {
        let name = format!("{} {place}", self.pick(&AWKWARD));
        let mut drive = Drive::new(
            ids[place],
            &name,
            self.pick(&[
                "0.7",
                "1",
                "power / 60",
                "speed",
                "fear / 3",
                "time_here() + 0.6",
                "if heard(noise) then noise.level / 40 else 0.0",
            ]),
        );
        drive.standing = self.pick(&[
            Standing::Animate,
            Standing::Animate,
            Standing::Activated,
            Standing::Activated,
            Standing::Inanimate,
        ]);
        if place == 0 && self.one_in(2) {
            let (among, filter) = ("others".into(), self.pick(&["", "it != target"]).into());
            drive.for_each = Some(ForEach { id: self.ids.fresh(), name: "one".into(), among, filter, capacity: 2 });
            drive.urgency = self.pick(&["`size of`(one) + 0.6", "0.8"]).into();
        } else if self.one_in(2) {
            let is_position = self.one_in(2);
            let mut view = View::new(self.ids.fresh(), "viewed", if is_position { "here" } else { "speed" }.into());
            (view.available, view.filter) = (self.sometimes(2, &Type::YesNo), self.pick(&["", "viewed * 2"]).into());
            [view.smoothing, view.extrapolate, view.significant] =
                [0.05, 0.1, 20.0].map(|on| self.pick(&[0.0, on]).into());
            (drive.views, drive.urgency) = (vec![view], if is_position { "viewed.x" } else { "viewed" }.into());
            let shape = self.pick(&[Bend::Straight, Bend::SlowStart, Bend::FastStart, Bend::SCurve]);
            drive.curve = Response { shape, from: 90.0.into(), to: (-10.0).into() };
        }
        (drive.stays_above, drive.goal) =
            (self.pick(&[None, Some(0.1)]).map(Amount::Fixed), self.pick(&["", "", "a and b", "power > 90"]).into());
        (drive.maintain, drive.compete) = (self.one_in(2), self.one_in(2));
        drive.retry = self.pick(&[0.0, 0.05]).into();
        drive.rest = self.pick(&[0.0, 0.0, 0.03]).into();
        if drive.compete {
            follow_a_parameter(&mut drive);
        }
        drive.finishes = self.one_in(4);
        drive.needs = self.up_to(1, |dice| dice.need(resources, "kept"));
        for _ in 0..1 + self.below(2) {
            let steps = (0..1 + self.below(3)).map(|_| self.plan_step(&ids[place + 1..], ids, resources)).collect();
            let (id, score, parallel) = (self.ids.fresh(), self.sometimes(2, &Type::Number), self.one_in(3));
            drive.plans.push(Plan { id, name: String::new(), score, parallel, steps });
        }
        drive
    }

    fn need(&mut self, resources: &[Resource], name: &str) -> Need {
        let resource = self.pick(resources);
        let mut need = Need::new(self.ids.fresh(), resource.id, if resource.among.is_blank() { "" } else { name });
        need.amount = self.pick(&["", "0.4", "1", "power / 100"]).into();
        if !resource.among.is_blank() {
            need.required = self.up_to(1, |_| "it != seen".into());
            need.preferred = self.up_to(2, |dice| dice.pick(&["it = target", "`size of`(it) > 30", "a"]).into());
            need.ranges = self.up_to(1, |dice| Span {
                value: "`size of`(it)".into(),
                least: dice.pick(&["", "-5", "ammo"]).into(),
                soft_least: dice.one_in(2),
                most: dice.pick(&["", "60"]).into(),
                soft_most: dice.one_in(2),
                best: dice.pick(&[None, Some(End::Lowest), Some(End::Highest)]),
            });
        }
        need
    }

    fn plan_step(&mut self, delegates: &[Id], drives: &[Id], resources: &[Resource]) -> PlanStep {
        let needs = self.up_to(1, |dice| dice.need(resources, "chosen"));
        let has_thing = needs.iter().any(|need| !need.name.is_empty());
        let deed = match self.below(12) {
            0..6 if has_thing => Deed::Action(Invocation::new("follow", &[("handle", "chosen"), ("mood", "mood")])),
            0 | 1 if !delegates.is_empty() => Deed::Delegate(Some(self.pick(delegates))),
            2 | 3 => self.call().map_or_else(|| Deed::Wait(self.seconds()), Deed::Call),
            4 => Deed::Switch { drive: Some(self.pick(drives)), to: self.pick(&Standing::ALL) },
            5 => Deed::Send(self.sending()),
            6 => {
                let (variable, of, value) = self.any_assignment();
                Deed::Set { variable, of, value }
            }
            _ => Deed::Action(self.action(true)),
        };
        let when = if has_thing && self.one_in(3) {
            "chosen != target".into()
        } else if self.one_in(4) {
            self.row_condition()
        } else {
            Formula::default()
        };
        PlanStep { id: self.ids.fresh(), needs, when, deed }
    }
}

/// Each of its settings is as before while the parameter has its default.
fn follow_a_parameter(drive: &mut Drive) {
    let views = drive.views.iter_mut().flat_map(|it| [&mut it.smoothing, &mut it.extrapolate, &mut it.significant]);
    let own = [&mut drive.threshold, &mut drive.retry, &mut drive.rest, &mut drive.curve.to];
    for amount in views.chain(own).chain(&mut drive.stays_above) {
        *amount = Amount::Computed(Formula(format!("{} * (1 + (7 - limit) / 40)", amount.to_formula().0)));
    }
}
