// The part of the WebGPU judge that runs in the browser. `mod.rs` describes the jobs.
/* global navigator, setTimeout, GPUBufferUsage, GPUMapMode, GPUShaderStage, GPUTextureUsage */

const PASS_POSITIONS = `@vertex fn main(@location(0) position: vec4f) -> @builtin(position) vec4f {
  return vec4f(position.x, -position.y, (position.z + position.w) / 2, position.w);
}`;
const LIMITS = [
  "maxBindGroups",
  "maxInterStageShaderVariables",
  "maxSampledTexturesPerShaderStage",
  "maxStorageBuffersPerShaderStage",
  "maxStorageTexturesPerShaderStage",
];
/** The bytes of a row that is copied from a texture must be a multiple of this. */
const ROW_BYTES = 256;

const PATIENCE_MS = 60_000;

let device;

async function openDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  const requiredLimits = Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]]));
  return adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
}

function makeBuffer(words, usage) {
  const { COPY_DST, COPY_SRC } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: words.length * 4, usage: usage | COPY_DST | COPY_SRC });
  device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
  return buffer;
}

/** The words that `copy` puts into a buffer of `size` bytes. */
async function readBack(size, copy) {
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const commands = device.createCommandEncoder();
  copy(commands, buffer);
  device.queue.submit([commands.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const words = [...new Uint32Array(buffer.getMappedRange())];
  buffer.destroy();
  return words;
}

/** A texture's entry in the layout, and its view. */
function bindTexture({ type, resource, kind, channels, levels }) {
  const [isDepth, isStorage] = [type.includes("depth"), resource === "storage_texture"];
  const viewDimension = /(2d_array|2d|3d|cube)/.exec(type)[1].replace("_", "-");
  // Only this format of depths can be written to.
  const format = isDepth ? "depth16unorm" : `${channels === 1 ? "r" : "rgba"}32${kind}`;
  const texture = device.createTexture({
    size: levels[0].size,
    dimension: viewDimension === "3d" ? "3d" : "2d",
    mipLevelCount: isStorage ? 1 : levels.length,
    format,
    usage: GPUTextureUsage.COPY_DST | GPUTextureUsage[isStorage ? "STORAGE_BINDING" : "TEXTURE_BINDING"],
  });
  levels.slice(0, texture.mipLevelCount).forEach(({ size, words }, mipLevel) => {
    const bits = new Uint32Array(words);
    const depths = () =>
      Uint16Array.from(new Float32Array(bits.buffer), (depth) => Math.round(depth * 0xffff));
    const data = isDepth ? depths() : bits;
    const bytesPerRow = data.byteLength / size[1] / size[2];
    device.queue.writeTexture({ texture, mipLevel }, data, { bytesPerRow, rowsPerImage: size[1] }, size);
  });
  const access = { read: "read-only", write: "write-only", read_write: "read-write" }[
    /(\w+)>/.exec(type)?.[1]
  ];
  const layout = isStorage
    ? { storageTexture: { access, format, viewDimension } }
    : { texture: { sampleType: isDepth ? "depth" : kind, viewDimension } };
  return [layout, texture.createView({ dimension: viewDimension })];
}

function bindSampler({ type, kind = "float" }) {
  const [compares, filter] = [type === "sampler_comparison", kind === "float" ? "linear" : "nearest"];
  const sampler = device.createSampler({
    ...{ magFilter: filter, minFilter: filter, mipmapFilter: filter },
    ...{ addressModeU: "repeat", addressModeV: "repeat", addressModeW: "repeat" },
    compare: compares ? "less-equal" : undefined,
  });
  const filtering = kind === "float" ? "filtering" : "non-filtering";
  return [{ sampler: { type: compares ? "comparison" : filtering } }, sampler];
}

function bind(binding) {
  if (binding.resource === "sampler") return bindSampler(binding);
  if (binding.levels) return bindTexture(binding);
  const type = binding.resource.replace("_buffer", "").replaceAll("_", "-");
  binding.buffer = makeBuffer(binding.words, GPUBufferUsage[type === "uniform" ? "UNIFORM" : "STORAGE"]);
  return [{ buffer: { type } }, { buffer: binding.buffer }];
}

/** The pipeline's layout, and a function that binds everything in a pass. */
function bindAll(bindings) {
  const stageBits = {
    vert: GPUShaderStage.VERTEX,
    frag: GPUShaderStage.FRAGMENT,
    comp: GPUShaderStage.COMPUTE,
  };
  const groups = Array.from(
    { length: Math.max(0, ...bindings.map(({ group }) => group + 1)) },
    (_, index) => {
      const own = bindings.filter(({ group }) => group === index).map((each) => [each, ...bind(each)]);
      const entries = own.map(([{ binding, stages }, entry]) => {
        return { binding, visibility: stages.reduce((bits, stage) => bits | stageBits[stage], 0), ...entry };
      });
      const layout = device.createBindGroupLayout({ entries });
      const resources = own.map(([{ binding }, , resource]) => ({ binding, resource }));
      return { layout, group: device.createBindGroup({ layout, entries: resources }) };
    },
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) });
  return [layout, (pass) => groups.forEach(({ group }, index) => pass.setBindGroup(index, group))];
}

