//! What `torno info` says of a model.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::Model;
use crate::mesh::topology::{Edges, Sets, Shells, area_normal, corners, ends, welded};
use crate::printable;
use crate::wording::{grouped, listed, rounded};

/// A model's counts and measures, and whether it will print. Topology is judged after welding equal positions.
///
/// ```
/// use torno::glam::Vec3;
/// use torno::model::{Model, report::Report};
///
/// let mesh = torno::mesh::Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
/// let report = Report::of(&Model::new(mesh, Default::default()));
/// assert_eq!((report.area, report.holes, report.printable), (0.5, 1, false));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// Distinct positions.
    pub vertices: usize,
    /// Triangles, degenerate ones included.
    pub triangles: usize,
    /// Line segments.
    pub lines: usize,
    /// Dots.
    pub points: usize,
    /// Materials of its own.
    pub materials: usize,
    /// The axis that is up: `y` or `z`.
    pub up: String,
    /// The least and greatest corners of the box round it.
    pub bounds: [[f64; 3]; 2],
    /// The sides of that box.
    pub size: [f64; 3],
    /// The area of its triangles.
    pub area: f64,
    /// What it encloses, if it is watertight. Negative if it is inside out. Where parts overlap, each is counted.
    pub volume: Option<f64>,
    /// Whether it has triangles, and exactly two on every edge.
    pub watertight: bool,
    /// Pieces that share no edge. The wall of a cavity is one.
    pub parts: usize,
    /// Parts with under a thousandth of the largest one's area.
    pub specks: usize,
    /// Loops of open edges.
    pub holes: usize,
    /// Edges of one triangle only.
    pub open_edges: usize,
    /// Edges of three triangles or more.
    pub nonmanifold_edges: usize,
    /// Triangles that face into the solid or, on an open surface, against the greater part of it.
    pub flipped_faces: usize,
    /// Triangles with no area.
    pub degenerate_faces: usize,
    /// Whether it is watertight, with every face pointing out.
    pub printable: bool,
    /// What was amiss when it was read or made.
    pub warnings: Vec<String>,
}

impl Report {
    /// Examines a model.
    pub fn of(model: &Model) -> Self {
        let (positions, triangles) = welded(&model.mesh);
        let edges = Edges::of(&triangles, positions.len());
        let has_no_area = |triangle: &&[u32; 3]| area_normal(corners(&positions, **triangle)) == glam::DVec3::ZERO;
        let (shells, (degenerate_faces, holes)) = rayon::join(
            || Shells::of(&positions, &triangles, &edges),
            || (triangles.par_iter().filter(has_no_area).count(), count_holes(&triangles, &edges, positions.len())),
        );
        let flipped = shells.flipped(&positions, &triangles).0.into_iter().filter(|&flipped| flipped).count();
        let flipped_faces = flipped.max(shells.list.iter().filter(|shell| shell.is_twisted).count());
        let watertight = edges.is_watertight() && !shells.list.is_empty();
        let volume = watertight.then(|| shells.list.iter().map(|shell| shell.volume).sum());
        let [min, max] = model.bounds();
        Self {
            vertices: positions.len(),
            triangles: triangles.len(),
            lines: model.mesh.lines.len(),
            points: model.mesh.points.len(),
            materials: model.materials.len(),
            up: model.up.to_string(),
            bounds: [min.to_array(), max.to_array()],
            size: (max - min).to_array(),
            area: shells.list.iter().fold(0.0, |sum, shell| sum + shell.area),
            volume,
            watertight,
            parts: count_parts(&edges, &shells),
            specks: shells.specks(&edges).into_iter().filter(|&is_speck| is_speck).count(),
            holes,
            open_edges: edges.open.len(),
            nonmanifold_edges: edges.nonmanifold.len(),
            flipped_faces,
            degenerate_faces,
            printable: flipped_faces == 0 && volume.is_some_and(|volume| volume > 0.0),
            warnings: model.warnings.clone(),
        }
    }

    /// Says in plain words whether it will print, and which edit would help.
    pub fn verdict(&self) -> String {
        self.verdict_naming(["--repair", "--fit MM", "--scale 25.4", "--drop-specks", "--plate"])
    }

