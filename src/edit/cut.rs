//! Removing one side of a plane, and capping the cut.
//!
//! Each triangle is clipped as in Sutherland and Hodgman, "Reentrant polygon clipping" (1974). The cap's outline is
//! the edge that the removed part leaves in the plane, so faces and vertices in the plane need no special case.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::look::Look;
use super::surface::{Corner, Surface};
use super::{Outcome, cap, repair};
use crate::math::{Axis, Bounds, HalfSpace};
use crate::mesh::Mesh;
use crate::mesh::topology::trace_loops;
use crate::mesh::weld::{Key, key_of};
use crate::model::Model;
use crate::{Error, Result};

/// What is left of a mesh on one side of a plane.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The triangles, lines and points that are left, with their normals, colours and places in the texture.
    pub kept: Mesh,
    /// The flat faces that close the cut: positions and normals only.
    pub cap: Mesh,
}

/// Removes `side` from a mesh, which may be just the triangles near the plane. Outlines that do not close get no cap.
///
/// `side.at` is in the mesh's own coordinates. A mesh that fails [`Mesh::check`] gives an empty section.
pub fn section(mesh: &Mesh, side: HalfSpace) -> Section {
    if mesh.check().is_err() || !(side.at as f32).is_finite() {
        return Section::default();
    }
    let mut knife = Knife::new(Surface::new(mesh, &[]), side);
    knife.clip();
    let (rim, triangles) = knife.cap();
    let mut cap =
        Mesh::new(rim.iter().map(|rim| knife.surface.positions[rim.from.vertex as usize]).collect(), triangles);
    cap.normals = vec![side.normal(); rim.len()];
    Section { kept: knife.surface.to_mesh(), cap }
}

pub(super) fn cut(model: &mut Model, side: HalfSpace) -> Result<Outcome> {
    let (axis, origin) = (side.axis as usize, model.origin[side.axis as usize]);
    let own_side = HalfSpace { at: side.at - origin, ..side };
    let mut surface = Surface::of(model);
    let was_closed = surface.edges().is_watertight();
    // A vertex all but in the plane would leave slivers that 32-bit positions cannot hold.
    let (plane, near) = (own_side.at as f32, 4.0 * surface.precision());
    surface.positions.iter_mut().filter(|at| (at[axis] - plane).abs() <= near).for_each(|at| at[axis] = plane);
    surface.reweld();

    let [min, max] = model.bounds().map(|corner| corner[axis] as f32);
    let extent = format!("it runs from {} = {min} to {max}", side.axis);
    if surface.positions.iter().all(|&position| own_side.depth(position) <= 0.0) {
        return Ok(Outcome::saying(format!("nothing of the model is at {side}: {extent}")));
    }
    let mut knife = Knife::new(surface, own_side);
    knife.clip();
    let is_capped = knife.close();
    let mut surface = knife.surface;
    if was_closed {
        repair::settle(&mut surface);
    }
    if surface.triangles.is_empty() && surface.lines.is_empty() && surface.points.is_empty() {
        return Err(Error::invalid(format!("cutting off {side} would leave nothing of the model: {extent}")));
    }
    surface.store(model);
    Ok(if is_capped || was_closed {
        Outcome::default()
    } else {
        Outcome::saying("part of the cut has no cap, because the model is not closed there; use --repair before --cut")
    })
}

/// What lies in a box of a closed surface, closed again; or nothing if some cut has no cap.
pub(super) fn within(mut surface: Surface, bounds: Bounds) -> Option<Surface> {
    let whole = Bounds::of(&surface.positions);
    let sides = Axis::ALL.into_iter().flat_map(|axis| {
        [(false, bounds.min), (true, bounds.max)].map(|(above, at)| HalfSpace {
            axis,
            above,
            at: at[axis as usize].into(),
        })
    });
    // The deepest cut goes first, and leaves the others less to do.
    let depth = |side: &HalfSpace| side.depth(whole.min).max(side.depth(whole.max));
    let mut sides: Vec<HalfSpace> = sides.filter(|side| depth(side) > 0.0).collect();
    sides.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    for side in sides {
        let mut knife = Knife::new(surface, side);
        knife.clip();
        surface = knife.close().then_some(knife.surface)?;
    }
    Some(surface)
}

/// An edge in the plane, directed as the removed triangle had it.
#[derive(Clone, Copy)]
struct Rim {
    from: Corner,
    to: u32,
    material: u32,
}

