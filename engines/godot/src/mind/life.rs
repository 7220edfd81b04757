//! Making an agent from its node's settings, following their changes, and leaving the tree.

use std::rc::{Rc, Weak};

use ethogram_runtime::{Agent, Cast, Program, Thing};
use godot::classes::Engine;
use godot::prelude::*;

use super::{Driver, Mind, roster};
use crate::classes::crowd::EthogramCrowd;
use crate::classes::team::EthogramTeam;
use crate::drivers::clock::{self, Ticket};
use crate::drivers::seed_of;
use crate::script::binding::is_same_program;
use crate::script::wiring::Wiring;
use crate::{complain, later, living, things};

impl Mind {
    pub fn enter_tree(self: &Rc<Self>) {
        self.enrolment.set(Some(roster::enrol(self)));
        if Engine::singleton().is_editor_hint() {
            return;
        }
        clock::start(&self.node);
        self.is_stale.set(false);
        self.invalidate();
        // So that a signal from `_ready` is heard. What is missing may still be added before the first tick.
        if let Some(wiring) = self.begin().and_then(|program| self.wire(&program).ok()) {
            self.wiring.replace(Some(wiring));
        }
    }

    pub fn exit_tree(&self) {
        if let Some(enrolment) = self.enrolment.take() {
            roster::strike(enrolment);
        }
        self.driver.replace(Driver::None);
    }

    /// Has it look at its settings and scripts again before the next tick.
    pub fn invalidate(self: &Rc<Self>) {
        if Engine::singleton().is_editor_hint() {
            if let Some(mut node) = living(self.id).filter(|node| node.is_inside_tree()) {
                node.call_deferred("update_configuration_warnings", &[]);
            }
        } else if self.enrolment.get().is_some() && !self.is_stale.replace(true) {
            roster::note_stale(self);
        }
    }

    /// The program that its settings ask for. A behaviour that is renamed while it runs is still that one.
    pub fn wanted(&self) -> Result<(Cast, Program), String> {
        let settings = self.settings.borrow();
        let resource = settings.cast.as_ref().ok_or("It has no cast. Give it an export from Ethogram.")?;
        let cast = resource.bind().loaded()?;
        let is_as_chosen = self.origin.borrow().as_ref().is_some_and(|(_, chosen)| *chosen == settings.behaviour);
        let running = self.program().filter(|_| is_as_chosen);
        let named = match &*settings.behaviour {
            "" => cast.programs().first(),
            name => cast.program(name),
        };
        let program = running.and_then(|running| cast.successor_of(&running)).or(named).cloned();
        Ok((cast, program.ok_or_else(|| format!("Its cast has no behaviour “{}”.", settings.behaviour))?))
    }

    /// All that keeps it from running as its settings say.
    pub fn problems(&self) -> Vec<String> {
        let program = match self.wanted() {
            Ok((_, program)) => program,
            Err(problem) => return vec![problem],
        };
        let mut problems = Wiring::new(&program, &self.node, self.body()).err().unwrap_or_default();
        problems.extend(self.tune(&mut Agent::new(&program, 0)));
        problems
    }

    /// Makes its agent if it has none, which needs no script. Answers that agent's program.
    pub(super) fn begin(&self) -> Option<Program> {
        self.program().or_else(|| {
            let (cast, program) = self.wanted().ok()?;
            self.begin_as(cast, &program);
            Some(program)
        })
    }

    /// Like [`begin`](Self::begin), for a script that needs the agent now.
    pub(super) fn require_program(self: &Rc<Self>) -> Option<Program> {
        if !later::is_held() {
            self.refresh_if_changed();
        }
        self.begin().or_else(|| {
            complain(self.id, &self.wanted().err()?);
            None
        })
    }

    /// So that a variable which is set straight after a new behaviour is that behaviour's.
    fn refresh_if_changed(self: &Rc<Self>) {
        let is_enrolled = self.enrolment.get().is_some();
        if is_enrolled && !self.is_stale.get() {
            return;
        }
        let Some((running, (cast, wanted))) = self.program().zip(self.wanted().ok()) else { return };
        match is_same_program(&running, &wanted) {
            true => {}
            false if is_enrolled => self.refresh(),
            false => self.switch_to(cast, &wanted),
        }
    }

    fn begin_as(&self, cast: Cast, program: &Program) {
        let mut agent = Agent::new(program, seed_of(self.settings.borrow().seed));
        self.tune(&mut agent).iter().for_each(|problem| complain(self.id, problem));
        self.agent.replace(Some(agent));
        self.origin.replace(Some((cast, self.settings.borrow().behaviour.clone())));
    }

    /// If something is missing, it carries on with what it had.
    pub(super) fn refresh(self: &Rc<Self>) {
        if !self.is_stale.take() || self.enrolment.get().is_none() {
            return;
        }
        let wanted = self.wanted().map_err(|problem| vec![problem]);
        match wanted.and_then(|(cast, program)| Ok((self.wire(&program)?, cast, program))) {
            // The hold keeps signals back until the agent and its wiring agree.
            Ok((wiring, cast, program)) => later::hold(|| {
                if let Some(mut resource) = self.settings.borrow().cast.clone() {
                    resource.bind_mut().watch(&self.node);
                }
                self.switch_to(cast, &program);
                self.wiring.replace(self.enrolment.get().map(|_| wiring));
            }),
            Err(problems) => complain(self.id, &problems.join("\n")),
        }
        self.choose_driver();
    }

