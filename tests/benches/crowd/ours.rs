//! The hand-written soldier, and Ethogram's two engines.

use ethogram_runtime::{ActionId, Agent, Handle, Host, SensorId, Status, Value};

use crate::Brain;
use crate::soldier::{ACTS, Act, Soldier};

/// The running action.
#[derive(Default)]
pub struct HandWritten(Option<Act>);

impl Brain for HandWritten {
    #[inline]
    fn tick(&mut self, soldier: &mut Soldier) {
        let row = soldier.senses.row();
        match (self.0, row) {
            (Some(Act::Aim), Act::Aim) => self.update(soldier, Act::Aim, Some(Act::Shoot)),
            (Some(Act::GoTo), Act::GoTo) => self.update(soldier, Act::GoTo, Some(Act::Look)),
            (Some(act @ Act::Shoot), Act::Aim)
            | (Some(act @ Act::Look), Act::GoTo)
            | (Some(act @ Act::Flee), Act::Flee)
            | (Some(act @ Act::Walk), Act::Walk) => self.update(soldier, act, None),
            (running, _) => {
                running.into_iter().for_each(|act| soldier.stop(act));
                self.0 = (!soldier.start(row)).then_some(row);
            }
        }
    }
}

impl HandWritten {
    #[inline]
    fn update(&mut self, soldier: &mut Soldier, act: Act, next: Option<Act>) {
        if soldier.update(act) {
            self.0 = next.filter(|&next| !soldier.start(next));
        }
    }
}

/// Decides nothing, and so costs only what the host and the loop do.
pub struct HostAlone;

impl Brain for HostAlone {
    #[inline]
    fn tick(&mut self, soldier: &mut Soldier) {
        soldier.update(Act::Walk);
    }
}

impl Brain for Agent {
    #[inline]
    fn tick(&mut self, soldier: &mut Soldier) {
        self.tick(20, &[], soldier);
    }
}

#[inline]
fn status(ended: bool) -> Status {
    if ended { Status::Success } else { Status::Running }
}

impl Host for Soldier {
    #[inline]
    fn sense(&mut self, sensor: SensorId, _: &[Value]) -> Value {
        match sensor.index() {
            0 => self.senses.health.into(),
            1 => self.senses.enemy_visible.into(),
            2 => self.senses.distance.into(),
            3 => self.senses.ammo.into(),
            4 => self.senses.noise.into(),
            _ => self.senses.stamina.into(),
        }
    }

    #[inline]
    fn start(&mut self, action: ActionId, _: Handle, _: &[Value]) -> Status {
        status(self.start(ACTS[action.index()]))
    }

    #[inline]
    fn update(&mut self, action: ActionId, _: Handle) -> Status {
        status(self.update(ACTS[action.index()]))
    }

    #[inline]
    fn stop(&mut self, action: ActionId, _: Handle) {
        self.stop(ACTS[action.index()]);
    }
}

macro_rules! sensors {
    ($($name:ident: $ty:ty),*) => {$(
        #[inline]
        fn $name(&self) -> $ty {
            self.senses.$name
        }
    )*};
}

macro_rules! actions {
    ($($act:ident: $start:ident $update:ident $stop:ident),*) => {$(
        #[inline]
        fn $start(&mut self, _: Handle) -> Status {
            if self.start(Act::$act) { Status::Success } else { Status::Running }
        }

        #[inline]
        fn $update(&mut self, _: Handle) -> Status {
            if self.update(Act::$act) { Status::Success } else { Status::Running }
        }

        #[inline]
        fn $stop(&mut self, _: Handle) {
            self.stop(Act::$act);
        }
    )*};
}

macro_rules! generated {
    ($($name:ident)*) => {$(
        pub mod $name {
            use crate::soldier::{Act, Soldier};

            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));

            impl Game for Soldier {
                sensors!(health: f32, enemy_visible: bool, distance: f32, ammo: i32, noise: f32, stamina: f32);
                actions!(
                    Flee: start_flee update_flee stop_flee,
                    Aim: start_aim update_aim stop_aim,
                    Shoot: start_shoot update_shoot stop_shoot,
                    GoTo: start_go_to update_go_to stop_go_to,
                    Look: start_look update_look stop_look,
                    Walk: start_walk update_walk stop_walk
                );

                #[inline]
                fn idle(&mut self) -> bool {
                    self.start(Act::Idle)
                }
            }

            impl crate::Brain for Agent {
                #[inline]
                fn tick(&mut self, soldier: &mut Soldier) {
                    self.tick(20, &[], soldier);
                }
            }
        }
    )*};
}

generated!(tree machine small large);
