//! Filling flat outlines, with their holes and islands.
//!
//! Manifold's ear clipper uses every corner, and gives triangles that meet the outlines even where those touch or
//! cross. Lawson's flips ("Software for C1 surface interpolation", 1977) then make them as round as they can be. Both
//! take quadratic time on long straight or smooth runs, so those are thinned first and put back level by level. The
//! clipper is quadratic in holes too, so many outlines get a constrained Delaunay triangulation, unless they cross.

use glam::DVec2;
use manifold_rust::linalg::Vec2;
use manifold_rust::types::PolyVert;
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use crate::math::Bounds;
use crate::mesh::topology::{PointTree, apex, ends};

/// An outline of this many corners or fewer is not thinned.
const FEW: usize = 32;
const MANY_OUTLINES: usize = 50;
/// The cosine of the sharpest turn that is part of a smooth run.
const SMOOTH: f64 = 0.9;

/// Triangles that fill outlines, which are lists of indices into `points`. Holes run the other way from the rest.
///
/// The triangles wind as the outlines do. Points are taken to be uncertain by `precision`.
pub(super) fn fill(points: &[DVec2], outlines: &[Vec<u32>], precision: f64) -> Vec<[u32; 3]> {
    // The clipper wants outlines anticlockwise.
    let mirror = outlines.iter().map(|outline| area(points, outline)).sum::<f64>().signum();
    let points: Vec<DVec2> = points.iter().map(|point| point.with_x(point.x * mirror)).collect();
    if let Some(triangles) = (outlines.len() >= MANY_OUTLINES).then(|| delaunay(&points, outlines)).flatten() {
        return triangles;
    }
    let mut outlines = outlines.to_vec();
    let levels = thin(&points, &mut outlines, precision);

    let corner = |&i: &u32| PolyVert { pos: Vec2::new(points[i as usize].x, points[i as usize].y), idx: i as i32 };
    let polygons = outlines.iter().map(|outline| outline.iter().map(corner).collect()).collect();
    let clipped = manifold_rust::polygon::triangulate_idx(&polygons, precision, false);
    let mut triangles: Vec<[u32; 3]> = clipped.iter().map(|ear| [ear.x, ear.y, ear.z].map(|i| i as u32)).collect();
    flip(&points, &mut triangles);
    for level in levels.iter().rev() {
        put_back(level, &mut triangles);
        flip(&points, &mut triangles);
    }
    triangles
}

/// The triangles to the left of the outlines, if those part the plane cleanly into an inside and an outside.
fn delaunay(points: &[DVec2], outlines: &[Vec<u32>]) -> Option<Vec<[u32; 3]>> {
    let mut used = outlines.concat();
    used.sort_unstable();
    used.dedup();
    let number = |point: &u32| used.partition_point(|other| other < point);
    let sides = outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
    let sides: Vec<[usize; 2]> = sides.map(|(from, to)| [number(from), number(to)]).collect();
    let corners = used.iter().map(|&point| spade::Point2::from(points[point as usize].to_array())).collect();
    let mesh = ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(corners, sides.clone(), |_| ()).ok()?;
    if mesh.num_vertices() < used.len() {
        return None;
    }
    let edge = |ends: &[usize; 2]| {
        let [from, to] = ends.map(FixedVertexHandle::from_index);
        mesh.get_edge_from_neighbors(from, to).filter(|edge| edge.is_constraint_edge())
    };
    let edges: Vec<_> = sides.iter().map(edge).collect::<Option<_>>()?;
    let (mut is_inside, mut triangles, mut pending) = (vec![false; mesh.num_all_faces()], Vec::new(), edges.clone());
    while let Some(edge) = pending.pop() {
        let face = edge.face().as_inner()?;
        if !std::mem::replace(&mut is_inside[face.index()], true) {
            triangles.push(face.vertices().map(|corner| used[corner.index()]));
            pending
                .extend(face.adjacent_edges().iter().filter(|edge| !edge.is_constraint_edge()).map(|edge| edge.rev()));
        }
    }
    edges.iter().all(|edge| !is_inside[edge.rev().face().index()]).then_some(triangles)
}

