//! Solids of revolution.

use glam::{DVec2, DVec3, Vec3};

use super::section::Section;
use super::{MAX_STEPS, Profile, check_length, check_steps, wall};
use crate::math::Up;
use crate::mesh::Mesh;
use crate::model::Model;
use crate::{Error, Result};

/// The cosine of 40°. A profile that turns by more has a corner there.
const CORNER: f64 = 0.766;

/// How a profile is turned about the y axis.
///
/// ```
/// use torno::shapes::{Lathe, Profile};
///
/// let profile = Profile::from_formula("20 + 5 sin(y / 10)", 80.0, 100, 0.0)?;
/// let vase = Lathe { wall: Some(2.0), ..Lathe::default() }.build(&profile)?;
/// assert!((vase.mesh.bounds().size().y - 80.0).abs() < 1e-4);
/// # Ok::<(), torno::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lathe {
    /// Segments in each ring.
    pub steps: u32,
    /// Degrees to turn through. Less than 360 leaves a gap at the front (+z), closed by two flat faces.
    pub angle: f64,
    /// Makes a vessel with an open top, whose wall and floor are this thick across themselves.
    pub wall: Option<f64>,
}

impl Default for Lathe {
    fn default() -> Self {
        Self { steps: 128, angle: 360.0, wall: None }
    }
}

impl Lathe {
    /// The closed, y-up solid, in the profile's own coordinates.
    pub fn build(&self, profile: &Profile) -> Result<Model> {
        check_steps(self.steps, 3)?;
        if !(0.1..=360.0).contains(&self.angle) {
            return Err(Error::invalid(format!("the angle must be from 0.1 to 360 degrees, not {}", self.angle)));
        }
        let [low, high] = profile.bounds();
        let origin = Model::origin_for(DVec3::new(-high.x, low.y, 0.0), high.extend(0.0));
        let mut section = Section::inside(profile.outline(origin.y))?;
        let mut warnings = Vec::new();
        if let Some(thickness) = self.wall {
            check_length("wall", thickness)?;
            let is_sealed;
            (section, is_sealed) = wall::hollow(&section, thickness)?;
            if is_sealed {
                warnings.push("the top or a neck is too narrow for this wall, so a hollow is sealed inside".into());
            }
        }
        if section.is_pinched() {
            warnings.push("the profile touches the axis between its ends, so a print would fall apart there".into());
        }
        let rings: usize = section.outlines.iter().map(Vec::len).sum();
        if rings * self.steps as usize > 3 * (MAX_STEPS as usize).pow(2) {
            return Err(Error::invalid(format!("{} steps are too many for {rings} rings", self.steps)));
        }
        Ok(Model { origin, warnings, ..Model::new(revolve(&section, self.steps, self.angle), Up::Y) })
    }
}

/// Sweeps a section through `degrees` in `steps`.
pub(super) fn revolve(section: &Section, steps: u32, degrees: f64) -> Mesh {
    // The faces of a narrower gap would meet in 32 bits.
    let is_whole = degrees > 359.99;
    let turn = if is_whole { 360_f64 } else { degrees }.to_radians();
    let first = if is_whole { 0.0 } else { std::f64::consts::PI - turn / 2.0 };
    let direction = |step: u32| {
        let (sin, cos) = (first + turn * f64::from(step) / f64::from(steps)).sin_cos();
        DVec3::new(sin, 0.0, cos)
    };
    let spokes = (0..steps + u32::from(!is_whole)).map(direction).collect();
    let mut sweep = Sweep { spokes, steps, mesh: Mesh::default() };
    section.outlines.iter().for_each(|outline| sweep.add_surface(outline));
    if !is_whole {
        sweep.add_cut_faces(section);
    }
    sweep.mesh
}

struct Sweep {
    /// The way out from the axis to each vertex of a ring.
    spokes: Vec<DVec3>,
    steps: u32,
    mesh: Mesh,
}

/// Vertices in a row. A smooth pole has only one.
#[derive(Clone, Copy)]
struct Ring {
    first: u32,
    count: u32,
}

impl Ring {
    fn vertex(self, step: u32) -> u32 {
        self.first + if step < self.count { step } else { 0 }
    }
}

