// Triangles, lines and points, lit at each vertex or at each pixel. `lighting.wgsl` is put in front of this file.
// `src/cpu/vertex.rs` and `src/cpu/shade.rs` are its twins.

struct Draw {
    clip_from_eye: mat4x4f,
    ambient: vec3f,
    shininess: f32,
    diffuse: vec3f,
    opacity: f32,
    specular: vec3f,
    // Of a line or a point, in pixels.
    width: f32,
    emission: vec3f,
    // How many floats a vertex has.
    stride: u32,
    // The colour of back faces, and 1 if they have one of their own.
    back: vec4f,
    scene_ambient: vec4f,
    // Of the viewport, in pixels.
    half_size: vec2f,
    lamps: array<Lamp, 8>,
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;
// A page of lines and points, which the vertex shader reads for itself.
@group(2) @binding(0) var<storage, read> vertices: array<u32>;
@group(2) @binding(1) var<storage, read> ends: array<u32>;

// A pipeline is compiled for just what its draws need.
override LIT = true;
override LAMPS = 8u;
override PER_PIXEL = false;
override VERTEX_COLORS = false;
override TEXTURED = false;
override OPAQUE = true;
override STROKES = false;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
}

// The rows of the matrix from the model to the eye, those of its normal matrix, and a colour.
struct Instance {
    @location(4) x: vec4f,
    @location(5) y: vec4f,
    @location(6) z: vec4f,
    @location(7) normal_x: vec3f,
    @location(8) normal_y: vec3f,
    @location(9) normal_z: vec3f,
    @location(10) tint: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // The lit colour, or the tint if pixels are lit; and the opacity.
    @location(0) front: vec4f,
    // The back's lit colour, or the normal if pixels are lit.
    @location(1) back_or_normal: vec3f,
    @location(2) position: vec3f,
    @location(3) uv: vec2f,
}

// Most draws need only these, and every value that is handed on costs time.
struct Colors {
    @builtin(position) clip: vec4f,
    @location(0) front: vec4f,
    @location(1) back: vec3f,
}

struct Sides {
    front: vec3f,
    back: vec3f,
}

fn light(tint: vec3f, position: vec3f, normal: vec3f) -> Sides {
    var got = Received(draw.scene_ambient.rgb, vec3f(), vec3f(), vec3f(), vec3f());
    // Written out, since a loop would carry a guard against running for ever, which stops drivers from unrolling it.
    if LAMPS > 0u { got = receive(got, draw.lamps[0], position, normal, draw.shininess); }
    if LAMPS > 1u { got = receive(got, draw.lamps[1], position, normal, draw.shininess); }
    if LAMPS > 2u { got = receive(got, draw.lamps[2], position, normal, draw.shininess); }
    if LAMPS > 3u { got = receive(got, draw.lamps[3], position, normal, draw.shininess); }
    if LAMPS > 4u { got = receive(got, draw.lamps[4], position, normal, draw.shininess); }
    if LAMPS > 5u { got = receive(got, draw.lamps[5], position, normal, draw.shininess); }
    if LAMPS > 6u { got = receive(got, draw.lamps[6], position, normal, draw.shininess); }
    if LAMPS > 7u { got = receive(got, draw.lamps[7], position, normal, draw.shininess); }
    let ambient = draw.ambient * tint;
    let diffuse = draw.diffuse * tint;
    let back_ambient = mix(ambient, draw.back.rgb, draw.back.a);
    let back_diffuse = mix(diffuse, draw.back.rgb, draw.back.a);
    return Sides(
        saturate(draw.emission + ambient * got.ambient + diffuse * got.front_diffuse + draw.specular * got.front_specular),
        saturate(draw.emission + back_ambient * got.ambient + back_diffuse * got.back_diffuse + draw.specular * got.back_specular),
    );
}

