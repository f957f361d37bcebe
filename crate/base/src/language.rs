//! Which GLSL a shader is written in: version, stage, dialect and enabled extensions.

use std::fmt;

use crate::{Extension, ExtensionSet, named_enum};

named_enum! {
    /// A pipeline stage, in pipeline order. Its name is the usual file extension.
    pub enum Stage {
        Vertex = "vert",
        TessControl = "tesc",
        TessEvaluation = "tese",
        Geometry = "geom",
        Fragment = "frag",
        Compute = "comp",
    }
}

impl Stage {
    /// The stage in words, to stand before "shader".
    pub const fn description(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::TessControl => "tessellation control",
            Self::TessEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageSet(u8);

impl StageSet {
    /// Every stage.
    pub const ALL: Self = Self::of(Stage::ALL);

    /// The set of `stages`.
    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    /// Whether `stage` is in the set.
    #[inline]
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u8) != 0
    }
}

named_enum! {
    /// The profile of a [`Version`]. Desktop versions before 1.40 count as compatibility, and 1.40 as core.
    pub enum Profile {
        Es = "es",
        Core = "core",
        Compatibility = "compatibility",
    }
}

/// What `#version` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    /// 100 for 1.00, 450 for 4.50.
    pub number: u16,
    /// ES, or a desktop profile.
    pub profile: Profile,
}

impl Version {
    /// The versions of GLSL ES.
    pub const ES_NUMBERS: &[u16] = &[100, 300, 310, 320];
    /// The versions of desktop GLSL.
    pub const DESKTOP_NUMBERS: &[u16] = &[110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

    /// The version that `number` means when no profile is written.
    pub fn from_number(number: u16) -> Option<Self> {
        let profile = match number {
            _ if Self::ES_NUMBERS.contains(&number) => Profile::Es,
            _ if !Self::DESKTOP_NUMBERS.contains(&number) => return None,
            ..140 => Profile::Compatibility,
            _ => Profile::Core,
        };
        Some(Self { number, profile })
    }

    /// Whether this is GLSL ES.
    #[inline]
    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether this is at least ES version `es`, or at least desktop version `desktop`. 0 means never.
    #[inline]
    pub fn at_least(self, es: u16, desktop: u16) -> bool {
        let first = if self.is_es() { es } else { desktop };
        first != 0 && self.number >= first
    }
}

/// The text that follows `#version`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.profile, self.number) {
            (Profile::Es, 300..) | (Profile::Compatibility, 150..) => {
                write!(f, "{} {}", self.number, self.profile)
            }
            _ => write!(f, "{}", self.number),
        }
    }
}

named_enum! {
    /// The API whose flavour of GLSL is meant. It decides some keywords and the `VULKAN` macro.
    pub enum Dialect {
        Gl = "gl",
        Vulkan = "vulkan",
    }
}

/// Everything that decides which words and rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    /// The version.
    pub version: Version,
    /// The stage.
    pub stage: Stage,
    /// The dialect.
    pub dialect: Dialect,
    /// The extensions that are enabled.
    pub extensions: ExtensionSet,
}

impl Language {
    /// Whether `extension` is enabled.
    #[inline]
    pub fn enables(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether what `requirement` guards can be used.
    #[inline]
    pub fn meets(&self, requirement: Requirement) -> bool {
        requirement.versions.contains(self.version) || requirement.extensions.iter().any(|&e| self.enables(e))
    }

    /// Whether desktop GLSL's compatibility features exist.
    pub fn has_compatibility(&self) -> bool {
        self.version.profile == Profile::Compatibility || self.enables(Extension::Compatibility)
    }
}

/// A run of ES versions and a run of desktop versions, each with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    /// The first and last ES version; the first is 0 when there is none.
    pub es: (u16, u16),
    /// The first and last desktop version; the first is 0 when there is none.
    pub desktop: (u16, u16),
}

impl Versions {
    /// ES versions from `es` on, and desktop versions from `desktop` on. 0 means none.
    pub const fn since(es: u16, desktop: u16) -> Self {
        Self { es: (es, u16::MAX), desktop: (desktop, u16::MAX) }
    }

    /// Whether `version` is one of these.
    #[inline]
    pub fn contains(self, version: Version) -> bool {
        let last = if version.is_es() { self.es.1 } else { self.desktop.1 };
        version.at_least(self.es.0, self.desktop.0) && version.number <= last
    }
}

/// What a feature needs: one of some versions, or any one of some extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The versions that have the feature in their core.
    pub versions: Versions,
    /// The extensions that add it.
    pub extensions: &'static [Extension],
}

impl Requirement {
    /// In the core from ES version `es` and desktop version `desktop` (0 for never), or with one of `extensions`.
    pub const fn new(es: u16, desktop: u16, extensions: &'static [Extension]) -> Self {
        Self { versions: Versions::since(es, desktop), extensions }
    }
}
