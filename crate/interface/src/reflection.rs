//! The reflection's data. `docs/reflection.md` describes its JSON, in which absent values are left out.

use serde::Serialize;
use shaderlens_foreign::Binding;

/// Everything that a program must know to use one shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reflection {
    /// `vert`, `tesc`, `tese`, `geom`, `frag` or `comp`.
    pub stage: &'static str,
    /// What follows `#version`.
    pub version: String,
    /// The user's inputs.
    pub inputs: Vec<Declaration>,
    /// The user's outputs.
    pub outputs: Vec<Declaration>,
    /// The built-in inputs, outputs and uniforms that the code mentions.
    pub builtins: Vec<&'static str>,
    /// Uniform blocks, other than push constants.
    pub uniform_blocks: Vec<Declaration>,
    /// Storage blocks.
    pub storage_blocks: Vec<Declaration>,
    /// The push constant block, if there is one.
    pub push_constants: Vec<Declaration>,
    /// Samplers, textures, images, subpass inputs, atomic counters and acceleration structures.
    pub resources: Vec<Declaration>,
    /// The other uniforms outside blocks.
    pub uniforms: Vec<Declaration>,
    /// Specialisation constants, with their defaults.
    pub specialization_constants: Vec<Declaration>,
    /// The uniforms that have an initialiser, with its value, wherever a pass has since put them.
    pub uniform_initializers: Vec<Declaration>,
    /// The members of the structs and blocks above. One laid out in two ways is here twice.
    pub structs: Vec<Members>,
    /// A compute shader's workgroup size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workgroup_size: Option<[u32; 3]>,
    /// What `layout(...) in;` says, such as `triangles` or `local_size_x_id = 1`.
    pub input_layout: Vec<String>,
    /// What `layout(...) out;` says.
    pub output_layout: Vec<String>,
    /// For WGSL, MSL and HLSL, the name of the entry point there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry_point: Option<String>,
    /// For those, what the application must bind, and where.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bindings: Option<Vec<Binding>>,
}

/// A variable, a block or a member.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    /// The name that the API knows: for a block, the block's own.
    pub name: String,
    /// A block's instance name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// The type without its array dimensions.
    #[serde(rename = "type")]
    pub ty: String,
    /// The array dimensions, outermost first; 0 for a size that is known only at run time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub array: Vec<u32>,
    /// For a struct, a block or a buffer reference, its position in [`Reflection::structs`].
    #[serde(rename = "struct", default, skip_serializing_if = "Option::is_none")]
    pub members: Option<u32>,
    /// Its precision, keywords and other layout qualifiers, such as `highp`, `flat`, `readonly` or `rgba8`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qualifiers: Vec<String>,
    /// The first location.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    /// The number of locations that an input, an output or a loose uniform takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locations: Option<u32>,
    /// The descriptor set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set: Option<u32>,
    /// The binding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<u32>,
    /// The kind of Vulkan descriptor, such as `uniform_buffer` or `combined_image_sampler`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub descriptor: Option<&'static str>,
    /// A specialisation constant's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constant_id: Option<u32>,
    /// Bytes from the start of the enclosing struct, block or atomic counter buffer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The bytes of a member, or of one block. A runtime array adds none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    /// The bytes from one element to the next, for each array dimension of a member.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub array_strides: Vec<u32>,
    /// The bytes from one column of a matrix to the next, or from one row if `row_major`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    /// Whether a matrix in memory is stored by rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row_major: Option<bool>,
    /// The initial value: vectors by component, matrices by column, arrays by element and structs by member.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub value: Vec<Component>,
}

/// The inside of a struct or block.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Members {
    /// Its name; `struct` if it has none.
    pub name: String,
    /// `std140`, `std430` or `scalar`, if it lies in a buffer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packing: Option<&'static str>,
    /// Its members in order.
    pub members: Vec<Declaration>,
}

/// One scalar of a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Component {
    /// A `bool`.
    Bool(bool),
    /// An integer of at most 32 bits.
    Integer(i64),
    /// A finite floating-point number.
    Float(f64),
    /// What a JSON number cannot hold: `inf`, `-inf`, `NaN`, or the digits of a larger integer.
    Text(String),
}
