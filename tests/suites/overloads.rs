//! A use of every overload and variable in the built-in tables, in the first version or extension that has it.
//! spirv-val judges what we make of each, and glslang whether it exists there.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write as _;

use shaderlens_base::{Dialect, Extension, ExtensionSet, Language, Requirement, Stage, Version};
use shaderlens_builtins::{ArgumentRule, BuiltinType, Function, Parameter, Signature, Variable, has_type};
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Shader, Suite, tools};
use shaderlens_types::{Direction, ImageKind, Scalar, Type};

use crate::compiler;

/// Each version alone, then each extension in its first versions, then those that add overloads only together.
fn languages() -> Vec<(Language, Vec<Extension>)> {
    let versions = || {
        Version::ES_NUMBERS.iter().chain(Version::DESKTOP_NUMBERS).filter_map(|&n| Version::from_number(n))
    };
    let mut bases: Vec<_> = versions().map(|version| (version, Dialect::Gl, Vec::new())).collect();
    let newest = versions().next_back().expect("a version");
    bases.push((newest, Dialect::Vulkan, Vec::new()));
    for &extension in Extension::ALL {
        let name = extension.names()[0];
        let dialect = if name.vulkan_only { Dialect::Vulkan } else { Dialect::Gl };
        let first =
            |es| versions().find(|version| version.is_es() == es && extension.name_in(*version).is_some());
        bases.extend(
            [true, false].into_iter().filter_map(first).map(|version| (version, dialect, vec![extension])),
        );
    }
    let is_combined = |extension: &Extension| {
        let name = extension.names()[0].name;
        ["subgroup", "arithmetic_types", "sparse", "samplerless", "int64"]
            .iter()
            .any(|part| name.contains(part))
    };
    bases.push((newest, Dialect::Vulkan, Extension::ALL.iter().copied().filter(is_combined).collect()));

    let in_each_stage = |(version, dialect, enabled): (Version, Dialect, Vec<Extension>)| {
        let mut extensions = ExtensionSet::default();
        enabled.iter().for_each(|&extension| extensions.enable(extension));
        Stage::ALL
            .iter()
            .map(move |&stage| (Language { version, stage, dialect, extensions }, enabled.clone()))
    };
    bases
        .into_iter()
        .flat_map(in_each_stage)
        .filter(|(language, _)| stage_layout(language).is_some())
        .collect()
}

/// What a shader of the language's stage must declare, if the language has that stage.
fn stage_layout(language: &Language) -> Option<&'static str> {
    let tessellation = Requirement::new(320, 400, &[Extension::TessellationShader]);
    let (requirement, layout) = match language.stage {
        Stage::Vertex | Stage::Fragment => return Some(""),
        Stage::TessControl => (tessellation, "layout(vertices = 3) out;"),
        Stage::TessEvaluation => (tessellation, "layout(triangles) in;"),
        Stage::Geometry => (
            Requirement::new(320, 150, &[Extension::GeometryShader]),
            "layout(points) in; layout(points, max_vertices = 1) out;",
        ),
        Stage::Compute => {
            (Requirement::new(310, 430, &[Extension::ComputeShader]), "layout(local_size_x = 1) in;")
        }
    };
    language.meets(requirement).then_some(layout)
}

/// A shader in the making.
struct Uses<'a> {
    language: &'a Language,
    globals: BTreeSet<String>,
    statements: String,
}

