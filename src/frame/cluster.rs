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
    pub normals: &'a Normals<'a>,
    pub primitive: Primitive,
    /// Only these, if not all.
    pub subset: Option<&'a [u32]>,
}

impl<'a> Source<'a> {
    pub fn whole(mesh: &'a Mesh, normals: &'a Normals<'a>, primitive: Primitive) -> Self {
        Self { mesh, normals, primitive, subset: None }
    }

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
            (Primitive::Triangles, _) => self.normals.triangle(index),
            (Primitive::Strokes, Some(&[a, b])) => [a, b, b],
            (Primitive::Strokes, None) => [self.mesh.points[index as usize - self.mesh.lines.len()]; 3],
        }
    }

    /// Lines and points beside triangles have normals only if the file gave them some.
    fn has_normals(&self) -> bool {
        let given =
            |index| self.mesh.normals.get(self.vertices(index)[0] as usize).is_some_and(|normal| *normal != Vec3::ZERO);
        self.normals.exist() && (self.primitive == Primitive::Triangles || (self.len() > 0 && given(0)))
    }
}

pub fn pages(source: &Source, order: Order) -> Vec<Page> {
    let count = source.len();
    // Enough pages to share between threads, and few enough to draw in a few calls.
    let page_size = (count / 64).clamp(1 << 12, MAX_PAGE_PRIMITIVES / 4);
    match order {
        Order::Spatial(codes) if count > MAX_TRIANGLES => {
            let code_of = |vertex: u32| match codes.get(vertex as usize) {
                Some(&code) => code,
                None => codes[source.normals.vertex(vertex).0 as usize],
            };
            // The least of the three keeps the triangles round a vertex together.
            let code = |index| source.vertices(index).into_iter().map(code_of).fold(u32::MAX, u32::min);
            let of_stretch = |keys: &[Keyed]| {
                keys.par_chunks(MAX_PAGE_PRIMITIVES).map(|keys| page(source, keys)).collect::<Vec<_>>()
            };
            order::by_stretches(count, page_size, code, of_stretch).into_iter().flatten().collect()
        }
        _ => {
            let keys: Vec<Keyed> = (0..count as u32).map(|index| Keyed { code: 0, index }).collect();
            keys.par_chunks(page_size).map(|keys| page(source, keys)).collect()
        }
    }
}

fn page(source: &Source, keys: &[Keyed]) -> Page {
    // Reading these in a loop of their own lets the cache misses overlap.
    let primitives: Vec<[u32; 3]> = keys.iter().map(|key| source.vertices(key.index)).collect();
    let most = if source.primitive == Primitive::Triangles { MAX_TRIANGLES } else { MAX_STROKES };
    let mut numbering = Numbering::new(keys.len());
    let mut clusters = Vec::new();
    while numbering.primitives.len() < keys.len() {
        let first = numbering.primitives.len();
        clusters.push(numbering.take(&primitives[first..first + cluster_length(&keys[first..], most)]));
    }
    let vertices = copy_vertices(source, &numbering.vertices);
    clusters.iter_mut().for_each(|cluster| cluster.bounds = bounds(&vertices.positions[cluster.blocks()]));
    Page { clusters, primitives: numbering.primitives, vertices: Arc::new(vertices) }
}

/// Ends a cluster where the curve makes its longest jump, which keeps its box small.
fn cluster_length(keys: &[Keyed], most: usize) -> usize {
    if keys.len() <= most {
        return keys.len();
    }
    (most / 2..=most).max_by_key(|&end| (keys[end - 1].code ^ keys[end].code).checked_ilog2()).unwrap_or(most)
}

/// Gives each cluster's vertices numbers of its own.
struct Numbering {
    /// The mesh's vertices as the clusters hold them, each cluster filled out to whole blocks.
    vertices: Vec<u32>,
    primitives: Vec<[u8; 3]>,
    /// The number last given to a vertex with this hash. A clash only costs a second copy of a vertex.
    slots: [u8; SLOTS],
}

impl Numbering {
    fn new(primitives: usize) -> Self {
        Self { vertices: Vec::with_capacity(primitives), primitives: Vec::with_capacity(primitives), slots: [0; SLOTS] }
    }

    /// Makes a cluster of as many of these as fit.
    fn take(&mut self, primitives: &[[u32; 3]]) -> Cluster {
        let first_primitive = self.primitives.len();
        let (mut own, mut count) = ([u32::MAX; MAX_VERTICES], 0);
        for primitive in primitives {
            if count + 3 > MAX_VERTICES {
                break;
            }
            self.primitives.push(primitive.map(|vertex| {
                let slot = &mut self.slots[(vertex.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize];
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
        Cluster {
            bounds: Bounds::EMPTY,
            first_block,
            first_primitive: first_primitive as u32,
            vertex_count: count as u16,
            primitive_count: (self.primitives.len() - first_primitive) as u16,
        }
    }
}

fn copy_vertices(source: &Source, vertices: &[u32]) -> Vertices {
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
    let Source { mesh, normals, .. } = source;
    let original =
        |vertex: u32| if (vertex as usize) < mesh.positions.len() { vertex } else { normals.vertex(vertex).0 } as usize;
    Vertices {
        positions: blocks(vertices, |vertex| mesh.positions[original(vertex)]),
        normals: if source.has_normals() {
            packed(&blocks(vertices, |vertex| normals.vertex(vertex).1))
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
