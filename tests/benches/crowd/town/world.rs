//! The town that every contender drives: each body's senses, and a checksum of its starts and stops.

use std::time::Duration;

use ethogram_runtime::internal::Random;

pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// In frames: from 0.5 to 5 s.
const SHORTEST_ACTION: u32 = 30;
pub const LONGEST_ACTION: u32 = 300;
const FRAMES_BETWEEN_CHANGES: usize = 3 * 60;
const FRAMES_BETWEEN_ALARMS: usize = 30 * 60;

/// In the game model's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    GoTo,
    Work,
    Eat,
    Look,
}

pub const ACTS: [Act; 4] = [Act::GoTo, Act::Work, Act::Eat, Act::Look];

#[derive(Clone, Copy, Default)]
pub struct Time {
    pub frame: u32,
    pub milliseconds: u32,
}

impl Time {
    pub fn of_frame(frame: u32) -> Self {
        Self { frame, milliseconds: (FRAME * frame).as_millis() as u32 }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    hunger: f32,
    /// The frame in which its action ends.
    pub ends_at: u32,
    pub checksum: u32,
    workplace: u16,
    inn: u16,
    home: u16,
    danger: bool,
    pub running: Option<Act>,
}

/// With `CALLED`, a sensor is a call that is not inlined. Otherwise it is a plain read of a field.
macro_rules! sensors {
    ($($name:ident: $ty:ty),*) => {$(
        #[inline(always)]
        pub fn $name<const CALLED: bool>(&self) -> $ty {
            #[inline(never)]
            fn call(body: &Body) -> $ty {
                body.$name
            }
            if CALLED { call(self) } else { self.$name }
        }
    )*};
}

impl Body {
    sensors!(danger: bool, hunger: f32, workplace: u16, inn: u16, home: u16);

    pub fn new(random: &mut Random) -> Self {
        let [workplace, inn, home] = [(); 3].map(|()| random.bits() as u16);
        let mut body = Self { workplace, inn, home, ends_at: u32::MAX, ..Self::default() };
        body.change(Change::new(0, random));
        body
    }

    /// Answers whether the danger has changed. The hunger always does.
    #[inline]
    pub fn change(&mut self, change: Change) -> bool {
        self.hunger = change.hunger;
        std::mem::replace(&mut self.danger, change.danger) != change.danger
    }

    #[inline]
    fn note(&mut self, frame: u32, call: u32) {
        self.checksum = (self.checksum.rotate_left(5) ^ frame << 20 ^ call).wrapping_mul(0x9e37_79b1);
    }

    #[inline]
    pub fn start(&mut self, act: Act, place: u16, frame: u32) {
        self.note(frame, u32::from(place) << 3 | act as u32);
        self.ends_at = frame + SHORTEST_ACTION + (self.checksum >> 16) % (LONGEST_ACTION - SHORTEST_ACTION + 1);
        self.running = Some(act);
    }

    /// Answers whether the action has ended.
    #[inline]
    pub fn update(&mut self, frame: u32) -> bool {
        let has_ended = frame >= self.ends_at;
        if has_ended {
            self.be_idle();
        }
        has_ended
    }

    /// Stops the action that runs, if one does.
    #[inline]
    pub fn stop(&mut self, frame: u32) {
        if let Some(act) = self.running {
            self.note(frame, 4 | act as u32);
            self.be_idle();
        }
    }

    #[inline]
    fn be_idle(&mut self) {
        self.running = None;
        self.ends_at = u32::MAX;
    }
}

#[derive(Clone, Copy)]
pub struct Change {
    pub agent: usize,
    hunger: f32,
    danger: bool,
}

impl Change {
    fn new(agent: usize, random: &mut Random) -> Self {
        Self { agent, hunger: (random.fraction() * 100.0) as f32, danger: random.fraction() < 0.1 }
    }
}

/// What happens to the town before one frame.
pub struct News {
    pub changes: Vec<Change>,
    /// Who hears an alarm, in order, and its place.
    pub alarms: Vec<(usize, u16)>,
}

impl News {
    pub fn new(agents: usize, random: &mut Random) -> Self {
        let someone = |random: &mut Random| random.between(0, agents as u64 - 1) as usize;
        let changes = (0..agents / FRAMES_BETWEEN_CHANGES).map(|_| Change::new(someone(random), random)).collect();
        let mut alarms =
            Vec::from_iter((0..agents / FRAMES_BETWEEN_ALARMS).map(|_| (someone(random), random.bits() as u16)));
        alarms.sort_unstable();
        alarms.dedup_by_key(|alarm| alarm.0);
        Self { changes, alarms }
    }
}
