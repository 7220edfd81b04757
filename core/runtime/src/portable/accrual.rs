//! A number that changes at a rate. Adding a little in each tick would round a slow rate away, so it is worked out
//! afresh from when the rate last changed.

/// What a number with a rate keeps beside its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accrual {
    /// The number as the present rate began, unrounded.
    origin: f64,
    per_second: f32,
    lasted_ms: u32,
}

impl Accrual {
    /// Before the first tick.
    pub const UNBEGUN: Self = Self { origin: 0.0, per_second: 0.0, lasted_ms: 0 };

    /// What `value` is after some more milliseconds at this rate, within its bounds.
    ///
    /// A value other than the last answer has been set meanwhile, and the sum begins again from it.
    pub fn accrue(&mut self, value: f32, per_second: f32, elapsed_ms: u64, [least, most]: [f32; 2]) -> f32 {
        let reached = self.sum_after(self.lasted_ms.into());
        let origin = if reached as f32 == value { reached } else { value.into() };
        if origin != reached || per_second != self.per_second {
            *self = Self { origin, per_second, lasted_ms: 0 };
        }
        let lasted_ms = elapsed_ms.saturating_add(self.lasted_ms.into());
        let sum = self.sum_after(lasted_ms);
        let bounded = super::maths::clamp(sum, least.into(), most.into());
        match u32::try_from(lasted_ms) {
            Ok(lasted_ms) if bounded == sum => self.lasted_ms = lasted_ms,
            _ => *self = Self { origin: bounded, per_second, lasted_ms: 0 },
        }
        bounded as f32
    }

    /// The rate that it last had.
    pub fn per_second(&self) -> f32 {
        self.per_second
    }

    fn sum_after(&self, milliseconds: u64) -> f64 {
        self.origin + f64::from(self.per_second) * milliseconds as f64 / 1000.0
    }
}

impl super::save::Words for Accrual {
    fn to_words(&self) -> [u64; 2] {
        [self.origin.to_bits(), u64::from(self.per_second.to_bits()) << 32 | u64::from(self.lasted_ms)]
    }

    fn from_words([origin, rest]: [u64; 2]) -> Option<Self> {
        let origin = f64::from_bits(origin);
        let per_second = f32::from_bits((rest >> 32) as u32);
        (origin.is_finite() && per_second.is_finite()).then_some(Self { origin, per_second, lasted_ms: rest as u32 })
    }
}
