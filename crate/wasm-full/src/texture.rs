//! A preview's textures: from PNG files to the interpreter, and from there to WebGL.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use shaderlens_base::limits;
use shaderlens_interpret::{Filter, Job, Role, Texture, Wrap};
use shaderlens_share::PreviewTexture;
use shaderlens_types::{Image, Type};

use crate::scene::find;
use crate::types::{Bytes, Refusal, TextureData, TextureLevel};

/// The textures of the last preview, since a slider changes the preview many times a second.
#[derive(Default)]
pub struct Pictures {
    made: Vec<(PreviewTexture, String, Arc<Texture>)>,
}

impl Pictures {
    /// Those of `wanted` that `job` has a sampler for, under the interpreter's names.
    pub fn textures(
        &mut self,
        job: &Job,
        wanted: &[PreviewTexture],
    ) -> Result<Vec<(String, Arc<Texture>)>, Refusal> {
        self.made.retain(|(choice, ..)| wanted.contains(choice));
        for choice in wanted {
            if self.made.iter().all(|(known, ..)| known.name != choice.name)
                && let Some(leaf) = find(job, Role::Texture, &choice.name)
                && let (Type::Image(image), Some(own)) = (leaf.ty, job.texture(leaf))
            {
                let mut texture = match &choice.png {
                    None => Texture::clone(&own),
                    Some(png) => decode(png, image).map_err(|reason| {
                        Refusal::new(format!("the picture for `{}` cannot be read: {reason}", choice.name))
                    })?,
                };
                texture.filter = if choice.nearest { Filter::Nearest } else { Filter::Linear };
                texture.wrap = if choice.clamp { Wrap::Clamp } else { Wrap::Repeat };
                self.made.push((choice.clone(), leaf.name.clone(), Arc::new(texture)));
            }
        }
        Ok(self.made.iter().map(|(_, name, texture)| (name.clone(), texture.clone())).collect())
    }
}

fn decode(base64: &str, image: Image) -> Result<Texture, String> {
    let file = STANDARD.decode(base64).map_err(|_| "it is not in base64")?;
    Texture::from_png(image, &file, limits::PREVIEW_SIDE)
}

/// The texture that `job` has for the sampler `name`.
pub fn data(job: &Job, name: &str) -> Option<TextureData> {
    let leaf = find(job, Role::Texture, name)?;
    let texture = job.texture(leaf)?;
    let is_float = matches!(leaf.ty, Type::Image(image) if image.scalar.is_float());
    let levels = texture.levels.iter().map(|level| TextureLevel {
        size: level.size,
        bytes: Bytes(level.texels.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()),
    });
    Some(TextureData {
        levels: levels.collect(),
        filter: if texture.filter == Filter::Linear && is_float { "linear" } else { "nearest" },
        wrap: if texture.wrap == Wrap::Repeat { "repeat" } else { "clamp" },
    })
}