struct Knife {
    surface: Surface,
    side: HalfSpace,
    /// The vertex where the edge between two others meets the plane.
    crossings: FxHashMap<[u32; 2], u32>,
    /// The vertex at each place in the plane, since two crossings may round to one.
    in_plane: FxHashMap<Key, u32>,
    rim: Vec<Rim>,
    /// How many edges of `rim` are in no closed outline.
    uncapped: usize,
}

impl Knife {
    fn new(surface: Surface, side: HalfSpace) -> Self {
        let in_plane = surface.positions.iter().zip(0..).filter(|(position, _)| side.depth(**position) == 0.0);
        let in_plane = in_plane.map(|(&position, vertex)| (key_of(position), vertex)).collect();
        Self { surface, side, crossings: FxHashMap::default(), in_plane, rim: Vec::new(), uncapped: 0 }
    }

    fn depth(&self, corner: Corner) -> f32 {
        self.side.depth(self.surface.positions[corner.vertex as usize])
    }

    /// Removes the side, and gathers the rim.
    fn clip(&mut self) {
        let mut removed = vec![false; self.surface.triangles.len()];
        for (face, removed) in removed.iter_mut().enumerate() {
            let corners = self.surface.face(face);
            let depths = corners.map(|corner| self.depth(corner));
            // A face in the plane stays if the solid is behind it, on the side that is kept.
            *removed = depths.iter().any(|&depth| depth > 0.0)
                || (depths == [0.0; 3] && self.surface.normal(face).dot(self.side.normal().as_dvec3()) <= 0.0);
            if *removed && depths.iter().any(|&depth| depth <= 0.0) {
                self.clip_face(corners, self.surface.paint[face].material);
            }
        }
        self.surface.drop_faces(&removed);

        for [from, to] in std::mem::take(&mut self.surface.lines) {
            let line = match (self.depth(from) > 0.0, self.depth(to) > 0.0) {
                (false, false) => Some([from, to]),
                (false, true) => self.crossing(from, to).map(|end| [from, end]),
                (true, _) => self.crossing(from, to).map(|start| [start, to]),
            };
            self.surface.lines.extend(line);
        }
        self.surface.points = self.surface.points.iter().copied().filter(|&point| self.depth(point) <= 0.0).collect();
    }

    fn clip_face(&mut self, corners: [Corner; 3], material: u32) {
        let mut outline = Vec::with_capacity(5);
        for i in 0..3 {
            outline.push(corners[i]);
            outline.extend(self.crossing(corners[i], corners[(i + 1) % 3]));
        }
        let part = |sign: f32| outline.iter().copied().filter(|&at| self.depth(at) * sign >= 0.0).collect::<Vec<_>>();
        let (gone, kept) = (part(1.0), part(-1.0));
        for (i, &from) in gone.iter().enumerate() {
            let to = gone[(i + 1) % gone.len()];
            if self.depth(from) == 0.0 && self.depth(to) == 0.0 && from.vertex != to.vertex {
                self.rim.push(Rim { from, to: to.vertex, material });
            }
        }
        if kept.iter().any(|&corner| self.depth(corner) < 0.0) {
            let apart = |a: usize, b: usize| self.surface.at(kept[a].vertex).distance(self.surface.at(kept[b].vertex));
            let first = usize::from(kept.len() == 4 && apart(1, 3) < apart(0, 2));
            for i in 2..kept.len() {
                let [a, b, c] = [0, i - 1, i].map(|i| kept[(first + i) % kept.len()]);
                if a.vertex != b.vertex && b.vertex != c.vertex && c.vertex != a.vertex {
                    self.surface.add_face([a, b, c], material);
                }
            }
        }
    }

    /// Where an edge passes through the plane, if it does.
    fn crossing(&mut self, a: Corner, b: Corner) -> Option<Corner> {
        let (below, above) = if self.depth(a) < self.depth(b) { (a, b) } else { (b, a) };
        let [start, end] = [below, above].map(|corner| f64::from(self.depth(corner)));
        if start >= 0.0 || end <= 0.0 {
            return None;
        }
        let surface = &mut self.surface;
        let vertex = *self.crossings.entry([below.vertex, above.vertex]).or_insert_with(|| {
            let ([from, to], axis) = ([below, above].map(|corner| surface.at(corner.vertex)), self.side.axis as usize);
            let plane = self.side.at as f32;
            let mut position = from.lerp(to, (f64::from(plane) - from[axis]) / (to[axis] - from[axis])).as_vec3();
            position[axis] = plane;
            *self.in_plane.entry(key_of(position)).or_insert_with(|| surface.add_vertex(position))
        });
        Some(surface.corner_between(below, above, vertex))
    }

