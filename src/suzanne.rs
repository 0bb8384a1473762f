//! The built-in model.

use crate::{Model, Result, formats};

impl Model {
    /// Suzanne, Blender's monkey, by Willem-Paul van Overbruggen: 968 triangles, y up, facing +z.
    pub fn suzanne() -> Result<Self> {
        let model = formats::read_bytes(include_bytes!("../assets/suzanne.obj"), None, "suzanne.obj".as_ref())?;
        Ok(Self { files: Vec::new(), ..model })
    }
}