/// Twice the area within an outline; negative if it runs clockwise.
fn area(points: &[DVec2], outline: &[u32]) -> f64 {
    let from_first = |point: u32| points[point as usize] - points[outline[0] as usize];
    outline.windows(2).map(|side| from_first(side[0]).perp_dot(from_first(side[1]))).sum()
}

fn flip(points: &[DVec2], triangles: &mut [[u32; 3]]) {
    // The flips take their winding from the first triangle, which must not be a sliver that rounding has turned over.
    let sizes = triangles.iter().map(|triangle| area(points, triangle)).enumerate();
    if let Some((largest, _)) = sizes.max_by(|a, b| a.1.total_cmp(&b.1)) {
        triangles.swap(0, largest);
    }
    earcut::refine::<f64, u32>(triangles.as_flattened_mut(), bytemuck::cast_slice(points));
}

/// A corner that was taken out of an outline, between its neighbours at the time.
struct Skipped {
    corners: [u32; 3],
    /// Whether it was in line with them. If not, the three make a triangle that holds no other corner.
    is_straight: bool,
}

/// Takes every other corner out of straight and smooth runs, again and again. Returns what each round took.
fn thin(points: &[DVec2], outlines: &mut [Vec<u32>], precision: f64) -> Vec<Vec<Skipped>> {
    let mut uses = vec![0u32; points.len()];
    outlines.iter().flatten().for_each(|&point| uses[point as usize] += 1);
    let place = |point: DVec2| point.as_vec2().extend(0.0);
    let tree = PointTree::new(points.iter().copied().map(place).zip(0..).collect());
    let skip = |corners: [u32; 3], uses: &[u32]| {
        let [a, b, c] = corners.map(|point| points[point as usize]);
        let is_smooth = (b - a).dot(c - b) > SMOOTH * a.distance(b) * b.distance(c);
        if !is_smooth || corners.iter().any(|&point| uses[point as usize] != 1) {
            return None;
        }
        let bulge = (b - a).perp_dot(c - a) / a.distance(c);
        let (is_straight, mut is_empty) = (bulge.abs() <= precision, bulge > 0.0);
        if is_empty && !is_straight {
            tree.within(Bounds::from_iter([a, b, c].map(place)).padded(precision as f32), |_, other| {
                let is_left_of = |(from, to): (DVec2, DVec2)| {
                    (to - from).perp_dot(points[other as usize] - from) >= -precision * from.distance(to)
                };
                is_empty &= uses[other as usize] == 0
                    || corners.contains(&other)
                    || ![(a, b), (b, c), (c, a)].into_iter().all(is_left_of);
            });
        }
        (is_straight || is_empty).then_some(Skipped { corners, is_straight })
    };

    let mut levels = Vec::new();
    loop {
        let (mut level, mut count) = (Vec::new(), 0);
        for outline in outlines.iter_mut().filter(|outline| outline.len() > FEW) {
            count += outline.len();
            // A corner next to one that has gone has a neighbour with no uses, and so stays.
            for run in outline.windows(3) {
                if let Some(skipped) = skip([run[0], run[1], run[2]], &uses) {
                    uses[run[1] as usize] = 0;
                    level.push(skipped);
                }
            }
            outline.retain(|&point| uses[point as usize] > 0);
        }
        let is_last = level.len() * 8 <= count;
        levels.extend((!level.is_empty()).then_some(level));
        if is_last {
            return levels;
        }
    }
}

/// Restores the corners that one round of [`thin`] took.
fn put_back(level: &[Skipped], triangles: &mut Vec<[u32; 3]>) {
    let mut sides: FxHashMap<[u32; 2], u32> =
        (0..3 * triangles.len() as u32).map(|side| (ends(triangles, side), side)).collect();
    for &Skipped { corners: [a, b, c], is_straight } in level {
        match sides.get(&[a, c]).filter(|_| is_straight) {
            Some(&side) => {
                let (face, far) = (side / 3, apex(triangles, side));
                triangles[face as usize] = [a, b, far];
                triangles.push([b, c, far]);
                sides.extend([([far, a], 3 * face + 2), ([c, far], 3 * triangles.len() as u32 - 2)]);
            }
            None => triangles.push([a, b, c]),
        }
    }
}
