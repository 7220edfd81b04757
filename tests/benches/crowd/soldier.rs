//! The host that every contender drives: one soldier's senses, and a checksum of the calls that it gets.

use ethogram_runtime::internal::Random;

#[derive(Clone, Copy, Default)]
pub struct Senses {
    pub health: f32,
    pub distance: f32,
    pub noise: f32,
    pub stamina: f32,
    pub ammo: i32,
    pub enemy_visible: bool,
}

impl Senses {
    pub fn random(random: &mut Random) -> Self {
        let [health, distance, noise, stamina] = [(); 4].map(|()| (random.fraction() * 100.0) as f32);
        Self {
            health,
            distance,
            noise,
            stamina,
            ammo: random.between(0, 4) as i32,
            enemy_visible: random.fraction() < 0.4,
        }
    }

    /// The first action of the first row that applies.
    #[inline]
    pub fn row(&self) -> Act {
        if self.health < 25.0 && self.enemy_visible {
            Act::Flee
        } else if self.enemy_visible && self.distance < 60.0 && self.ammo > 0 {
            Act::Aim
        } else if self.noise > 60.0 {
            Act::GoTo
        } else if self.stamina > 10.0 {
            Act::Walk
        } else {
            Act::Idle
        }
    }
}

/// In the game model's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Flee,
    Aim,
    Shoot,
    GoTo,
    Look,
    Walk,
    Idle,
}

pub const ACTS: [Act; 7] = [Act::Flee, Act::Aim, Act::Shoot, Act::GoTo, Act::Look, Act::Walk, Act::Idle];
const LENGTHS: [u8; 7] = [6, 2, 3, 5, 3, 8, 1];

#[derive(Clone, Copy, Default)]
pub struct Soldier {
    pub senses: Senses,
    pub checksum: u32,
    ticks_left: u8,
    /// Kept only for the libraries that cannot tell a leaf that it was interrupted.
    running: Option<Act>,
}

/// Starting and updating answer whether the action has ended.
impl Soldier {
    #[inline]
    fn note(&mut self, call: u32, act: Act) {
        self.checksum = self.checksum.wrapping_mul(31).wrapping_add(call * 8 + act as u32);
    }

    #[inline]
    pub fn start(&mut self, act: Act) -> bool {
        self.note(1, act);
        self.ticks_left = LENGTHS[act as usize] - 1;
        self.ticks_left == 0
    }

    #[inline]
    pub fn update(&mut self, act: Act) -> bool {
        self.note(2, act);
        self.ticks_left = self.ticks_left.wrapping_sub(1);
        self.ticks_left == 0
    }

    #[inline]
    pub fn stop(&mut self, act: Act) {
        self.note(3, act);
    }

    /// Starts or updates an action, and stops any other first.
    #[inline]
    pub fn perform(&mut self, act: Act) -> bool {
        let ended = if self.running == Some(act) {
            self.update(act)
        } else {
            self.running.into_iter().for_each(|other| self.stop(other));
            self.start(act)
        };
        self.running = (!ended).then_some(act);
        ended
    }
}
