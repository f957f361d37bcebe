//! The limits on input. Each is far above what real shaders need; past one, the compile stops with an error that
//! names it. `docs/language.md` lists them for users.

/// Bytes in a shader together with the files that it includes.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Levels of statements inside statements, and of operands inside operands. Chains such as `a + b + c` and
/// `else if` count as one level, whatever their length. Recursive walks rely on this limit for their stack.
pub const NESTING: usize = 256;

/// Levels of structs and arrays inside one another.
pub const TYPE_NESTING: usize = 64;

/// Scalars in one type, and so also the length of an array.
pub const TYPE_SCALARS: u64 = 1 << 26;

/// Scalars in all the constant arrays and structs that a shader makes or compares.
pub const CONSTANT_SCALARS: usize = 1 << 23;

/// Members of a struct or block, which is also SPIR-V's limit.
pub const STRUCT_MEMBERS: usize = 16_383;

/// Characters in a name, as in GLSL ES.
pub const NAME_LENGTH: usize = 1024;

/// Parameters of a function, which is also SPIR-V's limit.
pub const PARAMETERS: usize = 255;

/// Labels of one `switch`, which is also SPIR-V's limit.
pub const SWITCH_CASES: usize = 16_383;

/// Errors that are shown, and likewise warnings.
pub const DIAGNOSTICS: usize = 500;

/// Files in one request to the driver.
pub const FILES: usize = 1024;

/// Bytes of JSON that a link inflates to.
pub const LINK_BYTES: usize = 16 << 20;

/// Tokens that all macro expansions of a shader read and produce together.
pub const EXPANSION_TOKENS: usize = 1 << 21;

/// Levels of macro invocations inside the arguments of other invocations.
pub const MACRO_NESTING: usize = 256;

/// Levels of files that include one another.
pub const INCLUDE_NESTING: usize = 64;

/// `#include` directives that one shader carries out.
pub const INCLUDES: usize = 10_000;

/// Nodes in all the copies of functions that are made for the samplers and images that callers pass.
pub const COPIED_NODES: usize = 1 << 20;

/// Members of uniform structs that become samplers of their own.
pub const LIFTED_HANDLES: usize = 1 << 14;

/// Members and elements that a shader's copies and comparisons of whole structs and arrays are spelt out into in
/// SPIR-V, all together. A large array takes a loop instead, and counts as one element.
pub const EXPANDED_PARTS: usize = 1 << 18;

/// Bytes that the interpreter gives to the variables of the invocations that run together, and likewise to all
/// uniforms, buffers and images, and to the outputs.
pub const RUN_BYTES: usize = 256 << 20;

/// Operations on single components that the interpreter spells a shader out into.
pub const RUN_STEPS: usize = 1 << 21;

/// Scalars, vectors, matrices and textures in the interface of a program that the interpreter runs.
pub const RUN_LEAVES: usize = 1 << 20;

/// Textures that the interpreter binds to one program.
pub const RUN_TEXTURES: usize = 4096;

/// Pixels along a side of a picture that the command line takes as a texture.
pub const RUN_TEXTURE_SIDE: u32 = 4096;

/// Places of undefined behaviour that one run reports.
pub const FINDINGS: usize = 100;

/// Values that are recorded for a watched invocation.
pub const OBSERVATIONS: usize = 100_000;

/// Instructions that inlining adds to a module. Past it, and past the next three, the optimiser only does less.
pub const INLINED_INSTRUCTIONS: u32 = 20_000;

/// Instructions that one run of unrolling adds to a module.
pub const UNROLLED_INSTRUCTIONS: u32 = 20_000;

/// Loads and stores of parts that splitting makes out of those of whole aggregates.
pub const SPLIT_ACCESSES: u32 = 20_000;

/// Values in all the phis that promoting variables makes.
pub const PHI_OPERANDS: usize = 1 << 19;

/// Instructions that inlining every call adds to a module, for TGSI.
pub const TGSI_INLINED_INSTRUCTIONS: u32 = 1 << 18;

/// Temporaries of a TGSI shader, and likewise the registers of one constant buffer.
pub const TGSI_REGISTERS: u32 = 4096;

/// Immediates of a TGSI shader, of four values each, which is also virglrenderer's limit.
pub const TGSI_IMMEDIATES: u32 = 1024;

/// Attributes of a TGSI shader, and likewise its varyings, its samplers and its constant buffers.
pub const TGSI_SLOTS: u32 = 32;

/// Pixels along a side of the page's preview, and of a picture that it takes as a texture.
pub const PREVIEW_SIDE: u32 = 2048;

/// One more than the highest id of a SPIR-V module that is read, which is also SPIR-V's limit.
pub const SPIRV_BOUND: u32 = 4_194_303;

/// Levels of loops and selections inside one another in a module that is read, which is also SPIR-V's limit.
pub const SPIRV_NESTING: u32 = 1023;

/// Levels of structs and arrays inside one another in a module that is read.
pub const SPIRV_TYPE_NESTING: u8 = 128;

/// Operands of the decorations that a module's decoration groups are spelt out into.
pub const GROUP_OPERANDS: usize = 1 << 20;

/// Members of one type in a module that is read, with the members of those, and so on.
pub const SPIRV_TYPE_PARTS: u32 = 1 << 20;

/// Records in a recipe of mutations.
pub const MUTATIONS: usize = 10_000;

/// Instructions that the mutations of one recipe add. Past it, records are skipped.
pub const MUTATED_INSTRUCTIONS: usize = 1 << 20;

/// Instructions in all the modules that a trace keeps for mutations. The records past it make one step together.
pub const TRACED_MUTATIONS: usize = 1 << 21;

/// Entry points in a module that is read, and likewise capabilities, extensions and imports.
pub const SPIRV_DECLARATIONS: usize = 1024;

/// Locations of the inputs, or of the outputs, of a stage in WGSL, MSL or HLSL.
pub const FOREIGN_LOCATIONS: usize = 256;

/// Functions that cannot be inlined, times constants and globals, in those languages. naga copies each into each.
pub const FOREIGN_COPIES: usize = 1 << 24;

/// Elements of an array of resources that an index can choose among at run time in those languages.
pub const CHOSEN_RESOURCES: u32 = 64;

/// Instructions that copies of functions for their resources add to a module, beyond its own size.
pub const SPECIALIZED_INSTRUCTIONS: usize = 1 << 20;

/// Instructions that loads and stores of whole aggregates in repacked blocks add to a module.
pub const REPACKED_INSTRUCTIONS: usize = 1 << 18;
