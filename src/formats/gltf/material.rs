//! glTF's physically based materials, as near as OpenGL's come to them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec3};
use rayon::prelude::*;

use super::asset::{self, Asset, Target};
use super::schema::{self, TextureUse, item};
use super::{CLAMP_TO_EDGE, MIRRORED_REPEAT, display_from_linear};
use crate::formats::distinct::Distinct;
use crate::formats::side_files::{self, Pictures};
use crate::image::{Texture, Wrap};
use crate::math::Color;
use crate::model::{Material, Model};
use crate::{Error, Result};

/// What a material makes of the opacity in its colours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alpha {
    Opaque,
    /// Opaque from this level up, and clear below it.
    Mask(u8),
    Blend,
}

impl Alpha {
    pub fn apply(self, opacity: u8) -> u8 {
        match self {
            Self::Blend => opacity,
            Self::Mask(cutoff) if opacity < cutoff => 0,
            _ => 255,
        }
    }
}

impl schema::Material {
    pub fn alpha(&self) -> Alpha {
        match self.alpha_mode.as_str() {
            "BLEND" => Alpha::Blend,
            // It is the product with the material's own opacity that is cut off.
            "MASK" => Alpha::Mask((self.alpha_cutoff / self.base().0[3] * 255.0).ceil() as u8),
            _ => Alpha::Opaque,
        }
    }

    fn base(&self) -> ([f32; 4], Option<&TextureUse>) {
        let usual = &self.pbr_metallic_roughness;
        match &self.extensions.specular_glossiness {
            Some(older) => (older.diffuse_factor, older.diffuse_texture.as_ref()),
            None => (usual.base_color_factor, usual.base_color_texture.as_ref()),
        }
    }

    pub fn color(&self) -> Color {
        let [r, g, b, a] = self.base().0;
        let opacity = match self.alpha() {
            Alpha::Blend => a.clamp(0.0, 1.0),
            Alpha::Mask(_) => f32::from(a >= self.alpha_cutoff),
            Alpha::Opaque => 1.0,
        };
        // Glass keeps enough to be seen, since nothing here bends or reflects what is round it.
        let clear = 0.7 * self.extensions.transmission.transmission_factor.clamp(0.0, 1.0);
        display([r, g, b]).with_alpha(opacity * (1.0 - clear))
    }

    /// The set of coordinates that places its texture, and how they are moved first.
    pub fn uv_source(&self) -> (u32, Affine2) {
        self.base().1.map_or((0, Affine2::IDENTITY), |texture| {
            let moved = &texture.extensions.transform;
            // The angle is anticlockwise as seen in the picture, whose y axis points down.
            let matrix =
                Affine2::from_scale_angle_translation(moved.scale.into(), -moved.rotation, moved.offset.into());
            (moved.tex_coord.unwrap_or(texture.tex_coord), matrix)
        })
    }

    fn converted(&self, texture: Option<Arc<Texture>>) -> Material {
        let (color, surface) = (self.color(), &self.pbr_metallic_roughness);
        let [metallic, roughness] = [surface.metallic_factor, surface.roughness_factor].map(|x| x.clamp(0.0, 1.0));
        Material {
            name: self.name.clone().unwrap_or_default(),
            specular: (Vec3::splat(0.35).lerp(color.to_vec3(), metallic) * (1.0 - roughness)).into(),
            shininess: (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 128.0),
            // With a texture it glows only in places, and to glow all over would be further from that than not at all.
            emission: if self.emissive_texture.is_some() { Color::BLACK } else { display(self.emissive_factor) },
            texture,
            ..Material::colored(color)
        }
    }
}

/// The roughness that reads back as a material's shininess.
pub fn roughness(material: &Material) -> f32 {
    let matte = material.specular.to_vec3() == Vec3::ZERO;
    if matte { 1.0 } else { (2.0 / (material.shininess.max(0.0) + 2.0)).powf(0.25) }
}

fn display(linear: [f32; 3]) -> Color {
    Vec3::from(linear.map(display_from_linear)).into()
}

/// An image, and all that decides what texture is made of it.
type Wanted = (Option<usize>, [Wrap; 2], Alpha);

/// The default material and then the file's. Pictures that are read, or cannot be, are noted in `notes`.
pub fn convert_all(asset: &Asset, notes: &mut Model) -> Result<Vec<Material>, String> {
    let (mut wanted, mut numbers) = (Distinct::<Wanted>::default(), Vec::new());
    for material in &asset.root.materials {
        let used = material.base().1.map(|used| item(&asset.root.textures, used.index, "texture")).transpose()?;
        numbers.push(used.map(|texture| {
            let sampler = texture.sampler.and_then(|index| asset.root.samplers.get(index));
            let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap));
            wanted.number((texture.source.or(texture.extensions.webp.source), wrap, material.alpha())) as usize
        }));
    }
    let pictures = Pictures::default();
    let load = |&wanted: &Wanted| {
        let mut file = None;
        (load_texture(asset, wanted, &pictures, &mut file), file)
    };
    let (loaded, files): (Vec<_>, Vec<_>) = wanted.items.par_iter().map(load).unzip();
    notes.files.extend(files.into_iter().flatten());
    let textures: Vec<_> =
        loaded.into_iter().map(|one| side_files::texture_or_warning(one, &mut notes.warnings)).collect();
    let own = asset.root.materials.iter().zip(numbers);
    let own = own.map(|(material, number)| material.converted(number.and_then(|number| textures[number].clone())));
    Ok([Material::default()].into_iter().chain(own).collect())
}

fn wrap(mode: u32) -> Wrap {
    match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn load_texture(
    asset: &Asset,
    wanted: Wanted,
    pictures: &Pictures,
    file: &mut Option<PathBuf>,
) -> Result<Arc<Texture>> {
    let (index, wrap, alpha) = wanted;
    let index = index.ok_or_else(|| Error::invalid("its picture is not a PNG, a JPEG or a WebP"))?;
    let (stated, name) = (item(&asset.root.images, index, "image").map_err(Error::Invalid)?, format!("image {index}"));
    let bytes = match (stated.buffer_view, &stated.uri) {
        (Some(view), _) => Cow::Borrowed(asset.view(view).map_err(Error::Invalid)?.0),
        (None, uri) => match asset::follow(uri.as_deref().unwrap_or_default(), asset.path) {
            Ok(Target::Embedded(bytes)) => Cow::Owned(bytes),
            Ok(Target::File(path)) => Cow::Owned(side_files::read(file.insert(path))?),
            Err(cause) => return Err(Error::invalid(format!("{name} {cause}"))),
        },
    };
    let image = pictures.decode(&bytes, file.as_deref().unwrap_or(Path::new(&name)))?;
    Ok(Texture::new(image.map(|[r, g, b, a]| [r, g, b, alpha.apply(a)]), wrap))
}
