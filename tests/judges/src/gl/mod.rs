//! Compiles, links and draws GLSL on Mesa, in an ES or a desktop context as its `#version` says.

#![allow(unsafe_code, reason = "calls EGL and GL")]

// SAFETY, throughout this module: a `Program` cannot leave the thread whose context made it, and no other context
// is made current while it lives. Each pointer is to a live buffer of at least the size that goes with it.

mod api;
mod feed;
mod types;

use std::marker::PhantomData;

use self::api::Gl;
use crate::{Picture, Primitive, Scene, Shader, Stage, Verdict};

const COMPILE_STATUS: u32 = 0x8b81;
const LINK_STATUS: u32 = 0x8b82;
const FRAMEBUFFER: u32 = 0x8d40;
const COLOR_ATTACHMENT0: u32 = 0x8ce0;
const COLOR_BUFFER_BIT: u32 = 0x4000;
const TEXTURE_2D: u32 = 0x0de1;
const TEXTURE_CUBE_MAP_SEAMLESS: u32 = 0x884f;
const PROGRAM_POINT_SIZE: u32 = 0x8642;
const PATCH_VERTICES: u32 = 0x8e72;
const RGBA: u32 = 0x1908;
const RGBA32F: u32 = 0x8814;
const FLOAT: u32 = 0x1406;
const POINTS: u32 = 0;
const TRIANGLES: u32 = 4;
const PATCHES: u32 = 0xe;

/// The name of the driver that draws, which `GALLIUM_DRIVER` chooses.
pub fn renderer() -> String {
    const RENDERER: u32 = 0x1f01;
    unsafe { std::ffi::CStr::from_ptr((api::enter(true).glGetString)(RENDERER)) }
        .to_string_lossy()
        .into_owned()
}

/// Checks that Mesa compiles and links a program. A lone fragment shader gets a vertex shader.
pub fn link(shaders: &[Shader]) -> Verdict {
    Program::link(shaders).map(drop)
}

/// Draws a scene, and gives what the program wrote to its first output. A lone fragment shader gets a vertex
/// shader that passes positions on.
pub fn draw(shaders: &[Shader], scene: &Scene) -> Verdict<Picture> {
    let mut program = Program::link(shaders)?;
    let gl = program.gl;
    let mut pixels = vec![[0.0_f32; 4]; (scene.width * scene.height) as usize];
    let mode = match scene.primitive {
        _ if shaders.iter().any(|shader| shader.stage == Stage::TessEvaluation) => PATCHES,
        Primitive::Triangles => TRIANGLES,
        Primitive::Points => POINTS,
    };
    unsafe {
        (gl.glUseProgram)(program.id);
        program.bind_target(scene);
        program.feed(scene)?;
        if mode == PATCHES {
            (gl.glPatchParameteri)(PATCH_VERTICES, 3);
        }
        (gl.glDrawArrays)(mode, 0, scene.vertices.len() as i32);
        (gl.glReadPixels)(0, 0, scene.width, scene.height, RGBA, FLOAT, pixels.as_mut_ptr().cast());
        match (gl.glGetError)() {
            0 => Ok(Picture { width: scene.width, pixels }),
            error => Err(format!("Mesa: drawing gives GL error {error:#x}")),
        }
    }
}

/// The words after `#version`, without comments.
fn version_of(shader: &Shader) -> Vec<&str> {
    let directive = shader.text.lines().find_map(|line| {
        let (before, after) = line.split_once('#')?;
        after.trim_start().strip_prefix("version").filter(|_| !before.contains("//"))
    });
    let words = directive.unwrap_or("100").split(|character: char| !character.is_ascii_alphanumeric());
    let is_part = |word: &&str| word.parse::<u16>().is_ok() || ["es", "core", "compatibility"].contains(word);
    words.filter(is_part).take(2).collect()
}

fn vertex_shader(version: &[&str]) -> Shader {
    let input = if version.first().is_some_and(|&number| number < "130") { "attribute" } else { "in" };
    let version = version.join(" ");
    Shader::new(
        Stage::Vertex,
        format!("#version {version}\n{input} vec4 position;\nvoid main() {{ gl_Position = position; }}\n"),
    )
}

type Generate = unsafe extern "C" fn(i32, *mut u32);
type Delete = unsafe extern "C" fn(i32, *const u32);

