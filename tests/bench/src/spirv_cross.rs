//! SPIRV-Cross in this process, through its C interface.

#![allow(unsafe_code, reason = "calls SPIRV-Cross's C interface")]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::LazyLock;

use shaderlens_judges::{c_functions, tools};

type Handle = *mut c_void;

const LIBRARY: &str = "libspirv-cross-c-shared.so.0";
const BACKEND_GLSL: c_int = 1;
const TAKE_OWNERSHIP: c_int = 1;
/// Options of the GLSL back end.
const VERSION: c_int = 1 << 25 | 8;
const IS_ES: c_int = 1 << 25 | 9;
const VULKAN_SEMANTICS: c_int = 1 << 25 | 10;

c_functions! {
    struct Cross {
        fn spvc_context_create(*mut Handle) -> c_int;
        fn spvc_context_destroy(Handle);
        fn spvc_context_parse_spirv(Handle, *const u32, usize, *mut Handle) -> c_int;
        fn spvc_context_create_compiler(Handle, c_int, Handle, c_int, *mut Handle) -> c_int;
        fn spvc_compiler_create_compiler_options(Handle, *mut Handle) -> c_int;
        fn spvc_compiler_options_set_uint(Handle, c_int, c_uint) -> c_int;
        fn spvc_compiler_install_compiler_options(Handle, Handle) -> c_int;
        fn spvc_compiler_compile(Handle, *mut *const c_char) -> c_int;
    }
}

static CROSS: LazyLock<Cross> = LazyLock::new(|| {
    let library = tools::library(LIBRARY);
    // SAFETY: the signatures are those of `spirv_cross_c.h`.
    unsafe { Cross::load(|name| tools::address(library, name)) }
});

/// The length of SPIRV-Cross's Vulkan GLSL 4.50 for `module`, or `None` if it refuses.
pub fn glsl(module: &[u32]) -> Option<usize> {
    let cross = &*CROSS;
    let [mut context, mut parsed, mut compiler, mut options] = [ptr::null_mut(); 4];
    let mut text = ptr::null();
    // SAFETY: each handle is used only after the call that makes it succeeds, and the context owns all the others.
    unsafe {
        assert_eq!((cross.spvc_context_create)(&mut context), 0, "SPIRV-Cross does not start");
        let is_done = (cross.spvc_context_parse_spirv)(context, module.as_ptr(), module.len(), &mut parsed)
            == 0
            && (cross.spvc_context_create_compiler)(
                context,
                BACKEND_GLSL,
                parsed,
                TAKE_OWNERSHIP,
                &mut compiler,
            ) == 0
            && (cross.spvc_compiler_create_compiler_options)(compiler, &mut options) == 0
            && [(VERSION, 450), (IS_ES, 0), (VULKAN_SEMANTICS, 1)]
                .into_iter()
                .all(|(option, value)| (cross.spvc_compiler_options_set_uint)(options, option, value) == 0)
            && (cross.spvc_compiler_install_compiler_options)(compiler, options) == 0
            && (cross.spvc_compiler_compile)(compiler, &mut text) == 0;
        let length = is_done.then(|| CStr::from_ptr(text).count_bytes());
        (cross.spvc_context_destroy)(context);
        length
    }
}