impl Uses<'_> {
    fn precision(&self, ty: Type) -> &'static str {
        if self.language.version.is_es() && ty.takes_precision() { "highp " } else { "" }
    }

    /// Declares a global of type `ty`, and gives its name.
    fn declare(&mut self, qualifiers: &str, role: &str, ty: Type) -> String {
        let name = format!("{role}_{ty}");
        self.globals.insert(format!("{qualifiers}{}{ty} {name};\n", self.precision(ty)));
        name
    }

    fn argument(&mut self, Parameter { ty, direction, array_len, rule }: Parameter) -> String {
        match (rule, ty) {
            (_, Type::String) => r#""%d\n", 1"#.to_owned(),
            (_, Type::Image(image)) if image.kind == ImageKind::Storage => {
                let format = if image.scalar == Scalar::Float {
                    "f"
                } else if image.scalar == Scalar::Int {
                    "i"
                } else {
                    "ui"
                };
                self.declare(&format!("layout(r32{format}) uniform "), "an", ty)
            }
            (_, Type::Image(image)) if image.kind == ImageKind::Subpass => {
                let index = 2 * image.scalar as u8 + u8::from(image.multisampled);
                self.declare(&format!("layout(input_attachment_index = {index}) uniform "), "a", ty)
            }
            (_, Type::AtomicCounter) => self.declare("layout(binding = 0) uniform ", "an", ty),
            (_, Type::RayQuery) => self.declare("", "a", ty),
            _ if ty.is_opaque() => self.declare("uniform ", "a", ty),
            _ if array_len > 0 => format!("{ty}[4]({ty}(0), {ty}(1), {ty}(2), {ty}(3))"),
            (ArgumentRule::Any, Type::Vector(_, size)) if direction == Direction::Out => {
                format!("{}.{}", self.declare("", "out", ty), &"wzyx"[4 - usize::from(size)..])
            }
            (ArgumentRule::Any, _) => self.declare("", "some", ty),
            (ArgumentRule::Interpolant, _) => self.declare("in ", "input", ty),
            (ArgumentRule::AtomicMemory, _) if self.language.stage == Stage::Compute => {
                self.declare("shared ", "shared", ty)
            }
            (ArgumentRule::AtomicMemory, _) => {
                self.globals
                    .insert(format!("buffer Holds_{ty} {{ {}{ty} stored_{ty}; }};\n", self.precision(ty)));
                format!("stored_{ty}")
            }
            _ => format!("{ty}(1)"),
        }
    }

    fn call(&mut self, function: Function, signature: &Signature) {
        let arguments: Vec<String> =
            signature.parameters.iter().map(|&parameter| self.argument(parameter)).collect();
        let target = match signature.result {
            ty if ty == Type::Void || !has_type(self.language, ty) => String::new(),
            ty => self.declare("", "some", ty) + " = ",
        };
        writeln!(self.statements, "    {target}{function}({});", arguments.join(", ")).ok();
    }

    fn read(&mut self, variable: Variable) {
        let Some(declaration) = variable.declaration(self.language) else { return };
        let element = if declaration.array.is_some() { "[0]" } else { "" };
        let member = match declaration.ty {
            BuiltinType::Plain(_) => String::new(),
            BuiltinType::Struct(fields) => format!(".{}", fields.fields[0].0),
            BuiltinType::PerVertex => ".gl_Position".to_owned(),
        };
        let target = self.declare("", "some", Type::FLOAT);
        writeln!(self.statements, "    {target} = float({variable}{element}{member});").ok();
    }

    fn into_case(self, enabled: &[Extension]) -> Case {
        let Language { version, stage, dialect, .. } = *self.language;
        let mut names: Vec<&str> =
            enabled.iter().filter_map(|extension| extension.name_in(version)).collect();
        let name = format!(
            "{}.{dialect}.{}.{stage}",
            version.number,
            if names.len() > 1 { "several" } else { names.first().unwrap_or(&"core") }
        );
        names.extend((dialect == Dialect::Vulkan).then_some("GL_KHR_vulkan_glsl"));
        let directives: String = names.iter().map(|name| format!("#extension {name} : enable\n")).collect();
        let layout = stage_layout(self.language).unwrap_or_default();
        let globals: String = self.globals.into_iter().collect();
        let text = format!(
            "#version {version}\n{directives}{layout}\n{globals}void main() {{\n{}}}\n",
            self.statements
        );
        Case::new(name, vec![Shader::new(stage, text)])
    }
}