/// A program, and the objects made to draw with it.
struct Program {
    gl: &'static Gl,
    id: u32,
    is_es: bool,
    objects: Vec<(Delete, u32)>,
    on_this_thread: PhantomData<*const ()>,
}

impl Program {
    fn link(shaders: &[Shader]) -> Verdict<Self> {
        let version = version_of(&shaders[0]);
        let is_es = matches!(version.as_slice(), ["100", ..] | [_, "es"]);
        let gl = api::enter(is_es);
        let id = unsafe { (gl.glCreateProgram)() };
        let program = Self { gl, id, is_es, objects: Vec::new(), on_this_thread: PhantomData };
        if shaders[0].stage == Stage::Fragment {
            program.attach(&vertex_shader(&version))?;
        }
        shaders.iter().try_for_each(|shader| program.attach(shader))?;
        let mut linked = 0;
        unsafe {
            (gl.glLinkProgram)(id);
            (gl.glGetProgramiv)(id, LINK_STATUS, &mut linked);
        }
        if linked == 0 {
            let log =
                read_text(|size, length, text| unsafe { (gl.glGetProgramInfoLog)(id, size, length, text) });
            return Err(format!("Mesa does not link: {log}"));
        }
        Ok(program)
    }

    fn attach(&self, shader: &Shader) -> Verdict {
        let kind = match shader.stage {
            Stage::Vertex => 0x8b31,
            Stage::TessControl => 0x8e88,
            Stage::TessEvaluation => 0x8e87,
            Stage::Geometry => 0x8dd9,
            Stage::Fragment => 0x8b30,
            Stage::Compute => 0x91b9,
        };
        let (gl, mut compiled) = (self.gl, 0);
        unsafe {
            let id = (gl.glCreateShader)(kind);
            (gl.glShaderSource)(id, 1, &shader.text.as_ptr(), &(shader.text.len() as i32));
            (gl.glCompileShader)(id);
            (gl.glGetShaderiv)(id, COMPILE_STATUS, &mut compiled);
            let log = read_text(|size, length, text| (gl.glGetShaderInfoLog)(id, size, length, text));
            (gl.glAttachShader)(self.id, id);
            (gl.glDeleteShader)(id);
            if compiled == 0 {
                let errors: Vec<_> = log.lines().filter(|line| !line.contains("warning:")).collect();
                return Err(format!("Mesa does not compile: {}", errors.join("\n")));
            }
        }
        Ok(())
    }

    /// A new object that is deleted with the program.
    fn object(&mut self, generate: Generate, delete: Delete) -> u32 {
        let mut id = 0;
        unsafe { generate(1, &mut id) };
        self.objects.push((delete, id));
        id
    }

    fn bind_target(&mut self, scene: &Scene) {
        let gl = self.gl;
        let texture = self.object(gl.glGenTextures, gl.glDeleteTextures);
        unsafe {
            (gl.glBindTexture)(TEXTURE_2D, texture);
            (gl.glTexStorage2D)(TEXTURE_2D, 1, RGBA32F, scene.width, scene.height);
            (gl.glBindTexture)(TEXTURE_2D, 0);
            (gl.glBindFramebuffer)(FRAMEBUFFER, self.object(gl.glGenFramebuffers, gl.glDeleteFramebuffers));
            (gl.glFramebufferTexture2D)(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
            (gl.glViewport)(0, 0, scene.width, scene.height);
            (gl.glClear)(COLOR_BUFFER_BIT);
            // ES and Vulkan always behave so.
            if !self.is_es {
                (gl.glEnable)(TEXTURE_CUBE_MAP_SEAMLESS);
                (gl.glEnable)(PROGRAM_POINT_SIZE);
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unsafe {
            (self.gl.glUseProgram)(0);
            (self.gl.glDeleteProgram)(self.id);
            self.objects.iter().for_each(|(delete, id)| delete(1, id));
        }
    }
}

/// Calls one of GL's functions that fill a buffer with text.
fn read_text(fill: impl FnOnce(i32, *mut i32, *mut u8)) -> String {
    let (mut buffer, mut length) = ([0; 4096], 0);
    fill(buffer.len() as i32, &mut length, buffer.as_mut_ptr());
    String::from_utf8_lossy(&buffer[..length as usize]).trim().to_owned()
}