    /// An edge of the rim for each of the cap's vertices, and its triangles in terms of those.
    fn cap(&mut self) -> (Vec<Rim>, Vec<[u32; 3]>) {
        // An edge that removed faces have both ways round is inside the removed part.
        let key = |rim: &Rim| (rim.from.vertex.min(rim.to), rim.from.vertex.max(rim.to));
        self.rim.sort_by_key(|rim| (key(rim), rim.to));
        let unmatched = self.rim.chunk_by(|a, b| key(a) == key(b)).flat_map(|edge| {
            let (one_way, other_way) = edge.split_at(edge.partition_point(|rim| rim.to == edge[0].to));
            one_way.iter().skip(other_way.len()).chain(other_way.iter().skip(one_way.len()))
        });
        let rim: Vec<Rim> = unmatched.copied().collect();

        let axis = self.side.axis as usize;
        let flat = |vertex: u32| {
            let place = DVec2::new(self.surface.at(vertex)[(axis + 1) % 3], self.surface.at(vertex)[(axis + 2) % 3]);
            if self.side.above { place } else { place.with_x(-place.x) }
        };
        let heading = |edge: usize| flat(rim[edge].to) - flat(rim[edge].from.vertex);
        // Where outlines touch, the sharpest turn to the left keeps them from crossing.
        let turn_right = |edge, next| -heading(edge).perp_dot(heading(next)).atan2(heading(edge).dot(heading(next)));
        let mut edges: Vec<[u32; 2]> = rim.iter().map(|rim| [rim.from.vertex, rim.to]).collect();
        bridge_hairline_gaps(&mut edges, flat, 16.0 * f64::from(self.surface.precision()));
        let loops = trace_loops(&edges, turn_right);
        self.uncapped = rim.len() - loops.iter().map(Vec::len).sum::<usize>();

        let (mut numbers, mut used) = (FxHashMap::default(), Vec::new());
        let mut number = |&edge: &usize| {
            *numbers.entry(rim[edge].from.vertex).or_insert_with(|| {
                used.push(rim[edge]);
                used.len() as u32 - 1
            })
        };
        let outlines: Vec<Vec<u32>> = loops.iter().map(|edges| edges.iter().map(&mut number).collect()).collect();
        let points: Vec<DVec2> = used.iter().map(|rim| flat(rim.from.vertex)).collect();
        (used, cap::fill(&points, &outlines, self.surface.precision().into()))
    }

    /// Adds the cap, in the colours of its rim. False if some of the rim stays open.
    fn close(&mut self) -> bool {
        let (rim, triangles) = self.cap();
        let (normal, surface) = (self.side.normal(), &mut self.surface);
        for triangle in triangles {
            let [first, ..] = triangle.map(|point| rim[point as usize]);
            // A texture says nothing of the inside, and stretched across it would be streaks: one texel is used.
            let uv = surface.look(rim[0].from).uv;
            let corners = triangle.map(|point| {
                let corner = rim[point as usize].from;
                Corner { look: surface.add_look(Look { normal, uv, ..surface.look(corner) }), ..corner }
            });
            surface.add_face(corners, first.material);
        }
        self.uncapped == 0
    }
}

/// Leads each loose end of an outline to a loose start within `reach`: CAD exports often differ in their last bits.
fn bridge_hairline_gaps(edges: &mut [[u32; 2]], place: impl Fn(u32) -> DVec2, reach: f64) {
    let [starts, ends] = [0, 1].map(|side| edges.iter().map(|edge| edge[side]).collect::<FxHashSet<u32>>());
    let mut loose: Vec<u32> = starts.difference(&ends).copied().collect();
    loose.sort_by(|&a, &b| place(a).x.total_cmp(&place(b).x).then(a.cmp(&b)));
    for [_, end] in edges.iter_mut().filter(|[_, end]| !starts.contains(end)) {
        let at = place(*end);
        let alongside = loose[loose.partition_point(|&start| place(start).x < at.x - reach)..].iter();
        let mut alongside = alongside.take_while(|&&start| place(start).x <= at.x + reach);
        *end = alongside.find(|&&start| place(start).distance(at) <= reach).map_or(*end, |start| *start);
    }
}
