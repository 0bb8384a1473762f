//! Where to sample a formula, and what to do where it has no value.

/// Values beyond this count as infinite: their squares would not fit in 32 bits.
pub const LARGEST: f64 = 1e18;

pub fn is_defined(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// `count` evenly spaced values, with both ends exact, and zero too in a symmetric range.
pub fn spaced([first, last]: [f64; 2], count: usize) -> Vec<f64> {
    let gaps = (count - 1) as f64;
    (0..count).map(|i| first * ((gaps - i as f64) / gaps) + last * (i as f64 / gaps)).collect()
}

/// What a function tends to at 0, coming from 1, if it settles: `sin(x)/x` does, and `1/x` and `log(x)` do not.
pub fn limit(function: impl Fn(f64) -> f64) -> Option<f64> {
    // Any nearer, and rounding would swamp such forms as (1 - cos x) / x².
    let [far, near, nearer] = [1.0, 1e-3, 1e-4].map(function);
    let settles = (near - nearer).abs() <= 0.05 * (far - nearer).abs() + 1e-5 * far.abs();
    (settles && is_defined(nearer)).then_some(nearer)
}
