//! Arithmetic that stays finite and gives the same bits on every platform.

/// Saturates an overflow, and turns NaN into 0.
#[inline]
pub fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { nearest_finite(value) }
}

#[cold]
fn nearest_finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) }
}

/// `a + b`, saturating.
#[inline]
pub fn add(a: f32, b: f32) -> f32 {
    finite(a + b)
}

/// `a - b`, saturating.
#[inline]
pub fn subtract(a: f32, b: f32) -> f32 {
    finite(a - b)
}

/// `a * b`, saturating.
#[inline]
pub fn multiply(a: f32, b: f32) -> f32 {
    finite(a * b)
}

/// `a / b`, or 0 when `b` is 0.
#[inline]
pub fn divide(a: f32, b: f32) -> f32 {
    if b == 0.0 { 0.0 } else { finite(a / b) }
}

/// What is left of `a / b`, with the sign of `a`, or 0 when `b` is 0.
#[inline]
pub fn remainder(a: f32, b: f32) -> f32 {
    finite(a % b)
}

/// What is left of `a / b`, with the sign of `a`, or 0 when `b` is 0.
#[inline]
pub fn whole_remainder(a: i32, b: i32) -> i32 {
    a.checked_rem(b).unwrap_or(0)
}

/// The smaller, or `a` when they are equal.
#[inline]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// The greater, or `a` when they are equal.
#[inline]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// Keeps a value within bounds. If they cross, `most` wins.
#[inline]
pub fn clamp<T: PartialOrd>(value: T, least: T, most: T) -> T {
    min(max(value, least), most)
}

/// Brings a number from the game into its declared range.
#[inline]
pub fn within(value: f32, least: f32, most: f32) -> f32 {
    clamp(if value.is_nan() { 0.0 } else { value }, least, most)
}

/// The nearest whole number. Halves go away from zero.
#[inline]
pub fn round(value: f32) -> i32 {
    (f64::from(value) + 0.5_f64.copysign(f64::from(value))) as i32
}

/// Seconds as whole milliseconds. A negative time is 0.
#[inline]
pub fn milliseconds(seconds: f32) -> u64 {
    (f64::from(seconds) * 1000.0 + 0.5) as u64
}

/// Milliseconds as seconds.
#[inline]
pub fn seconds(milliseconds: u64) -> f32 {
    (milliseconds as f64 / 1000.0) as f32
}

/// The square root, or 0 for a negative number.
pub fn sqrt(value: f32) -> f32 {
    wide_sqrt(f64::from(value)) as f32
}

/// Newton's method, from a guess that halves the exponent.
fn wide_sqrt(value: f64) -> f64 {
    if value <= 0.0 {
        return 0.0;
    }
    let guess = f64::from_bits((value.to_bits() >> 1) + (1023 << 51));
    (0..5).fold(guess, |root, _| 0.5 * (root + value / root))
}

/// `base` to the power of `exponent`, or 0 where that has no value.
pub fn pow(base: f32, exponent: f32) -> f32 {
    let (base, exponent) = (f64::from(base), f64::from(exponent));
    let whole = exponent % 1.0 == 0.0;
    if exponent == 0.0 {
        return 1.0;
    }
    if base == 0.0 || (base < 0.0 && !whole) {
        return 0.0;
    }
    let size = if whole && exponent.abs() <= 64.0 {
        let product = (0..exponent.abs() as u32).fold(1.0, |product, _| product * base.abs());
        if exponent < 0.0 { 1.0 / product } else { product }
    } else {
        exp(exponent * ln(base.abs()))
    };
    finite(if base < 0.0 && exponent % 2.0 != 0.0 { -size } else { size } as f32)
}

/// The series of the inverse hyperbolic tangent, on a mantissa near 1.
fn ln(value: f64) -> f64 {
    let twos = ((value * core::f64::consts::SQRT_2).to_bits() >> 52) as i64 - 1023;
    let mantissa = value * power_of_two(-twos);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = (0..12).rev().fold(0.0, |sum, term| sum * ratio * ratio + 1.0 / f64::from(2 * term + 1));
    2.0 * ratio * series + twos as f64 * core::f64::consts::LN_2
}

/// Taylor's series, after taking out whole powers of two.
fn exp(value: f64) -> f64 {
    let value = value.clamp(-200.0, 200.0);
    let twos = (value / core::f64::consts::LN_2) as i64;
    let rest = value - twos as f64 * core::f64::consts::LN_2;
    (1..20).rev().fold(1.0, |sum, term| 1.0 + sum * rest / f64::from(term)) * power_of_two(twos)
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Combines two positions axis by axis.
#[inline]
pub fn each_axis(a: [f32; 3], b: [f32; 3], combine: fn(f32, f32) -> f32) -> [f32; 3] {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])]
}

/// The straight distance between two positions.
pub fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    finite(wide_sqrt(x * x + y * y + z * z) as f32)
}

/// A whole number as the nearest number.
#[inline]
pub fn to_number(whole: i32) -> f32 {
    whole as f32
}

/// The position on the other side of the origin.
#[inline]
pub fn opposite(position: [f32; 3]) -> [f32; 3] {
    position.map(|axis| -axis)
}
