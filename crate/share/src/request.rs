//! Reads the words of a [`Program`] as a request to the driver.

use shaderlens_base::{Dialect, Stage, Version};
use shaderlens_driver::{self as driver, Request, RequestError, Role, Specialization};

use crate::{File, Options, Program};

/// The words that [`Options::dialect`] takes.
pub const DIALECTS: [&str; 3] = ["auto", Dialect::Gl.name(), Dialect::Vulkan.name()];

/// The words that [`Options::from_version`] takes.
pub fn from_versions() -> impl Iterator<Item = String> {
    let es = Version::ES_NUMBERS.iter().map(|&n| if n == 100 { n.to_string() } else { format!("{n}es") });
    es.chain(Version::DESKTOP_NUMBERS.iter().map(u16::to_string))
}

impl Program {
    /// The request that this stands for, unless a word means nothing.
    pub fn to_request(&self) -> Result<Request, RequestError> {
        let files = self.files.iter().map(File::to_request).collect::<Result<_, _>>()?;
        Ok(Request { files, options: self.options.to_request()? })
    }
}

impl File {
    fn to_request(&self) -> Result<driver::File, RequestError> {
        let role = choose(&self.role, "role", |word| match word {
            "include" => Some(Role::Include),
            "shader" => Some(Role::Shader(None)),
            _ => Stage::from_name(word).map(|stage| Role::Shader(Some(stage))),
        })?;
        Ok(driver::File { role, ..driver::File::new(self.name.as_str(), self.text.as_str()) })
    }
}

impl Options {
    fn to_request(&self) -> Result<driver::Options, RequestError> {
        let dialect = |word: &str| DIALECTS.contains(&word).then(|| Dialect::from_name(word));
        let (mut constants, mut overrides) = (Vec::new(), Vec::new());
        for word in &self.constants {
            let (key, value) = word.split_once('=').ok_or_else(|| {
                RequestError(format!("a constant is given as ID=VALUE, such as 0=1.5, not `{word}`"))
            })?;
            match key.parse() {
                Ok(id) => constants.push(Specialization { id, value: value.into() }),
                Err(_) => overrides.push((key.into(), value.into())),
            }
        }
        Ok(driver::Options {
            format: choose(&self.to, "format", driver::Format::from_name)?,
            glsl_version: choose(&self.glsl_version, "GLSL version", driver::GlslVersion::from_name)?,
            vulkan: choose(&self.target, "target", driver::VulkanVersion::from_name)?,
            from_version: choose(&self.from_version, "GLSL version", parse_version)?,
            dialect: choose(&self.dialect, "dialect", dialect)?.flatten(),
            defines: self.defines.clone(),
            include_dirs: self.include_dirs.clone(),
            debug: self.debug,
            no_link: false,
            keeps_parsed: false,
            optimize: self.optimize,
            constants,
            overrides,
            entries: self.entries.clone(),
            picks_entries: false,
            recipe: self.recipe.as_deref().map(Into::into),
            mutating: None,
            preset: self.preset.clone(),
            passes: self.passes.clone(),
            skip: self.skip.clone(),
            pipeline: self.pipeline.clone(),
        })
    }
}

fn choose<T>(
    word: &Option<String>,
    what: &str,
    read: fn(&str) -> Option<T>,
) -> Result<Option<T>, RequestError> {
    let Some(word) = word else { return Ok(None) };
    read(word).map(Some).ok_or_else(|| RequestError(format!("this release has no {what} `{word}`")))
}

/// Reads `450`, `300`, `300es` or `300 es`.
fn parse_version(word: &str) -> Option<Version> {
    let number = word.strip_suffix("es").map_or(word, str::trim_end);
    Version::from_number(number.parse().ok()?).filter(|version| version.is_es() || number == word)
}
