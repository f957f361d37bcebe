//! The library: starting it, its resources, and its log.

#![allow(unsafe_code, reason = "calls virglrenderer")]

// SAFETY, throughout this module: one thread makes all the calls. Each pointer is to a live buffer of at least the size
// that goes with it, and the library keeps only that of the callbacks, which is never freed.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::Mutex;

use super::Draw;
use super::commands::Commands;
use crate::{Picture, Verdict, c_functions, tools};

const CONTEXT: u32 = 1;
const USE_EGL: i32 = 1;
const USE_SURFACELESS: i32 = 1 << 3;

/// `virgl_renderer_resource_create_args`
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Resource {
    pub handle: u32,
    pub target: u32,
    pub format: u32,
    pub bind: u32,
    pub size: [u32; 3],
    pub layers: u32,
    pub last_level: u32,
    pub samples: u32,
    pub flags: u32,
}

/// `virgl_renderer_callbacks`. With its own EGL context, the library calls none but that for fences.
#[repr(C)]
struct Callbacks {
    version: i32,
    write_fence: extern "C" fn(*mut c_void, u32),
    others: [usize; 4],
}

/// `iovec`
#[repr(C)]
struct Bytes(*mut c_void, usize);

c_functions! {
    struct Api {
        fn virgl_set_debug_callback(extern "C" fn(*const c_char, *mut c_void)) -> *const c_void;
        fn virgl_renderer_init(*mut c_void, i32, *mut Callbacks) -> i32;
        fn virgl_renderer_context_create(u32, u32, *const c_char) -> i32;
        fn virgl_renderer_context_destroy(u32);
        fn virgl_renderer_resource_create(*const Resource, *const Bytes, u32) -> i32;
        fn virgl_renderer_resource_unref(u32);
        fn virgl_renderer_ctx_attach_resource(u32, u32);
        fn virgl_renderer_submit_cmd(*const u32, u32, u32) -> i32;
        fn virgl_renderer_transfer_write_iov(u32, u32, u32, u32, u32, *const [u32; 6], u64, *const Bytes, u32) -> i32;
        fn virgl_renderer_transfer_read_iov(u32, u32, u32, u32, u32, *const [u32; 6], u64, *const Bytes, u32) -> i32;
    }
}

static LOG: Mutex<String> = Mutex::new(String::new());

/// On x86-64 and AArch64 a `va_list` is passed as a pointer.
extern "C" fn log(format: *const c_char, arguments: *mut c_void) {
    unsafe extern "C" {
        fn vsnprintf(buffer: *mut u8, size: usize, format: *const c_char, arguments: *mut c_void) -> i32;
    }
    let mut buffer = [0; 4096];
    let length = unsafe { vsnprintf(buffer.as_mut_ptr(), buffer.len(), format, arguments) };
    let text = String::from_utf8_lossy(&buffer[..(length.max(0) as usize).min(buffer.len() - 1)]);
    LOG.lock().expect("the log").push_str(&text);
}

fn take_log() -> String {
    std::mem::take(&mut LOG.lock().expect("the log"))
}

extern "C" fn ignore_fence(_: *mut c_void, _: u32) {}

pub struct Renderer {
    api: Api,
    /// The last handle that was given to a resource or an object.
    last_handle: u32,
    resources: Vec<u32>,
    /// The first status other than success since the last draw.
    status: i32,
}

impl Renderer {
    pub fn start() -> Self {
        let library = tools::mesa_library("libvirglrenderer.so.1");
        let api = unsafe { Api::load(|name| tools::address(library, name)) };
        let callbacks =
            Box::into_raw(Box::new(Callbacks { version: 1, write_fence: ignore_fence, others: [0; 4] }));
        unsafe {
            (api.virgl_set_debug_callback)(log);
            // The cookie is never used, but must not be null.
            let status = (api.virgl_renderer_init)(callbacks.cast(), USE_EGL | USE_SURFACELESS, callbacks);
            assert_eq!(status, 0, "virglrenderer does not start: {}", take_log());
        }
        let renderer = Self { api, last_handle: 0, resources: Vec::new(), status: 0 };
        renderer.create_context();
        renderer
    }

    fn create_context(&self) {
        let status = unsafe { (self.api.virgl_renderer_context_create)(CONTEXT, 5, c"judge".as_ptr()) };
        let log = take_log();
        assert_eq!(status, 0, "virglrenderer makes no context: {log}");
    }

    pub fn draw(&mut self, draw: &Draw) -> Verdict<Picture> {
        let (width, height) = (draw.scene.width, draw.scene.height);
        let mut commands = Commands::new(self);
        let target = commands.draw(draw);
        let words = commands.finish();
        let mut pixels = vec![[0.0_f32; 4]; (width * height) as usize];
        let bytes = Bytes(pixels.as_mut_ptr().cast(), size_of_val(pixels.as_slice()));
        unsafe {
            self.note((self.api.virgl_renderer_submit_cmd)(words.as_ptr(), CONTEXT, words.len() as u32));
            let area = [0, 0, 0, width, height, 1];
            self.note((self.api.virgl_renderer_transfer_read_iov)(
                target, CONTEXT, 0, 0, 0, &area, 0, &bytes, 1,
            ));
            self.resources.drain(..).for_each(|handle| (self.api.virgl_renderer_resource_unref)(handle));
        }
        let (status, log) = (std::mem::take(&mut self.status), take_log());
        if status == 0 && log.trim().is_empty() {
            return Ok(Picture { width, pixels });
        }
        // A context that has met an error draws nothing more.
        unsafe { (self.api.virgl_renderer_context_destroy)(CONTEXT) };
        self.create_context();
        Err(format!("virglrenderer returns {status} and logs: {}", log.trim()))
    }

    fn note(&mut self, status: i32) {
        if self.status == 0 {
            self.status = status;
        }
    }

    pub fn new_handle(&mut self) -> u32 {
        self.last_handle += 1;
        self.last_handle
    }

    /// Makes a resource that lasts until the end of the draw, and gives its handle.
    pub fn create(&mut self, resource: Resource) -> u32 {
        let handle = self.new_handle();
        unsafe {
            self.note((self.api.virgl_renderer_resource_create)(
                &Resource { handle, ..resource },
                ptr::null(),
                0,
            ));
            (self.api.virgl_renderer_ctx_attach_resource)(CONTEXT, handle);
        }
        self.resources.push(handle);
        handle
    }

    /// Fills the box of `size` that starts at `layer`, in one level of a resource.
    pub fn write(
        &mut self,
        handle: u32,
        level: u32,
        layer: u32,
        [width, height, depth]: [u32; 3],
        words: &[u32],
    ) {
        let (area, bytes) = (
            [0, 0, layer, width, height, depth],
            Bytes(words.as_ptr().cast_mut().cast(), size_of_val(words)),
        );
        self.note(unsafe {
            (self.api.virgl_renderer_transfer_write_iov)(handle, CONTEXT, level, 0, 0, &area, 0, &bytes, 1)
        });
    }
}
