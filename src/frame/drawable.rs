//! A model made ready to draw, once, and kept.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cluster::{Order, Plan, Source};
use super::geometry::{Cluster, Geometry, Page, Primitive};
use super::order;
use crate::Result;
use crate::math::{Bounds, Color, HalfSpace};
use crate::mesh::Mesh;
use crate::mesh::normals::Normals;
use crate::model::{Material, Model};

/// Past this many materials, their colours move to the vertices, so that they can share a few draws.
const FEW_MATERIALS: usize = 64;

/// A retained mesh, like an OpenGL display list: normals are worked out and the GPU gets its copy only once.
///
/// ```
/// use torno::{Canvas, Drawable, shapes};
///
/// let ball = Drawable::from_mesh(&shapes::sphere(40.0, 48))?;
/// let mut canvas = Canvas::new(300, 100);
/// for x in [-100.0, 0.0, 100.0] {
///     canvas.scoped(|canvas| _ = canvas.translate(x, 0.0, 0.0).draw(&ball));
/// }
/// assert_eq!(canvas.finish()?.batches(), 1);
/// # Ok::<(), torno::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Drawable {
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub geometry: Arc<Geometry>,
    /// Without one, it takes the canvas's.
    pub material: Option<Arc<Material>>,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How many of the ray's directions along it.
    pub distance: f32,
    /// The point itself.
    pub point: Vec3,
    /// The corners of the triangle that it is in.
    pub triangle: [Vec3; 3],
}

impl Drawable {
    /// A model with its own materials and colours, measured from its `origin`.
    pub fn new(model: &Model) -> Result<Self> {
        Self::of(Cow::Borrowed(model))
    }

