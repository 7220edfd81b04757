//! The game, which knows nothing of Ethogram. Each call that the boss makes is printed.

pub const TICK_MS: u64 = 100;
pub const PLAYER: u64 = 0;

#[derive(Default)]
pub struct Crypt {
    pub tick: u32,
    pub health: f32,
    pub gap: f32,
    pub minions: u64,
    steps: f32,
    summoned: u64,
}

impl Crypt {
    /// Plays the whole fight. `boss` is told whether the player has just broken the altar.
    pub fn fight(mut boss: impl FnMut(&mut Self, bool)) {
        let mut crypt = Self { gap: 3.0, ..Self::default() };
        for tick in 0..=25 {
            // What the boss did in the last tick shows only now.
            let retreat = if [15, 24].contains(&tick) { 4.0 } else { 0.0 };
            let (gap, minions) = (crypt.gap - crypt.steps + retreat, crypt.minions + crypt.summoned);
            crypt = Self { tick, health: 100.0 - 4.0 * tick as f32, gap, minions, ..Self::default() };
            boss(&mut crypt, tick == 15);
        }
    }

    pub fn note(&self, what: impl std::fmt::Display) {
        println!("{} {what}", self.tick);
    }

    pub fn distance(&self, thing: Option<u64>) -> f32 {
        if thing == Some(PLAYER) { self.gap } else { 1.0 }
    }

    /// Says whether the boss has arrived.
    pub fn step(&mut self) -> bool {
        self.steps = if self.gap > 1.0 { 1.0 } else { 0.0 };
        self.steps == 0.0
    }

    pub fn raise(&mut self, number: i32) {
        self.note(format_args!("summon {number}"));
        self.summoned += number as u64;
    }
}
