// The farthest depth in each square of pixels: what lies behind that is hidden there.
// `Depths` is defined in front of this file, as a depth texture with one sample or with several.

struct Squares {
    first: vec2u,
    count: vec2u,
}

@group(0) @binding(0) var<uniform> squares: Squares;
@group(0) @binding(1) var depths: Depths;
@group(0) @binding(2) var<storage, read_write> farthest: array<f32>;

override SIDE = 8u;
override SAMPLES = 1u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= squares.count.x {
        return;
    }
    let corner = (squares.first + id.xy) * SIDE;
    let last = textureDimensions(depths) - 1u;
    var least = 1.0;
    // Nothing is farther than 0, so an empty square ends at once.
    for (var i = 0u; i < SIDE * SIDE * SAMPLES && least > 0.0; i++) {
        let pixel = i / SAMPLES;
        least = min(least, textureLoad(depths, min(corner + vec2u(pixel % SIDE, pixel / SIDE), last), i32(i % SAMPLES)).r);
    }
    farthest[id.y * squares.count.x + id.x] = least;
}
