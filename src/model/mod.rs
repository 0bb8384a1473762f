//! A mesh with its materials and its place in the world.

mod material;
pub mod report;

use std::path::PathBuf;

use glam::{DAffine3, DVec3, Vec3};
pub use material::Material;
use rayon::prelude::*;

use crate::math::Up;
use crate::mesh::Mesh;
use crate::{Error, Result};

/// What a file, a formula or a photograph gives, what edits change, and what is drawn or written.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// All of its geometry, measured from `origin`.
    pub mesh: Mesh,
    /// Empty for a model that has none of its own.
    pub materials: Vec<Material>,
    /// Each triangle's index in `materials`. Empty exactly when `materials` is, or when there are no triangles.
    pub face_materials: Vec<u32>,
    /// Where the mesh's zero is. It is zero too, unless the model is so far away that 32-bit positions would blur it.
    pub origin: DVec3,
    /// Which way is up.
    pub up: Up,
    /// Every file that it was read from: the main one first, then materials, textures and buffers.
    pub files: Vec<PathBuf>,
    /// What was amiss but did not stop it from being made.
    pub warnings: Vec<String>,
}

impl Model {
    /// A model with no materials.
    pub fn new(mesh: Mesh, up: Up) -> Self {
        Self { mesh, up, ..Self::default() }
    }

    /// The `origin` to use for a model whose true coordinates run from `min` to `max`.
    pub(crate) fn origin_for(min: DVec3, max: DVec3) -> DVec3 {
        let (center, size) = ((min + max) / 2.0, (max - min).max_element());
        if size > 0.0 && center.abs().max_element() > 100.0 * size {
            // A multiple of a power of two, so that taking it away and adding it back are exact.
            let step = size.log2().floor().exp2();
            (center / step).round() * step
        } else {
            DVec3::ZERO
        }
    }

    /// The least and greatest corners of the box round it, in its true coordinates.
    pub fn bounds(&self) -> [DVec3; 2] {
        let bounds = self.mesh.bounds();
        [bounds.min, bounds.max]
            .map(|corner| if bounds.is_empty() { DVec3::ZERO } else { self.origin + corner.as_dvec3() })
    }

    /// Moves every vertex. Normals follow by the inverse transpose, and a mirrored model still faces out.
    pub fn transform(&mut self, matrix: DAffine3) {
        if matrix == DAffine3::IDENTITY || self.mesh.positions.is_empty() {
            return;
        }
        let matrix = matrix * DAffine3::from_translation(self.origin);
        let corners = self.mesh.bounds().corners().map(|corner| matrix.transform_point3(corner.as_dvec3()));
        let [min, max] = [DVec3::min, DVec3::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        let origin = Self::origin_for(min, max);
        let moved = |position: &mut Vec3| *position = (matrix.transform_point3(position.as_dvec3()) - origin).as_vec3();
        self.mesh.positions.par_iter_mut().with_min_len(1 << 14).for_each(moved);
        self.origin = origin;

        let determinant = matrix.matrix3.determinant();
        if determinant == 0.0 {
            self.mesh.normals.clear();
        } else {
            let normal_matrix = matrix.matrix3.inverse().transpose();
            let turned =
                |normal: &mut Vec3| *normal = (normal_matrix * normal.as_dvec3()).normalize_or_zero().as_vec3();
            self.mesh.normals.par_iter_mut().with_min_len(1 << 14).for_each(turned);
        }
        if determinant < 0.0 {
            self.mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Turns it so that what was up is along `up`.
    pub fn stand_on(&mut self, up: Up) {
        self.transform(DAffine3::from_mat3(self.up.turn_to(up).as_dmat3()));
        self.up = up;
    }

    /// Adds another model, turned to this one's up axis.
    pub fn join(&mut self, mut other: Self) {
        other.stand_on(self.up);
        if self.mesh.positions.is_empty() {
            self.origin = other.origin;
        }
        let shift = other.origin - self.origin;
        other.mesh.positions.iter_mut().for_each(|position| *position = (position.as_dvec3() + shift).as_vec3());
        if !self.materials.is_empty() || !other.materials.is_empty() {
            for model in [&mut *self, &mut other] {
                if model.materials.is_empty() && !model.mesh.triangles.is_empty() {
                    model.materials.push(Material::default());
                    model.face_materials = vec![0; model.mesh.triangles.len()];
                }
            }
            let first = self.materials.len() as u32;
            self.face_materials.extend(other.face_materials.iter().map(|material| first + material));
            self.materials.append(&mut other.materials);
        }
        self.mesh.append(&other.mesh);
        self.files.append(&mut other.files);
        self.warnings.append(&mut other.warnings);
    }

    /// Checks every invariant that the fields state.
    pub fn check(&self) -> Result<()> {
        self.mesh.check()?;
        let faces = if self.materials.is_empty() { 0 } else { self.mesh.triangles.len() };
        if self.face_materials.len() != faces || self.face_materials.iter().any(|&i| i as usize >= self.materials.len())
        {
            return Err(Error::invalid("the model's faces and materials do not match"));
        }
        if !self.origin.is_finite() {
            return Err(Error::invalid("the model's origin is not finite"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slope() -> Model {
        let mut mesh = Mesh::new(vec![Vec3::X, Vec3::Y, Vec3::Z], vec![[0, 1, 2]]);
        mesh.normals = vec![Vec3::ONE.normalize(); 3];
        Model::new(mesh, Up::Y)
    }

    #[test]
    fn normals_stay_square_to_a_stretched_and_mirrored_face() {
        let mut model = slope();
        model.transform(DAffine3::from_scale(DVec3::new(-3.0, 0.5, 1.0)));
        let [a, b, c] = model.mesh.corners(model.mesh.triangles[0]);
        assert!((b - a).cross(c - a).normalize().abs_diff_eq(model.mesh.normals[0], 1e-6));
    }

    #[test]
    fn a_trip_far_away_loses_nothing() {
        let mut model = slope();
        let far = DVec3::new(5e8 + 0.25, -3e7, 12.0);
        model.transform(DAffine3::from_translation(far));
        assert_eq!(model.bounds(), [far, far + 1.0]);
        model.transform(DAffine3::from_translation(-far));
        assert_eq!((model.origin, model.mesh.positions), (DVec3::ZERO, slope().mesh.positions));
    }

    #[test]
    fn joining_keeps_each_side_its_materials() {
        let (mut plain, mut red) = (slope(), slope());
        (red.materials, red.face_materials) = (vec![Material::colored(crate::math::Color::RED)], vec![0]);
        red.up = Up::Z;
        plain.join(red);
        plain.check().unwrap();
        assert_eq!((plain.face_materials, plain.mesh.positions[5]), (vec![0, 1], Vec3::Y));
    }
}