async function draw(modules, bindings, { size, topology, vertices, attributes }) {
  const [[layout, setGroups], format] = [bindAll(bindings), "rgba32float"];
  // All attributes share one buffer, since a pipeline can have more of them than of buffers.
  const fromVertex = (vertex) => attributes.flatMap(({ words }) => words.slice(vertex * 4, vertex * 4 + 4));
  const describe = ({ location, kind }, index) => ({
    shaderLocation: location,
    format: `${kind}32x4`,
    offset: index * 16,
  });
  const buffers = attributes.length
    ? [{ arrayStride: attributes.length * 16, attributes: attributes.map(describe) }]
    : [];
  const pipeline = device.createRenderPipeline({
    layout,
    vertex: { module: modules.vert ?? device.createShaderModule({ code: PASS_POSITIONS }), buffers },
    fragment: { module: modules.frag, targets: [{ format }] },
    primitive: { topology, frontFace: "cw" },
  });
  const texture = device.createTexture({
    size,
    format,
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  const bytesPerRow = Math.ceil((size[0] * 16) / ROW_BYTES) * ROW_BYTES;
  const words = await readBack(bytesPerRow * size[1], (commands, buffer) => {
    const pass = commands.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    setGroups(pass);
    const data = Array.from({ length: vertices }, (_, vertex) => fromVertex(vertex)).flat();
    if (data.length) pass.setVertexBuffer(0, makeBuffer(data, GPUBufferUsage.VERTEX));
    pass.draw(vertices);
    pass.end();
    commands.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
  });
  texture.destroy();
  return words.filter((_, index) => index % (bytesPerRow / 4) < size[0] * 4);
}

async function dispatch(module, bindings, groups) {
  const [layout, setGroups] = bindAll(bindings);
  const commands = device.createCommandEncoder();
  const pass = commands.beginComputePass();
  pass.setPipeline(device.createComputePipeline({ layout, compute: { module } }));
  setGroups(pass);
  pass.dispatchWorkgroups(...groups);
  pass.end();
  device.queue.submit([commands.finish()]);
  const contents = {};
  for (const { name, buffer } of bindings.filter(({ resource }) => resource.endsWith("storage_buffer"))) {
    contents[name] = await readBack(buffer.size, (commands, copy) =>
      commands.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size),
    );
  }
  return contents;
}

async function judge(job) {
  device ??= await openDevice();
  device.pushErrorScope("validation");
  const work = async () => {
    const entries = Object.entries(job.stages).map(([stage, code]) => [
      stage,
      device.createShaderModule({ code }),
    ]);
    const modules = Object.fromEntries(entries);
    if (job.draw) return draw(modules, job.bindings, job.draw);
    return job.groups ? dispatch(modules.comp, job.bindings, job.groups) : null;
  };
  const [outcome] = await Promise.allSettled([work()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message.replace(/^Error while parsing WGSL: :[\d:]+ /, ""));
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

globalThis.run = (job) => {
  const late = new Promise((_, reject) => setTimeout(() => reject(new Error("timed out")), PATIENCE_MS));
  return Promise.race([judge(job), late]);
};
