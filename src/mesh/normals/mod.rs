//! Normals for a mesh that lacks them: smooth across gentle edges and split along creases.
//!
//! A vertex's normal is the mean of its faces', weighted by their angles there (Thürmer and Wüthrich, 1998), so it
//! hardly depends on how a surface was cut into triangles.

mod creases;
mod split;
mod subset;
mod surface;

use creases::Creases;
use glam::{I16Vec3, Vec3};
use rayon::prelude::*;
use split::{Splits, split};
use subset::{Subset, bit_of};
use surface::{Surface, UNIT};

use super::Mesh;
use super::weld::weld;

/// A normal for every corner of a mesh, which is left as it is. A crease makes extra vertices, numbered after its own.
///
/// The default has only those that the mesh has.
#[derive(Default)]
pub(crate) struct Normals {
    /// For the vertices that have none of their own, times [`UNIT`]. 16 bits are finer than a colour can show.
    smooth: Vec<I16Vec3>,
    /// The vertex that each extra one stands on, and its normal.
    extra: Vec<(u32, Vec3)>,
    /// Which triangles use extra vertices, and those triangles as they then are.
    creased: Subset,
    creased_triangles: Vec<[u32; 3]>,
}

impl Normals {
    /// Those that the mesh has, and the rest worked out.
    pub fn complete(mesh: &Mesh) -> Self {
        if mesh.triangles.is_empty() || !(mesh.normals.is_empty() || mesh.normals.contains(&Vec3::ZERO)) {
            return Self::default();
        }
        // A surface has half as many vertices as triangles, unless they are split along seams, which must not show.
        let has_seams = !mesh.uvs.is_empty() || mesh.positions.len() as f64 > 0.51 * mesh.triangles.len() as f64;
        let welded = has_seams.then(|| weld(&mesh.positions)).filter(|w| w.positions.len() < mesh.positions.len());
        let joined = welded.as_ref().map(|welded| -> Vec<[u32; 3]> {
            mesh.triangles.par_iter().map(|triangle| triangle.map(|vertex| welded.index[vertex as usize])).collect()
        });
        let surface = Surface {
            positions: welded.as_ref().map_or(&mesh.positions, |welded| &welded.positions),
            triangles: joined.as_ref().unwrap_or(&mesh.triangles),
            scale: 1e3 / mesh.bounds().diagonal().max(1e-30),
        };

        let creases = Creases::of(surface.triangles, |triangle| surface.area_vector(triangle));
        let mut smooth = surface.smooth_normals();
        let splits = split(mesh, &surface, &surface.fans_near_creases(&smooth, creases.least_angle()), &creases);
        if let Some(welded) = &welded {
            smooth = welded.index.par_iter().map(|&vertex| smooth[vertex as usize]).collect();
        }
        Self::with_splits(mesh, smooth, splits)
    }

    fn with_splits(mesh: &Mesh, smooth: Vec<I16Vec3>, splits: Vec<Splits>) -> Self {
        let mut bits = vec![0; mesh.triangles.len().div_ceil(64)];
        let moves = splits.iter().flat_map(|splits| &splits.moves);
        moves.map(|(corner, _)| bit_of(corner / 3)).for_each(|(word, bit)| bits[word] |= bit);
        let creased = Subset::new(bits);
        let mut creased_triangles = Vec::with_capacity(creased.count);
        creased_triangles.extend(creased.members().map(|index| mesh.triangles[index]));
        let mut extra = Vec::with_capacity(splits.iter().map(|splits| splits.extra.len()).sum());
        for splits in splits {
            let first = (mesh.positions.len() + extra.len()) as u32;
            for (corner, place) in splits.moves {
                creased_triangles[creased.rank(corner / 3)][corner as usize % 3] = first + place;
            }
            extra.extend(splits.extra);
        }
        Self { smooth, extra, creased, creased_triangles }
    }

    /// Whether there are any.
    pub fn exist(&self, mesh: &Mesh) -> bool {
        !self.smooth.is_empty() || !mesh.normals.is_empty()
    }

    /// A triangle's vertices, extra ones included.
    #[inline(always)]
    pub fn triangle(&self, mesh: &Mesh, index: u32) -> [u32; 3] {
        match self.creased.contains(index) {
            true => self.creased_triangles[self.creased.rank(index)],
            false => mesh.triangles[index as usize],
        }
    }

