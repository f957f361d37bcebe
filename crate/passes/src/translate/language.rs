//! The language that a shader is translated to, and what that has.

use shaderlens_ast::{Ast, Directive, ExprId, ExprKind, StmtId, StmtKind};
use shaderlens_base::{Dialect, Extension, ExtensionSet, Language, Span, Version};
use shaderlens_builtins::{self as builtins, Function};
use shaderlens_types::Type;
use smallvec::SmallVec;

use crate::{Context, Format, GlslVersion};

/// The language to translate `ast` to, with those of its extensions that carry over. `None` if it is there.
pub(super) fn target_of(ast: &Ast, context: &Context<'_>) -> Option<Language> {
    let from = ast.language;
    let mut to =
        chosen(&from, context).filter(|to| (to.version, to.dialect) != (from.version, from.dialect))?;
    let bare = to;
    for extension in ast.items.iter().filter_map(|&item| carried_over(ast, item, &bare)) {
        to.extensions.enable(extension);
    }
    Some(to)
}

/// The language that the user asked for, without extensions.
fn chosen(from: &Language, context: &Context<'_>) -> Option<Language> {
    let (number, dialect) =
        match context.target.glsl_version.filter(|_| context.target.format == Format::Glsl)? {
            GlslVersion::Es100 => (100, Dialect::Gl),
            GlslVersion::Es300 => (300, Dialect::Gl),
            GlslVersion::Es310 => (310, Dialect::Gl),
            GlslVersion::Es320 => (320, Dialect::Gl),
            GlslVersion::Desktop330 => (330, Dialect::Gl),
            GlslVersion::Desktop450 => (450, Dialect::Gl),
            GlslVersion::Desktop460 => (460, Dialect::Gl),
            GlslVersion::Vulkan if from.dialect == Dialect::Vulkan && from.version.at_least(310, 450) => {
                (from.version.number, Dialect::Vulkan)
            }
            GlslVersion::Vulkan => (from.version.number.max(450), Dialect::Vulkan),
        };
    let version = Version::from_number(number)?;
    Some(Language { version, stage: from.stage, dialect, extensions: ExtensionSet::default() })
}

/// The target, if it is ES 1.00 and the shader is not.
pub(super) fn es100_target(ast: &Ast, context: &Context<'_>) -> Option<Language> {
    target_of(ast, context).filter(is_es100)
}

pub(super) fn is_es100(language: &Language) -> bool {
    language.version.number == 100
}

/// Whether the shader is leaving Vulkan's dialect.
pub(super) fn leaves_vulkan(ast: &Ast, context: &Context<'_>) -> bool {
    ast.language.dialect == Dialect::Vulkan
        && target_of(ast, context).is_some_and(|to| to.dialect == Dialect::Gl)
}

/// Whether the output is OpenGL's GLSL in a version that has `builtin`, so that nothing need take its place.
pub(crate) fn target_keeps(ast: &Ast, context: &Context<'_>, builtin: builtins::Variable) -> bool {
    let keeps = |to: Language| match builtin {
        // Core profiles have these only as deprecated, and Apple's not at all.
        builtins::Variable::FragColor | builtins::Variable::FragData => is_es100(&to),
        _ => variable_spelling(builtin, &widest(&to)).is_some(),
    };
    chosen(&ast.language, context).is_some_and(|to| to.dialect == Dialect::Gl && keeps(to))
}

/// The extension that `item` enables, if it is a directive that is to stay in language `to`.
pub(super) fn carried_over(ast: &Ast, item: StmtId, to: &Language) -> Option<Extension> {
    let StmtKind::Directive(Directive::Extension { name, behavior }) = ast[item].kind else { return None };
    let (extension, row) = Extension::from_name(&ast[name])?;
    let stays = &ast[behavior] != "disable" && row.versions.contains(to.version) && is_usable(extension, to);
    stays.then_some(extension)
}

