//! The command stream for one draw. The numbers are those of virglrenderer's `virgl_protocol.h` and `virgl_hw.h`.

use super::renderer::{Renderer, Resource};
use super::{Draw, Image, Stage};
use crate::{Kind, Primitive, Scene, TextureShape};

#[derive(Clone, Copy)]
enum Command {
    CreateObject = 1,
    BindObject = 2,
    DestroyObject = 3,
    SetViewport = 4,
    SetFramebuffer = 5,
    SetVertexBuffers = 6,
    Clear = 7,
    Draw = 8,
    SetSamplerViews = 10,
    SetConstants = 12,
    BindSamplerStates = 18,
    SetUniformBuffer = 27,
    BindShader = 31,
}

#[derive(Clone, Copy)]
enum Object {
    None,
    Blend,
    Rasterizer,
    DepthStencil,
    Shader,
    VertexElements,
    SamplerView,
    SamplerState,
    Surface,
}

const BIND_RENDER_TARGET: u32 = 1 << 1;
const BIND_SAMPLER_VIEW: u32 = 1 << 3;
const BIND_VERTEX_BUFFER: u32 = 1 << 4;
const BIND_CONSTANT_BUFFER: u32 = 1 << 6;
const TARGET_2D: u32 = 2;
const FORMAT_BYTES: u32 = 64;
const FORMAT_DEPTH: u32 = 18;

/// The words of text in one command, whose length has 16 bits.
const TEXT_WORDS: usize = 60_000;

/// The format with four scalars of 32 bits.
fn format(kind: Kind) -> u32 {
    match kind {
        Kind::Float => 31,
        Kind::Uint => 196,
        Kind::Int => 200,
    }
}

pub struct Commands<'a> {
    renderer: &'a mut Renderer,
    words: Vec<u32>,
    objects: Vec<(Object, u32)>,
}

impl<'a> Commands<'a> {
    pub fn new(renderer: &'a mut Renderer) -> Self {
        Self { renderer, words: Vec::new(), objects: Vec::new() }
    }

    /// The words, which end by destroying the objects.
    pub fn finish(mut self) -> Vec<u32> {
        for (object, handle) in std::mem::take(&mut self.objects) {
            self.add_for(Command::DestroyObject, object, &[handle]);
        }
        self.words
    }

    fn add(&mut self, command: Command, operands: &[u32]) {
        self.add_for(command, Object::None, operands);
    }

    fn add_for(&mut self, command: Command, object: Object, operands: &[u32]) {
        self.words.push(command as u32 | (object as u32) << 8 | (operands.len() as u32) << 16);
        self.words.extend(operands);
    }

    fn create(&mut self, object: Object, fields: &[u32]) -> u32 {
        let handle = self.renderer.new_handle();
        self.add_for(Command::CreateObject, object, &[&[handle], fields].concat());
        self.objects.push((object, handle));
        handle
    }

    fn bind_new(&mut self, object: Object, fields: &[u32]) {
        let handle = self.create(object, fields);
        self.add_for(Command::BindObject, object, &[handle]);
    }

    fn buffer(&mut self, bind: u32, words: &[u32]) -> u32 {
        let size = [size_of_val(words) as u32, 1, 1];
        let handle = self.renderer.create(Resource {
            format: FORMAT_BYTES,
            bind,
            size,
            layers: 1,
            ..Resource::default()
        });
        self.renderer.write(handle, 0, 0, size, words);
        handle
    }

    /// Adds a whole draw, and gives the resource that it draws into.
    pub fn draw(&mut self, draw: &Draw) -> u32 {
        let target = self.target(&draw.scene);
        (0..).zip(&draw.stages).for_each(|(index, stage)| self.stage(index, stage));
        let (mut elements, mut buffers) = (Vec::new(), Vec::new());
        for (index, (kind, scalars)) in (0..).zip(&draw.attributes) {
            elements.extend([0, 0, index, format(*kind)]);
            buffers.extend([16, 0, self.buffer(BIND_VERTEX_BUFFER, scalars)]);
        }
        self.bind_new(Object::VertexElements, &elements);
        self.add(Command::SetVertexBuffers, &buffers);
        let (count, mode) =
            (draw.scene.vertices.len() as u32, if draw.scene.primitive == Primitive::Points { 0 } else { 4 });
        self.add(Command::Draw, &[0, count, mode, 0, 1, 0, 0, 0, 0, 0, count - 1, 0]);
        target
    }