    /// The mesh's own vertex that this one stands on, and its normal.
    #[inline]
    pub fn vertex(&self, mesh: &Mesh, vertex: u32) -> (u32, Vec3) {
        match (vertex as usize).checked_sub(mesh.positions.len()) {
            Some(extra) => self.extra[extra],
            None => {
                let given = mesh.normals.get(vertex as usize).copied().filter(|given| *given != Vec3::ZERO);
                let smooth = || self.smooth.get(vertex as usize).map(|smooth| smooth.as_vec3() * (1.0 / UNIT));
                (vertex, given.or_else(smooth).unwrap_or_default())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The normal at each corner, with its position and its face's normal.
    fn corners(mesh: &Mesh) -> Vec<[Vec3; 3]> {
        let normals = Normals::complete(mesh);
        let of_triangle = |index: usize| {
            let [a, b, c] = mesh.corners(mesh.triangles[index]).map(|corner| corner.as_dvec3());
            let face = (b - a).cross(c - a).normalize().as_vec3();
            let found = normals.triangle(mesh, index as u32).map(|vertex| normals.vertex(mesh, vertex));
            found.map(|(vertex, normal)| [normal, mesh.positions[vertex as usize], face])
        };
        (0..mesh.triangles.len()).flat_map(of_triangle).collect()
    }

    fn bare(mesh: Mesh) -> Mesh {
        Mesh::new(mesh.positions, mesh.triangles)
    }

    #[test]
    fn a_cube_is_sharp_at_any_scale() {
        for size in [1e-20, 1.0, 1e20] {
            let cube = bare(crate::shapes::cuboid(Vec3::splat(size)));
            assert!(corners(&cube).iter().all(|[normal, _, face]| normal.abs_diff_eq(*face, 1e-4)), "{size}");
        }
    }

    #[test]
    fn a_long_row_of_rods_and_balls_has_flat_ends_and_round_sides() {
        let mut row = Mesh::default();
        for shape in [crate::shapes::cylinder(1.0, 3.0, 24), crate::shapes::sphere(1.0, 24)].iter().cycle().take(200) {
            row.positions.iter_mut().for_each(|position| position.y += 4.0);
            row.append(shape);
        }
        let is_right = |[normal, position, face]: &[Vec3; 3]| {
            let from_middle = position - Vec3::Y * 4.0 * (position.y / 4.0).round();
            let wanted = match from_middle.y.abs() > 1.4 {
                true if face.y.abs() > 0.9 => *face,
                true => position.with_y(0.0),
                false => from_middle,
            };
            normal.abs_diff_eq(wanted, 0.04)
        };
        assert_eq!(corners(&bare(row)).into_iter().find(|corner| !is_right(corner)), None);
    }

    #[test]
    fn a_sphere_is_smooth_even_as_loose_triangles() {
        let ball = bare(crate::shapes::sphere(1.0, 32));
        let loose: Vec<Vec3> = ball.triangles.iter().flat_map(|&triangle| ball.corners(triangle)).collect();
        let loose = Mesh::new(loose, (0..ball.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect());
        for mesh in [ball, loose] {
            assert!(corners(&mesh).iter().all(|[normal, position, _]| normal.abs_diff_eq(*position, 0.02)));
        }
    }

    #[test]
    fn a_face_cut_across_a_curved_surface_stays_flat_at_a_shallow_rim() {
        let mut ball = crate::Model::new(bare(crate::shapes::sphere(1.0, 200)), Default::default());
        ball.mesh.positions.iter_mut().for_each(|position| *position *= 1.0 + 0.05 * position.element_product());
        crate::edit::Edit::Cut("y>0.6".parse().unwrap()).apply(&mut ball, &Default::default()).unwrap();
        let on_cap: Vec<_> = corners(&bare(ball.mesh)).into_iter().filter(|[.., face]| *face == Vec3::Y).collect();
        assert!(on_cap.len() > 100 && on_cap.iter().all(|[normal, ..]| normal.abs_diff_eq(Vec3::Y, 1e-3)));
    }

    #[test]
    fn slivers_weigh_about_as_much_as_the_face_that_they_make_up() {
        let bent = Vec3::new(-0.866, 0.0, 0.5);
        let fan = (0..=30).map(|i| glam::Vec2::from_angle((3.0 * i as f32).to_radians()).extend(0.0));
        let triangles = (2..32).map(|i| [0, i, i + 1]).chain([[0, 32, 1]]).collect();
        let mesh = Mesh::new([Vec3::ZERO, bent].into_iter().chain(fan).collect(), triangles);
        let halfway = (Vec3::Z + Vec3::Y.cross(bent)).normalize();
        assert!(corners(&mesh)[0][0].angle_between(halfway).to_degrees() < 1.0);
    }

    #[test]
    fn back_faces_and_collapsed_ones_leave_a_sphere_smooth() {
        let ball = bare(crate::shapes::sphere(1.0, 32));
        let triangles = ball.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b], [a, a, b]]).collect();
        let found = corners(&Mesh::new(ball.positions, triangles));
        let is_round =
            |[normal, position, face]: &[Vec3; 3]| normal.abs_diff_eq(position * position.dot(*face).signum(), 0.02);
        assert!(found.iter().filter(|[.., face]| face.is_finite()).all(is_round));
    }

    #[test]
    fn any_number_of_copies_of_a_face_have_its_normal() {
        for copies in 1..200 {
            let stack = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]; copies]);
            assert!(corners(&stack).iter().all(|[normal, ..]| normal.abs_diff_eq(Vec3::Z, 1e-3)), "{copies}");
        }
    }

    #[test]
    fn given_normals_stay_and_missing_ones_are_filled() {
        let mut mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
        mesh.normals = vec![Vec3::X, Vec3::ZERO, Vec3::Y];
        assert_eq!(corners(&mesh).iter().map(|corner| corner[0]).collect::<Vec<_>>(), [Vec3::X, Vec3::Z, Vec3::Y]);
    }
}
