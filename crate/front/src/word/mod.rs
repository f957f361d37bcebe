//! What a word means in a given language: a keyword, a type, a reserved word, or a free name.

mod list;
mod type_name;

use shaderlens_base::{Dialect, Extension::*, Language, Requirement, Versions, named_enum};
use shaderlens_types::{Flags, Precision, Type};

pub use list::{Words, words};

/// The class of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// Free for the user, unless a built-in has taken it.
    Name,
    /// Kept for a later version, and an error in this one.
    Reserved,
    Keyword(Keyword),
    Qualifier(Qualifier),
    Type(Type),
}

/// A keyword that is neither a type nor a qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Break,
    Case,
    Continue,
    Default,
    Demote,
    Discard,
    Do,
    Else,
    False,
    For,
    If,
    Precision,
    Return,
    Struct,
    Subroutine,
    Switch,
    TerminateInvocation,
    True,
    While,
}

/// A keyword that can stand before a declaration's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Storage(StorageWord),
    Flag(Flags),
    Precision(Precision),
    Layout,
}

named_enum! {
    /// A storage qualifier as written. What it means depends on the stage and on where it stands.
    pub enum StorageWord {
        Attribute = "attribute",
        Varying = "varying",
        In = "in",
        Out = "out",
        InOut = "inout",
        Uniform = "uniform",
        Buffer = "buffer",
        Shared = "shared",
    }
}

/// A word that is special in some language.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    word: Word,
    /// Where it has that meaning.
    pub needs: Requirement,
    /// Whether it also needs Vulkan's dialect.
    pub vulkan_only: bool,
    /// Where it is reserved when it has no meaning.
    reserved: Versions,
}

const ALWAYS: Requirement = Requirement::new(100, 110, &[]);
const NEVER: Requirement = Requirement::new(0, 0, &[]);
const ES3: Requirement = Requirement::new(300, 130, &[]);

impl Row {
    const fn new(word: Word, needs: Requirement) -> Self {
        Self { word, needs, vulkan_only: false, reserved: NEVER.versions }
    }

    const fn reserved(self, es: u16, desktop: u16) -> Self {
        Self { reserved: Versions::since(es, desktop), ..self }
    }

    const fn in_vulkan(self) -> Self {
        Self { vulkan_only: true, ..self }
    }
}

/// The class of `name` in `language`.
pub fn classify(name: &str, language: &Language) -> Word {
    match row(name) {
        Some(row)
            if language.meets(row.needs) && (!row.vulkan_only || language.dialect == Dialect::Vulkan) =>
        {
            row.word
        }
        Some(row) if row.reserved.contains(language.version) => Word::Reserved,
        _ => Word::Name,
    }
}

