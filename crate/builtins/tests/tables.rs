//! The tables against facts from the specifications, and their two ways of finding overloads against each other.

use shaderlens_base::Stage::{Fragment, Geometry, TessControl, Vertex};
use shaderlens_base::{Dialect, Extension, ExtensionSet, Language, Profile, Stage, Version};
use shaderlens_builtins::{
    BuiltinStruct, Function, Lookup, Reduction, ResultPrecision, Scan, Signature, Variable,
    per_vertex_members,
};
use shaderlens_types::{Dim, Image, ImageKind, Precision, Scalar, Storage, Type};

fn gl(number: u16, stage: Stage, enabled: &[Extension]) -> Language {
    let mut extensions = ExtensionSet::default();
    enabled.iter().for_each(|&extension| extensions.enable(extension));
    Language { version: Version::from_number(number).unwrap(), stage, dialect: Dialect::Gl, extensions }
}

fn vulkan(number: u16, stage: Stage, enabled: &[Extension]) -> Language {
    Language { dialect: Dialect::Vulkan, ..gl(number, stage, enabled) }
}

fn signatures(function: Function, language: &Language) -> Vec<Signature> {
    let mut signatures = Vec::new();
    function.overloads(language, &mut signatures);
    signatures
}

fn overloads(function: Function, language: &Language) -> Vec<String> {
    let describe = |signature: &Signature| {
        let parameters: Vec<String> = signature.parameters.iter().map(ToString::to_string).collect();
        format!("{}({})", signature.result, parameters.join(", "))
    };
    signatures(function, language).iter().map(describe).collect()
}

const VEC2: Type = Type::Vector(Scalar::Float, 2);
const SAMPLER: Type = Type::Image(Image::new(ImageKind::Combined, Dim::D2));

#[test]
fn names_lead_back_to_their_variants() {
    for &function in Function::ALL {
        assert_eq!(Function::from_name(function.name()), Some(function));
        assert_eq!(function.canonical().canonical(), function.canonical());
    }
    for &variable in Variable::ALL {
        assert_eq!(Variable::from_name(variable.name()), Some(variable));
    }
    for name in ["", "average", "Sin", "textur", "gl_", "gl_position"] {
        assert_eq!((Function::from_name(name), Variable::from_name(name)), (None, None));
    }
}

#[test]
fn each_overload_is_the_exact_match_for_its_own_parameters() {
    let plain =
        Version::ES_NUMBERS.iter().chain(Version::DESKTOP_NUMBERS).map(|&number| gl(number, Vertex, &[]));
    let extended =
        [gl(100, Fragment, &[]), gl(460, Fragment, Extension::ALL), vulkan(460, Fragment, Extension::ALL)];
    for language in plain.chain(extended) {
        for &function in Function::ALL {
            let signatures = signatures(function, &language);
            assert_eq!(
                function.is_available(&language),
                !signatures.is_empty(),
                "{function} in {}",
                language.version
            );
            for signature in signatures {
                let types: Vec<Type> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
                assert_eq!(function.exact(&language, &types), Some(signature), "{function}");
            }
        }
    }
}

#[test]
fn generic_rows_tie_their_sizes_together() {
    let es100 = gl(100, Vertex, &[]);
    let steps = ["float(float, float)", "vec2(vec2, vec2)", "vec3(vec3, vec3)", "vec4(vec4, vec4)"];
    let scalar_edges = ["vec2(float, vec2)", "vec3(float, vec3)", "vec4(float, vec4)"];
    assert_eq!(overloads(Function::Step, &es100), [&steps[..], &scalar_edges].concat());
    assert_eq!(
        overloads(Function::MatrixCompMult, &es100),
        ["mat2(mat2, mat2)", "mat3(mat3, mat3)", "mat4(mat4, mat4)"]
    );
    assert_eq!(Function::Min.exact(&es100, &[VEC2, Type::VEC4]), None);
    assert_eq!(Function::Min.exact(&es100, &[Type::FLOAT, VEC2]), None);
    assert_eq!(Function::Min.exact(&es100, &[Type::INT, Type::INT]), None);
    assert_eq!(Function::LessThan.exact(&es100, &[Type::FLOAT, Type::FLOAT]), None);
    let outer = Function::OuterProduct.exact(&gl(300, Vertex, &[]), &[Type::VEC4, VEC2]).unwrap();
    assert_eq!(outer.result.to_string(), "mat2x4");
}

#[test]
fn lookups_follow_the_stage_and_the_version() {
    let with_bias = ["vec4(sampler2D, vec2)", "vec4(sampler2D, vec2, float)"];
    assert_eq!(overloads(Function::Texture2D, &gl(100, Fragment, &[])), with_bias);
    assert_eq!(overloads(Function::Texture2D, &gl(100, Vertex, &[])), with_bias[..1]);
    assert!(!Function::Texture2DLod.is_available(&gl(100, Fragment, &[])));
    assert!(Function::Texture2DLodEXT.is_available(&gl(100, Fragment, &[Extension::TextureLod])));
    assert!(!Function::Texture2D.is_available(&gl(300, Fragment, &[])));
    let mut desktop = gl(420, Fragment, &[]);
    assert!(!Function::Texture2D.is_available(&desktop));
    desktop.version.profile = Profile::Compatibility;
    assert!(Function::Texture2D.is_available(&desktop));
    let gathers = overloads(Function::TextureGatherOffsets, &gl(320, Fragment, &[]));
    assert!(gathers.contains(&"uvec4(usampler2DArray, vec3, ivec2[4], int)".to_owned()));
}