    /// Sets the state that OpenGL has when it draws into a texture.
    fn target(&mut self, scene: &Scene) -> u32 {
        const COLOR_MASK: u32 = 0xf << 27;
        const DEPTH_CLIP: u32 = 1 << 1;
        const POINT_SPRITES: u32 = 1 << 6 | 1 << 7 | 1 << 24;
        const HALF_PIXEL_CENTER: u32 = 1 << 29;
        const FIRST_COLOR: u32 = 1 << 2;
        let (format, size, one) = (format(Kind::Float), [scene.width, scene.height, 1], 1.0_f32.to_bits());
        let resource = Resource {
            target: TARGET_2D,
            format,
            bind: BIND_RENDER_TARGET,
            size,
            layers: 1,
            ..Resource::default()
        };
        let target = self.renderer.create(resource);
        let surface = self.create(Object::Surface, &[target, format, 0, 0]);
        self.add(Command::SetFramebuffer, &[1, 0, surface]);
        let scale = [scene.width, scene.height, 1].map(|extent| (extent as f32 / 2.0).to_bits());
        self.add(Command::SetViewport, &[&[0][..], &scale, &scale].concat());
        self.bind_new(Object::Blend, &[0, 0, COLOR_MASK, 0, 0, 0, 0, 0, 0, 0]);
        self.bind_new(Object::DepthStencil, &[0; 4]);
        self.bind_new(
            Object::Rasterizer,
            &[DEPTH_CLIP | POINT_SPRITES | HALF_PIXEL_CENTER, one, 0, 0, one, 0, 0, 0],
        );
        self.add(Command::Clear, &[FIRST_COLOR, 0, 0, 0, 0, 0, 0, 0]);
        target
    }

    fn stage(&mut self, index: u32, stage: &Stage) {
        const CONTINUES: u32 = 1 << 31;
        let length = stage.text.len() as u32 + 1;
        let text = crate::tools::words(&[stage.text.as_bytes(), &[0; 4]].concat());
        // No token of TGSI's binary form takes less than a character of text.
        let fields = |offset: u32, piece: &[u32]| [&[index, offset, length, 0], piece].concat();
        let mut pieces = text.chunks(TEXT_WORDS);
        let shader = self.create(Object::Shader, &fields(length, pieces.next().unwrap_or_default()));
        for (count, piece) in (1..).zip(pieces) {
            let operands =
                [vec![shader], fields(CONTINUES | (count * TEXT_WORDS as u32 * 4), piece)].concat();
            self.add_for(Command::CreateObject, Object::Shader, &operands);
        }
        self.add(Command::BindShader, &[shader, index]);
        for (buffer, words) in (0..).zip(&stage.constants).filter(|(_, words)| !words.is_empty()) {
            if buffer == 0 {
                self.add(Command::SetConstants, &[&[index, 0], words.as_slice()].concat());
            } else {
                let handle = self.buffer(BIND_CONSTANT_BUFFER, words);
                self.add(Command::SetUniformBuffer, &[index, buffer, 0, words.len() as u32 * 4, handle]);
            }
        }
        let units = stage.textures.iter().map(|image| image.unit as usize + 1).max().unwrap_or(0);
        let (mut views, mut samplers) = (vec![0; units], vec![0; units]);
        for image in &stage.textures {
            (views[image.unit as usize], samplers[image.unit as usize]) =
                (self.view(image), self.sampler(image));
        }
        self.add(Command::SetSamplerViews, &[vec![index, 0], views].concat());
        self.add(Command::BindSamplerStates, &[vec![index, 0], samplers].concat());
    }

    fn view(&mut self, Image { texture, levels, .. }: &Image) -> u32 {
        const IDENTITY: u32 = 1 << 3 | 2 << 6 | 3 << 9;
        let ([width, height, depth], last_level) = (levels[0].0, levels.len() as u32 - 1);
        let (target, depth, layers) = match texture.shape {
            TextureShape::Flat => (TARGET_2D, 1, 1),
            TextureShape::Volume => (3, depth, 1),
            TextureShape::Cube => (4, 1, depth),
            TextureShape::Array => (7, 1, depth),
        };
        let (format, size) =
            (if texture.is_depth { FORMAT_DEPTH } else { format(texture.kind) }, [width, height, depth]);
        let resource = Resource {
            target,
            format,
            bind: BIND_SAMPLER_VIEW,
            size,
            layers,
            last_level,
            ..Resource::default()
        };
        let handle = self.renderer.create(resource);
        for (level, &([width, height, count], ref scalars)) in (0..).zip(levels) {
            for (layer, scalars) in (0..).zip(scalars.chunks(scalars.len() / count as usize)) {
                self.renderer.write(handle, level, layer, [width, height, 1], scalars);
            }
        }
        self.create(
            Object::SamplerView,
            &[handle, format | target << 24, (layers - 1) << 16, last_level << 8, IDENTITY],
        )
    }

    fn sampler(&mut self, image: &Image) -> u32 {
        const LINEAR: u32 = 1 << 9 | 1 << 11 | 1 << 13;
        const LESS_OR_EQUAL: u32 = 1 << 15 | 3 << 16;
        const SEAMLESS: u32 = 1 << 19;
        let filter = if image.texture.kind == Kind::Float { LINEAR } else { 0 };
        let state = filter | SEAMLESS | if image.texture.is_depth { LESS_OR_EQUAL } else { 0 };
        self.create(
            Object::SamplerState,
            &[state, 0, (-1000.0_f32).to_bits(), 1000.0_f32.to_bits(), 0, 0, 0, 0],
        )
    }
}
