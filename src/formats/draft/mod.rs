//! Geometry as a file lists it, and the steps from there to a sound model.

pub mod colors;
pub mod polygons;
mod vertices;

use std::mem::take;

use colors::{RawColor, UNSTATED};
use glam::{DVec2, DVec3, Vec2, Vec3};
use polygons::{Fan, fan};
use vertices::Vertices;

use super::limits;
use crate::mesh::Mesh;
use crate::mesh::reindex::{self, gather};
use crate::mesh::weld::number_keys;
use crate::model::Model;
use crate::{Error, Result};

/// A whole file's geometry, or one chunk's. Lists of attributes may stop short: the rest get neutral values.
#[derive(Default)]
pub struct Draft {
    pub vertices: Vertices,
    pub colors: Vec<RawColor>,
    /// One for each vertex, unless `normal_index` picks from them.
    pub normals: Vec<Vec3>,
    /// One for each vertex, unless `uv_index` picks from them.
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
    pub fans: Vec<Fan>,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
    /// For each triangle.
    pub face_materials: Vec<u32>,
    /// For each corner of each triangle, like the three below.
    pub normal_index: Vec<u32>,
    pub uv_index: Vec<u32>,
    pub corner_uvs: Vec<Vec2>,
    pub corner_colors: Vec<RawColor>,
}

/// Empties `from` onto the end of `to`. Room is made once for all the chunks left, since moving a long list is slow.
pub fn move_to_end<T: Copy>(to: &mut Vec<T>, from: &mut Vec<T>, chunks_left: usize) {
    // A list may begin anywhere in its first chunk, so that one says little of the rest.
    if !to.is_empty() && to.capacity() - to.len() < from.len() {
        // Only a guess, and memory that is never touched costs nothing.
        to.try_reserve(from.len().saturating_mul(1 + chunks_left + chunks_left / 4)).ok();
    }
    to.append(from);
}

/// A normal of unit length, or zero if the file's is no use.
#[inline]
pub fn unit_normal(normal: DVec3) -> Vec3 {
    normal.as_vec3().normalize_or_zero()
}