/// What the specifications say of `name`, if it is special in any language.
pub fn row(name: &str) -> Option<Row> {
    let needs = Requirement::new;
    let keyword = |keyword, needs| Row::new(Word::Keyword(keyword), needs);
    let qualifier = |qualifier, needs| Row::new(Word::Qualifier(qualifier), needs);
    let storage = |word, needs| qualifier(Qualifier::Storage(word), needs);
    let flag = |flag, needs| qualifier(Qualifier::Flag(flag), needs);
    let memory = |word| flag(word, needs(310, 420, &[ImageLoadStore, StorageBufferObject])).reserved(300, 0);
    let precision = |level| qualifier(Qualifier::Precision(level), needs(100, 130, &[])).reserved(0, 120);
    let reserved = |es, desktop| Row::new(Word::Reserved, NEVER).reserved(es, desktop);
    let before_es3 =
        Requirement { versions: Versions { es: (100, 100), ..ALWAYS.versions }, extensions: &[] };
    Some(match name {
        "break" => keyword(Keyword::Break, ALWAYS),
        "case" => keyword(Keyword::Case, ES3),
        "continue" => keyword(Keyword::Continue, ALWAYS),
        "default" => keyword(Keyword::Default, ES3).reserved(100, 110),
        "demote" => keyword(Keyword::Demote, needs(0, 0, &[Demote])),
        "discard" => keyword(Keyword::Discard, ALWAYS),
        "do" => keyword(Keyword::Do, ALWAYS),
        "else" => keyword(Keyword::Else, ALWAYS),
        "false" => keyword(Keyword::False, ALWAYS),
        "for" => keyword(Keyword::For, ALWAYS),
        "if" => keyword(Keyword::If, ALWAYS),
        "precision" => keyword(Keyword::Precision, needs(100, 130, &[])).reserved(0, 120),
        "return" => keyword(Keyword::Return, ALWAYS),
        "struct" => keyword(Keyword::Struct, ALWAYS),
        "subroutine" => keyword(Keyword::Subroutine, needs(0, 400, &[Subroutine])).reserved(300, 0),
        "switch" => keyword(Keyword::Switch, ES3).reserved(100, 110),
        "terminateInvocation" => keyword(Keyword::TerminateInvocation, needs(0, 0, &[TerminateInvocation])),
        "true" => keyword(Keyword::True, ALWAYS),
        "while" => keyword(Keyword::While, ALWAYS),

        "attribute" => storage(StorageWord::Attribute, before_es3).reserved(300, 0),
        "varying" => storage(StorageWord::Varying, before_es3).reserved(300, 0),
        "in" => storage(StorageWord::In, ALWAYS),
        "out" => storage(StorageWord::Out, ALWAYS),
        "inout" => storage(StorageWord::InOut, ALWAYS),
        "uniform" => storage(StorageWord::Uniform, ALWAYS),
        "buffer" => storage(StorageWord::Buffer, needs(310, 430, &[StorageBufferObject])),
        "shared" => storage(StorageWord::Shared, needs(310, 430, &[ComputeShader])),

        "const" => flag(Flags::CONST, ALWAYS),
        "invariant" => flag(Flags::INVARIANT, needs(100, 120, &[])),
        "precise" => flag(Flags::PRECISE, needs(320, 400, &[GpuShader5Es, GpuShader5, TessellationShader]))
            .reserved(310, 0),
        "smooth" => flag(Flags::SMOOTH, ES3),
        "flat" => flag(Flags::FLAT, needs(300, 130, &[GpuShader4])).reserved(100, 0),
        "noperspective" => {
            flag(Flags::NOPERSPECTIVE, needs(0, 130, &[NoPerspective, GpuShader4])).reserved(300, 0)
        }
        "pervertexEXT" => flag(Flags::PER_VERTEX, needs(0, 0, &[Barycentric])),
        "centroid" => flag(Flags::CENTROID, needs(300, 120, &[GpuShader4])),
        "sample" => {
            flag(Flags::SAMPLE, needs(320, 400, &[MultisampleInterpolation, GpuShader5])).reserved(300, 0)
        }
        "patch" => flag(Flags::PATCH, needs(320, 400, &[TessellationShader])).reserved(300, 0),
        "coherent" => memory(Flags::COHERENT),
        "volatile" => memory(Flags::VOLATILE).reserved(100, 110),
        "restrict" => memory(Flags::RESTRICT),
        "readonly" => memory(Flags::READONLY),
        "writeonly" => memory(Flags::WRITEONLY),
        "nonuniformEXT" => flag(Flags::NONUNIFORM, needs(0, 0, &[NonUniformQualifier])),

        "lowp" => precision(Precision::Low),
        "mediump" => precision(Precision::Medium),
        "highp" => precision(Precision::High),
        "layout" => qualifier(
            Qualifier::Layout,
            needs(
                300,
                140,
                &[
                    ExplicitAttribLocation,
                    SeparateShaderObjects,
                    UniformBufferObject,
                    FragmentCoordConventions,
                    ConservativeDepth,
                    Pack420,
                    ImageLoadStore,
                    ExplicitUniformLocation,
                ],
            ),
        ),

        "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto" | "inline"
        | "noinline" | "public" | "static" | "extern" | "external" | "interface" | "long" | "short"
        | "half" | "fixed" | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2"
        | "fvec3" | "fvec4" | "sampler3DRect" | "sizeof" | "cast" | "namespace" | "using" => {
            reserved(100, 110)
        }
        "superp" => reserved(100, 130),
        "common" | "partition" | "active" | "filter" => reserved(300, 130),
        "resource" => reserved(300, 420),
        "row_major" | "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" => {
            Row { reserved: Versions { es: (0, 0), desktop: (130, 410) }, ..reserved(0, 0) }
        }
        "packed" => Row { reserved: Versions { es: (100, 100), desktop: (110, 130) }, ..reserved(0, 0) },
        _ => return type_name::row(name),
    })
}
