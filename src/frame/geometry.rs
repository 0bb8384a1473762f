//! A mesh in the form that both back ends draw: small clusters of neighbours, in pages.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{IVec3, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::{cluster, order};
use crate::math::lanes::{Block, LANES, lane};
use crate::math::{Bounds, HalfSpace};
use crate::mesh::Mesh;

/// The most vertices in a cluster, so that a byte numbers them.
pub const MAX_VERTICES: usize = 256;
/// The most triangles in a cluster.
pub const MAX_TRIANGLES: usize = 192;
/// The most strokes in a cluster: each is drawn with four vertices.
pub const MAX_STROKES: usize = MAX_VERTICES / 4;

pub const NORMAL_LENGTH: f32 = 32766.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Triangles,
    /// Lines `[a, b, b]` and points `[a, a, a]`. Drivers differ on their own, so each is drawn as two triangles.
    Strokes,
}

/// Triangles or strokes. Back ends keep their copy for as long as its `Arc` lives.
#[derive(Debug)]
pub struct Geometry {
    pub primitive: Primitive,
    pub pages: Vec<Page>,
    pub bounds: Bounds,
    pub has_normals: bool,
    pub has_colors: bool,
    pub has_uvs: bool,
    /// Whether any vertex's colour lets something through.
    pub is_translucent: bool,
    faceted: OnceLock<Arc<Geometry>>,
    edges: OnceLock<Arc<Geometry>>,
    dots: OnceLock<Arc<Geometry>>,
    sorted: Mutex<Option<(IVec3, Arc<Geometry>)>>,
}

/// As many clusters as one thread makes at a time, and as fit in a buffer on any GPU.
#[derive(Debug)]
pub struct Page {
    pub clusters: Vec<Cluster>,
    /// Each cluster's, numbered from that cluster's first vertex.
    pub primitives: Vec<[u8; 3]>,
    pub vertices: Arc<Vertices>,
}

/// Each cluster's own copies of its vertices, in whole blocks. An attribute that the mesh lacks is empty.
#[derive(Debug, Default)]
pub struct Vertices {
    pub positions: Vec<Block>,
    /// Unit vectors times [`NORMAL_LENGTH`]: far finer than a colour can show, in half the memory of floats.
    pub normals: Vec<[[i16; LANES]; 3]>,
    pub colors: Vec<[u8; 4]>,
    pub uvs: Vec<Vec2>,
}

impl Vertices {
    pub fn position(&self, vertex: usize) -> Vec3 {
        lane(&self.positions[vertex / LANES], vertex % LANES)
    }

    pub fn normal(&self, vertex: usize) -> Option<Vec3> {
        self.normals
            .get(vertex / LANES)
            .map(|block| Vec3::from(block.map(|axis| f32::from(axis[vertex % LANES]))) / NORMAL_LENGTH)
    }
}

/// A few neighbouring primitives, which are culled, transformed and lit together.
#[derive(Clone, Copy, Debug)]
pub struct Cluster {
    pub bounds: Bounds,
    pub first_block: u32,
    pub first_primitive: u32,
    pub vertex_count: u16,
    pub primitive_count: u16,
}

impl Cluster {
    pub fn blocks(&self) -> std::ops::Range<usize> {
        self.first_block as usize..self.first_block as usize + usize::from(self.vertex_count).div_ceil(LANES)
    }

    pub fn first_vertex(&self) -> usize {
        self.first_block as usize * LANES
    }

    pub fn primitives(&self) -> std::ops::Range<usize> {
        self.first_primitive as usize..self.first_primitive as usize + usize::from(self.primitive_count)
    }

    /// The least and the greatest depth of its box into one side of a plane.
    pub fn depths(&self, side: HalfSpace) -> [f32; 2] {
        let (a, b) = (side.depth(self.bounds.min), side.depth(self.bounds.max));
        [a.min(b), a.max(b)]
    }
}

impl Geometry {
    /// A mesh's triangles with the normals it has, or else its lines and points, in the order that they come.
    pub fn in_order(mesh: &Mesh) -> Arc<Self> {
        let primitive = if mesh.triangles.is_empty() { Primitive::Strokes } else { Primitive::Triangles };
        Self::of_pages(primitive, cluster::in_order(mesh, primitive))
    }

    pub(super) fn of_pages(primitive: Primitive, pages: Vec<Page>) -> Arc<Self> {
        let any = |test: fn(&Vertices) -> bool| pages.iter().any(|page| test(&page.vertices));
        Arc::new(Self {
            primitive,
            bounds: pages
                .iter()
                .flat_map(|page| &page.clusters)
                .map(|cluster| cluster.bounds)
                .fold(Bounds::EMPTY, Bounds::union),
            has_normals: any(|vertices| !vertices.normals.is_empty()),
            has_colors: any(|vertices| !vertices.colors.is_empty()),
            has_uvs: any(|vertices| !vertices.uvs.is_empty()),
            is_translucent: any(|vertices| vertices.colors.iter().any(|color| color[3] < 255)),
            pages,
            faceted: OnceLock::new(),
            edges: OnceLock::new(),
            dots: OnceLock::new(),
            sorted: Mutex::default(),
        })
    }

