//! The part of EGL and GL that the judge calls, and a context of each kind for every thread.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

use crate::{c_functions, tools};

type Handle = *mut c_void;

c_functions! {
    struct Egl {
        fn eglGetProcAddress(*const c_char) -> *const c_void;
        fn eglGetPlatformDisplay(u32, Handle, *const isize) -> Handle;
        fn eglInitialize(Handle, *mut i32, *mut i32) -> u32;
        fn eglBindAPI(u32) -> u32;
        fn eglCreateContext(Handle, Handle, Handle, *const i32) -> Handle;
        fn eglMakeCurrent(Handle, Handle, Handle, Handle) -> u32;
    }
}

c_functions! {
    pub(super) struct Gl {
        fn glActiveTexture(u32);
        fn glAttachShader(u32, u32);
        fn glBindBuffer(u32, u32);
        fn glBindBufferBase(u32, u32, u32);
        fn glBindFramebuffer(u32, u32);
        fn glBindTexture(u32, u32);
        fn glBindVertexArray(u32);
        fn glBufferData(u32, usize, *const c_void, u32);
        fn glClear(u32);
        fn glCompileShader(u32);
        fn glCreateProgram() -> u32;
        fn glCreateShader(u32) -> u32;
        fn glDeleteBuffers(i32, *const u32);
        fn glDeleteFramebuffers(i32, *const u32);
        fn glDeleteProgram(u32);
        fn glDeleteShader(u32);
        fn glDeleteTextures(i32, *const u32);
        fn glDeleteVertexArrays(i32, *const u32);
        fn glDrawArrays(u32, i32, i32);
        fn glEnable(u32);
        fn glEnableVertexAttribArray(u32);
        fn glFramebufferTexture2D(u32, u32, u32, u32, i32);
        fn glGenBuffers(i32, *mut u32);
        fn glGenFramebuffers(i32, *mut u32);
        fn glGenTextures(i32, *mut u32);
        fn glGenVertexArrays(i32, *mut u32);
        fn glGetError() -> u32;
        fn glGetProgramInfoLog(u32, i32, *mut i32, *mut u8);
        fn glGetProgramInterfaceiv(u32, u32, u32, *mut i32);
        fn glGetProgramResourceName(u32, u32, u32, i32, *mut i32, *mut u8);
        fn glGetProgramResourceiv(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
        fn glGetProgramiv(u32, u32, *mut i32);
        fn glGetShaderInfoLog(u32, i32, *mut i32, *mut u8);
        fn glGetShaderiv(u32, u32, *mut i32);
        fn glGetString(u32) -> *const c_char;
        fn glLinkProgram(u32);
        fn glPatchParameteri(u32, i32);
        fn glReadPixels(i32, i32, u32, u32, u32, u32, *mut c_void);
        fn glShaderSource(u32, i32, *const *const u8, *const i32);
        fn glTexParameteri(u32, u32, u32);
        fn glTexStorage2D(u32, u32, u32, u32, u32);
        fn glTexStorage3D(u32, u32, u32, u32, u32, u32);
        fn glTexSubImage2D(u32, u32, i32, i32, u32, u32, u32, u32, *const u32);
        fn glTexSubImage3D(u32, u32, i32, i32, i32, u32, u32, u32, u32, u32, *const u32);
        fn glUniformBlockBinding(u32, u32, u32);
        fn glUseProgram(u32);
        fn glVertexAttribIPointer(u32, i32, u32, i32, *const c_void);
        fn glVertexAttribPointer(u32, i32, u32, u8, i32, *const c_void);
        fn glViewport(i32, i32, u32, u32);
    }
}

static EGL: LazyLock<Egl> = LazyLock::new(|| {
    let library = tools::mesa_library("libEGL.so.1");
    // SAFETY: the signatures are those of egl.h.
    unsafe { Egl::load(|name| tools::address(library, name)) }
});

// SAFETY: the signatures are those of glcorearb.h, with unsigned types for some values that are never negative.
static GL: LazyLock<Gl> = LazyLock::new(|| unsafe { Gl::load(address) });

/// The address of a GL function, which serves every context.
pub(super) fn address(name: &std::ffi::CStr) -> *const c_void {
    // SAFETY: the name is a C string.
    unsafe { (EGL.eglGetProcAddress)(name.as_ptr()) }
}

/// Makes this thread's ES 3.1 or desktop 4.3 context current; Mesa gives the latest version that it has.
pub(super) fn enter(is_es: bool) -> &'static Gl {
    thread_local! {
        static CONTEXTS: [Cell<Handle>; 2] = const { [const { Cell::new(ptr::null_mut()) }; 2] };
    }
    const PLATFORM_SURFACELESS: u32 = 0x31dd;
    const NONE: Handle = ptr::null_mut();
    // Major version, minor version and, for desktop GL, the compatibility profile.
    let (api, attributes): (u32, &[i32]) = match is_es {
        true => (0x30a0, &[0x3098, 3, 0x30fb, 1, 0x3038]),
        false => (0x30a2, &[0x3098, 4, 0x30fb, 3, 0x30fd, 2, 0x3038]),
    };
    // SAFETY: every handle is EGL's own or null, and the attribute list ends with EGL_NONE.
    CONTEXTS.with(|contexts| unsafe {
        let display = (EGL.eglGetPlatformDisplay)(PLATFORM_SURFACELESS, NONE, ptr::null());
        let context = &contexts[usize::from(is_es)];
        (EGL.eglBindAPI)(api);
        if context.get().is_null() {
            let started = (EGL.eglInitialize)(display, ptr::null_mut(), ptr::null_mut());
            assert!(started != 0, "cannot start Mesa's EGL (`cargo xtask judges` installs it)");
            context.set((EGL.eglCreateContext)(display, NONE, NONE, attributes.as_ptr()));
            assert!(!context.get().is_null(), "Mesa gives no context of ES 3.1 or GL 4.3");
        }
        assert!((EGL.eglMakeCurrent)(display, NONE, NONE, context.get()) != 0, "cannot use the GL context");
    });
    &GL
}
