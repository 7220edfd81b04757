//! Making the parts of a set of drives, and going through them.

use super::{Deed, Drive, Drives, Need, Plan, PlanStep, Resource, RuleProgram, Standing, View};
use crate::project::{Formula, Id, Ids};

impl Resource {
    pub fn new(id: Id, name: &str) -> Self {
        let (among, quantity, note) = Default::default();
        Self { id, name: name.to_owned(), among, quantity, shared: false, note }
    }
}

impl Drive {
    pub fn new(id: Id, name: &str, urgency: &str) -> Self {
        let (standing, views, curve, goal, needs, plans, note, silenced) = Default::default();
        Self {
            id,
            name: name.to_owned(),
            standing,
            permanent: false,
            for_each: None,
            views,
            urgency: urgency.into(),
            curve,
            threshold: 0.5.into(),
            stays_above: None,
            goal,
            maintain: false,
            needs,
            plans,
            compete: false,
            finishes: false,
            retry: 1.0.into(),
            rest: 0.0.into(),
            note,
            silenced,
        }
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut PlanStep> {
        self.plans.iter_mut().flat_map(|plan| &mut plan.steps)
    }
}

impl Plan {
    pub fn new(ids: &mut Ids, deed: Deed) -> Self {
        let (name, score) = Default::default();
        Self { id: ids.fresh(), name, score, parallel: false, steps: vec![PlanStep::new(ids.fresh(), deed)] }
    }
}

impl PlanStep {
    pub fn new(id: Id, deed: Deed) -> Self {
        Self { id, needs: Vec::new(), when: Formula::default(), deed }
    }
}

impl Need {
    pub fn new(id: Id, resource: Id, name: &str) -> Self {
        let (amount, required, preferred, ranges) = Default::default();
        Self { id, resource, name: name.to_owned(), amount, required, preferred, ranges }
    }
}

impl View {
    pub fn new(id: Id, name: &str, reading: Formula) -> Self {
        let (available, filter, smoothing, extrapolate, significant) = Default::default();
        Self { id, name: name.to_owned(), reading, available, filter, smoothing, extrapolate, significant }
    }
}

impl RuleProgram {
    pub fn new(id: Id, name: &str, success: Formula) -> Self {
        let (rules, note, silenced) = Default::default();
        Self { id, name: name.to_owned(), about: None, success, rules, note, silenced }
    }
}

impl Drives {
    /// Its own drives, programs and resources.
    pub fn cards(&self) -> impl Iterator<Item = (Id, &String)> {
        let drives = self.drives.iter().map(|it| (it.id, &it.name));
        let programs = self.programs.iter().map(|it| (it.id, &it.name));
        drives.chain(programs).chain(self.resources.iter().map(|it| (it.id, &it.name)))
    }

    pub fn steps(&self) -> impl Iterator<Item = &PlanStep> {
        let planned = self.drives.iter().flat_map(|drive| &drive.plans).flat_map(|plan| &plan.steps);
        planned.chain(self.programs.iter().flat_map(|program| &program.rules))
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut PlanStep> {
        let planned = self.drives.iter_mut().flat_map(Drive::steps_mut);
        planned.chain(self.programs.iter_mut().flat_map(|program| &mut program.rules))
    }

    pub fn each_list_of_needs(&mut self, mut change: impl FnMut(&mut Vec<Need>)) {
        self.drives.iter_mut().for_each(|drive| change(&mut drive.needs));
        self.steps_mut().for_each(|step| change(&mut step.needs));
    }

    /// The things, views and resource variables that expressions can name.
    pub fn each_binder(&mut self, mut visit: impl FnMut(&mut Id, &mut String)) {
        for drive in &mut self.drives {
            drive.for_each.iter_mut().for_each(|each| visit(&mut each.id, &mut each.name));
            drive.views.iter_mut().for_each(|view| visit(&mut view.id, &mut view.name));
        }
        self.programs.iter_mut().flat_map(|it| &mut it.about).for_each(|about| visit(&mut about.id, &mut about.name));
        self.each_list_of_needs(|needs| needs.iter_mut().for_each(|need| visit(&mut need.id, &mut need.name)));
    }
}

impl Standing {
    pub const ALL: [Self; 4] = [Self::Animate, Self::Activated, Self::Inanimate, Self::Excluded];

    pub fn word(self) -> &'static str {
        ["animate", "activated", "inanimate", "excluded"][self as usize]
    }
}
