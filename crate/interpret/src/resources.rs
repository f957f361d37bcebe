//! The memory and the textures that the stages of a program share, filled from its inputs by name.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderlens_base::{Span, limits};
use shaderlens_types::{Dim, Image, ImageKind, Type};

use crate::{Error, Inputs, Leaf, Level, Role, Texture, defaults, word};

/// A storage image's width, height and depth, which stand before its texels.
pub const IMAGE_HEADER: u32 = 3;

/// Words of memory that a shader can change, and that become an [`Output`](crate::Output).
pub struct Region {
    pub name: String,
    pub block: Option<String>,
    pub ty: Type,
    pub words: Range<usize>,
}

/// Memory has no padding: the scalars of each variable follow one another.
#[derive(Default)]
pub struct Resources {
    pub memory: Vec<u32>,
    /// The word of a sampler is a position in this list.
    pub textures: Vec<(String, Arc<Texture>)>,
    pub leaves: Vec<Leaf>,
    pub regions: Vec<Region>,
    /// The names of the leaves, as several stages may declare one.
    names: FxHashSet<String>,
    /// The variables that can be written, which must be the same memory in each stage.
    pub writable: Vec<(String, Range<usize>)>,
}

impl Resources {
    /// Adds words that are zero.
    pub fn allocate(&mut self, words: usize, span: Span) -> Result<Range<usize>, Error> {
        let start = self.memory.len();
        if words > limits::RUN_BYTES / 4 - start {
            return Err(Error::too_large("the uniforms, buffers and images", span));
        }
        self.memory.resize(start + words, 0);
        Ok(start..start + words)
    }

    /// Adds `leaf` to the interface, unless another stage has.
    pub fn list(&mut self, leaf: Leaf) {
        if self.names.insert(leaf.name.clone()) {
            self.leaves.push(leaf);
        }
    }

    /// Fills the memory of `leaf`, which starts at `address`. Its own values are its initialiser's, if it has one.
    pub fn bind(&mut self, mut leaf: Leaf, address: usize, inputs: &Inputs) -> Result<(), Error> {
        if let Type::Image(image) = leaf.ty {
            self.memory[address] = self.bind_texture(&leaf.name, image, inputs)?;
            self.list(Leaf { role: Role::Texture, values: Vec::new(), ..leaf });
            return Ok(());
        }
        let words = address..address + word::size(leaf.ty);
        match given(&leaf.name, leaf.ty, inputs)? {
            Some(values) => leaf.values = values.to_vec(),
            None if inputs.seed.is_none() && !leaf.values.is_empty() => {}
            None => leaf.values = defaults::value(&leaf.name, leaf.ty, leaf.role, inputs),
        }
        let encoded = word::encode_all(&leaf.values, leaf.ty);
        self.memory[words.clone()].iter_mut().zip(encoded).for_each(|(word, value)| *word = value);
        leaf.values = word::decode_all(&self.memory[words.clone()], leaf.ty).map(word::number).collect();
        if leaf.role == Role::Buffer {
            self.regions.push(Region {
                name: leaf.name.clone(),
                block: leaf.block.clone(),
                ty: leaf.ty,
                words,
            });
        }
        self.list(leaf);
        Ok(())
    }

    /// Returns the word that stands for the texture: for a storage image, its address.
    fn bind_texture(&mut self, name: &str, image: Image, inputs: &Inputs) -> Result<u32, Error> {
        let made = || Arc::new(defaults::texture(name, image, inputs));
        let texture = inputs.textures.get(name).cloned().unwrap_or_else(made);
        let Some(base) =
            texture.levels.first().filter(|_| texture.levels.iter().all(|level| suits(level, image)))
        else {
            return Err(Error::input(format!(
                "the texture for `{name}` does not have the shape of a `{image}`"
            )));
        };
        if self.textures.len() >= limits::RUN_TEXTURES {
            return Err(Error::unsupported(
                &format!("more than {} textures", limits::RUN_TEXTURES),
                Span::NONE,
            ));
        }
        self.textures.push((name.to_owned(), texture.clone()));
        if image.kind != ImageKind::Storage {
            return Ok(self.textures.len() as u32 - 1);
        }
        let words = self.allocate(IMAGE_HEADER as usize + base.texels.len() * 4, Span::NONE)?;
        let texels = words.start + IMAGE_HEADER as usize..words.end;
        self.memory[words.start..texels.start].copy_from_slice(&base.size);
        self.memory[texels.clone()].copy_from_slice(base.texels.as_flattened());
        let ty = Type::Vector(image.scalar, 4);
        self.regions.push(Region { name: name.to_owned(), block: None, ty, words: texels });
        Ok(words.start as u32)
    }
}

fn suits(level: &Level, image: Image) -> bool {
    let [width, height, depth] = level.size;
    let count = level.size.iter().try_fold(1u32, |count, &side| count.checked_mul(side));
    let is_cube = width == height && depth % 6 == 0;
    count.is_some_and(|count| count > 0 && count as usize == level.texels.len())
        && (image.dim != Dim::Cube || is_cube)
}

/// The numbers that `inputs` has for a leaf, under its own name or that of its array.
fn given<'a>(name: &str, ty: Type, inputs: &'a Inputs) -> Result<Option<&'a [f64]>, Error> {
    let count = ty.components();
    if let Some(values) = inputs.values.get(name) {
        return if values.len() == count { Ok(Some(values)) } else { Err(miscount(name, ty, values)) };
    }
    let element = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    let Some((array, index)) = element else { return Ok(None) };
    match inputs.values.get(array) {
        Some(values) if values.len() % count != 0 => Err(miscount(array, ty, values)),
        found => {
            Ok(found.zip(index.parse().ok()).and_then(|(values, index)| values.chunks(count).nth(index)))
        }
    }
}

/// The error for `values`, which do not make whole values of type `ty`.
pub fn miscount(name: &str, ty: Type, values: &[f64]) -> Error {
    let (given, wanted) = (values.len(), ty.components());
    let numbers = if given == 1 { "number" } else { "numbers" };
    Error::input(format!("`{name}` is given {given} {numbers}, but each `{ty}` takes {wanted}"))
}
