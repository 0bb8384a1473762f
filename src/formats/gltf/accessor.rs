//! Typed lists of numbers in glTF's buffers.

use std::collections::HashMap;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::asset::Asset;
use super::schema::{self, SparseList, item};
use super::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use crate::formats::limits;
use crate::formats::scalar::Scalar;

/// All of a file's accessors, each checked once, when it is first needed.
pub struct Accessors<'a> {
    pub asset: &'a Asset<'a>,
    checked: Vec<OnceLock<Result<Accessor<'a>, String>>>,
}

impl<'a> Accessors<'a> {
    pub fn new(asset: &'a Asset<'a>) -> Self {
        Self { asset, checked: asset.root.accessors.iter().map(|_| OnceLock::new()).collect() }
    }

    /// An accessor that must have at least `count` elements of at least `components` numbers.
    pub fn get(&self, index: usize, count: usize, components: usize) -> Result<&Accessor<'a>, String> {
        let stated = item(&self.asset.root.accessors, index, "accessor")?;
        let accessor = self.checked[index].get_or_init(|| Accessor::new(stated, self.asset));
        let accessor = accessor.as_ref().map_err(|cause| format!("accessor {index}: {cause}"))?;
        if accessor.count < count || accessor.components < components {
            return Err(format!("accessor {index} should have {count} or more elements of {components} numbers"));
        }
        Ok(accessor)
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    components: usize,
    scalar: Scalar,
    normalized: bool,
    /// Empty if the elements are all zero, but for those in `sparse`.
    bytes: &'a [u8],
    stride: usize,
    sparse: HashMap<u32, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    fn new(stated: &schema::Accessor, asset: &'a Asset) -> Result<Self, String> {
        let components = match stated.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => return Err("its type is not one that a mesh uses".into()),
        };
        let (scalar, count) = (scalar(stated.component_type)?, stated.count);
        let size = components * scalar.size();
        limits::within(count, limits::ELEMENTS * 3, "elements")?;
        let (bytes, stride) = match stated.buffer_view {
            Some(view) => elements(asset, view, stated.byte_offset, count, size)?,
            None if count <= asset.bytes => (&[][..], 0),
            None => return Err(format!("it counts {count} elements, but has no data")),
        };

        let mut sparse = HashMap::new();
        if let Some(schema::Sparse { count, indices, values }) = &stated.sparse {
            let list = |list: &SparseList, size: usize| {
                let (bytes, stride) = elements(asset, list.buffer_view, list.byte_offset, *count, size)?;
                Ok::<_, String>(bytes.chunks(stride).take(*count))
            };
            let index_type = self::scalar(indices.component_type)?;
            let index = |mut bytes: &[u8]| index_type.take(&mut bytes, false).unwrap_or_default() as u32;
            sparse.extend(list(indices, index_type.size())?.map(index).zip(list(values, size)?));
        }
        Ok(Self { count, components, scalar, normalized: stated.normalized, bytes, stride, sparse })
    }

    /// An element, which must be one of `count`. Numbers that it does not have are 1.
    #[inline]
    pub fn get<const N: usize>(&self, index: u32) -> [f64; N] {
        let replaced = if self.sparse.is_empty() { None } else { self.sparse.get(&index) };
        let mut bytes = replaced.copied().unwrap_or_else(|| &self.bytes[index as usize * self.stride..]);
        let mut numbers = [1.0; N];
        for number in numbers.iter_mut().take(self.components) {
            *number = self.scalar.take(&mut bytes, false).unwrap_or_default();
            if self.normalized && self.scalar != Scalar::F32 {
                *number = (*number / self.scalar.full_scale()).max(-1.0);
            }
        }
        numbers
    }

    /// What `convert` makes of each of the elements at `indices`.
    pub fn map<T: Send, const N: usize>(&self, indices: &[u32], convert: impl Fn([f64; N]) -> T + Sync) -> Vec<T> {
        indices.par_iter().with_min_len(1 << 14).map(|&index| convert(self.get(index))).collect()
    }

    /// Every element as an index. What is not one comes out too large.
    pub fn indices(&self) -> Vec<u32> {
        let index = |at| Some(self.get::<1>(at)[0]).filter(|&number| number >= 0.0).map_or(u32::MAX, |n| n as u32);
        (0..self.count as u32).into_par_iter().with_min_len(1 << 16).map(index).collect()
    }
}

/// The bytes that start with `count` elements of `size` bytes, and the step between those.
fn elements<'a>(
    asset: &'a Asset,
    view: usize,
    offset: usize,
    count: usize,
    size: usize,
) -> Result<(&'a [u8], usize), String> {
    let (bytes, stride) = asset.view(view)?;
    let stride = if stride == 0 { size } else { stride };
    let needed = count.checked_sub(1).map_or(0, |steps| steps.saturating_mul(stride).saturating_add(size));
    match bytes.get(offset..) {
        Some(bytes) if stride >= size && bytes.len() >= needed => Ok((bytes, stride)),
        _ => Err(format!("its {count} elements do not fit in buffer view {view}")),
    }
}

fn scalar(component_type: u32) -> Result<Scalar, String> {
    Ok(match component_type {
        BYTE => Scalar::I8,
        UNSIGNED_BYTE => Scalar::U8,
        SHORT => Scalar::I16,
        UNSIGNED_SHORT => Scalar::U16,
        UNSIGNED_INT => Scalar::U32,
        FLOAT => Scalar::F32,
        _ => return Err(format!("{component_type} is not a component type")),
    })
}
