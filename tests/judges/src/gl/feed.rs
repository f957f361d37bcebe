//! Gives a linked program the scene's value for each attribute, uniform, block and sampler that GL lists.

use std::ffi::{CString, c_void};
use std::{mem, ptr};

use super::{FLOAT, Program, RGBA, RGBA32F, TEXTURE_2D, api, read_text, types};
use crate::{Field, Kind, Scene, Shape, Texture, TextureShape, Verdict};

// The lists of a program's resources.
const UNIFORM: u32 = 0x92e1;
const UNIFORM_BLOCK: u32 = 0x92e2;
const PROGRAM_INPUT: u32 = 0x92e3;
const ACTIVE_RESOURCES: u32 = 0x92f5;

// The properties of a resource.
const TYPE: u32 = 0x92fa;
const ARRAY_SIZE: u32 = 0x92fb;
const OFFSET: u32 = 0x92fc;
const BLOCK_INDEX: u32 = 0x92fd;
const ARRAY_STRIDE: u32 = 0x92fe;
const MATRIX_STRIDE: u32 = 0x92ff;
const IS_ROW_MAJOR: u32 = 0x9300;
const BUFFER_DATA_SIZE: u32 = 0x9303;
const LOCATION: u32 = 0x930e;

const ARRAY_BUFFER: u32 = 0x8892;
const UNIFORM_BUFFER: u32 = 0x8a11;
const STATIC_DRAW: u32 = 0x88e4;
const TEXTURE0: u32 = 0x84c0;
const TEXTURE_3D: u32 = 0x806f;
const TEXTURE_2D_ARRAY: u32 = 0x8c1a;
const TEXTURE_CUBE_MAP: u32 = 0x8513;
const TEXTURE_CUBE_MAP_POSITIVE_X: u32 = 0x8515;
const TEXTURE_MAG_FILTER: u32 = 0x2800;
const TEXTURE_MIN_FILTER: u32 = 0x2801;
const TEXTURE_COMPARE_MODE: u32 = 0x884c;
const COMPARE_REF_TO_TEXTURE: u32 = 0x884e;
const NEAREST: u32 = 0x2600;
const LINEAR: u32 = 0x2601;
const NEAREST_MIPMAP_NEAREST: u32 = 0x2700;
const LINEAR_MIPMAP_LINEAR: u32 = 0x2703;
const RGBA32I: u32 = 0x8d82;
const RGBA32UI: u32 = 0x8d70;
const RGBA_INTEGER: u32 = 0x8d99;
const DEPTH_COMPONENT: u32 = 0x1902;
const DEPTH_COMPONENT32F: u32 = 0x8cac;

impl Program {
    pub(super) fn feed(&mut self, scene: &Scene) -> Verdict {
        self.feed_attributes(scene)?;
        self.feed_loose_uniforms(scene)?;
        self.feed_blocks(scene)
    }

    /// The name and some properties of everything in one of the program's lists.
    fn list<const N: usize>(&self, list: u32, properties: [u32; N]) -> Vec<(String, [i32; N])> {
        let (gl, id, mut count) = (self.gl, self.id, 0);
        unsafe { (gl.glGetProgramInterfaceiv)(id, list, ACTIVE_RESOURCES, &mut count) };
        let describe = |index| unsafe {
            let (mut values, size) = ([0; N], N as i32);
            (gl.glGetProgramResourceiv)(
                id,
                list,
                index,
                size,
                properties.as_ptr(),
                size,
                ptr::null_mut(),
                values.as_mut_ptr(),
            );
            (
                read_text(|size, length, text| {
                    (gl.glGetProgramResourceName)(id, list, index, size, length, text)
                }),
                values,
            )
        };
        (0..count as u32).map(describe).collect()
    }

