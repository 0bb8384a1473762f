//! From the eye's space to the screen's.

use glam::{Mat4, Vec2, Vec4};

/// How what is in front of the eye is flattened. The eye is at the origin and looks down -z, with +y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Things keep their size at any distance.
    Parallel {
        /// The x and y seen at the viewport's bottom left corner.
        min: Vec2,
        /// Those at its top right.
        max: Vec2,
        /// How far in front of the eye drawing starts; negative for behind it.
        near: f32,
        /// How far in front it ends.
        far: f32,
    },
    /// Things shrink with distance, and nothing is too far to draw.
    Perspective {
        /// The tangents of half the angle of view, across and up.
        slope: Vec2,
        /// How far in front of the eye drawing starts.
        near: f32,
    },
}

impl Projection {
    /// The matrix. Depth runs from 1 at the near plane down to 0, which spreads a float's precision evenly.
    pub fn clip_from_eye(self) -> Mat4 {
        match self {
            Self::Parallel { min, max, near, far } => {
                let scale = (2.0 / (max - min)).extend(1.0 / (far - near));
                let shift = (-(max + min) / (max - min)).extend(far / (far - near));
                Mat4::from_translation(shift) * Mat4::from_scale(scale)
            }
            Self::Perspective { slope, near } => {
                // Any multiple draws the same. With this one, products of coordinates fit a float at any scale.
                let scale = (-(near.log2().round() + 10.0).clamp(-100.0, 100.0)).exp2();
                Mat4::from_cols(Vec4::X / slope.x, Vec4::Y / slope.y, Vec4::NEG_W, Vec4::Z * near) * scale
            }
        }
    }
}

/// How far across and down its viewport a point in clip space is, from 0 to 1, unless it is before the near plane.
pub fn to_viewport(clip: Vec4) -> Option<Vec2> {
    (clip.z <= clip.w).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0)
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec2, vec3};

    use super::*;

    #[test]
    fn perspective_divides_by_depth() {
        let matrix = Projection::Perspective { slope: vec2(1.0, 0.5), near: 0.25 }.clip_from_eye();
        assert_eq!(matrix.project_point3(vec3(2.0, -1.0, -4.0)), vec3(0.5, -0.5, 0.0625));
        assert_eq!(matrix.project_point3(vec3(0.0, 0.0, -0.25)).z, 1.0);
    }

    #[test]
    fn a_parallel_box_fills_clip_space() {
        let matrix = Projection::Parallel { min: vec2(2.0, -1.0), max: vec2(6.0, 1.0), near: -1.0, far: 3.0 };
        assert_eq!(matrix.clip_from_eye().project_point3(vec3(6.0, 1.0, 1.0)), Vec3::ONE);
        assert_eq!(matrix.clip_from_eye().project_point3(vec3(2.0, -1.0, -3.0)), vec3(-1.0, -1.0, 0.0));
    }
}
