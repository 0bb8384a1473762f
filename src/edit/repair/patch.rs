//! The new faces for one hole, refined to match those round it (Liepa, "Filling holes in meshes", 2003, section 4).

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::edit::look::Look;
use crate::edit::surface::{Corner, Surface};
use crate::mesh::topology::{Edges, Fans, apex, area_normal, ends};

/// How fast faces grow away from the rim. It keeps a patch's count in proportion to its rim, and not to the square.
const GROWTH: f64 = 0.08;

/// Its points are the mesh's vertices on and beside the rim, then those along rebuilt sharp edges, then the rest.
#[derive(Clone, Default)]
pub(super) struct Patch {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The mesh's faces that touch the rim.
    pub collar: Vec<[u32; 3]>,
    /// The mesh's vertex for each of the first points.
    pub vertices: Vec<u32>,
    /// For each point that does not move, a bit for each rebuilt sharp edge that it lies on.
    pub creases: Vec<u64>,
    /// The shell that it closes, and how many rims it has.
    pub shell: usize,
    pub rims: usize,
    material: u32,
    looks: Vec<Look>,
    /// The length of edge that is wanted at each point.
    spacing: Vec<f64>,
    /// The side of `triangles`, and the face of `collar`, that runs from one point to another.
    sides: FxHashMap<[u32; 2], u32>,
    collar_faces: FxHashMap<[u32; 2], usize>,
}

impl Patch {
    /// An empty patch for loops of open sides, and those loops in terms of its points.
    pub fn new(surface: &Surface, edges: &Edges, shell: usize, rims: &[&[u32]]) -> (Self, Vec<Vec<u32>>) {
        let material = surface.paint[rims[0][0] as usize / 3].material;
        let mut patch = Self { shell, rims: rims.len(), material, ..Self::default() };
        let mut numbers = FxHashMap::default();
        let mut number = |corner: Corner| {
            *numbers.entry(corner.vertex).or_insert_with(|| {
                patch.vertices.push(corner.vertex);
                patch.looks.push(Look { normal: Vec3::ZERO, ..surface.look(corner) });
                patch.vertices.len() as u32 - 1
            })
        };
        let outlines: Vec<Vec<u32>> =
            rims.iter().map(|rim| rim.iter().map(|&side| number(surface.side(side)[1])).collect()).collect();
        let sides = rims.concat();
        let mut collar: Vec<u32> =
            sides.iter().flat_map(|&side| edges.fan(&surface.triangles, side)).map(|side| side / 3).collect();
        collar.sort_unstable();
        collar.dedup();
        patch.collar = collar.iter().map(|&face| surface.face(face as usize).map(&mut number)).collect();
        patch.points = patch.vertices.iter().map(|&vertex| surface.at(vertex)).collect();
        patch.collar_faces =
            (0..3 * collar.len() as u32).map(|side| (ends(&patch.collar, side), side as usize / 3)).collect();

        patch.creases = vec![0; patch.points.len()];
        patch.spacing = vec![0.0; patch.points.len()];
        let mut crosses_seam = false;
        for &side in &sides {
            let [from, to, _] = surface.side(side);
            let half = surface.at(from.vertex).distance(surface.at(to.vertex)) / 2.0;
            let [start, end] = [from, to].map(|corner| numbers[&corner.vertex] as usize);
            patch.spacing[start] += half;
            patch.spacing[end] += half;
            crosses_seam |= patch.looks[start].uv != surface.look(from).uv;
        }
        // Blending across a seam would sweep through other parts of the texture.
        if crosses_seam {
            let uv = patch.looks[0].uv;
            patch.looks.iter_mut().for_each(|look| look.uv = uv);
        }
        (patch, outlines)
    }

