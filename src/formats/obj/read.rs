//! Joining the chunks of an OBJ file into a model.

use std::mem::take;

use super::chunk::Chunk;
use super::mtl;
use crate::Result;
use crate::formats::distinct::Distinct;
use crate::formats::draft::{Draft, move_to_end};
use crate::formats::limits;
use crate::formats::source::Source;
use crate::mesh::reindex::UNMARKED;
use crate::model::Model;

pub fn read(source: &Source) -> Result<Model> {
    let mut file = File::parse(source, limits::ELEMENTS)?;
    if file.vertices_needed > file.draft.vertices.count() {
        // A face may come before its vertices, so only now is it known to be wrong. This time the line is found.
        File::parse(source, file.draft.vertices.count())?;
        return Err(source.error("changed while it was being read"));
    }
    let mut warnings = Vec::new();
    if let Some((offset, reason)) = file.skipped {
        if file.draft.vertices.count() == 0 {
            return Err(source.error_at_line(offset, reason));
        }
        warnings.push(format!("line {} is skipped, with any others like it: {reason}", source.line_of(offset)));
    }

    let draft = &mut file.draft;
    let (corners, vertices) = (draft.triangles.as_flattened(), draft.vertices.count());
    let (uvs_missing, normals_missing);
    (draft.uv_index, uvs_missing) = file.uvs.finish(corners, vertices, &mut draft.uvs);
    (draft.normal_index, normals_missing) = file.normals.finish(corners, vertices, &mut draft.normals);
    for (missing, what) in [(uvs_missing, "texture coordinates"), (normals_missing, "normals")] {
        warnings.extend(missing.then(|| format!("faces name {what} that the file does not have")));
    }

    let mut model = Model { warnings, ..Model::default() };
    let mut names = Distinct::default();
    let ends = file.materials.iter().map(|(start, _)| *start).chain([draft.triangles.len()]);
    let mut runs = Vec::new();
    for (name, end) in [&[][..]].into_iter().chain(file.materials.iter().map(|(_, name)| name.as_slice())).zip(ends) {
        if end > runs.last().map_or(0, |&(_, end)| end) {
            runs.push((names.number(name), end));
        }
    }
    let placements = mtl::load(source.name, &file.libraries.items, &names.items, &mut model);
    if !model.materials.is_empty() {
        draft.face_materials.reserve_exact(draft.triangles.len());
        runs.into_iter().for_each(|(material, end)| draft.face_materials.resize(end, material));
    }

    let mut geometry = file.draft.finish(|offset, cause| source.error_at_line(offset, cause))?;
    model.warnings.append(&mut geometry.warnings);
    (model.mesh, model.face_materials, model.origin) = (geometry.mesh, geometry.face_materials, geometry.origin);
    mtl::place_textures(&mut model, &placements);
    Ok(model)
}

#[derive(Default)]
struct File {
    draft: Draft,
    uvs: CornerIndex,
    normals: CornerIndex,
    materials: Vec<(usize, Vec<u8>)>,
    libraries: Distinct<Vec<u8>>,
    skipped: Option<(u64, String)>,
    vertices_needed: usize,
}

impl File {
    fn parse(source: &Source, vertex_limit: usize) -> Result<Self> {
        let mut file = Self::default();
        source.lines(
            0,
            |words, chunk: &mut Chunk| {
                chunk.parse(words, vertex_limit).map_err(|(offset, cause)| source.error_at_line(offset, cause))
            },
            |chunk, chunks_left| {
                if chunk.reach_back.0 > file.draft.vertices.count() {
                    return Err(source.error_at_line(chunk.reach_back.1, "an index counts back past the first vertex"));
                }
                file.append(chunk, chunks_left).map_err(|cause| source.error(cause))
            },
        )?;
        Ok(file)
    }

    fn append(&mut self, chunk: &mut Chunk, chunks_left: usize) -> Result<(), String> {
        chunk.resolve(&self.draft);
        let before = self.draft.triangles.len();
        self.materials.extend(chunk.materials.drain(..).map(|(start, name)| (before + start, name)));
        for library in chunk.libraries.drain(..) {
            self.libraries.number(library);
        }
        self.skipped = take(&mut self.skipped).or(take(&mut chunk.skipped));
        self.vertices_needed = self.vertices_needed.max(chunk.vertices_needed);
        self.draft.append(&mut chunk.draft, chunks_left)?;
        let corners = self.draft.triangles.as_flattened();
        self.uvs.append(&mut chunk.draft.uv_index, corners, 3 * before, chunks_left);
        self.normals.append(&mut chunk.draft.normal_index, corners, 3 * before, chunks_left);
        Ok(())
    }
}

/// The normal or texture coordinate of each corner. Most large files number them as the vertices, which needs no list.
#[derive(Default)]
struct CornerIndex {
    /// While `listed` is empty, how many corners from the first have their vertex's number.
    like_vertices: usize,
    listed: Vec<u32>,
}

impl CornerIndex {
    /// Empties `chunk`, whose first index is that of `corners[start]`.
    fn append(&mut self, chunk: &mut Vec<u32>, corners: &[u32], start: usize, chunks_left: usize) {
        if self.listed.is_empty() && self.like_vertices == start && *chunk == corners[start..] {
            self.like_vertices = corners.len();
            chunk.clear();
        } else if !chunk.is_empty() {
            self.listed.extend_from_slice(&corners[..take(&mut self.like_vertices)]);
            self.listed.resize(start, UNMARKED);
            move_to_end(&mut self.listed, chunk, chunks_left);
        }
    }

    /// The index of each corner, or none if `values` go by vertex; and whether any is past the end of `values`.
    fn finish<T>(mut self, corners: &[u32], vertices: usize, values: &mut Vec<T>) -> (Vec<u32>, bool) {
        if self.like_vertices == corners.len() && values.len() == vertices {
            return (Vec::new(), false);
        }
        self.listed.extend_from_slice(&corners[..self.like_vertices]);
        let needed = self.listed.iter().fold(0, |most, index| index.wrapping_add(1).max(most));
        let missing = needed as usize > values.len();
        if self.listed.is_empty() || values.is_empty() {
            (self.listed, *values) = Default::default();
        }
        (self.listed, missing)
    }
}
