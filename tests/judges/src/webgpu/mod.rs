//! Runs WGSL on Chromium's WebGPU.
//!
//! Blocks are filled as the program's plain SPIR-V lays them out, and bound where the compiler says, so both the
//! layouts and the bindings are judged. Clip space is WebGPU's own, and front faces are clockwise.

mod browser;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::interface::{Interface, RUNTIME_LENGTH, Resource, ResourceKind};
use crate::vulkan::Storage;
use crate::{Field, Kind, Picture, Primitive, Scene, Stage, Texture, Verdict, tools};

/// One stage in WGSL.
#[derive(Clone, Debug)]
pub struct Wgsl {
    /// The stage.
    pub stage: Stage,
    /// The source, with one entry point.
    pub text: String,
    /// The `bindings` of its reflection.
    pub bindings: Value,
}

/// Checks that WebGPU takes `text` as a module.
pub fn validate(text: &str) -> Verdict {
    browser::run(&json!({ "stages": { "any": text } })).map(drop)
}

/// Draws a scene, and gives what the program wrote to location 0. `modules` are the same program as plain SPIR-V. A
/// lone fragment shader gets a vertex shader that passes positions on, as they are in OpenGL's clip space.
pub fn draw(program: &[Wgsl], modules: &[Vec<u32>], scene: &Scene) -> Verdict<Picture> {
    let interfaces = interfaces(modules)?;
    let mut job = job(program, &interfaces, scene)?;
    let position =
        |location| (location, Kind::Float, scene.attribute("position", crate::Shape::new(Kind::Float, 1, 4)));
    let own = interfaces[0]
        .attributes
        .iter()
        .map(|each| (each.location, each.shape.kind, scene.attribute(&each.name, each.shape)));
    let attributes = own.chain((interfaces[0].stage == Stage::Fragment).then_some(0).map(position));
    let columns = attributes.flat_map(|(first, kind, columns)| {
        (first..).zip(columns).map(
            move |(location, words)| json!({ "location": location, "kind": kind_name(kind), "words": words }),
        )
    });
    job["draw"] = json!({
        "size": [scene.width, scene.height],
        "topology": if scene.primitive == Primitive::Points { "point-list" } else { "triangle-list" },
        "vertices": scene.vertices.len(),
        "attributes": columns.collect::<Vec<_>>(),
    });
    let channels = words(&browser::run(&job)?);
    Ok(Picture {
        width: scene.width,
        pixels: channels.as_chunks().0.iter().map(|pixel| pixel.map(f32::from_bits)).collect(),
    })
}

/// Runs a compute shader in `groups` work groups. `module` is the same shader as plain SPIR-V.
pub fn dispatch(shader: &Wgsl, module: &[u32], scene: &Scene, groups: [u32; 3]) -> Verdict<Storage> {
    let interfaces = [Interface::of(module)?];
    let mut job = job(std::slice::from_ref(shader), &interfaces, scene)?;
    job["groups"] = json!(groups);
    let (buffers, mut storage) = (browser::run(&job)?, Storage::default());
    let blocks =
        interfaces[0].resources.iter().filter(|resource| matches!(resource.kind, ResourceKind::Storage(_)));
    for block in blocks.flat_map(Resource::element_names) {
        let fields = fields(&interfaces, &block);
        // A block that the shader does not use has no binding.
        let bytes =
            buffers.get(&block).map_or_else(|| contents(&fields, scene), |list| tools::bytes(&words(list)));
        storage
            .values
            .extend(fields.iter().map(|field| (format!("{block}.{}", field.name), field.read(&bytes))));
        storage.bytes.insert(block, bytes);
    }
    Ok(storage)
}

fn interfaces(modules: &[Vec<u32>]) -> Verdict<Vec<Interface>> {
    modules.iter().map(|module| Interface::of(module)).collect()
}

fn words(list: &Value) -> Vec<u32> {
    list.as_array().into_iter().flatten().map(|word| word.as_u64().expect("a word") as u32).collect()
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Float => "float",
        Kind::Int => "sint",
        Kind::Uint => "uint",
    }
}

/// The declarations of `name` in each stage.
fn resources<'a>(interfaces: &'a [Interface], name: &'a str) -> impl Iterator<Item = &'a Resource> {
    let all = interfaces.iter().flat_map(|interface| &interface.resources);
    all.filter(move |resource| resource.element_names().iter().any(|element| element == name))
}

fn fields(interfaces: &[Interface], block: &str) -> Vec<Field> {
    resources(interfaces, block).flat_map(Resource::fields).cloned().collect()
}

fn job(program: &[Wgsl], interfaces: &[Interface], scene: &Scene) -> Verdict<Value> {
    let mut bindings = BTreeMap::new();
    for shader in program {
        for binding in shader.bindings.as_array().into_iter().flatten() {
            let place = (binding["group"].as_u64(), binding["binding"].as_u64());
            let entry = bindings.entry(place).or_insert(describe(binding, interfaces, scene)?);
            if entry["name"] != binding["name"] {
                return Err(format!("{} and {} have the same binding", entry["name"], binding["name"]));
            }
            entry["stages"].as_array_mut().expect("a list").push(shader.stage.name().into());
        }
    }
    let stages: BTreeMap<_, _> = program.iter().map(|shader| (shader.stage.name(), &shader.text)).collect();
    Ok(json!({ "stages": stages, "bindings": bindings.into_values().collect::<Vec<_>>() }))
}

/// `binding` with the contents that the scene gives it.
fn describe(binding: &Value, interfaces: &[Interface], scene: &Scene) -> Verdict<Value> {
    let name = binding["name"].as_str().ok_or("a binding has no name")?.trim_end_matches(".sampler");
    let resource =
        resources(interfaces, name).next().ok_or_else(|| format!("the program has no `{name}`"))?;
    let mut described = binding.clone();
    described["stages"] = json!([]);
    match resource.kind {
        ResourceKind::SampledTexture(texture)
        | ResourceKind::Texture(texture)
        | ResourceKind::Image(texture) => {
            let level =
                |level| json!({ "size": texture.size(level), "words": scene.texels(name, texture, level) });
            described["levels"] = (0..Texture::LEVELS).map(level).collect();
            (described["kind"], described["channels"]) =
                (kind_name(texture.kind).into(), texture.channels.into());
        }
        ResourceKind::Sampler => {}
        _ => {
            let mut bytes = contents(&fields(interfaces, name), scene);
            if binding["resource"] == "uniform_buffer" {
                bytes.resize(bytes.len().next_multiple_of(16), 0);
            }
            described["words"] = tools::words(&bytes).into();
        }
    }
    Ok(described)
}

/// WebGPU wants a block padded to its alignment, unless its size is to decide the length of its last array.
fn contents(fields: &[Field], scene: &Scene) -> Vec<u8> {
    let last = fields.iter().max_by_key(|field| field.end());
    let has_length = last.is_some_and(|last| last.name.contains(&format!("[{}]", RUNTIME_LENGTH - 1)));
    let mut bytes = vec![0; last.map_or(0, Field::end).next_multiple_of(if has_length { 4 } else { 16 })];
    scene.fill_block(fields, &mut bytes);
    bytes
}
