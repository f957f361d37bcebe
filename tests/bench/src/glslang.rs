//! glslang in this process, through its C interface, with its optimiser and validator off.

#![allow(unsafe_code, reason = "calls glslang's C interface")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::LazyLock;

use shaderlens_judges::{Stage, c_functions, tools};

type Handle = *mut c_void;

/// `glslang_input_t`.
#[repr(C)]
struct Input {
    language: c_int,
    stage: c_int,
    client: c_int,
    client_version: c_int,
    target_language: c_int,
    target_language_version: c_int,
    code: *const c_char,
    default_version: c_int,
    default_profile: c_int,
    force_default_version_and_profile: c_int,
    forward_compatible: c_int,
    messages: c_int,
    resource: *const c_void,
    include_callbacks_and_context: [*const c_void; 4],
}

/// `glslang_spv_options_t`.
#[repr(C)]
struct OutputOptions {
    debug_info: [bool; 2],
    disable_optimizer: bool,
    other_switches: [bool; 8],
    metadata: [*const c_char; 3],
}

const SPIRV_AND_VULKAN_RULES: c_int = 1 << 3 | 1 << 4;
const MAP_BINDINGS_AND_LOCATIONS: c_int = 1 << 0 | 1 << 1;
const RELAXED_RULES: c_int = 1 << 2;

c_functions! {
    struct Glslang {
        fn glslang_initialize_process() -> c_int;
        fn glslang_default_resource() -> *const c_void;
        fn glslang_shader_create(*const Input) -> Handle;
        fn glslang_shader_set_options(Handle, c_int);
        fn glslang_shader_set_preprocessed_code(Handle, *const c_char);
        fn glslang_shader_parse(Handle, *const Input) -> c_int;
        fn glslang_shader_delete(Handle);
        fn glslang_program_create() -> Handle;
        fn glslang_program_add_shader(Handle, Handle);
        fn glslang_program_link(Handle, c_int) -> c_int;
        fn glslang_program_map_io(Handle) -> c_int;
        fn glslang_program_SPIRV_generate_with_options(Handle, c_int, *mut OutputOptions);
        fn glslang_program_SPIRV_get_size(Handle) -> usize;
        fn glslang_program_delete(Handle);
    }
}

static GLSLANG: LazyLock<Glslang> = LazyLock::new(|| {
    let libraries = ["glslang", "glslang-default-resource-limits"]
        .map(|name| tools::library(libloading::library_filename(name)));
    let find = |name: &CStr| {
        libraries.iter().map(|library| tools::address(library, name)).max().unwrap_or(ptr::null())
    };
    // SAFETY: the signatures and structs are those of glslang 16's headers.
    unsafe {
        let glslang = Glslang::load(find);
        assert!((glslang.glslang_initialize_process)() != 0, "glslang does not start");
        glslang
    }
});

/// The number of words in glslang's Vulkan 1.1 module for `text`, or `None` if it refuses.
pub fn compile(text: &CStr, stage: Stage, is_gl: bool) -> Option<usize> {
    let glslang = &*GLSLANG;
    let mut options = OutputOptions {
        debug_info: [false; 2],
        disable_optimizer: true,
        other_switches: [false; 8],
        metadata: [ptr::null(); 3],
    };
    // SAFETY: `input` and `text` outlive the shader, which outlives the program.
    unsafe {
        let input = Input {
            language: 1,
            // glslang's stages are in pipeline order too.
            stage: stage as c_int,
            client: 1,
            client_version: 1 << 22 | 1 << 12,
            target_language: 1,
            target_language_version: 1 << 16 | 3 << 8,
            code: text.as_ptr(),
            default_version: 100,
            default_profile: 1,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: SPIRV_AND_VULKAN_RULES,
            resource: (glslang.glslang_default_resource)(),
            include_callbacks_and_context: [ptr::null(); 4],
        };
        let (shader, program) = ((glslang.glslang_shader_create)(&input), (glslang.glslang_program_create)());
        (glslang.glslang_shader_set_options)(
            shader,
            MAP_BINDINGS_AND_LOCATIONS | if is_gl { RELAXED_RULES } else { 0 },
        );
        // The parser preprocesses whatever it gets, so the usual call to preprocess first would charge glslang twice.
        (glslang.glslang_shader_set_preprocessed_code)(shader, text.as_ptr());
        let is_sound = (glslang.glslang_shader_parse)(shader, &input) != 0 && {
            (glslang.glslang_program_add_shader)(program, shader);
            (glslang.glslang_program_link)(program, SPIRV_AND_VULKAN_RULES) != 0
                && (glslang.glslang_program_map_io)(program) != 0
        };
        let size = is_sound.then(|| {
            (glslang.glslang_program_SPIRV_generate_with_options)(program, input.stage, &mut options);
            (glslang.glslang_program_SPIRV_get_size)(program)
        });
        (glslang.glslang_program_delete)(program);
        (glslang.glslang_shader_delete)(shader);
        size
    }
}
