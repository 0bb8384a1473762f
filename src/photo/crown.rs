//! The top of an object, which a camera that looks down on it never sees in outline.

/// How far a dome would rise above the highest level that the outline shows, or 0 if the top is flat.
///
/// The outline leaves the object at `radius` from its middle, along rays that fall by `slope`. A dome that touches
/// those rays there goes on widening below, and a flat top does not. `radius_below` takes a depth below that level.
pub fn dome_rise(radius: f32, slope: f32, radius_below: impl Fn(f32) -> f32) -> f32 {
    let angle = slope.atan();
    if angle <= 0.01 {
        return 0.0;
    }
    let (ball, depth) = (radius / angle.sin(), radius / 2.0);
    let on_ball = (ball * ball - (ball * angle.cos() - depth).powi(2)).sqrt();
    if radius_below(depth) > radius.midpoint(on_ball) { ball * (1.0 - angle.cos()) } else { 0.0 }
}