    /// A mesh, which takes the canvas's colour and material unless its vertices have colours.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self> {
        Self::of(Cow::Owned(Model::new(mesh.clone(), crate::math::Up::Y)))
    }

    /// A model that is handed over is freed along the way, which lowers the peak of memory.
    pub(crate) fn of(mut model: Cow<Model>) -> Result<Self> {
        model.check()?;
        if model.materials.len() > FEW_MATERIALS {
            model = Cow::Owned(with_colors_on_vertices(&model));
        }
        let normals = Normals::complete(&model.mesh);
        let plans = plan_parts(&model, &normals);
        if let Cow::Owned(model) = &mut model {
            (model.mesh.triangles, model.face_materials) = Default::default();
        }
        let mesh = &model.mesh;
        let part = |(plan, material): (Plan, Option<Material>)| Part {
            geometry: Geometry::of_pages(plan.primitive, plan.fill(mesh, &normals)),
            material: material.or_else(|| (!mesh.colors.is_empty()).then(Material::default)).map(Arc::new),
        };
        Ok(Self { parts: plans.into_par_iter().map(part).collect() })
    }

    /// The box round everything that it draws.
    pub fn bounds(&self) -> Bounds {
        self.parts.iter().map(|part| part.geometry.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Points whose hull is close to its own: every vertex of a small model, and corners of small boxes in a large one.
    pub fn outline(&self) -> Vec<Vec3> {
        let is_small = self.clusters().nth(256).is_none();
        let of_cluster = |(_, page, cluster): (_, &Page, &Cluster)| match is_small {
            true => (cluster.first_vertex()..)
                .take(cluster.vertex_count.into())
                .map(|v| page.vertices.position(v))
                .collect(),
            false => cluster.bounds.corners().to_vec(),
        };
        self.clusters().flat_map(of_cluster).collect()
    }

    fn clusters(&self) -> impl Iterator<Item = (Primitive, &Page, &Cluster)> {
        let pages =
            self.parts.iter().flat_map(|part| part.geometry.pages.iter().map(|page| (part.geometry.primitive, page)));
        pages.flat_map(|(primitive, page)| page.clusters.iter().map(move |cluster| (primitive, page, cluster)))
    }

    /// The first triangle along a ray, from either side, that is not in the part cut away.
    pub fn pick(&self, from: Vec3, direction: Vec3, without: Option<HalfSpace>) -> Option<Hit> {
        let crosses = |bounds: Bounds| {
            // A ray that runs along a box's side would otherwise give 0 / 0.
            let slack = bounds.size().max_element() * 1e-4;
            let (a, b) = ((bounds.min - slack - from) / direction, (bounds.max + slack - from) / direction);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        };
        let near = self
            .clusters()
            .filter(|(primitive, _, cluster)| *primitive == Primitive::Triangles && crosses(cluster.bounds));
        let triangles = near.flat_map(|(_, page, cluster)| {
            let corner = move |vertex: u8| page.vertices.position(cluster.first_vertex() + usize::from(vertex));
            page.primitives[cluster.primitives()].iter().map(move |triangle| triangle.map(corner))
        });
        let hits = triangles.filter_map(|triangle| intersect(from, direction, triangle));
        hits.filter(|hit| without.is_none_or(|side| side.depth(hit.point) <= 0.0))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The ends of its lines and its points, which a ray would pass between.
    pub fn loose_vertices(&self) -> impl Iterator<Item = Vec3> {
        self.clusters().filter(|(primitive, ..)| *primitive == Primitive::Strokes).flat_map(|(_, page, cluster)| {
            (cluster.first_vertex()..).take(cluster.vertex_count.into()).map(|vertex| page.vertices.position(vertex))
        })
    }

    /// The clusters that a plane passes through: as `change` makes them, in their materials; and as they are, together.
    #[cfg(feature = "cli")]
    pub(crate) fn across(&self, side: HalfSpace, change: impl Fn(&Mesh) -> Mesh) -> (Self, Mesh) {
        let mut together = Mesh::default();
        let of_part = |part: &Part| {
            let band =
                part.geometry.to_mesh(|cluster| cluster.depths(side)[0] <= 0.0 && cluster.depths(side)[1] >= 0.0);
            together.append(&band);
            Part { geometry: Geometry::in_order(&change(&band)), material: part.material.clone() }
        };
        (Self { parts: self.parts.iter().map(of_part).collect() }, together)
    }
}

/// The triangles of each material, and then the lines and the points.
fn plan_parts(model: &Model, normals: &Normals) -> Vec<(Plan, Option<Material>)> {
    let mesh = &model.mesh;
    let codes = order::codes(&mesh.positions);
    let plan = |primitive, subset| Plan::new(&Source { mesh, normals, primitive, subset }, Order::Spatial(&codes));
    let mut faces = vec![Vec::new(); model.materials.len()];
    model.face_materials.iter().zip(0..).for_each(|(&material, face)| faces[material as usize].push(face));
    let of_material = faces.par_iter().zip(&model.materials).filter(|(faces, _)| !faces.is_empty());
    let mut plans: Vec<_> = of_material
        .map(|(faces, material)| (plan(Primitive::Triangles, Some(faces.as_slice())), Some(material.clone())))
        .collect();
    if plans.is_empty() && !mesh.triangles.is_empty() {
        plans.push((plan(Primitive::Triangles, None), None));
    }
    // Apart, since lines and points have different widths.
    let strokes: Vec<u32> = (0..(mesh.lines.len() + mesh.points.len()) as u32).collect();
    let kinds = <[&[u32]; 2]>::from(strokes.split_at(mesh.lines.len()));
    plans.extend(
        kinds.into_iter().filter(|kind| !kind.is_empty()).map(|kind| (plan(Primitive::Strokes, Some(kind)), None)),
    );
    plans
}

/// The volumes that the ray spans with each side weigh the opposite corners; one sign for all three is a hit.
fn intersect(from: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> Option<Hit> {
    let way = direction.as_dvec3();
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - from.as_dvec3());
    let weights = glam::DVec3::new(way.dot(b.cross(c)), way.dot(c.cross(a)), way.dot(a.cross(b)));
    let weights = weights / weights.element_sum();
    let offset = a * weights.x + b * weights.y + c * weights.z;
    let distance = (offset.dot(way) / way.length_squared()) as f32;
    let point = (from.as_dvec3() + offset).as_vec3();
    (weights.is_finite() && weights.min_element() >= 0.0 && distance >= 0.0).then_some(Hit {
        distance,
        point,
        triangle,
    })
}

/// The same look from fewer materials: those that differ only in colour become one white one.
fn with_colors_on_vertices(model: &Model) -> Model {
    let mut few = Model::default();
    let mut known = FxHashMap::default();
    let merge = |material: &Material| {
        // An ambient colour of its own cannot be told by a vertex.
        let color =
            if material.ambient.to_vec3() == material.diffuse.to_vec3() { material.diffuse } else { Color::WHITE };
        let mut white = material.clone();
        if color == material.diffuse {
            (white.ambient, white.diffuse) = (Color::WHITE, Color::WHITE);
        }
        let colors = [white.ambient, white.diffuse, white.specular, white.emission].map(Color::to_bytes);
        let key = (colors, white.shininess as u32, white.texture.as_ref().map(Arc::as_ptr), color.a < 1.0);
        let index = *known.entry(key).or_insert_with(|| {
            few.materials.push(white);
            few.materials.len() as u32 - 1
        });
        (index, color.to_vec4())
    };
    let merged: Vec<(u32, Vec4)> = model.materials.iter().map(merge).collect();

    let (from, to) = (&model.mesh, &mut few.mesh);
    // A vertex is copied again only when its colour differs from its last copy's.
    let mut last_copy = vec![u32::MAX; from.positions.len()];
    let mut copy = |vertex: u32, tint: Vec4, to: &mut Mesh| {
        let vertex = vertex as usize;
        let own = from.colors.get(vertex).map_or(Color::WHITE, |&color| Color::from_bytes(color));
        let color = Color::from(own.to_vec4() * tint).to_bytes();
        if to.colors.get(last_copy[vertex] as usize) != Some(&color) {
            last_copy[vertex] = to.positions.len() as u32;
            to.positions.push(from.positions[vertex]);
            to.colors.push(color);
            to.normals.extend(from.normals.get(vertex));
            to.uvs.extend(from.uvs.get(vertex));
        }
        last_copy[vertex]
    };
    for (triangle, &material) in from.triangles.iter().zip(&model.face_materials) {
        let (material, tint) = merged[material as usize];
        let triangle = triangle.map(|vertex| copy(vertex, tint, to));
        to.triangles.push(triangle);
        few.face_materials.push(material);
    }
    to.lines = from.lines.iter().map(|line| line.map(|vertex| copy(vertex, Vec4::ONE, to))).collect();
    to.points = from.points.iter().map(|&vertex| copy(vertex, Vec4::ONE, to)).collect();
    few
}