    /// The points before this one do not move.
    pub fn fixed(&self) -> usize {
        self.creases.len()
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|point| self.points[point as usize])
    }

    fn unit_normal(&self, triangle: [u32; 3]) -> DVec3 {
        area_normal(self.corners(triangle)).normalize_or_zero()
    }

    /// The unit normal of the mesh's face across one of the patch's edges; zero if there is none.
    pub fn normal_outside(&self, from: u32, to: u32) -> DVec3 {
        self.collar_faces.get(&[to, from]).map_or(DVec3::ZERO, |&face| self.unit_normal(self.collar[face]))
    }

    /// Whether the mesh has this edge, or the piece across a rebuilt sharp edge may have.
    pub fn is_taken(&self, a: u32, b: u32) -> bool {
        (a.max(b) as usize) < self.fixed()
            && (self.creases[a as usize] & self.creases[b as usize] != 0
                || [[a, b], [b, a]].iter().any(|edge| self.collar_faces.contains_key(edge)))
    }

    /// Adds a point that will not move, with the look that there is a share of the way between two others.
    pub fn add_between(&mut self, ends: [u32; 2], share: f64, at: DVec3) -> u32 {
        let [from, to] = ends.map(|point| point as usize);
        self.points.push(at);
        self.creases.push(0);
        self.spacing.push(self.spacing[from] + (self.spacing[to] - self.spacing[from]) * share);
        self.looks.push(self.looks[from].lerp(self.looks[to], share as f32));
        self.points.len() as u32 - 1
    }

    /// Takes triangles that span the rims, and splits and flips them until they are round and small enough.
    pub fn refine(&mut self, triangles: Vec<[u32; 3]>) {
        triangles.into_iter().for_each(|triangle| self.set(self.triangles.len(), triangle));
        self.flip_all();
        for _ in 0..40 {
            if (0..self.triangles.len()).filter(|&face| self.split(face)).count() == 0 {
                break;
            }
            self.spread();
            self.flip_all();
        }
    }

    /// For each side that has a face across it, the cosine of the bend there, and its length if it is on the rim.
    pub fn bends(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..3 * self.triangles.len() as u32).filter_map(|side| {
            let [from, to] = ends(&self.triangles, side);
            let length = self.points[from as usize].distance(self.points[to as usize]);
            let inside = self.sides.get(&[to, from]).map(|&twin| (self.triangles[twin as usize / 3], 0.0));
            let (across, length) =
                inside.or_else(|| Some((self.collar[*self.collar_faces.get(&[to, from])?], length)))?;
            Some((self.unit_normal(self.triangles[side as usize / 3]).dot(self.unit_normal(across)), length))
        })
    }

    /// Frees all that [`Self::add_to`] does not need.
    pub fn finished(self) -> Self {
        let Self { points, triangles, vertices, shell, rims, material, looks, .. } = self;
        Self { points, triangles, vertices, shell, rims, material, looks, ..Self::default() }
    }

    /// Replaces a triangle, or adds one at the end.
    fn set(&mut self, face: usize, triangle: [u32; 3]) {
        match self.triangles.get_mut(face) {
            Some(old) => *old = triangle,
            None => self.triangles.push(triangle),
        }
        for side in 3 * face as u32..3 * face as u32 + 3 {
            self.sides.insert(ends(&self.triangles, side), side);
        }
    }

    /// Puts a point in the middle of a face, if it is large enough.
    fn split(&mut self, face: usize) -> bool {
        let triangle @ [a, b, c] = self.triangles[face];
        let corners = self.corners(triangle);
        let middle = corners.iter().sum::<DVec3>() / 3.0;
        let (reaches, spacings) =
            (corners.map(|corner| corner.distance(middle)), triangle.map(|i| self.spacing[i as usize]));
        let spacing = spacings.iter().sum::<f64>() / 3.0;
        // A point in a sliver would only make more of them.
        let is_roomy = area_normal(corners).length() > spacing * spacing;
        if !is_roomy || (0..3).any(|i| std::f64::consts::SQRT_2 * reaches[i] <= spacing.max(spacings[i])) {
            return false;
        }
        let new = self.points.len() as u32;
        let [first, second, third] = triangle.map(|point| self.looks[point as usize]);
        self.points.push(middle);
        self.spacing.push(spacing + GROWTH * reaches.iter().sum::<f64>() / 3.0);
        self.looks.push(first.lerp(second, 0.5).lerp(third, 1.0 / 3.0));
        self.set(face, [a, b, new]);
        self.set(self.triangles.len(), [b, c, new]);
        self.set(self.triangles.len(), [c, a, new]);
        self.flip(vec![[a, b], [b, c], [c, a]]);
        true
    }

    fn flip_all(&mut self) {
        let sides = (0..3 * self.triangles.len() as u32).map(|side| ends(&self.triangles, side));
        self.flip(sides.filter(|[from, to]| from < to).collect());
    }

    /// Flips these edges, and in turn their neighbours, where Delaunay's rule says to.
    fn flip(&mut self, mut pending: Vec<[u32; 2]>) {
        // Off a plane, flips are not sure to end.
        for _ in 0..200 + 40 * pending.len() {
            let Some([a, b]) = pending.pop() else { return };
            let (Some(&side), Some(&twin)) = (self.sides.get(&[a, b]), self.sides.get(&[b, a])) else { continue };
            let (c, d) = (apex(&self.triangles, side), apex(&self.triangles, twin));
            if self.should_flip([a, b, c, d]) {
                self.sides.remove(&[a, b]);
                self.sides.remove(&[b, a]);
                self.set(side as usize / 3, [c, a, d]);
                self.set(twin as usize / 3, [d, b, c]);
                pending.extend([[c, a], [a, d], [d, b], [b, c]]);
            }
        }
    }

    /// Whether the edge from `a` to `b` would be better from `c` to `d`.
    fn should_flip(&self, [a, b, c, d]: [u32; 4]) -> bool {
        let angle = |at: u32| {
            let [at, a, b] = self.corners([at, a, b]);
            ((a - at).dot(b - at), (a - at).cross(b - at).length())
        };
        let ((cos_c, sin_c), (cos_d, sin_d)) = (angle(c), angle(d));
        let is_over_half_turn = cos_c * sin_d + sin_c * cos_d < -1e-6 * sin_c * sin_d;
        // An edge that the mesh has too, as across a tooth of the rim, would have four faces.
        let is_taken = self.is_taken(a, b);
        if !(is_over_half_turn || is_taken) || c == d || self.sides.contains_key(&[c, d]) || self.is_taken(c, d) {
            return false;
        }
        let before = self.unit_normal([a, b, c]).dot(self.unit_normal([b, a, d]));
        let after = self.unit_normal([c, a, d]).dot(self.unit_normal([d, b, c]));
        is_taken || after >= before.min(0.5)
    }

    /// Moves each new point to the middle of its neighbours, unless that would turn a face over.
    fn spread(&mut self) {
        let fans = Fans::of(&self.triangles, self.points.len());
        for point in (self.fixed()..self.points.len()).cycle().take(2 * (self.points.len() - self.fixed())) {
            let sides = fans.at(point as u32);
            let faces = || {
                sides.iter().map(|&side| {
                    self.corners([point as u32, ends(&self.triangles, side)[1], apex(&self.triangles, side)])
                })
            };
            let middle = faces().map(|[_, next, _]| next).sum::<DVec3>() / sides.len() as f64;
            if faces().all(|[old, b, c]| area_normal([old, b, c]).dot(area_normal([middle, b, c])) > 0.0) {
                self.points[point] = middle;
            }
        }
    }

    pub fn add_to(&self, surface: &mut Surface) {
        let corner = |(point, &look): (usize, &Look)| Corner {
            vertex: self
                .vertices
                .get(point)
                .copied()
                .unwrap_or_else(|| surface.add_vertex(self.points[point].as_vec3())),
            look: surface.add_look(look),
        };
        let corners: Vec<Corner> = self.looks.iter().enumerate().map(corner).collect();
        for triangle in &self.triangles {
            surface.add_face(triangle.map(|point| corners[point as usize]), self.material);
        }
    }
}
