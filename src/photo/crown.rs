//! The top of an object, which a camera that is not level with it never sees in outline.

/// How far a dome rises above the highest level that the outline shows, or 0 if the top is flat.
///
/// The object has `radius` at that level, and the outline hides a cone `hidden` tall above it. A dome goes on widening
/// below, along a sphere that fits in that cone. `radius_below` takes a depth below the level.
pub fn dome_rise(radius: f32, hidden: f32, radius_below: impl Fn(f32) -> f32) -> f32 {
    let depth = radius / 4.0;
    let wider = radius_below(depth);
    let centre = (wider * wider + depth * depth - radius * radius) / (2.0 * depth);
    let rise = radius.hypot(centre) - centre;
    if wider - radius > 0.7 * depth && rise < 1.5 * hidden { rise.min(hidden) } else { 0.0 }
}
