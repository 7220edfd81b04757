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

    /// The first action of the first row that applies. It is picked from the conditions' bits, with no branch.
    #[inline]
    pub fn row(&self) -> Act {
        const ROWS: [Act; 5] = [Act::Flee, Act::Aim, Act::GoTo, Act::Walk, Act::Idle];
        let flees = (self.health < 25.0) & self.enemy_visible;
        let fights = self.enemy_visible & (self.distance < 60.0) & (self.ammo > 0);
        let holds = [flees, fights, self.noise > 60.0, self.stamina > 10.0, true];
        let bits = holds.into_iter().rfold(0_u32, |bits, holds| bits << 1 | u32::from(holds));
        ROWS[bits.trailing_zeros() as usize]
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
