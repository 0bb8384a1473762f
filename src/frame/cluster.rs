//! Packing a mesh's primitives into clusters and pages.

use std::sync::Arc;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::Vec3;
use rayon::prelude::*;

use super::geometry::{Cluster, MAX_STROKES, MAX_TRIANGLES, MAX_VERTICES, NORMAL_LENGTH, Page, Primitive, Vertices};
use super::order::{self, Keyed};
use crate::math::Bounds;
use crate::math::lanes::{Block, LANES, Vec3x8, set_lane, with_simd};
use crate::mesh::Mesh;
use crate::mesh::normals::Normals;

/// With three vertices each at worst, a page's buffers stay under 20 MB: well inside any GPU's limits.
const MAX_PAGE_PRIMITIVES: usize = 1 << 17;
/// Slots in the table that finds a vertex again within a cluster.
const SLOTS: usize = 8192;

/// The order that primitives are packed in.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// As they come, for what must be drawn so.
    Given,
    /// By these codes of their vertices, for tight clusters.
    Spatial(&'a [u32]),
}

/// The primitives to pack.
pub struct Source<'a> {
    pub mesh: &'a Mesh,
    pub normals: &'a Normals,
    pub primitive: Primitive,
    /// Only these, if not all.
    pub subset: Option<&'a [u32]>,
}

impl Source<'_> {
    fn len(&self) -> usize {
        self.subset.map(<[u32]>::len).unwrap_or(match self.primitive {
            Primitive::Triangles => self.mesh.triangles.len(),
            Primitive::Strokes => self.mesh.lines.len() + self.mesh.points.len(),
        })
    }

    #[inline(always)]
    fn vertices(&self, index: u32) -> [u32; 3] {
        let index = self.subset.map_or(index, |subset| subset[index as usize]);
        match (self.primitive, self.mesh.lines.get(index as usize)) {
            (Primitive::Triangles, _) => self.normals.triangle(self.mesh, index),
            (Primitive::Strokes, Some(&[a, b])) => [a, b, b],
            (Primitive::Strokes, None) => [self.mesh.points[index as usize - self.mesh.lines.len()]; 3],
        }
    }

    /// Lines and points beside triangles have normals only if the file gave them some.
    fn has_normals(&self) -> bool {
        let given =
            |index| self.mesh.normals.get(self.vertices(index)[0] as usize).is_some_and(|normal| *normal != Vec3::ZERO);
        self.normals.exist(self.mesh) && (self.primitive == Primitive::Triangles || (self.len() > 0 && given(0)))
    }
}

/// Which vertices each page will hold, before any is copied.
///
/// Filling them needs only the mesh's vertices, so the copies can take the room of its triangles and their sorting.
pub struct Plan {
    pub primitive: Primitive,
    has_normals: bool,
    pages: Vec<PagePlan>,
}

impl Plan {
    pub fn new(source: &Source, order: Order) -> Self {
        Self { primitive: source.primitive, has_normals: source.has_normals(), pages: plan_pages(source, order) }
    }

    /// Takes the mesh and normals that it was made from.
    pub fn fill(self, mesh: &Mesh, normals: &Normals) -> Vec<Page> {
        let fill = |PagePlan { mut clusters, primitives, vertices }| {
            let vertices = copy_vertices(&vertices, mesh, normals, self.has_normals);
            clusters.iter_mut().for_each(|cluster| cluster.bounds = bounds(&vertices.positions[cluster.blocks()]));
            Page { clusters, primitives, vertices: Arc::new(vertices) }
        };
        self.pages.into_par_iter().with_max_len(1).map(fill).collect()
    }
}

/// Packs all of a mesh's triangles or strokes as they come, with the normals that it has.
pub fn in_order(mesh: &Mesh, primitive: Primitive) -> Vec<Page> {
    let normals = &Normals::default();
    Plan::new(&Source { mesh, normals, primitive, subset: None }, Order::Given).fill(mesh, normals)
}

fn plan_pages(source: &Source, order: Order) -> Vec<PagePlan> {
    let count = source.len();
    // Enough pages to share between threads, and few enough to draw in a few calls.
    let page_size = (count / 64).clamp(1 << 12, MAX_PAGE_PRIMITIVES / 4);
    match order {
        Order::Spatial(codes) if count > MAX_TRIANGLES => {
            let code_of = |vertex: u32| match codes.get(vertex as usize) {
                Some(&code) => code,
                None => codes[source.normals.vertex(source.mesh, vertex).0 as usize],
            };
            // The least of the three keeps the triangles round a vertex together.
            let code = |index| source.vertices(index).into_iter().map(code_of).fold(u32::MAX, u32::min);
            let of_stretch = |keys: &[Keyed]| {
                keys.par_chunks(MAX_PAGE_PRIMITIVES).map(|keys| PagePlan::new(source, keys)).collect::<Vec<_>>()
            };
            order::by_stretches(count, page_size, code, of_stretch).into_iter().flatten().collect()
        }
        _ => {
            let keys: Vec<Keyed> = (0..count as u32).map(|index| Keyed { code: 0, index }).collect();
            keys.par_chunks(page_size).map(|keys| PagePlan::new(source, keys)).collect()
        }
    }
}

/// Ends a cluster where the curve makes its longest jump, which keeps its box small.
fn cluster_length(keys: &[Keyed], most: usize) -> usize {
    if keys.len() <= most {
        return keys.len();
    }
    (most / 2..=most).max_by_key(|&end| (keys[end - 1].code ^ keys[end].code).checked_ilog2()).unwrap_or(most)
}