impl Sweep {
    fn add_surface(&mut self, outline: &[DVec2]) {
        let point = |i: usize| outline[i % outline.len()];
        let corners = (outline.len()..2 * outline.len()).map(|i| self.add_rings([i - 1, i, i + 1].map(point)));
        let corners: Vec<[Option<Ring>; 2]> = corners.collect();
        for (i, [_, leaving]) in corners.iter().enumerate() {
            let (Some(from), [Some(to), _]) = (leaving, corners[(i + 1) % corners.len()]) else { continue };
            for step in 0..self.steps {
                let [a, b, c, d] = [from.vertex(step), from.vertex(step + 1), to.vertex(step + 1), to.vertex(step)];
                if point(i).x > 0.0 {
                    self.mesh.triangles.push([a, b, c]);
                }
                if point(i + 1).x > 0.0 {
                    self.mesh.triangles.push([a, c, d]);
                }
            }
        }
    }

    /// The rings at `here` for the sides that arrive and leave: the same one unless it is a corner.
    fn add_rings(&mut self, [before, here, after]: [DVec2; 3]) -> [Option<Ring>; 2] {
        let sides = [[before, here], [here, after]];
        let normals = sides.map(|[from, to]| -(to - from).perp().normalize());
        let is_cap = |[from, to]: [DVec2; 2]| from.y == to.y && from.x * to.x == 0.0;
        if here.x > 0.0 && normals[0].dot(normals[1]) > CORNER && !sides.into_iter().any(is_cap) {
            // With these weights the normal is exact on a circle, however unevenly its points are spaced.
            let normal = normals[0] * here.distance(after) + normals[1] * here.distance(before);
            return [Some(self.add_ring(here, normal.normalize())); 2];
        }
        [0, 1].map(|side| {
            let is_dome = here.x == 0.0 && normals[side].y.abs() > CORNER;
            let normal = if is_dome { DVec2::Y * normals[side].y.signum() } else { normals[side] };
            sides[side].iter().any(|end| end.x > 0.0).then(|| self.add_ring(here, normal))
        })
    }

    fn add_ring(&mut self, point: DVec2, normal: DVec2) -> Ring {
        let spokes = if point.x == 0.0 && normal.x == 0.0 { &self.spokes[..1] } else { &self.spokes };
        let ring = Ring { first: self.mesh.positions.len() as u32, count: spokes.len() as u32 };
        self.mesh.positions.extend(spokes.iter().map(|&spoke| swung(point, spoke)));
        self.mesh.normals.extend(spokes.iter().map(|&spoke| swung(normal, spoke)));
        ring
    }

    /// The section itself, at both ends of a part of a turn.
    fn add_cut_faces(&mut self, section: &Section) {
        let polygons = wall::polygons(section, section.reach().max_element());
        let points = section.outlines.concat();
        let mut triangles = manifold_rust::polygon::triangulate(&polygons, -1.0, false);
        // Outlines that meet on the axis are bridged there by triangles with two corners in one place.
        triangles.retain(|t| {
            let [a, b, c] = [t.x, t.y, t.z].map(|corner| points[corner as usize]);
            a != b && b != c && c != a
        });
        for (spoke, is_last) in [(self.spokes[0], false), (self.spokes[self.steps as usize], true)] {
            let first = self.mesh.positions.len() as u32;
            let normal = if is_last { DVec3::Y.cross(spoke) } else { spoke.cross(DVec3::Y) };
            self.mesh.positions.extend(points.iter().map(|&point| swung(point, spoke)));
            self.mesh.normals.resize(self.mesh.positions.len(), normal.as_vec3());
            let corners = triangles.iter().map(|t| if is_last { [t.x, t.z, t.y] } else { [t.x, t.y, t.z] });
            self.mesh.triangles.extend(corners.map(|corners| corners.map(|corner| first + corner as u32)));
        }
    }
}

/// A point of the section, turned to lie along a spoke.
fn swung(point: DVec2, spoke: DVec3) -> Vec3 {
    // Adding zero turns -0 into 0, so that equal positions have equal bits.
    (spoke * point.x).with_y(point.y).as_vec3() + Vec3::ZERO
}
