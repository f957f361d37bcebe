//! Tells a shader's stage and dialect from the words that it uses.

use shaderlens_base::{Id, Span, Stage, Symbol};

use crate::preprocessor::Preprocessor;
use crate::{Punct, Token, TokenKind};

/// Words that give a stage away. Stages come before those whose words they share.
const STAGE_WORDS: [(Stage, &str); 6] = [
    (
        Stage::Compute,
        "local_size_x local_size_y local_size_z local_size_x_id gl_GlobalInvocationID gl_LocalInvocationID \
         gl_LocalInvocationIndex gl_WorkGroupID gl_NumWorkGroups gl_WorkGroupSize",
    ),
    (Stage::Geometry, "EmitVertex EndPrimitive EmitStreamVertex gl_PrimitiveIDIn"),
    (
        Stage::TessEvaluation,
        "gl_TessCoord equal_spacing fractional_even_spacing fractional_odd_spacing isolines",
    ),
    (Stage::TessControl, "gl_out gl_TessLevelOuter gl_TessLevelInner gl_InvocationID"),
    (
        Stage::Vertex,
        "gl_Position gl_PointSize gl_VertexID gl_InstanceID gl_VertexIndex gl_InstanceIndex gl_Vertex attribute \
         ftransform",
    ),
    (
        Stage::Fragment,
        "gl_FragCoord gl_FragColor gl_FragData gl_FragDepth gl_FrontFacing gl_PointCoord gl_SampleID discard \
         dFdx dFdy fwidth subpassLoad early_fragment_tests",
    ),
];

/// Layout qualifiers that give a stage away, but are ordinary names anywhere else.
const STAGE_LAYOUTS: [(Stage, &str); 3] =
    [(Stage::Geometry, "max_vertices"), (Stage::TessEvaluation, "quads"), (Stage::TessControl, "vertices")];

const VULKAN_LAYOUTS: [&str; 7] = [
    "set",
    "push_constant",
    "constant_id",
    "input_attachment_index",
    "local_size_x_id",
    "local_size_y_id",
    "local_size_z_id",
];

impl Token {
    pub(crate) fn name(self) -> Option<Symbol> {
        match self.kind {
            TokenKind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn is(self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }
}

impl Preprocessor<'_, '_> {
    /// Whether `word` is among the tokens.
    pub fn uses(&self, word: &str) -> bool {
        self.names.get(word).is_some_and(|word| self.tokens.iter().any(|token| token.name() == Some(word)))
    }

    /// Whether `word` is a qualifier in some `layout(...)`.
    fn uses_layout(&self, word: &str) -> bool {
        let (Some(word), Some(layout)) = (self.names.get(word), self.names.get("layout")) else {
            return false;
        };
        let mut depth = 0;
        self.tokens.windows(2).any(|pair| {
            if pair[1].is(Punct::LeftParen) && (depth > 0 || pair[0].name() == Some(layout)) {
                depth += 1;
            } else if pair[1].is(Punct::RightParen) && depth > 0 {
                depth -= 1;
            }
            depth == 1
                && pair[1].name() == Some(word)
                && (pair[0].is(Punct::LeftParen) || pair[0].is(Punct::Comma))
        })
    }

    /// The stage. If it is in doubt, a warning at `span` says what was assumed.
    pub fn detect_stage(&mut self, span: Span) -> Stage {
        let evidence = |wanted: Stage| {
            let words = STAGE_WORDS.iter().filter(|row| row.0 == wanted).flat_map(|row| row.1.split(' '));
            let layouts = STAGE_LAYOUTS.iter().filter(|row| row.0 == wanted).map(|row| row.1);
            words.filter(|word| self.uses(word)).chain(layouts.filter(|word| self.uses_layout(word))).next()
        };
        let found = STAGE_WORDS.iter().find_map(|&(stage, _)| Some((stage, evidence(stage)?)));
        let (stage, doubt) = match (found, evidence(Stage::Fragment)) {
            (None, _) => (Stage::Fragment, "nothing in this shader tells its stage".to_owned()),
            (Some((Stage::Vertex, first)), Some(second)) => {
                (Stage::Vertex, format!("this shader uses both `{first}` and `{second}`"))
            }
            (Some((stage, _)), _) => return stage,
        };
        if !self.stopped {
            let message = format!("{doubt}, so it is taken for a {} shader", stage.description());
            self.diagnostics
                .warning(span, message)
                .note("choose the stage, or give the file an extension such as `.vert`");
        }
        stage
    }

    /// Whether the shader uses something that only Vulkan has.
    pub fn uses_vulkan(&self) -> bool {
        self.version.at_least(310, 140)
            && (VULKAN_LAYOUTS.iter().any(|word| self.uses_layout(word))
                || ["gl_VertexIndex", "gl_InstanceIndex"].iter().any(|word| self.uses(word))
                || self.declares_vulkan_opaque())
    }

    /// In GL these types' names are free, so one counts only where it is used as a type that no struct declares.
    fn declares_vulkan_opaque(&self) -> bool {
        let mut candidates =
            (0..self.names.len()).map(Symbol::from_index).filter(|&name| is_vulkan_opaque(&self.names[name]));
        candidates.any(|opaque| {
            let first = self
                .tokens
                .windows(3)
                .find(|three| three[1].name() == Some(opaque) && starts_declarator(three));
            first.is_some_and(|three| three[0].name().is_none_or(|before| &self.names[before] != "struct"))
        })
    }
}

fn starts_declarator(three: &[Token]) -> bool {
    three[2].name().is_some() || three[2].is(Punct::LeftBrace)
}

fn is_vulkan_opaque(name: &str) -> bool {
    let unprefixed = name.strip_prefix(['i', 'u']).unwrap_or(name);
    match unprefixed.strip_prefix("texture") {
        Some(shape) => {
            matches!(
                shape.strip_suffix("Array").unwrap_or(shape),
                "1D" | "2D" | "3D" | "Cube" | "2DMS" | "2DRect" | "Buffer"
            )
        }
        None => {
            matches!(name, "sampler" | "samplerShadow")
                || matches!(unprefixed, "subpassInput" | "subpassInputMS")
        }
    }
}