    fn switch_to(self: &Rc<Self>, cast: Cast, program: &Program) {
        let running = self.program();
        let successor = running.as_ref().and_then(|running| cast.successor_of(running));
        if running.as_ref().is_some_and(|running| is_same_program(running, program)) {
            self.origin.replace(Some((cast, self.settings.borrow().behaviour.clone())));
        } else if successor.is_some_and(|successor| is_same_program(successor, program)) {
            self.wake();
            self.reload(program);
            self.origin.replace(Some((cast, self.settings.borrow().behaviour.clone())));
            self.emit("reloaded", Vec::new());
        } else {
            self.stop_now();
            self.driver.replace(Driver::None);
            self.begin_as(cast, program);
        }
    }

    /// The wiring that it has, if that still fits.
    pub(super) fn wire(self: &Rc<Self>, program: &Program) -> Result<Rc<Wiring>, Vec<String>> {
        let mut wiring = Wiring::new(program, &self.node, self.body())?;
        if let Some(present) = self.wiring.borrow().clone().filter(|present| present.is_same_as(&wiring)) {
            return Ok(present);
        }
        // Children leave the tree first. It stops at the first to go, while all its scripts can still act.
        let mut nodes = Vec::from_iter(wiring.providers.iter().map(|provider| provider.id));
        nodes.extend((!nodes.contains(&self.id)).then_some(self.id));
        for node in nodes {
            let mind = Rc::downgrade(self);
            wiring.listen(node, &"tree_exiting".into(), move |_| mind.upgrade().iter().for_each(Self::leave));
        }
        let binding = wiring.binding.clone();
        for (place, (_, link)) in binding.signals.iter().enumerate() {
            let mind = Rc::downgrade(self);
            let provider = wiring.providers[link.script].id;
            let binding = binding.clone();
            wiring.listen(provider, &link.identifier, move |fields| {
                mind.upgrade().inspect(|mind| mind.hear_signal(&binding, place, fields));
            });
        }
        Ok(Rc::new(wiring))
    }

    fn leave(self: &Rc<Self>) {
        if self.agent.try_borrow().is_ok() {
            return self.finish_leaving();
        }
        // Its scripts may be gone once the tick is over, so their actions are told now.
        if !self.is_leaving.replace(true) {
            self.stop_runs();
            let mind = self.clone();
            later::run(move || mind.finish_leaving());
        }
    }

    fn finish_leaving(self: &Rc<Self>) {
        self.is_leaving.set(false);
        later::hold(|| {
            self.stop_now();
            self.wiring.take();
            self.driver.replace(Driver::None);
            self.invalidate();
        });
    }

    pub(super) fn choose_driver(self: &Rc<Self>) {
        let settings = self.settings.borrow().clone();
        let is_ready = self.enrolment.get().is_some() && self.wiring.borrow().is_some();
        let team = settings.team.and_then(|team| Gd::<EthogramTeam>::try_from_instance_id(team).ok());
        let team = team.filter(|_| self.program().is_some_and(|program| program.has_team()));
        let team = team.and_then(|team| Some((team.bind().driver(), things::thing_of(self.body()?.instance_id())?)));
        let crowd = settings.crowd.and_then(|crowd| Gd::<EthogramCrowd>::try_from_instance_id(crowd).ok());
        let crowd = crowd.map(|crowd| crowd.bind().driver());

        let present = self.driver.replace(Driver::None);
        let driver = match (present, team, crowd) {
            _ if !is_ready => Driver::None,
            (Driver::Team(place), Some((team, thing)), _) if is_at(&place.driver, &team) && place.thing == thing => {
                team.note_change();
                Driver::Team(place)
            }
            (present, Some((team, thing)), _) => {
                drop(present);
                Driver::Team(team.join(thing, self))
            }
            (Driver::Crowd(seat), None, Some(crowd)) if is_at(&seat.driver, &crowd) => Driver::Crowd(seat),
            (_, None, Some(crowd)) => {
                let seat = crowd.seat(self);
                self.inbox.borrow().iter().for_each(|&event| seat.send(event));
                self.runs.borrow().values().for_each(|run| run.report_end_to(&seat));
                Driver::Crowd(seat)
            }
            (Driver::Clock(ticket), None, None) if ticket.mode() == settings.tick_mode => Driver::Clock(ticket),
            (_, None, None) => Driver::Clock(Ticket::new(settings.tick_mode, Rc::<Self>::downgrade(self))),
        };
        self.driver.replace(driver);
        self.with_seat(|seat| seat.tell(move |crowd, id| crowd.poll_every(id, settings.poll_every)));
    }

    /// The table that it runs, and those that team up with it.
    pub fn tables_of_team(&self) -> Vec<Program> {
        let Some((own, (cast, _))) = self.program().zip(self.origin.borrow().clone()) else { return Vec::new() };
        cast.programs().iter().filter(|other| other.teams_up_with(&own)).cloned().collect()
    }

    /// A freed node is nothing, also in the variables that held it.
    pub(super) fn forget(self: &Rc<Self>, freed: &[Thing]) {
        let keep = |thing| (!freed.contains(&thing)).then_some(thing);
        let mut has_met = false;
        freed.iter().for_each(|thing| has_met |= self.met.borrow_mut().remove(thing));
        // A team passes things from one member to another.
        if let Driver::Team(place) = &*self.driver.borrow() {
            place.driver.upgrade().and_then(|team| team.with_coordinator(|team| team.map_things(keep)));
            has_met = true;
        }
        if has_met {
            self.wake();
            self.with_agent(|agent| agent.forget_things(|thing| freed.contains(&thing)));
            self.map_inbox(keep);
        }
    }
}

fn is_at<T>(present: &Weak<T>, wanted: &Rc<T>) -> bool {
    present.as_ptr() == Rc::as_ptr(wanted)
}