/// Clusters whose vertices have numbers of their own, and as yet no bounds.
struct PagePlan {
    clusters: Vec<Cluster>,
    primitives: Vec<[u8; 3]>,
    /// The mesh's vertices as the clusters hold them, each cluster filled out to whole blocks.
    vertices: Vec<u32>,
}

impl PagePlan {
    fn new(source: &Source, keys: &[Keyed]) -> Self {
        // Reading these in a loop of their own lets the cache misses overlap.
        let primitives: Vec<[u32; 3]> = keys.iter().map(|key| source.vertices(key.index)).collect();
        let most = if source.primitive == Primitive::Triangles { MAX_TRIANGLES } else { MAX_STROKES };
        let count = keys.len();
        let mut page =
            Self { clusters: Vec::new(), primitives: Vec::with_capacity(count), vertices: Vec::with_capacity(count) };
        let mut slots = [0; SLOTS];
        while page.primitives.len() < count {
            let first = page.primitives.len();
            page.add_cluster(&primitives[first..first + cluster_length(&keys[first..], most)], &mut slots);
        }
        page
    }

    /// Makes a cluster of as many of these as fit.
    ///
    /// `slots` has the number last given to a vertex with each hash. A clash only costs a second copy of a vertex.
    fn add_cluster(&mut self, primitives: &[[u32; 3]], slots: &mut [u8; SLOTS]) {
        let first_primitive = self.primitives.len();
        let (mut own, mut count) = ([u32::MAX; MAX_VERTICES], 0);
        for primitive in primitives {
            if count + 3 > MAX_VERTICES {
                break;
            }
            self.primitives.push(primitive.map(|vertex| {
                let slot = &mut slots[(vertex.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize];
                let is_new = own[usize::from(*slot)] != vertex;
                *slot = std::hint::select_unpredictable(is_new, count as u8, *slot);
                own[usize::from(*slot)] = vertex;
                count += usize::from(is_new);
                *slot
            }));
        }
        let first_block = (self.vertices.len() / LANES) as u32;
        self.vertices.extend_from_slice(&own[..count]);
        self.vertices.resize(self.vertices.len().next_multiple_of(LANES), own[0]);
        self.clusters.push(Cluster {
            bounds: Bounds::EMPTY,
            first_block,
            first_primitive: first_primitive as u32,
            vertex_count: count as u16,
            primitive_count: (self.primitives.len() - first_primitive) as u16,
        });
    }
}

fn copy_vertices(vertices: &[u32], mesh: &Mesh, normals: &Normals, has_normals: bool) -> Vertices {
    fn blocks(vertices: &[u32], value: impl Fn(u32) -> Vec3) -> Vec<Block> {
        let block = |vertices: &[u32; LANES]| {
            let mut block = Block::default();
            vertices.iter().enumerate().for_each(|(lane, &vertex)| set_lane(&mut block, lane, value(vertex)));
            block
        };
        vertices.as_chunks().0.iter().map(block).collect()
    }
    fn copies<T: Copy>(values: &[T], originals: impl Iterator<Item = usize>) -> Vec<T> {
        if values.is_empty() { Vec::new() } else { originals.map(|vertex| values[vertex]).collect() }
    }
    let original =
        |vertex: u32| if (vertex as usize) < mesh.positions.len() { vertex } else { normals.vertex(mesh, vertex).0 } as usize;
    Vertices {
        positions: blocks(vertices, |vertex| mesh.positions[original(vertex)]),
        normals: if has_normals {
            packed(&blocks(vertices, |vertex| normals.vertex(mesh, vertex).1))
        } else {
            Vec::new()
        },
        colors: copies(&mesh.colors, vertices.iter().map(|&vertex| original(vertex))),
        uvs: copies(&mesh.uvs, vertices.iter().map(|&vertex| original(vertex))),
    }
}

fn packed(normals: &[Block]) -> Vec<[[i16; LANES]; 3]> {
    let mut packed = vec![[[0; LANES]; 3]; normals.len()];
    with_simd!(simd => {
        for (block, packed) in normals.iter().zip(&mut packed) {
            let Vec3x8 { x, y, z } = Vec3x8::load(simd, block).normalize();
            for (axis, packed) in [x, y, z].into_iter().zip(packed) {
                let whole: i32x8<_> = (axis * NORMAL_LENGTH).round_ties_even().to_int();
                *packed = <[i32; LANES]>::from(whole).map(|whole| whole as i16);
            }
        }
    });
    packed
}

fn bounds(positions: &[Block]) -> Bounds {
    // A lane at a time and then across the lanes, with a comparison that SIMD has an instruction for.
    fn extreme(blocks: &[Block], pick: impl Fn(f32, f32) -> f32 + Copy) -> Vec3 {
        let mut lanes = blocks[0];
        for block in blocks {
            lanes
                .as_flattened_mut()
                .iter_mut()
                .zip(block.as_flattened())
                .for_each(|(lane, &value)| *lane = pick(*lane, value));
        }
        lanes.map(|axis| axis.into_iter().fold(axis[0], pick)).into()
    }
    Bounds {
        min: extreme(positions, |a, b| if a < b { a } else { b }),
        max: extreme(positions, |a, b| if a > b { a } else { b }),
    }
}