/// Whether translated shaders may use `extension`.
pub(super) fn is_usable(extension: Extension, to: &Language) -> bool {
    use Extension::*;
    let is_vulkan = to.dialect == Dialect::Vulkan;
    match extension {
        // These only bring back old spellings, which core profiles refuse.
        Compatibility | GpuShader4 | TextureArray | TextureLodArb | TextureRectangle | DrawBuffersArb
        | DrawInstanced => false,
        // OpenGL's drivers lack these.
        ControlFlowAttributes => is_vulkan,
        ExplicitTypes | Int8 | Int16 | Int32 | Int64 | Float16 | Float32 | Float64 => is_vulkan,
        // WebGL lacks it, and matching by name does as well.
        SeparateShaderObjects => !to.version.is_es(),
        ImageExternal => is_es100(to),
        _ => extension
            .names()
            .iter()
            .any(|row| row.versions.contains(to.version) && (is_vulkan || !row.vulkan_only)),
    }
}

/// `to` with every extension that it could be given.
pub(super) fn widest(to: &Language) -> Language {
    let mut widest = *to;
    let usable =
        |&&extension: &&Extension| is_usable(extension, to) && extension.name_in(to.version).is_some();
    Extension::ALL.iter().filter(usable).for_each(|&extension| widest.extensions.enable(extension));
    widest
}

/// Adds the directive that enables `extension` in `version`, and returns the extension's name there.
pub(super) fn enable(ast: &mut Ast, extension: Extension, version: Version) -> Option<&'static str> {
    let text = extension.name_in(version)?;
    let directive =
        Directive::Extension { name: ast.names.intern(text), behavior: ast.names.intern("require") };
    let item = ast.build(Span::NONE).stmt(StmtKind::Directive(directive));
    ast.items.insert(0, item);
    ast.language.extensions.enable(extension);
    Some(text)
}

/// Whether `language` has whole values of type `ty`.
pub(super) fn has_values_of(ast: &Ast, language: &Language, ty: Type) -> bool {
    let facts = ast.facts(ty);
    builtins::has_type(language, ast.innermost(ty))
        && !(facts.has_array && is_es100(language))
        && !facts.has_scalar(|scalar| !builtins::has_type(language, Type::Scalar(scalar)))
}

/// The types of the operands of `expr`, as the tables of built-ins take them.
pub(super) fn operand_types(ast: &Ast, expr: ExprId) -> SmallVec<[Type; 4]> {
    let mut types = SmallVec::new();
    ast.for_each_operand(expr, |operand| types.push(ast.innermost(ast[operand].ty)));
    types
}

/// What `language` calls the built-in function that `call` calls, if it has that overload.
pub(super) fn function_spelling(ast: &Ast, call: ExprId, language: &Language) -> Option<Function> {
    let ExprKind::Builtin { function, .. } = ast[call].kind else { return None };
    // It takes any arguments, so it has no overloads to match.
    if function == Function::DebugPrintfEXT {
        return Some(function);
    }
    let preferred = match function.canonical() {
        // Not every driver lets the extension bring the later name.
        Function::TextureQueryLod if !language.version.at_least(0, 400) => Function::TextureQueryLOD,
        canonical => canonical,
    };
    preferred.spelling_in(language, &operand_types(ast, call))
}

/// What `language` calls `builtin`, if it has it.
pub(super) fn variable_spelling(
    builtin: builtins::Variable,
    language: &Language,
) -> Option<builtins::Variable> {
    use builtins::Variable::{InstanceID, InstanceIndex, VertexID, VertexIndex};
    let meaning = |variable: builtins::Variable| match variable.canonical() {
        VertexIndex => VertexID,
        InstanceIndex => InstanceID,
        canonical => canonical,
    };
    let synonyms =
        builtins::Variable::ALL.iter().copied().filter(|&other| meaning(other) == meaning(builtin));
    [builtin].into_iter().chain(synonyms).find(|spelling| spelling.declaration(language).is_some())
}

/// Whether `expr` applies one of the operators on integers that ES 1.00 lacks.
pub(super) fn is_integer_operator(ast: &Ast, expr: ExprId) -> bool {
    use shaderlens_types::BinaryOp::{BitAnd, BitOr, BitXor, Modulo, ShiftLeft, ShiftRight};
    match ast[expr].kind {
        ExprKind::Binary(op, ..) | ExprKind::Assign(Some(op), ..) => {
            matches!(op, Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
        }
        kind => matches!(kind, ExprKind::Unary(shaderlens_types::UnaryOp::Complement, _)),
    }
}
