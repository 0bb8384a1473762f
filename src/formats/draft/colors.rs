//! Colours whose scale is known only once all have been seen: files write them out of 1 or out of 255.

use glam::DVec4;

/// A colour's numbers times 255.
pub type RawColor = [u16; 4];

/// Stands for a number that the file does not give, and comes out as full.
pub const UNSTATED: RawColor = [u16::MAX; 4];

/// NaN is a number that the file does not give.
#[inline]
pub fn raw(color: DVec4) -> RawColor {
    color.to_array().map(|value| if value.is_nan() { u16::MAX } else { (value.min(255.0) * 255.0 + 0.5) as u16 })
}

pub fn to_bytes(colors: &[RawColor]) -> Vec<[u8; 4]> {
    // Adding one wraps what is not stated round to zero.
    let greatest =
        colors.iter().fold([0u16; 4], |most, color| [0, 1, 2, 3].map(|i| most[i].max(color[i].wrapping_add(1))));
    // A little over 1 is a bright colour out of 1, not a dark one out of 255.
    let out_of_255 = |greatest: &[u16]| greatest.iter().any(|&value| value > 2 * 255);
    let (rgb, alpha) = (out_of_255(&greatest[..3]), out_of_255(&greatest[3..]));
    // Exporters with no use for opacity often leave it all zero.
    let invisible = greatest[3] <= 1;
    let byte = |value: u16, scaled: bool| if scaled { value.saturating_add(127) / 255 } else { value }.min(255) as u8;
    let bytes = |&[r, g, b, a]: &RawColor| {
        [byte(r, rgb), byte(g, rgb), byte(b, rgb), if invisible { 255 } else { byte(a, alpha) }]
    };
    colors.iter().map(bytes).collect()
}
