//! 3MF: a ZIP package of XML parts. The core, with the production extension and the materials extension's colours
//! and textures.

mod package;
mod part;
mod read;
mod slicers;
mod write;
mod xml;

pub use read::read;
pub use write::{is_closed, write};

use crate::image::Wrap;

const RELATIONSHIPS_PART: &str = "_rels/.rels";
const MODEL_PART: &str = "3D/3dmodel.model";

const MODEL_RELATIONSHIP: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";
const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
const MATERIALS: &str = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
const PRODUCTION: &str = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";

const TILE_STYLES: [(&str, Wrap); 4] =
    [("wrap", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp), ("none", Wrap::Clamp)];