    /// How many triangles or strokes it has.
    pub fn len(&self) -> usize {
        self.pages.iter().map(|page| page.primitives.len()).sum()
    }

    /// The clusters that `wanted` picks, as a mesh again. Vertices that clusters share come more than once.
    pub fn to_mesh(&self, wanted: impl Fn(&Cluster) -> bool) -> Mesh {
        let mut mesh = Mesh::default();
        for page in &self.pages {
            page.clusters
                .iter()
                .filter(|cluster| wanted(cluster))
                .for_each(|cluster| self.copy_out(page, cluster, &mut mesh));
        }
        mesh
    }

    fn copy_out(&self, page: &Page, cluster: &Cluster, mesh: &mut Mesh) {
        let (first, vertices) = (mesh.positions.len() as u32, &page.vertices);
        for vertex in (cluster.first_vertex()..).take(cluster.vertex_count.into()) {
            mesh.positions.push(vertices.position(vertex));
            mesh.normals.extend(vertices.normal(vertex));
            mesh.colors.extend(vertices.colors.get(vertex));
            mesh.uvs.extend(vertices.uvs.get(vertex));
        }
        for local in &page.primitives[cluster.primitives()] {
            match (self.primitive, local.map(|vertex| first + u32::from(vertex))) {
                (Primitive::Triangles, triangle) => mesh.triangles.push(triangle),
                (Primitive::Strokes, [a, b, _]) if a == b => mesh.points.push(a),
                (Primitive::Strokes, [a, b, _]) => mesh.lines.push([a, b]),
            }
        }
    }

    /// The same triangles, each with one normal of its own.
    pub fn faceted(&self) -> Arc<Self> {
        cached(&self.faceted, || {
            let of_page = |page: &Page| {
                let mut smooth = Mesh::default();
                page.clusters.iter().for_each(|cluster| self.copy_out(page, cluster, &mut smooth));
                cluster::in_order(Mesh::default().set_to_facets(&smooth), Primitive::Triangles)
            };
            Self::of_pages(Primitive::Triangles, self.pages.par_iter().flat_map(of_page).collect())
        })
    }

    /// The sides of its triangles, as lines.
    pub fn edges(&self) -> Arc<Self> {
        cached(&self.edges, || {
            self.strokes(|_, triangles| {
                let mut seen = [[0u64; MAX_VERTICES / 64]; MAX_VERTICES];
                let mut is_new = |&[a, b, _]: &[u8; 3]| {
                    let (word, bit) = (&mut seen[usize::from(a)][usize::from(b / 64)], 1 << (b % 64));
                    std::mem::replace(word, *word | bit) & bit == 0 && a != b
                };
                let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
                sides.map(|(a, b)| [a.min(b), a.max(b), a.max(b)]).filter(|side| is_new(side)).collect()
            })
        })
    }

    /// Its vertices, as points.
    pub fn dots(&self) -> Arc<Self> {
        cached(&self.dots, || {
            self.strokes(|cluster, _| (0..cluster.vertex_count).map(|vertex| [vertex as u8; 3]).collect())
        })
    }

    /// Strokes on the same vertices, made from each cluster's primitives.
    fn strokes(&self, make: impl Fn(&Cluster, &[[u8; 3]]) -> Vec<[u8; 3]> + Sync) -> Arc<Self> {
        let of_page = |page: &Page| {
            let mut made = Page { clusters: Vec::new(), primitives: Vec::new(), vertices: page.vertices.clone() };
            for cluster in &page.clusters {
                for strokes in make(cluster, &page.primitives[cluster.primitives()]).chunks(MAX_STROKES) {
                    let (first_primitive, primitive_count) = (made.primitives.len() as u32, strokes.len() as u16);
                    made.clusters.push(Cluster { first_primitive, primitive_count, ..*cluster });
                    made.primitives.extend(strokes);
                }
            }
            made
        };
        Self::of_pages(Primitive::Strokes, self.pages.par_iter().map(of_page).collect())
    }

    /// The same triangles from the farthest to the nearest, as blending needs them.
    pub fn back_to_front(&self, toward_eye: Vec3A) -> Arc<Self> {
        // The direction is rounded, the more so the larger the mesh, so that most frames reuse the last order.
        let steps = if self.len() < 100_000 { 16.0 } else { 2.0 };
        let way = (Vec3::from(toward_eye).normalize_or_zero() * steps).round().as_ivec3();
        let last = || self.sorted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, sorted)) = last().as_ref().filter(|(sorted_for, _)| *sorted_for == way) {
            return sorted.clone();
        }
        let mut mesh = self.to_mesh(|_| true);
        mesh.triangles = order::far_to_near(&mesh, way.as_vec3());
        let sorted = Self::in_order(&mesh);
        *last() = Some((way, sorted.clone()));
        sorted
    }
}

/// Makes the value outside the cell's lock, since the work is shared with threads that may want it too.
fn cached(cell: &OnceLock<Arc<Geometry>>, make: impl FnOnce() -> Arc<Geometry>) -> Arc<Geometry> {
    let made = cell.get().cloned().unwrap_or_else(make);
    cell.get_or_init(|| made).clone()
}
