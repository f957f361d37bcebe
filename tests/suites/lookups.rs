//! Every texture lookup that the harness has a texture for, drawn from our SPIR-V and from the source on Mesa.
//! Each component of the coordinates has its own value, so one that is misplaced changes the picture.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use shaderlens_base::{Dialect, ExtensionSet, Language, Stage, Version};
use shaderlens_builtins::{ArgumentRule, Function, Parameter, Signature};
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Picture, Scene, Shader, Suite, Verdict, gl, vulkan};
use shaderlens_types::{Dim, Scalar, Type};

use crate::compiler;

/// More than any function has overloads: each is drawn in a column of its own.
const WIDTH: u32 = 32;

fn has_texture(signature: &Signature) -> bool {
    let Type::Image(image) = signature.parameters[0].ty else { return false };
    !image.multisampled
        && (image.dim == Dim::D2 || matches!(image.dim, Dim::D3 | Dim::Cube) && !image.arrayed)
}

fn argument(index: usize, Parameter { ty, array_len, rule, .. }: Parameter) -> String {
    let first = |components: &str| format!("{ty}({components})");
    match (index, ty.scalar()) {
        (0, _) => format!("a_{ty}"),
        _ if array_len > 0 => "ivec2[](ivec2(0, 1), ivec2(2, -1), ivec2(-2, 3), ivec2(1, 0))".to_owned(),
        _ if matches!(rule, ArgumentRule::TexelOffset | ArgumentRule::GatherOffset) => {
            first("ivec3(1, -1, 2)")
        }
        (1, Some(Scalar::Float)) => first("vec4(0.27 + 0.19 * gl_FragCoord.y, 0.43, 0.58, 0.81)"),
        (1, _) => first("ivec3(2, 1, 0)"),
        (_, Some(Scalar::Int)) => "1".to_owned(),
        _ if ty == Type::FLOAT => "0.7".to_owned(),
        (2, _) => first("vec3(0.3, 0.0, 0.0)"),
        _ => first("vec3(0.0, 0.45, 0.0)"),
    }
}

fn case(function: Function, language: &Language) -> Option<Case> {
    let mut signatures = Vec::new();
    function.overloads(language, &mut signatures);
    signatures.retain(has_texture);
    assert!(signatures.len() <= WIDTH as usize, "{function}");
    let samplers: BTreeSet<String> =
        signatures.iter().map(|found| format!("uniform {0} a_{0};\n", found.parameters[0].ty)).collect();
    let mut text = format!("#version {}\n{}", language.version, String::from_iter(samplers));
    text += "out vec4 color;\nvoid main() {\n    vec4 texel;\n    color = vec4(0);\n";
    for (column, signature) in signatures.iter().enumerate() {
        let arguments: Vec<String> = signature
            .parameters
            .iter()
            .enumerate()
            .map(|(index, &parameter)| argument(index, parameter))
            .collect();
        // What the other channels of an old shadow lookup hold depends on the texture's state.
        let channels = if function.name().starts_with("shadow") { ".r" } else { "" };
        writeln!(text, "    texel = vec4({function}({}){channels});", arguments.join(", ")).ok();
        writeln!(text, "    if (int(gl_FragCoord.x) == {column}) color = texel;").ok();
    }
    (!signatures.is_empty())
        .then(|| Case::new(function.name(), vec![Shader::new(Stage::Fragment, text + "}\n")]))
}

/// Checks that `draw` gives what Mesa does, for each function.
pub fn judge(draw: impl Fn(&Case, &Scene) -> Verdict<Picture>) {
    let version = Version::from_number(400).expect("a version");
    let language = Language {
        version,
        stage: Stage::Fragment,
        dialect: Dialect::Gl,
        extensions: ExtensionSet::default(),
    };
    let lookups = Function::ALL.iter().filter(|function| function.lookup().is_some());
    Suite::new(lookups.filter_map(|&function| case(function, &language))).run(|case| {
        let scene = Scene::covering(WIDTH, 2);
        draw(case, &scene)?.matches(&gl::draw(&case.shaders, &scene)?, 0.02, 0)
    });
}

#[test]
fn draw_as_on_mesa() {
    judge(|case, scene| vulkan::draw(&compiler::spirv(&case.shaders)?, scene));
}
