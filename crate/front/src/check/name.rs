//! Names: their spelling, their use as values, and what to say when one is unknown.

use shaderlens_ast::{Constness, Expr, ExprId, ExprKind, PrecisionSource, VariableId};
use shaderlens_base::{Language, Requirement, Span, StageSet, Symbol, closest_name, limits};
use shaderlens_builtins as builtins;
use shaderlens_types::{Flags, Scalar, Storage, Type};

use super::scope::Entity;
use super::{Checker, Name};
use crate::word::{self, Word};

/// What kind of thing an unknown name was used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    Function,
    Type,
}

/// What to write in place of a name from an older version or from HLSL, where the new name exists.
fn successor(name: &str) -> Option<&str> {
    Some(match name {
        "texture1D" | "texture2D" | "texture3D" | "textureCube" => "texture",
        "texture2DProj" | "texture3DProj" => "textureProj",
        "texture2DLod" | "textureCubeLod" | "texture2DLodEXT" | "textureCubeLodEXT" => "textureLod",
        "texture2DGradEXT" | "textureCubeGradEXT" => "textureGrad",
        "texture" | "tex2D" => "texture2D",
        "gl_FragDepthEXT" => "gl_FragDepth",
        "gl_VertexID" => "gl_VertexIndex",
        "gl_InstanceID" => "gl_InstanceIndex",
        "lerp" => "mix",
        "frac" => "fract",
        "fmod" => "mod",
        "atan2" => "atan",
        "rsqrt" => "inversesqrt",
        "float2" => "vec2",
        "float3" => "vec3",
        "float4" => "vec4",
        _ => return None,
    })
}

