// Fills a view before anything is drawn in it, and resets its depths. `src/cpu/backdrop.rs` is this file's twin.

struct Backdrop {
    // Scaled by their opacities.
    top: vec4f,
    bottom: vec4f,
    // The view's top left pixel, and its size.
    corner: vec2u,
    size: vec2u,
    // How many of a fire's cells show, across and down.
    shown: vec2u,
}

@group(0) @binding(0) var<uniform> backdrop: Backdrop;
@group(1) @binding(0) var<storage, read> cells: array<u32>;

// One triangle that covers the viewport, as far away as can be.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn gradient(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return mix(backdrop.top, backdrop.bottom, (pixel.y - f32(backdrop.corner.y)) / f32(backdrop.size.y));
}

@fragment
fn fire(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let place = (vec2u(pixel.xy) - backdrop.corner) * backdrop.shown / backdrop.size;
    let cell = cells[place.y * backdrop.shown.x + place.x];
    return vec4f(vec3f(vec3u(cell, cell >> 10, cell >> 20) & vec3u(255u)) / 255.0, 1.0);
}