#[test]
fn spellings_translate_between_versions() {
    let arguments = [SAMPLER, VEC2, Type::FLOAT];
    let spelling = |function: Function, language| function.spelling_in(&language, &arguments);
    assert_eq!(spelling(Function::Texture2DLodEXT, gl(300, Fragment, &[])), Some(Function::TextureLod));
    assert_eq!(spelling(Function::TextureLod, gl(100, Vertex, &[])), Some(Function::Texture2DLod));
    assert_eq!(spelling(Function::TextureLod, gl(100, Fragment, &[])), None);
}

#[test]
fn unusual_widths_need_their_extensions() {
    let half = [Type::Scalar(Scalar::Half)];
    let has = |function: Function, enabled| function.exact(&vulkan(450, Vertex, enabled), &half).is_some();
    assert!(!has(Function::Sin, &[Extension::Storage16]));
    assert!(has(Function::Sin, &[Extension::ExplicitTypes]));
    assert!(!has(Function::SubgroupAdd, &[Extension::Float16, Extension::SubgroupArithmetic]));
    assert!(has(
        Function::SubgroupAdd,
        &[Extension::Float16, Extension::SubgroupArithmetic, Extension::SubgroupFloat16]
    ));
}

#[test]
fn results_take_their_precision_as_es_says() {
    let precision = |function: Function, number, types| {
        function.exact(&gl(number, Vertex, &[]), types).unwrap().precision
    };
    assert_eq!(precision(Function::Texture, 300, &[SAMPLER, VEC2]), ResultPrecision::Arguments(0b1));
    assert_eq!(precision(Function::BitfieldInsert, 310, &[Type::INT; 4]), ResultPrecision::Arguments(0b11));
    assert_eq!(precision(Function::BitCount, 310, &[Type::INT]), ResultPrecision::Fixed(Precision::Low));
    assert_eq!(precision(Function::BitCount, 450, &[Type::INT]), ResultPrecision::Fixed(Precision::High));
}

#[test]
fn families_are_known_by_their_facts() {
    assert_eq!(Function::Shadow2DProjGradARB.lookup(), Some(Lookup::PROJ | Lookup::GRAD));
    assert_eq!(Function::SparseTexelFetchARB.lookup(), Some(Lookup::SPARSE | Lookup::FETCH));
    assert_eq!(Function::TextureQueryLOD.lookup(), None);
    assert_eq!(Function::SubgroupExclusiveMin.subgroup_arithmetic(), Some((Reduction::Min, Scan::Exclusive)));
    assert_eq!(Function::SubgroupAny.subgroup_arithmetic(), None);
    for &function in Function::ALL {
        let name = function.name();
        let moves_bits = name.contains("BitsTo")
            || name.contains("pack") && !name.contains("norm") && !name.contains("Half");
        assert_eq!(function.reinterprets_bits(), moves_bits, "{name}");
    }
    let with_effects =
        [Function::Modf, Function::ImageAtomicAdd, Function::AtomicCounterIncrement, Function::Barrier];
    assert!(with_effects.iter().all(|function| function.has_side_effects()));
    assert!(
        ![Function::AtomicCounter, Function::ImageLoad].iter().any(|function| function.has_side_effects())
    );
}

#[test]
fn variables_follow_the_language() {
    let draw_buffers = |enabled| {
        let language = gl(100, Fragment, enabled);
        let limit = Variable::MaxDrawBuffers.declaration(&language).unwrap().value[0];
        (limit, Variable::FragData.declaration(&language).unwrap().array)
    };
    assert_eq!(draw_buffers(&[]), (1, Some(1)));
    assert_eq!(draw_buffers(&[Extension::DrawBuffers]), (8, Some(8)));
    let precision = |number| Variable::FragCoord.declaration(&gl(number, Fragment, &[])).unwrap().precision;
    assert_eq!([100, 300, 330].map(precision), [Some(Precision::Medium), Some(Precision::High), None]);
    let lights = |number| BuiltinStruct::from_name("gl_LightProducts", &gl(number, Vertex, &[]));
    assert_eq!((lights(120).map(|found| found.fields.len()), lights(150)), (Some(3), None));
    assert!(Variable::VertexID.declaration(&vulkan(450, Vertex, &[])).is_none());
    assert_eq!(
        (Variable::VertexIndex.dialect(), Variable::Position.dialect()),
        (Some(Dialect::Vulkan), None)
    );
    assert!(Variable::Position.declaration(&gl(450, TessControl, &[])).is_none());
}

#[test]
fn per_vertex_blocks_hold_what_the_language_has() {
    let members = |language, storage| -> Vec<&str> {
        per_vertex_members(&language, storage).map(|(variable, _)| variable.name()).collect()
    };
    assert_eq!(members(gl(320, Geometry, &[]), Storage::Input), ["gl_Position"]);
    assert_eq!(
        members(gl(320, Geometry, &[Extension::GeometryPointSize]), Storage::Input),
        ["gl_Position", "gl_PointSize"]
    );
    assert_eq!(
        members(gl(400, TessControl, &[]), Storage::Output),
        ["gl_Position", "gl_PointSize", "gl_ClipDistance"]
    );
    assert_eq!(
        members(gl(150, Vertex, &[Extension::Compatibility]), Storage::Output).last(),
        Some(&"gl_FogFragCoord")
    );
    assert!(members(gl(450, Vertex, &[]), Storage::Input).is_empty());
    assert!(members(gl(450, Fragment, &[]), Storage::Input).is_empty());
}