    fn buffer<T>(&mut self, target: u32, contents: &[T]) -> u32 {
        let id = self.object(self.gl.glGenBuffers, self.gl.glDeleteBuffers);
        unsafe {
            (self.gl.glBindBuffer)(target, id);
            (self.gl.glBufferData)(target, size_of_val(contents), contents.as_ptr().cast(), STATIC_DRAW);
        }
        id
    }

    fn feed_attributes(&mut self, scene: &Scene) -> Verdict {
        let gl = self.gl;
        unsafe { (gl.glBindVertexArray)(self.object(gl.glGenVertexArrays, gl.glDeleteVertexArrays)) };
        for (name, [code, location]) in self.list(PROGRAM_INPUT, [TYPE, LOCATION]) {
            let Ok(first) = u32::try_from(location) else { continue };
            let shape = types::shape(code as u32)?;
            for (column, location) in scene.attribute(&name, shape).iter().zip(first..) {
                self.buffer(ARRAY_BUFFER, column);
                unsafe {
                    (gl.glEnableVertexAttribArray)(location);
                    match shape.kind {
                        Kind::Float => (gl.glVertexAttribPointer)(location, 4, FLOAT, 0, 0, ptr::null()),
                        kind => {
                            (gl.glVertexAttribIPointer)(location, 4, types::scalar_code(kind), 0, ptr::null())
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn feed_loose_uniforms(&mut self, scene: &Scene) -> Verdict {
        let mut unit = 0;
        for (name, [code, length, first]) in self.list(UNIFORM, [TYPE, ARRAY_SIZE, LOCATION]) {
            // Members of blocks have no location. Mesa gives an array's elements consecutive ones.
            for (name, location) in elements(&name, length).into_iter().zip(first..).filter(|_| first >= 0) {
                if let Some(texture) = types::texture(code as u32) {
                    self.bind_texture(unit, scene, &name, texture);
                    set_uniform(location, Shape::new(Kind::Int, 1, 1), &[unit.into()]);
                    unit += 1;
                } else {
                    let shape = types::shape(code as u32)?;
                    set_uniform(location, shape, &scene.uniform(&name, shape));
                }
            }
        }
        Ok(())
    }

    fn feed_blocks(&mut self, scene: &Scene) -> Verdict {
        let blocks = self.list(UNIFORM_BLOCK, [BUFFER_DATA_SIZE]);
        // The elements of an array of blocks share their members, and so their values.
        let base_name = |index: usize| blocks[index].0.split('[').next().unwrap_or_default();
        let members = self.list(
            UNIFORM,
            [BLOCK_INDEX, TYPE, ARRAY_SIZE, OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR],
        );
        for (index, (_, [size])) in blocks.iter().enumerate() {
            let mut contents = vec![0; *size as usize];
            for (name, [block, code, length, offset, stride, matrix_stride, row_major]) in &members {
                if usize::try_from(*block).map(base_name) != Ok(base_name(index)) {
                    continue;
                }
                let name = name.strip_prefix(&format!("{}.", base_name(index))).unwrap_or(name);
                let shape = types::shape(*code as u32)?;
                let field = |(name, element): (String, i32)| Field {
                    name,
                    shape,
                    offset: (offset + element * stride) as usize,
                    matrix_stride: *matrix_stride as usize,
                    row_major: *row_major != 0,
                };
                let fields: Vec<_> = elements(name, *length).into_iter().zip(0..).map(field).collect();
                scene.fill_block(&fields, &mut contents);
            }
            let buffer = self.buffer(UNIFORM_BUFFER, &contents);
            unsafe {
                (self.gl.glUniformBlockBinding)(self.id, index as u32, index as u32);
                (self.gl.glBindBufferBase)(UNIFORM_BUFFER, index as u32, buffer);
            }
        }
        Ok(())
    }

    fn bind_texture(&mut self, unit: u32, scene: &Scene, name: &str, texture: Texture) {
        let gl = self.gl;
        let target = match texture.shape {
            TextureShape::Flat => TEXTURE_2D,
            TextureShape::Array => TEXTURE_2D_ARRAY,
            TextureShape::Volume => TEXTURE_3D,
            TextureShape::Cube => TEXTURE_CUBE_MAP,
        };
        let (storage, format) = match texture.kind {
            _ if texture.is_depth => (DEPTH_COMPONENT32F, DEPTH_COMPONENT),
            Kind::Float => (RGBA32F, RGBA),
            Kind::Int => (RGBA32I, RGBA_INTEGER),
            Kind::Uint => (RGBA32UI, RGBA_INTEGER),
        };
        let (magnify, minify) = if texture.kind == Kind::Float {
            (LINEAR, LINEAR_MIPMAP_LINEAR)
        } else {
            (NEAREST, NEAREST_MIPMAP_NEAREST)
        };
        let is_layered = matches!(texture.shape, TextureShape::Array | TextureShape::Volume);
        let scalar = types::scalar_code(texture.kind);
        unsafe {
            (gl.glActiveTexture)(TEXTURE0 + unit);
            (gl.glBindTexture)(target, self.object(gl.glGenTextures, gl.glDeleteTextures));
            (gl.glTexParameteri)(target, TEXTURE_MAG_FILTER, magnify);
            (gl.glTexParameteri)(target, TEXTURE_MIN_FILTER, minify);
            if texture.is_depth {
                (gl.glTexParameteri)(target, TEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE);
            }
            match texture.size(0) {
                [width, height, layers] if is_layered => {
                    (gl.glTexStorage3D)(target, Texture::LEVELS, storage, width, height, layers)
                }
                [width, height, _] => (gl.glTexStorage2D)(target, Texture::LEVELS, storage, width, height),
            }
            for level in 0..Texture::LEVELS {
                let ([width, height, layers], texels) =
                    (texture.size(level), scene.texels(name, texture, level));
                if is_layered {
                    (gl.glTexSubImage3D)(
                        target,
                        level,
                        0,
                        0,
                        0,
                        width,
                        height,
                        layers,
                        format,
                        scalar,
                        texels.as_ptr(),
                    );
                    continue;
                }
                let first_face =
                    if target == TEXTURE_CUBE_MAP { TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
                for (texels, face) in texels.chunks(texels.len() / layers as usize).zip(first_face..) {
                    (gl.glTexSubImage2D)(face, level, 0, 0, width, height, format, scalar, texels.as_ptr());
                }
            }
        }
    }
}

/// The name of each element of what GL lists as `name`, which ends in `[0]` for an array.
fn elements(name: &str, length: i32) -> Vec<String> {
    match name.strip_suffix("[0]") {
        Some(array) => (0..length).map(|index| format!("{array}[{index}]")).collect(),
        None => vec![name.to_owned()],
    }
}

/// Calls the one of the `glUniform` functions that takes `shape`.
fn set_uniform(location: i32, shape: Shape, values: &[f64]) {
    type SetVector = unsafe extern "C" fn(i32, i32, *const u32);
    type SetMatrix = unsafe extern "C" fn(i32, i32, u8, *const u32);
    let suffix = match (shape.kind, shape.columns, shape.rows) {
        (Kind::Int, _, rows) => format!("{rows}iv"),
        (Kind::Uint, _, rows) => format!("{rows}uiv"),
        (Kind::Float, 1, rows) => format!("{rows}fv"),
        (Kind::Float, columns, rows) if columns == rows => format!("Matrix{rows}fv"),
        (Kind::Float, columns, rows) => format!("Matrix{columns}x{rows}fv"),
    };
    let function = api::address(&CString::new(format!("glUniform{suffix}")).expect("a name"));
    let bits: Vec<u32> = values.iter().map(|&value| shape.kind.bits(value)).collect();
    unsafe {
        match shape.columns {
            1 => mem::transmute::<*const c_void, SetVector>(function)(location, 1, bits.as_ptr()),
            _ => mem::transmute::<*const c_void, SetMatrix>(function)(location, 1, 0, bits.as_ptr()),
        }
    }
}