impl Checker<'_> {
    /// Checks the spelling of a name that the user declares.
    #[inline]
    pub(super) fn check_spelling(&mut self, name: Name) {
        let text = &self.ast[name.symbol];
        if text.starts_with("gl_") {
            let message = format!("`{text}` cannot be declared: names that start with `gl_` are reserved");
            self.error(name.span, message);
        } else if text.len() > limits::NAME_LENGTH {
            self.give_up(
                name.span,
                format!("this name is longer than {} characters, which is the limit", limits::NAME_LENGTH),
            );
        }
    }

    #[cold]
    pub fn keyword_as_name(&mut self, name: Name) {
        let class = if self.word(name.symbol) == Word::Reserved { "reserved" } else { "a keyword" };
        let (text, version) = (&self.ast[name.symbol], self.language.version);
        let message = format!("`{text}` is {class} in `#version {version}`, so it cannot be used as a name");
        self.error(name.span, message);
    }

    /// Whether `symbol` is undeclared, and a keyword in some other language.
    pub fn is_missing_keyword(&self, symbol: Symbol) -> bool {
        self.scopes.lookup(symbol).is_none() && word::row(&self.ast[symbol]).is_some()
    }

    /// A name used as a value.
    pub fn variable(&mut self, name: Name) -> ExprId {
        let what = match self
            .scopes
            .lookup(name.symbol)
            .or_else(|| self.builtin_variable(name).map(Entity::Variable))
        {
            Some(Entity::Variable(variable)) => return self.variable_node(variable, name.span),
            Some(Entity::Member(block, index)) => {
                let base = self.variable_node(block, name.span);
                return self.member_node(base, index, name.span);
            }
            Some(Entity::Block(_)) => "the name of a block; use its instance name, or its members directly",
            Some(Entity::Struct(_) | Entity::Reference(_)) => "a type, and a value is needed here",
            None if self.builtin_function(name.symbol).is_none() => {
                self.undeclared(name, Role::Variable);
                return self.error_node(&[], name.span);
            }
            Some(Entity::Function(_)) | None => "a function; call it with parentheses",
        };
        self.error(name.span, format!("`{}` is {what}", &self.ast[name.symbol]));
        self.error_node(&[], name.span)
    }

    fn variable_node(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.ast[id];
        let mut expr = Expr::new(ExprKind::Variable(id), variable.ty, span);
        (expr.precision, expr.precision_source) =
            (variable.qualifiers.precision, PrecisionSource::Declaration);
        if let Some(init) = variable.init
            && variable.qualifiers.flags.contains(Flags::CONST)
        {
            (expr.value, expr.constness) = (self.ast[init].value, self.ast[init].constness);
            if variable.qualifiers.storage == Storage::Global && self.is_specialization_constant(id) {
                expr.constness = expr.constness.min(Constness::Specialization);
            }
        }
        self.leaf(expr)
    }

    #[cold]
    pub fn unknown_type(&mut self, name: Name) {
        match self.scopes.lookup(name.symbol) {
            Some(entity) => {
                let (message, declared) =
                    (format!("`{}` is not a type", &self.ast[name.symbol]), self.declaration_span(entity));
                self.error(name.span, message).note_at(declared, "it is declared here");
            }
            None => self.undeclared(name, Role::Type),
        }
    }

    /// Reports an unknown name, with the reason if it exists elsewhere, or else the name that was probably meant.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, role: Role) {
        if self.sink().is_full() {
            self.error(name.span, "");
            return;
        }
        let text = self.ast[name.symbol].to_owned();
        let what = format!("`{text}`");
        let replacement = self.replacement(&text, role);
        let row =
            word::row(&text).filter(|_| role != Role::Variable || self.word(name.symbol) == Word::Reserved);
        let requirements: Vec<_> =
            match (builtins::Function::from_name(&text), builtins::Variable::from_name(&text)) {
                (Some(function), _) if role == Role::Function => function.requirements().collect(),
                (_, Some(variable)) => variable.requirements().collect(),
                _ => row.iter().map(|row| (row.needs, StageSet::ALL)).collect(),
            };
        let is_elsewhere = |(needs, _): &(Requirement, _)| *needs != Requirement::new(0, 0, &[]);
        let exists_elsewhere = requirements.iter().any(is_elsewhere);
        let error = if text == "gl_FragColor"
            && self.at_least(300, 140)
            && self.language.stage == shaderlens_base::Stage::Fragment
        {
            let message = format!("`gl_FragColor` no longer exists in `#version {}`", self.language.version);
            self.error(name.span, message)
                .note("declare an output, such as `out vec4 color;`, and write to that")
        } else if exists_elsewhere {
            self.missing_builtin(&requirements, &what, name.span)
        } else if self.word(name.symbol) == Word::Reserved {
            self.error(name.span, format!("{what} is a reserved word"))
        } else {
            let kind = match role {
                Role::Variable => "variable",
                Role::Function => "function",
                Role::Type => "type",
            };
            self.error(name.span, format!("there is no {kind} called {what}"))
        };
        let is_renamed = successor(&text) == replacement.as_deref();
        // A built-in of another version or stage is no misspelling of the one that it resembles.
        let is_misspelt = error.fix.is_none() && !(exists_elsewhere && text.starts_with("gl_"));
        if let Some(replacement) = replacement.filter(|_| is_renamed || is_misspelt) {
            error.fix(format!("use `{replacement}`"), name.span, replacement);
        }
    }

    /// Says why a built-in name that has one of `requirements` does not exist here.
    fn missing_builtin(
        &mut self,
        requirements: &[(Requirement, StageSet)],
        what: &str,
        span: Span,
    ) -> &mut shaderlens_base::Diagnostic {
        let Language { stage, version, dialect, .. } = self.language;
        let here: Vec<_> = requirements
            .iter()
            .filter(|(_, stages)| stages.contains(stage))
            .map(|&(needs, _)| needs)
            .collect();
        if here.is_empty() {
            self.error(span, format!("{what} does not exist in a {} shader", stage.description()))
        } else if here.iter().any(|&needs| self.language.meets(needs)) {
            self.error(
                span,
                format!("{what} does not exist here, in the {dialect} dialect of `#version {version}`"),
            )
        } else {
            self.unavailable(&here, what, span)
        }
    }

    /// The name that was most likely meant by `text`.
    fn replacement(&self, text: &str, role: Role) -> Option<String> {
        let language = &self.language;
        let mut known: Vec<&str> = Vec::new();
        known.extend(self.scopes.bound().filter_map(|(symbol, entity)| {
            let fits = match entity {
                Entity::Variable(_) | Entity::Member(..) => role == Role::Variable,
                Entity::Function(_) => role == Role::Function,
                Entity::Struct(_) | Entity::Reference(_) => role != Role::Variable,
                Entity::Block(_) => false,
            };
            fits.then(|| &self.ast[symbol])
        }));
        let sizes = |scalar| (1..=4).map(move |size| Type::vector(scalar, size));
        let types = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool].into_iter().flat_map(sizes);
        let types: Vec<_> = types
            .chain((2..=4).map(|size| Type::Matrix(Scalar::Float, size, size)))
            .map(|ty| ty.to_string())
            .collect();
        match role {
            Role::Variable => {
                let variables =
                    builtins::Variable::ALL.iter().filter(|found| found.declaration(language).is_some());
                known.extend(variables.map(|found| found.name()).chain(["true", "false"]));
            }
            Role::Function => {
                known.extend(
                    builtins::Function::ALL
                        .iter()
                        .filter(|found| found.is_available(language))
                        .map(|found| found.name()),
                );
            }
            Role::Type => {
                known.extend(["void", "sampler2D", "samplerCube", "uniform", "const", "return", "precision"])
            }
        }
        if role != Role::Variable {
            known.extend(
                types
                    .iter()
                    .map(String::as_str)
                    .filter(|name| matches!(word::classify(name, language), Word::Type(_))),
            );
        }
        let is_vertex = language.stage == shaderlens_base::Stage::Vertex;
        let found = match text {
            "attribute" => Some("in"),
            "varying" => Some(if is_vertex { "out" } else { "in" }),
            "tex2D" if known.contains(&"texture") => Some("texture"),
            _ => successor(text)
                .filter(|name| known.contains(name))
                .or_else(|| closest_name(text, &mut known.iter().copied())),
        };
        found.map(str::to_owned)
    }
}