    /// The verdict, for an interface that has these names for the edits.
    pub(crate) fn verdict_naming(&self, [repair, fit, from_inches, drop_specks, plate]: [&str; 5]) -> String {
        if !self.printable {
            let is_mendable = self.open_edges + self.nonmanifold_edges + self.flipped_faces > 0;
            let help = if is_mendable { format!(" Try {repair}.") } else { String::new() };
            return format!("It will not print as it is: {}.{help}", self.faults());
        }
        let mut verdict = String::from("It will print: it is watertight and every face points out.");
        // A slicer takes the numbers for millimetres.
        let longest = self.size.into_iter().fold(0.0, f64::max);
        if !(10.0..=1000.0).contains(&longest) {
            let inches = if (0.2..10.0).contains(&longest) {
                format!(", and {from_inches} converts from inches")
            } else {
                String::new()
            };
            verdict += &format!(" It would be {} mm long; {fit} sets its size{inches}.", rounded(longest));
        }
        if let Some(specks) = listed([(self.specks, "speck")]) {
            verdict += &format!(" It has {specks}, which {drop_specks} removes.");
        }
        if self.up == "y" {
            verdict += &format!(" It is y-up; {plate} stands it on the bed.");
        }
        verdict
    }

    /// Why it is not a solid, as a clause.
    pub(crate) fn faults(&self) -> String {
        if self.triangles == 0 {
            return "it has no faces".into();
        }
        if self.flipped_faces > 0 && self.flipped_faces + self.degenerate_faces >= self.triangles && self.watertight {
            return "it is inside out".into();
        }
        let faults = listed([
            (self.holes, "hole"),
            (if self.holes == 0 { self.open_edges } else { 0 }, "open edge"),
            (self.nonmanifold_edges, "non-manifold edge"),
            (self.flipped_faces, "flipped face"),
        ]);
        faults.map_or("it encloses nothing".into(), |faults| format!("it has {faults}"))
    }
}

/// The independent loops among the open edges, so that two holes that touch are two.
fn count_holes(triangles: &[[u32; 3]], edges: &Edges, vertices: usize) -> usize {
    let mut rims = Sets::new(if edges.open.is_empty() { 0 } else { vertices });
    edges.open.iter().map(|&side| ends(triangles, side)).filter(|&[from, to]| !rims.join(from, to)).count()
}

fn count_parts(edges: &Edges, shells: &Shells) -> usize {
    let mut parts = Sets::new(shells.list.len());
    let shell = |side: u32| shells.of_side(side) as u32;
    let pairs = edges.nonmanifold.iter().flat_map(|&first| edges.around(first).map(move |side| (first, side)));
    shells.list.len() - pairs.filter(|&(a, b)| parts.join(shell(a), shell(b))).count()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let figures = |numbers: [f64; 3], between| numbers.map(rounded).join(between);
        let count = |count: usize| (count > 0).then(|| grouped(count));
        let has_faces = self.triangles > 0;
        let rows = [
            ("vertices", Some(grouped(self.vertices))),
            ("triangles", Some(grouped(self.triangles))),
            ("lines", count(self.lines)),
            ("points", count(self.points)),
            ("materials", count(self.materials)),
            ("size", Some(format!("{} ({} up)", figures(self.size, " x "), self.up))),
            ("bounds", Some(self.bounds.map(|corner| format!("({})", figures(corner, ", "))).join(" to "))),
            ("area", has_faces.then(|| rounded(self.area))),
            ("volume", self.volume.map(rounded)),
            ("parts", count(self.parts)),
            ("specks", count(self.specks)),
            ("watertight", has_faces.then(|| if self.watertight { "yes" } else { "no" }.into())),
            ("holes", count(self.holes)),
            ("open edges", count(self.open_edges)),
            ("non-manifold edges", count(self.nonmanifold_edges)),
            ("flipped faces", count(self.flipped_faces)),
            ("degenerate faces", count(self.degenerate_faces)),
        ];
        let warnings = self.warnings.iter().map(|warning| ("warning", printable(warning)));
        let rows: Vec<_> = rows.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(warnings).collect();
        let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        rows.iter().try_for_each(|(name, value)| writeln!(f, "{name:width$}  {value}"))?;
        f.write_str(&self.verdict())
    }
}