/// Whether `language` has a buffer or shared variable for an atomic function to work on.
fn has_memory(language: &Language) -> bool {
    language.stage == Stage::Compute
        || language.meets(Requirement::new(310, 430, &[Extension::StorageBufferObject]))
}

/// One shader for each language that has something new.
pub fn cases() -> Vec<Case> {
    let (mut called, mut read, mut cases) = (HashSet::new(), HashSet::new(), Vec::new());
    for (language, enabled) in languages() {
        let mut uses = Uses { language: &language, globals: BTreeSet::new(), statements: String::new() };
        // An extension is tried for all that it adds to its version, even if a later version has that too.
        let origin = (language.version.is_es(), enabled.clone());
        let core =
            (!enabled.is_empty()).then(|| Language { extensions: ExtensionSet::default(), ..language });
        for &function in Function::ALL {
            // Lookups are lowered in another way in fragment shaders.
            let form = function.lookup().map(|_| language.stage == Stage::Fragment);
            let mut signatures = Vec::new();
            function.overloads(&language, &mut signatures);
            for signature in signatures {
                let needs_memory =
                    signature.parameters.iter().any(|it| it.rule == ArgumentRule::AtomicMemory);
                let types: Vec<Type> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
                let is_old = core.is_some_and(|core| {
                    function.exact(&core, &types).is_some() && types.iter().all(|&ty| has_type(&core, ty))
                });
                let is_usable = !needs_memory || has_memory(&language);
                if is_usable && !is_old && called.insert((origin.clone(), function, form, types)) {
                    uses.call(function, &signature);
                }
            }
        }
        for &variable in Variable::ALL {
            let is_old = core.is_some_and(|core| variable.declaration(&core).is_some());
            let stage = variable.value().is_empty().then_some(language.stage);
            if !is_old
                && variable.declaration(&language).is_some()
                && read.insert((origin.clone(), variable, stage))
            {
                uses.read(variable);
            }
        }
        cases.extend((!uses.statements.is_empty()).then(|| uses.into_case(&enabled)));
    }
    cases
}

#[test]
fn spirv_is_valid() {
    Suite::new(cases()).run(|case| compiler::gives_valid_spirv(&case.shaders));
}

/// What a specification has and glslang 16 lacks: the start of a case's name, and text in the statement.
const MISSING_IN_GLSLANG: &[(&str, &str)] = &[
    ("", "gl_NumSamples"),
    ("", "gl_MaxInputAttachments"),
    ("110", "Lod("),
    ("130", "ProgramTexelOffset"),
    ("130", "textureOffset(a_sampler2DArrayShadow"),
    ("140", "inverse("),
    ("460.vulkan", "= bitfield"),
    ("460.vulkan", "half"),
    ("460.vulkan.several.vert", "ClampARB("),
    ("460.vulkan", "ToHalf"),
    ("460.vulkan", "interpolateAtOffset(input_f"),
];

/// glslang lacks many extensions, and has others only in later versions, so it judges the newest version's alone.
#[test]
fn glslang_has_them_too() {
    let is_judged = |case: &Case| case.name.contains(".core.") || case.name.starts_with("460");
    Suite::new(cases().into_iter().filter(is_judged)).run(|case| {
        let is_missing = |line: &str| {
            MISSING_IN_GLSLANG.iter().any(|(start, text)| case.name.starts_with(start) && line.contains(text))
        };
        let text: String =
            case.shaders[0].text.split_inclusive('\n').filter(|line| !is_missing(line)).collect();
        let folder = tempfile::tempdir().expect("a temporary folder");
        let file = format!("shader.{}", case.shaders[0].stage);
        std::fs::write(folder.path().join(&file), text).expect("a temporary file");
        let mut command = tools::program("glslangValidator");
        command.current_dir(&folder).args(["-C", &file]);
        if case.name.contains(".vulkan.") {
            command.args(["--target-env", "vulkan1.2", "--aml", "--amb"]);
        }
        tools::run(&mut command).map(drop).map_err(|message| message.replacen('\n', " ", 1))
    });
}
