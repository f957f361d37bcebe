// Prints, as JSON, shaders that nothing was tuned to. They come from the npm packages in .tools/peers.

import { createRequire } from "node:module";
import { stdout } from "node:process";
import { setTimeout } from "node:timers/promises";
import { URL } from "node:url";

const require = createRequire(new URL("../../.tools/peers/", import.meta.url));

/** Its parameters become plain globals, since not every peer takes loose uniforms. */
function transition({ glsl }) {
  const text = `#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform Frame { float progress; float ratio; };
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform texture2D before;
layout(binding = 3) uniform texture2D after;
vec4 getFromColor(vec2 uv) { return texture(sampler2D(before, filtering), uv); }
vec4 getToColor(vec2 uv) { return texture(sampler2D(after, filtering), uv); }
${glsl.replace(/^uniform /gm, "")}
void main() { result = transition(place); }
`;
  return { stage: "frag", text };
}

/** What the engine would hand to WebGL 2 for its materials under three lights, and for each of its other shaders. */
async function babylon() {
  const B = require("babylonjs");
  B.Logger.LogLevels = B.Logger.NoneLogLevel;
  const engine = new B.NullEngine();
  Object.assign(engine, { _webGLVersion: 2, _shaderProcessor: new B.WebGL2ShaderProcessor() });
  const scene = new B.Scene(engine);
  const lights = [B.HemisphericLight, B.PointLight, B.DirectionalLight];
  lights.forEach((Light) => new Light("light", B.Vector3.Up(), scene));
  scene.createDefaultCamera();

  for (const Material of [B.StandardMaterial, B.PBRMaterial, B.BackgroundMaterial]) {
    B.MeshBuilder.CreateBox("box", {}, scene).material = new Material("material", scene);
  }
  const materials = () => scene.meshes.map((mesh) => mesh.subMeshes[0].effect);
  while (!materials().every((effect) => effect?.isReady())) {
    scene.render();
    await setTimeout(10);
  }
  const others = Object.entries(B.ShaderStore.ShadersStore)
    .filter(([name]) => name.endsWith("PixelShader"))
    .map(([, fragmentSource]) => engine.createEffect({ fragmentSource, vertexSource: " " }, { defines: "", attributes: [], uniformsNames: [], samplers: [] }, engine));
  const shaders = [
    ...materials().map((effect) => ({ stage: "vert", text: effect.vertexSourceCode })),
    ...[...materials(), ...others].map((effect) => ({ stage: "frag", text: effect.fragmentSourceCode })),
  ].filter(({ text }) => text);
  engine.dispose();
  // glslang makes no SPIR-V from ES 3.00.
  return shaders.map(({ stage, text }) => ({ stage, text: `#version 310 es\n#define WEBGL2\n${text}` }));
}

stdout.write(JSON.stringify({ transitions: require("gl-transitions").map(transition), babylon: await babylon() }));
