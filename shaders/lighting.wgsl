// The lighting equation of OpenGL 2.1, section 2.14.1, for both sides of a surface.
// `src/frame/lighting.rs` is this file's twin, and says what each field means.

struct Lamp {
    place: vec3f,
    is_point: u32,
    halfway: vec3f,
    least_cosine: f32,
    aim: vec3f,
    exponent: f32,
    ambient: vec3f,
    constant: f32,
    diffuse: vec3f,
    linear: f32,
    specular: vec3f,
    quadratic: f32,
}

// The light of each kind that reaches a point. What one lamp gives goes to one side or the other.
struct Received {
    ambient: vec3f,
    front_diffuse: vec3f,
    front_specular: vec3f,
    back_diffuse: vec3f,
    back_specular: vec3f,
}

// Whether every lamp is the same everywhere, so that only the normal matters.
override EVEN_LAMPS = false;

// A base of 0 or less counts as tiny, so that its 0th power is 1.
fn power(base: f32, exponent: f32) -> f32 {
    return exp2(max(log2(max(base, 1e-30)) * exponent, -60.0));
}

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-37));
}

fn receive(so_far: Received, lamp: Lamp, position: vec3f, normal: vec3f, shininess: f32) -> Received {
    var toward = lamp.place;
    var halfway = lamp.halfway;
    var strength = 1.0;
    if !EVEN_LAMPS {
        if lamp.is_point != 0u {
            let offset = lamp.place - position;
            let span = sqrt(max(dot(offset, offset), 1e-30));
            toward = offset / span;
            halfway = unit(toward + vec3f(0.0, 0.0, 1.0));
            strength /= max((lamp.quadratic * span + lamp.linear) * span + lamp.constant, 1e-30);
        }
        let cosine = dot(toward, -lamp.aim);
        strength = select(0.0, strength * power(cosine, lamp.exponent), cosine >= lamp.least_cosine);
    }
    let facing = dot(normal, toward);
    let highlight = strength * power(sign(facing) * dot(normal, halfway), shininess);
    return Received(
        so_far.ambient + lamp.ambient * strength,
        so_far.front_diffuse + lamp.diffuse * (strength * max(facing, 0.0)),
        so_far.front_specular + lamp.specular * select(0.0, highlight, facing > 0.0),
        so_far.back_diffuse + lamp.diffuse * (strength * max(-facing, 0.0)),
        so_far.back_specular + lamp.specular * select(0.0, highlight, facing < 0.0),
    );
}
