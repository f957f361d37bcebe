//! Recognises Shadertoy code, and writes the prelude and epilogue that make it a whole fragment shader.

use shaderlens_base::{Diagnostic, FileId, Profile, Sources, Span, Stage, Version};

use crate::Punct;
use crate::define::Meaning;
use crate::preprocessor::{Preprocessor, Setup};

/// The uniforms of Shadertoy's image pass, without the channels: type, name and array suffix.
const UNIFORMS: [(&str, &str, &str); 10] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
];

const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// Names from the site's WebGL 1 days, which older code still uses, and today's.
const FORMER_NAMES: [(&str, &str); 5] = [
    ("iGlobalTime", "iTime"),
    ("texture2D", "texture"),
    ("textureCube", "texture"),
    ("texture2DLodEXT", "textureLod"),
    ("textureCubeLodEXT", "textureLod"),
];

/// The user's macros apply here too, so this has no swizzle or short name that one of them could replace.
/// Like the site, it shows every pixel as opaque.
const EPILOGUE: &str = "\
void main() {
    vec4 shadertoy_color = vec4(0.0, 0.0, 0.0, 1.0);
    vec2 shadertoy_coord = vec2(gl_FragCoord);
    mainImage(shadertoy_color, shadertoy_coord);
    shadertoy_output = vec4(vec3(shadertoy_color), 1.0);
}
";

/// The epilogue's place, and the places in the user's code that its errors are really about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Epilogue {
    pub span: Span,
    entry: Span,
    last_token: Span,
}

impl Epilogue {
    /// An error in the call is one in `mainImage`; any other comes from something that the user's code left open.
    pub fn relocate(self, diagnostic: &mut Diagnostic, sources: &Sources) {
        let found = diagnostic.span;
        if sources.text(found).contains("mainImage") {
            diagnostic.span = self.entry;
            diagnostic.note_at(found, "it is called by the `main` that is added to Shadertoy code");
        } else {
            diagnostic.span = self.last_token;
            let message =
                "the `main` that is added to Shadertoy code cannot follow this; a `}` may be missing";
            let original = std::mem::replace(&mut diagnostic.message, message.to_owned());
            diagnostic.note_at(found, original);
        }
        diagnostic.fix.take_if(|fix| self.span.contains(fix.span));
    }
}

impl Preprocessor<'_, '_> {
    /// Notes what the epilogue `file` will follow, when the user's code has been read.
    pub fn record_epilogue(&mut self, file: FileId) {
        let end = Span::at(self.sources[self.setup.main].span().end);
        let written = &self.tokens[self.file.first_token..];
        let last_token = written.last().map_or(end, |token| token.span);
        let name = self.names.intern("mainImage");
        let entry = match self.macros.meaning(name, &self.names) {
            Meaning::Macro(id) => self.macros.definitions[id].span,
            _ => written.iter().find(|token| token.name() == Some(name)).map_or(end, |token| token.span),
        };
        self.record.epilogue = Some(Epilogue { span: self.sources[file].span(), entry, last_token });
    }

    /// The setup for reading this shader as Shadertoy code, if it has a `mainImage` and no `main`.
    pub fn shadertoy_setup(&mut self) -> Option<Setup> {
        let entry = self.names.get("mainImage")?;
        let fits = self.setup.shadertoy.is_none()
            && self.setup.stage.is_none_or(|stage| stage == Stage::Fragment)
            && (self.version_span.is_none() || self.version.at_least(300, 130))
            && (self.is_defined(entry) || self.uses("mainImage"))
            && !self.uses("main");
        if !fits {
            return None;
        }
        let prelude = self.prelude();
        let files = [
            self.sources.add("<shadertoy prelude>", prelude),
            self.sources.add("<shadertoy epilogue>", EPILOGUE),
        ];
        let default_version = Version { number: 300, profile: Profile::Es };
        Some(Setup { shadertoy: Some(files), stage: Some(Stage::Fragment), default_version, ..self.setup })
    }

    fn prelude(&mut self) -> String {
        let mut text =
            String::from("precision highp float;\nprecision highp int;\nprecision highp sampler3D;\n");
        let channels = CHANNELS.map(|name| (self.channel_type(name), name, ""));
        for (ty, name, suffix) in UNIFORMS.into_iter().chain(channels) {
            if !self.has_own(name) {
                let precision = if ty.starts_with("sampler") { "highp " } else { "" };
                text.extend(["uniform ", precision, ty, " ", name, suffix, ";\n"]);
            }
        }
        text.push_str("out vec4 shadertoy_output;\n");
        let former = FORMER_NAMES.into_iter().filter(|(name, _)| self.uses(name)).collect::<Vec<_>>();
        for (name, body) in former.into_iter().chain([("HW_PERFORMANCE", "1")]) {
            if !self.has_own(name) {
                text.extend(["#define ", name, " ", body, "\n"]);
            }
        }
        text
    }

    /// Whether the user's code makes `word` a macro or declares it outside functions, as ported code often does.
    fn has_own(&mut self, word: &str) -> bool {
        let Some(name) = self.names.get(word) else { return false };
        let mut depth = 0;
        let is_declared = self.tokens.windows(2).any(|pair| {
            depth += i32::from(pair[0].is(Punct::LeftBrace) || pair[0].is(Punct::LeftParen));
            depth -= i32::from(pair[0].is(Punct::RightBrace) || pair[0].is(Punct::RightParen));
            depth == 0 && pair[0].name().is_some() && pair[1].name() == Some(name)
        });
        is_declared || self.is_defined(name)
    }
}
