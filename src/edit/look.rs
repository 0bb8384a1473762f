//! What a corner carries besides its place.

use glam::{Vec2, Vec3, Vec4};

use crate::mesh::Mesh;

/// A vertex's normal, colour and place in the texture. What a mesh lacks is zero, or white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    pub normal: Vec3,
    pub color: [u8; 4],
    pub uv: Vec2,
}

impl Look {
    pub const PLAIN: Self = Self { normal: Vec3::ZERO, color: [255; 4], uv: Vec2::ZERO };

    pub fn of(mesh: &Mesh, vertex: usize) -> Self {
        Self {
            normal: mesh.normals.get(vertex).copied().unwrap_or_default(),
            color: mesh.colors.get(vertex).copied().unwrap_or(Self::PLAIN.color),
            uv: mesh.uvs.get(vertex).copied().unwrap_or_default(),
        }
    }

    /// Its colour, from 0 to 255.
    pub fn channels(self) -> Vec4 {
        Vec4::from_array(self.color.map(f32::from))
    }

    /// The look of these numbers, which may have been blended.
    pub fn from_parts(normal: Vec3, channels: Vec4, uv: Vec2) -> Self {
        let uv = if uv.is_finite() { uv } else { Vec2::ZERO };
        Self { normal: normal.normalize_or_zero(), color: channels.round().to_array().map(|channel| channel as u8), uv }
    }

    /// A share of the way to another.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let (normal, uv) = (self.normal.lerp(other.normal, share), self.uv.lerp(other.uv, share));
        Self::from_parts(normal, self.channels().lerp(other.channels(), share), uv)
    }
}

/// Which of a mesh's optional attributes it has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Attributes {
    pub normals: bool,
    pub colors: bool,
    pub uvs: bool,
}

impl Attributes {
    pub fn of(mesh: &Mesh) -> Self {
        Self { normals: !mesh.normals.is_empty(), colors: !mesh.colors.is_empty(), uvs: !mesh.uvs.is_empty() }
    }

    pub fn any(self) -> bool {
        self != Self::default()
    }

    /// Adds a vertex to a mesh that has these attributes, and returns its index.
    #[inline]
    pub fn push(self, mesh: &mut Mesh, position: Vec3, look: &Look) -> u32 {
        mesh.positions.push(position);
        mesh.normals.extend(self.normals.then_some(look.normal));
        mesh.colors.extend(self.colors.then_some(look.color));
        mesh.uvs.extend(self.uvs.then_some(look.uv));
        mesh.positions.len() as u32 - 1
    }
}
