//! The words that belong to a language, and so say nothing about a shader's author.

use shaderlens_ast::Swizzle;
use shaderlens_builtins::Function;
use shaderlens_driver::SourceLanguage;

use super::token::is_keyword;

/// WGSL's keywords, types, enumerants, built-in values and functions, as far as GLSL has not the same.
const WGSL: &str = "alias const_assert continuing diagnostic enable fn let loop override requires var \
    array atomic ptr sampler_comparison function private workgroup storage read write read_write \
    perspective linear center first either off info warning error derivative_uniformity subgroup_uniformity \
    position vertex_index instance_index clip_distances front_facing frag_depth sample_index sample_mask \
    local_invocation_id local_invocation_index global_invocation_id workgroup_id num_workgroups \
    subgroup_invocation_id subgroup_size subgroups dual_source_blending old_value exchanged whole \
    arrayLength atan2 bitcast countLeadingZeros countOneBits countTrailingZeros dot4I8Packed dot4U8Packed \
    dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine extractBits faceForward firstLeadingBit firstTrailingBit \
    insertBits inverseSqrt quantizeToF16 reverseBits saturate select \
    atomicLoad atomicStore atomicSub atomicCompareExchangeWeak \
    storageBarrier textureBarrier workgroupBarrier workgroupUniformLoad \
    quadBroadcast quadSwapDiagonal quadSwapX quadSwapY \
    textureDimensions textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples \
    textureSample textureSampleBaseClampToEdge textureSampleBias textureSampleCompare textureSampleCompareLevel \
    textureSampleGrad textureSampleLevel textureStore";

/// WGSL's families of words: how each starts, and the parts that the rest of it is made of, beside digits.
const WGSL_FAMILIES: &[(&str, &str)] = &[
    ("vec", "f h i u"),
    ("mat", "x f h"),
    ("pack", "x Clamp I U snorm unorm float"),
    ("unpack", "x I U snorm unorm float"),
    ("texture_", "_ depth d array cube external multisampled storage"),
    ("r", "gba gb g a b snorm unorm sint uint ufloat float"),
    ("bgra", "unorm"),
];

/// Whether `name` means something without a declaration.
pub fn is_language_word(name: &str, language: SourceLanguage) -> bool {
    matches!(name, "main" | "mainImage" | "defined" | "VULKAN")
        || ["gl_", "GL_", "__"].iter().any(|prefix| name.starts_with(prefix))
        || is_keyword(name)
        || Function::from_name(name).is_some()
        || Swizzle::parse(name).is_some()
        || match language {
            SourceLanguage::Glsl => false,
            SourceLanguage::Spirv => {
                name.strip_prefix("Op").is_some_and(|rest| rest.starts_with(char::is_uppercase))
            }
            SourceLanguage::Wgsl => is_wgsl_word(name),
        }
}

fn is_wgsl_word(name: &str) -> bool {
    let is_of =
        |&(start, parts): &(&str, &str)| name.strip_prefix(start).is_some_and(|rest| is_made_of(rest, parts));
    WGSL.split(' ').any(|word| word == name) || WGSL_FAMILIES.iter().any(is_of)
}

fn is_made_of(mut text: &str, parts: &str) -> bool {
    loop {
        text = text.trim_start_matches(|character: char| character.is_ascii_digit());
        match parts.split(' ').find_map(|part| text.strip_prefix(part)) {
            Some(rest) => text = rest,
            None => return text.is_empty(),
        }
    }
}
