//! A program on its way through a hunt, and its link.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use shaderlens_driver::{Request, VERSION};
use shaderlens_generate::{Program, Texture};
use shaderlens_interpret::Inputs;
use shaderlens_share::{File, Link, Options, PreviewTexture, PreviewValue};

/// A generated program and its inputs as a link holds them, with no options.
pub fn link_of(program: &Program) -> Link {
    let files = program.shaders.iter().map(|shader| (shader.file_name(), shader.text.clone()));
    link(program, files.map(|(name, text)| File { name, text, role: None }).collect(), &|_| true)
}

/// A link to `files`, with the inputs of `program` whose variables are wanted.
fn link(program: &Program, files: Vec<File>, is_wanted: &dyn Fn(&str) -> bool) -> Link {
    let value = |(name, numbers): &(String, Vec<f64>)| {
        // The mesh gives the positions by itself.
        let variable = name.split(['[', '.']).next().filter(|&variable| variable != "position")?;
        is_wanted(variable).then(|| PreviewValue { name: name.clone(), numbers: numbers.clone() })
    };
    let texture = |texture: &Texture| {
        let png = png(texture).map(|file| STANDARD.encode(file)).ok();
        PreviewTexture { name: texture.name.clone(), png, ..PreviewTexture::default() }
    };
    let mut link = Link { compiler: Some(VERSION.into()), ..Link::default() };
    link.program.files = files;
    link.preview.values = program.values.iter().filter_map(value).collect();
    link.preview.textures = program.textures.iter().filter(|it| is_wanted(&it.name)).map(texture).collect();
    link
}

/// A PNG file's first row is the top one.
fn png(texture: &Texture) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, Texture::SIDE, Texture::SIDE);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer
        .write_image_data(&Vec::from_iter(texture.rgba.chunks(Texture::SIDE as usize * 4).rev()).concat())?;
    writer.finish()?;
    Ok(file)
}

/// What stays the same while a program is mutated and reduced.
pub(crate) struct Case {
    pub program: Program,
    pub inputs: Inputs,
    pub options: Options,
}

impl Case {
    /// The link to the program that `request` holds, with the inputs that it still mentions.
    pub fn link(&self, request: &Request) -> Link {
        let file = |file: &shaderlens_driver::File| {
            let text = File { name: file.name.clone(), text: file.text.to_string(), role: None };
            file.binary.as_ref().and_then(|bytes| File::from_bytes(&file.name, bytes).ok()).unwrap_or(text)
        };
        let files: Vec<_> = request.files.iter().map(file).collect();
        let is_mentioned = |name: &str| files.iter().any(|file| words(&file.text).any(|word| word == name));
        let mut link = link(&self.program, files.clone(), &is_mentioned);
        link.program.options = self.options.clone();
        link.preview.size = Some(self.inputs.size);
        link
    }
}

/// The names, keywords and numbers of `text`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
