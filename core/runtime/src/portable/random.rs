//! Seeded random numbers.

/// The SplitMix64 generator of Steele, Lea and Flood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Random(pub u64);

impl Random {
    /// A generator whose numbers follow from the seed alone.
    pub const fn seeded(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub const fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A whole number between two bounds, both included, given in either order.
    pub fn between(&mut self, a: u64, b: u64) -> u64 {
        let choices = u128::from(a.abs_diff(b)) + 1;
        a.min(b) + ((u128::from(self.bits()) * choices) >> 64) as u64
    }

    /// A point on a line as long as all weights together. Nothing is drawn when that is zero.
    pub fn point_within(&mut self, total: f64) -> Option<f64> {
        (total > 0.0).then(|| self.fraction() * total)
    }
}

/// The index of the weight that a point falls in, when the positive weights are laid end to end.
pub fn weight_at(mut point: f64, weights: impl IntoIterator<Item = f32>) -> Option<usize> {
    let mut found = None;
    for (index, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0) {
        found = Some(index);
        point -= f64::from(weight);
        if point < 0.0 {
            break;
        }
    }
    found
}

/// The sum of the positive weights.
pub fn total_weight(weights: impl IntoIterator<Item = f32>) -> f64 {
    weights.into_iter().filter(|&weight| weight > 0.0).map(f64::from).sum()
}

/// What a draw gives, from 0 up to, but not including, 1. `number` tells apart the draws that share a seed, and
/// `thing` the things of a list.
pub fn drawn(seed: u64, number: u32, thing: u64) -> f32 {
    let own = Random::seeded(seed ^ u64::from(number)).bits();
    (Random::seeded(own ^ thing).bits() >> 40) as f32 / (1 << 24) as f32
}

/// The number that lies a fraction of the way from `low` to `high`.
pub fn along(low: f32, high: f32, fraction: f32) -> f32 {
    (f64::from(low) + (f64::from(high) - f64::from(low)) * f64::from(fraction)) as f32
}