/// A place in a texture, from a file that measures up from the bottom.
#[inline]
pub fn uv_from_bottom(uv: DVec2) -> Vec2 {
    Some(DVec2::new(uv.x, 1.0 - uv.y).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}

/// The index of one of `count` vertices, in a file that counts from zero.
#[inline]
pub fn vertex_index(number: f64, count: usize) -> Result<u32, String> {
    let index = number as u32;
    if f64::from(index) == number && (index as usize) < count { Ok(index) } else { Err(no_such_vertex(number, count)) }
}

#[cold]
pub fn no_such_vertex(number: impl std::fmt::Display, count: usize) -> String {
    format!("there is no vertex {number}: the count of vertices is {count}")
}

impl Draft {
    /// Adds a face of any number of corners: two make a line, and one a point.
    #[inline]
    pub fn add_face(&mut self, corners: &[u32]) -> Result<(), String> {
        match *corners {
            [] => {}
            [point] => self.points.push(point),
            [from, to] => self.lines.push([from, to]),
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => {
                let first = self.triangles.len();
                self.triangles.extend(fan(corners));
                self.close_fan(first)?;
            }
        }
        Ok(())
    }

    /// Notes that the triangles from `first` on are the fan of one polygon.
    #[inline]
    pub fn close_fan(&mut self, first: usize) -> Result<(), String> {
        let triangles = self.triangles.len() - first;
        self.fans.push(Fan { first: first as u32, triangles: triangles as u32 });
        limits::within(triangles + 2, limits::FACE_CORNERS, "corners in one face")
    }

    /// Gives the latest vertex a colour.
    #[inline]
    pub fn color_vertex(&mut self, color: RawColor) {
        self.colors.resize(self.vertices.count() - 1, UNSTATED);
        self.colors.push(color);
    }

    /// Gives the triangles from `first` on a colour.
    pub fn color_faces(&mut self, first: usize, color: RawColor) {
        self.corner_colors.resize(3 * first, UNSTATED);
        self.corner_colors.resize(3 * self.triangles.len(), color);
    }

    /// Empties the next chunk into this. Its indices must already count from the start of the file.
    pub fn append(&mut self, chunk: &mut Self, chunks_left: usize) -> Result<(), String> {
        fn aligned<T: Copy>(to: &mut Vec<T>, from: &mut Vec<T>, (start, neutral): (usize, T), chunks_left: usize) {
            if !from.is_empty() {
                to.resize(start, neutral);
                move_to_end(to, from, chunks_left);
            }
        }
        let (vertices, triangles) = (self.vertices.count(), self.triangles.len());
        aligned(&mut self.colors, &mut chunk.colors, (vertices, UNSTATED), chunks_left);
        aligned(&mut self.face_materials, &mut chunk.face_materials, (triangles, 0), chunks_left);
        aligned(&mut self.corner_uvs, &mut chunk.corner_uvs, (3 * triangles, Vec2::ZERO), chunks_left);
        aligned(&mut self.corner_colors, &mut chunk.corner_colors, (3 * triangles, UNSTATED), chunks_left);
        chunk.fans.iter_mut().for_each(|fan| fan.first += triangles as u32);
        self.vertices.append(&mut chunk.vertices, chunks_left);
        move_to_end(&mut self.normals, &mut chunk.normals, chunks_left);
        move_to_end(&mut self.uvs, &mut chunk.uvs, chunks_left);
        move_to_end(&mut self.triangles, &mut chunk.triangles, chunks_left);
        move_to_end(&mut self.fans, &mut chunk.fans, chunks_left);
        self.lines.append(&mut chunk.lines);
        self.points.append(&mut chunk.points);
        self.check_limits()
    }

    pub fn check_limits(&self) -> Result<(), String> {
        limits::elements([self.vertices.count(), self.triangles.len(), self.lines.len(), self.points.len()])
    }

    /// Makes the model, whose `materials` the caller fills. Vertices alone are a point cloud.
    ///
    /// Every index of a vertex must be in range. `error_at` words a fault at an offset in the file.
    pub fn finish(mut self, error_at: impl Fn(u64, &str) -> Error) -> Result<Model> {
        let broken = take(&mut self.vertices.broken);
        let (positions, origin) = self.vertices.finish();
        let (triangles, lines, points) = (self.triangles, self.lines, self.points);
        let mesh = Mesh { positions, triangles, lines, points, ..Mesh::default() };
        let mut model = Model { mesh, origin, face_materials: self.face_materials, ..Model::default() };
        let mesh = &mut model.mesh;
        let count = mesh.positions.len();

        if mesh.is_empty() {
            let mut skipped = broken.iter().peekable();
            let sound = |vertex: &u32| skipped.next_if(|(index, _)| *index == *vertex as usize).is_none();
            mesh.points = (0..count as u32).filter(sound).collect();
        }
        if !broken.is_empty() {
            let used = reindex::used_vertices(mesh);
            if let Some(&(_, offset)) = broken.iter().find(|(index, _)| used[*index] || mesh.is_empty()) {
                return Err(error_at(offset, "a vertex is not finite: it holds NaN, or a number too large"));
            }
            model.warnings.push(format!("vertices that are not finite are left out: {}", broken.len()));
        }

        if !self.corner_uvs.is_empty() {
            let bits = |corner: usize| self.corner_uvs[corner].extend(0.0).to_array().map(f32::to_bits);
            let numbered = number_keys(self.corner_uvs.len(), count, bits);
            self.uvs = numbered.keys.iter().map(|&key| bytemuck::cast::<_, Vec3>(key).truncate()).collect();
            self.uv_index = numbered.index;
        }
        mesh.colors = padded(colors::to_bytes(&self.colors), count, [255; 4]);
        if self.normal_index.is_empty() {
            mesh.normals = padded(take(&mut self.normals), count, Vec3::ZERO);
        }
        if self.uv_index.is_empty() {
            mesh.uvs = padded(take(&mut self.uvs), count, Vec2::ZERO);
        }

        // No format has both normals and colours by the corner, so they share a mark. Unmarked is white.
        let by_color = !self.corner_colors.is_empty() && mesh.colors.is_empty();
        let second_mark = match by_color {
            true => colors::to_bytes(&self.corner_colors).into_iter().map(u32::from_le_bytes).collect(),
            false => self.normal_index,
        };
        if self.uv_index.is_empty() && second_mark.is_empty() {
            reindex::drop_unused(mesh);
        } else {
            let keys = reindex::split(mesh, [&self.uv_index, &second_mark]);
            if !self.uvs.is_empty() {
                mesh.uvs = gather(&self.uvs, &keys, |key| key[1]);
            }
            if by_color {
                mesh.colors = keys.iter().map(|key| key[2].to_le_bytes()).collect();
            } else if !self.normals.is_empty() {
                mesh.normals = gather(&self.normals, &keys, |key| key[2]);
            }
        }
        polygons::recut(&mut model, &self.fans);
        Ok(model)
    }
}

fn padded<T: Copy>(mut values: Vec<T>, count: usize, neutral: T) -> Vec<T> {
    if !values.is_empty() {
        values.resize(count, neutral);
    }
    values
}
