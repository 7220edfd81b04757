//! How a query's rows of scores are combined, whatever their units.

/// The stretch that one row's values cover. It takes in 0, so that values which hardly differ score nearly the same.
#[derive(Clone, Copy)]
pub struct Spread {
    least: f32,
    most: f32,
}

impl Spread {
    /// Before any value has been seen.
    pub const NONE_SEEN: Self = Self { least: 0.0, most: 0.0 };

    /// Widens each row's spread to hold one more candidate's value.
    pub fn widen_all(spreads: &mut [Self], values: &[f32]) {
        for (spread, &value) in spreads.iter_mut().zip(values) {
            *spread =
                Self { least: super::maths::min(spread.least, value), most: super::maths::max(spread.most, value) };
        }
    }

    /// A candidate's score: each value as a share of its row's spread, times the row's weight.
    pub fn weighted_sum(spreads: &[Self], weights: &[f32], values: &[f32]) -> f64 {
        let mut sum = 0.0;
        for ((spread, &weight), &value) in spreads.iter().zip(weights).zip(values) {
            let width = f64::from(spread.most) - f64::from(spread.least);
            if width > 0.0 {
                sum += f64::from(weight) * (f64::from(value) / width);
            }
        }
        sum
    }
}
