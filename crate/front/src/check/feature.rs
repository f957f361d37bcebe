//! Features that only some versions have, `#extension`, and the messages that say how to get a feature.

use shaderlens_ast as ast;
use shaderlens_base::{Diagnostic, Extension::*, ExtensionSet, Requirement, Span, Version};
use shaderlens_preprocess::{Behavior, Directive, DirectiveKind};

use super::{Checker, Name};
use crate::word::Word;

const fn needs(es: u16, desktop: u16, extensions: &'static [shaderlens_base::Extension]) -> Requirement {
    Requirement::new(es, desktop, extensions)
}

pub const ARRAY_VALUES: Requirement = needs(300, 120, &[]);
pub const ARRAYS_OF_ARRAYS: Requirement = needs(310, 430, &[ArraysOfArrays]);
pub const INTEGER_OPERATORS: Requirement = needs(300, 130, &[GpuShader4]);
pub const IN_OUT: Requirement = needs(300, 130, &[]);
pub const UNIFORM_BLOCKS: Requirement = needs(300, 140, &[UniformBufferObject]);
pub const IO_BLOCKS: Requirement = needs(320, 150, &[IoBlocks]);
pub const FREE_QUALIFIER_ORDER: Requirement = needs(310, 420, &[Pack420]);
pub const PACK_420: Requirement = needs(0, 420, &[Pack420]);
pub const ENHANCED_LAYOUTS: Requirement = needs(0, 440, &[EnhancedLayouts]);
pub const GPU_SHADER_5: Requirement = needs(320, 400, &[GpuShader5Es, GpuShader5]);

impl Checker<'_> {
    /// Whether `requirement` is met. If not, reports that `what`, a singular noun phrase, needs it.
    #[inline]
    pub(super) fn require(&mut self, requirement: Requirement, what: &str, span: Span) -> bool {
        self.unwarned.meets(requirement) || self.require_slowly(requirement, what, span)
    }

    #[cold]
    fn require_slowly(&mut self, requirement: Requirement, what: &str, span: Span) -> bool {
        let is_met = self.language.meets(requirement);
        if is_met {
            self.warn_of_extension(what, span);
        } else {
            self.unavailable(&[requirement], what, span);
        }
        is_met
    }

    pub(super) fn warn_of_extension(&mut self, what: &str, span: Span) {
        self.warning(span, format!("{what} comes from an extension that is set to `warn`"));
    }

    /// Reports that `what` needs one of `requirements`, and offers to enable an extension if one would do.
    #[cold]
    pub(super) fn unavailable(
        &mut self,
        requirements: &[Requirement],
        what: &str,
        span: Span,
    ) -> &mut Diagnostic {
        let version = self.language.version;
        let range =
            |needs: &Requirement| if version.is_es() { needs.versions.es } else { needs.versions.desktop };
        let later =
            requirements.iter().map(|needs| range(needs).0).filter(|&first| first > version.number).min();
        let later = later.and_then(Version::from_number);
        let extension =
            requirements.iter().flat_map(|needs| needs.extensions).find_map(|found| found.name_in(version));
        let was_removed =
            requirements.iter().map(range).any(|(first, last)| first != 0 && last < version.number);
        let extension = extension.filter(|_| !was_removed || later.is_some());
        let message = match (later, extension) {
            (Some(later), Some(extension)) => {
                format!("{what} needs `#version {later}` or the extension {extension}")
            }
            (Some(later), None) => format!("{what} needs `#version {later}`"),
            (None, Some(extension)) => format!("{what} needs the extension {extension}"),
            (None, None) if was_removed => format!("{what} no longer exists in `#version {version}`"),
            (None, None) => format!("{what} does not exist in `#version {version}`"),
        };
        let (version_span, start) = (self.version_span, self.ast.span.start);
        let error = self.error(span, message);
        if version_span.is_none() {
            error.note(format!("this shader has no `#version` line, so it is read as `#version {version}`"));
            if version.is_es()
                && requirements.iter().any(|needs| (1..=120).contains(&needs.versions.desktop.0))
            {
                error.note("if it is for desktop OpenGL, start it with `#version 120`");
            }
        }
        match (extension, version_span) {
            (None, _) => error,
            (Some(name), Some(line)) => error.fix(
                format!("enable {name}"),
                Span::at(line.end),
                format!("\n#extension {name} : enable"),
            ),
            (Some(name), None) => {
                error.fix(format!("enable {name}"), Span::at(start), format!("#extension {name} : enable\n"))
            }
        }
    }

    /// Desktop drivers have rectangle samplers on from the start, so old shaders use them without `#extension`.
    /// If `name` is one, switches them on and gives its type.
    #[cold]
    pub fn rectangle_sampler(&mut self, name: Name) -> Option<shaderlens_types::Type> {
        if self.is_es() || !matches!(&self.ast[name.symbol], "sampler2DRect" | "sampler2DRectShadow") {
            return None;
        }
        let message = format!(
            "`{}` needs `#version 140` or the extension GL_ARB_texture_rectangle, although drivers accept it",
            &self.ast[name.symbol]
        );
        self.warning(name.span, message);
        for language in [&mut self.language, &mut self.unwarned, &mut self.ast.language] {
            language.extensions.enable(TextureRectangle);
        }
        self.scopes.forget_words();
        let Word::Type(ty) = self.word(name.symbol) else { return None };
        Some(ty)
    }

    /// Whether `in` and `out` can declare the stage's interface. The desktop's first extensions that
    /// add to it bring these keywords along.
    pub(super) fn has_in_out(&self) -> bool {
        let brings_them = needs(
            0,
            0,
            &[ExplicitAttribLocation, SeparateShaderObjects, FragmentCoordConventions, GpuShader4],
        );
        self.language.meets(IN_OUT) || !self.is_es() && self.language.meets(brings_them)
    }

    /// Acts on `#extension` or `#pragma`, and returns what the tree keeps of it.
    pub fn directive(&mut self, directive: &Directive) -> ast::Directive {
        match directive.kind {
            DirectiveKind::Pragma(text) => {
                if self.ast[text].split_whitespace().collect::<String>() == "STDGLinvariant(all)" {
                    self.invariant_all(directive.span);
                }
                ast::Directive::Pragma(text)
            }
            DirectiveKind::Extension { extension, name, behavior } => {
                match (extension, behavior) {
                    (Some(extension), Behavior::Disable) => {
                        self.language.extensions.disable(extension);
                        self.unwarned.extensions.disable(extension);
                    }
                    (Some(extension), _) => {
                        self.language.extensions.enable(extension);
                        self.ast.language.extensions.enable(extension);
                        match behavior {
                            Behavior::Warn => self.unwarned.extensions.disable(extension),
                            _ => self.unwarned.extensions.enable(extension),
                        }
                    }
                    (None, Behavior::Disable) => {
                        self.language.extensions = ExtensionSet::default();
                        self.unwarned = self.language;
                    }
                    (None, _) => self.unwarned.extensions = ExtensionSet::default(),
                }
                self.scopes.forget_words();
                ast::Directive::Extension { name, behavior: self.ast.names.intern(behavior.name()) }
            }
        }
    }

    fn invariant_all(&mut self, span: Span) {
        if self.at_least(300, 0) && self.language.stage == shaderlens_base::Stage::Fragment {
            self.error(span, "`#pragma STDGL invariant(all)` is not allowed in a fragment shader");
        }
        self.ast.invariant_all = true;
    }
}
