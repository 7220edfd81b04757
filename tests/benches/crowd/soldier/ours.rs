//! The hand-written soldier, and Ethogram's two engines.

use ethogram_runtime::{ActionId, Agent, Handle, Host, SensorId, Status, Value};

use super::Brain;
use super::host::{ACTS, Act, Soldier};

/// The row that it is in, by that row's first action, and the action that runs.
#[derive(Default)]
pub struct HandWritten(Option<(Act, Act)>);

impl Brain for HandWritten {
    #[inline]
    fn tick(&mut self, soldier: &mut Soldier) {
        let row = soldier.senses.row();
        match self.0 {
            Some((own_row, act)) if own_row == row => {
                if soldier.update(act) {
                    self.0 = follower(act).filter(|&next| !soldier.start(next)).map(|next| (row, next));
                }
            }
            running => {
                running.into_iter().for_each(|(_, act)| soldier.stop(act));
                self.0 = (!soldier.start(row)).then_some((row, row));
            }
        }
    }
}

#[inline]
fn follower(act: Act) -> Option<Act> {
    [None, Some(Act::Shoot), None, Some(Act::Look), None, None, None][act as usize]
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
            use crate::soldier::host::{Act, Soldier};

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

            impl crate::soldier::Brain for Agent {
                #[inline]
                fn tick(&mut self, soldier: &mut Soldier) {
                    self.tick(20, &[], soldier);
                }
            }
        }
    )*};
}

generated!(tree machine small large);