fn to_eye(position: vec3f, instance: Instance) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn hand_on(vertex: Vertex, instance: Instance) -> Varyings {
    let position = to_eye(vertex.position, instance);
    var tint = instance.tint;
    if VERTEX_COLORS {
        tint *= vertex.color;
    }
    var out = Varyings(draw.clip_from_eye * vec4f(position, 1.0), vec4f(tint.rgb, tint.a * draw.opacity), vec3f(), position, vertex.uv);
    let normal = unit(vertex.normal * mat3x3f(instance.normal_x, instance.normal_y, instance.normal_z));
    if !LIT {
        out.front *= vec4f(draw.diffuse, 1.0);
    } else if PER_PIXEL {
        out.back_or_normal = normal;
    } else {
        let sides = light(tint.rgb, position, normal);
        out.front = vec4f(sides.front, out.front.a);
        out.back_or_normal = sides.back;
    }
    return out;
}

@vertex
fn corner(vertex: Vertex, instance: Instance) -> Varyings {
    return hand_on(vertex, instance);
}

@vertex
fn plain_corner(vertex: Vertex, instance: Instance) -> Colors {
    let all = hand_on(vertex, instance);
    return Colors(all.clip, all.front, all.back_or_normal);
}

fn three_floats(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(vertices[at], vertices[at + 1u], vertices[at + 2u]));
}

// Six corners make the two triangles of a line or a point.
@vertex
fn stroke(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
    let first = ends[index / 6u * 2u] * draw.stride;
    let second = ends[index / 6u * 2u + 1u] * draw.stride;
    let is_second = ((0x32u >> (index % 6u)) & 1u) == 1u;
    let is_left = ((0x2cu >> (index % 6u)) & 1u) == 1u;
    let own = select(first, second, is_second);

    var vertex = Vertex(three_floats(own), three_floats(own + 3u), vec4f(1.0), vec2f());
    if VERTEX_COLORS {
        vertex.color = unpack4x8unorm(vertices[own + 6u]);
    }
    if TEXTURED {
        vertex.uv = three_floats(own + 6u).yz;
    }
    var out = hand_on(vertex, instance);

    let other = draw.clip_from_eye * vec4f(to_eye(three_floats(select(second, first, is_second)), instance), 1.0);
    let end = select(-1.0, 1.0, is_second);
    // The way from the first end to the second on the screen, even if one of them is behind the eye.
    let way = (out.clip.xy * other.w - other.xy * out.clip.w) * draw.half_size * end;
    let along = select(vec2f(1.0, 0.0), normalize(way), first != second && dot(way, way) > 0.0);
    let offset = vec2f(-along.y, along.x) * select(-1.0, 1.0, is_left) + along * select(0.0, end, first == second);
    out.clip += vec4f(offset * (draw.width / 2.0 / draw.half_size) * out.clip.w, 0.0, 0.0);
    return out;
}

// Drivers may estimate which mipmap to read, so it is worked out here.
fn sample_texture(uv: vec2f) -> vec4f {
    let across = dpdxFine(uv) * vec2f(textureDimensions(picture));
    let down = dpdyFine(uv) * vec2f(textureDimensions(picture));
    let level = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    return textureSampleLevel(picture, picture_sampler, uv, level);
}

fn shade(in: Varyings, front_facing: bool) -> vec4f {
    var sides = Sides(in.front.rgb, in.back_or_normal);
    if LIT && PER_PIXEL {
        sides = light(in.front.rgb, in.position, unit(in.back_or_normal));
    }
    var color = vec4f(select(sides.back, sides.front, front_facing || STROKES || !LIT), 1.0);
    if !OPAQUE {
        color *= in.front.a;
    }
    if TEXTURED {
        color *= sample_texture(in.uv);
    }
    return color;
}

@fragment
fn pixel(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    return shade(in, front_facing);
}

@fragment
fn plain_pixel(in: Colors, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    return shade(Varyings(in.clip, in.front, in.back, vec3f(), vec2f()), front_facing);
}
