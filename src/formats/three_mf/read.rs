//! The build of a 3MF package as one model, in millimetres.

use std::io::Read;
use std::path::Path;

use super::package::{Package, part_name};
use super::part::{self, Contents, Role};
use super::{MODEL_PART, MODEL_RELATIONSHIP, RELATIONSHIPS_PART, slicers, xml};
use crate::formats::scene;
use crate::formats::side_files::{self, Pictures};
use crate::formats::source::Source;
use crate::formats::words::quoted;
use crate::image::Texture;
use crate::model::{Material, Model};
use crate::{Error, Result};

pub fn read(source: &Source) -> Result<Model> {
    Package::open(source).and_then(read_package).map_err(|cause| source.error(cause))
}

fn read_package(mut package: Package) -> Result<Model, String> {
    let mut contents = Contents::default();
    contents.materials.push(Material::default());
    contents.part_names.number(root_part(&mut package)?);
    // Reading a part may name more. Only the first one's build counts.
    let mut builds = Vec::new();
    while let Some(name) = contents.part_names.items.get(builds.len()).cloned() {
        builds.push(part::read(package.part(&name)?, builds.len(), &mut contents)?);
    }

    slicers::apply_roles(&mut package, &mut contents)?;

    let (mut instances, mut helpers) = (Vec::new(), 0);
    scene::walk(builds[0].placed().collect(), |(number, world_from_object), children| {
        let (part, id) = contents.ids.items[number];
        let missing = || format!("{} has no object {id}", quoted(&contents.part_names.items[part as usize]));
        let object = contents.objects.get(&number).ok_or_else(missing)?;
        children.extend(object.placed());
        match object.mesh {
            Some(mesh) if object.role == Role::Solid => instances.push((mesh, world_from_object * object.scale())),
            Some(_) => helpers += 1,
            None => {}
        }
        Ok(())
    })?;
    if instances.is_empty() {
        return Err("holds no geometry: its build places no mesh".into());
    }

    let mut warnings = contents.warnings.items;
    warnings.extend((helpers > 0).then(|| format!("supports and modifiers are left out: {helpers}")));
    let pictures = Pictures::default();
    for (material, name, wrap) in contents.textures {
        let mut load = || {
            let mut bytes = Vec::new();
            package
                .part(&name)
                .map_err(Error::Invalid)?
                .read_to_end(&mut bytes)
                .map_err(Error::io(Path::new(&name)))?;
            Ok(Texture::new(pictures.decode(&bytes, Path::new(&name))?.map(|[r, g, b, _]| [r, g, b, 255]), wrap))
        };
        contents.materials[material].texture = side_files::texture_or_warning(load(), &mut warnings);
    }
    Ok(Model { warnings, ..scene::flatten(contents.meshes, &instances, &contents.materials)? })
}

fn root_part(package: &mut Package) -> Result<String, String> {
    let mut root = None;
    if package.has(RELATIONSHIPS_PART) {
        xml::each_tag(package.part(RELATIONSHIPS_PART)?, RELATIONSHIPS_PART, |tag, _| {
            if tag.text("Type")? == MODEL_RELATIONSHIP {
                root.get_or_insert(tag.text("Target")?);
            }
            Ok(())
        })?;
    }
    let root = root.or_else(|| package.has(MODEL_PART).then(|| MODEL_PART.into()));
    Ok(part_name(&root.ok_or("is a ZIP archive with no 3MF model in it; unpack it first")?))
}
