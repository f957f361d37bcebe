/** Hands the interpreter's texels to WebGL, so that both sample the same. */

import type { TextureData, TextureLevel } from "../generated/runner";
import type { Gl } from "./shapes";

export interface GpuTexture {
  target: number;
  texture: WebGLTexture;
}

/** `type` is the sampler's, such as `usampler2DArray`. */
export function upload(gl: Gl, type: string, { levels, filter, wrap }: TextureData): GpuTexture {
  const [target, texture] = [targetOf(gl, type), gl.createTexture()];
  gl.bindTexture(target, texture);
  levels.forEach((level, index) => uploadLevel(gl, type, level, index));

  const set = (parameter: number, value: number): void => gl.texParameteri(target, parameter, value);
  const isLinear = filter === "linear";
  set(gl.TEXTURE_MAX_LEVEL, levels.length - 1);
  set(gl.TEXTURE_MAG_FILTER, isLinear ? gl.LINEAR : gl.NEAREST);
  set(gl.TEXTURE_MIN_FILTER, isLinear ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST_MIPMAP_NEAREST);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    set(axis, wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  if (type.endsWith("Shadow")) set(gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return { target, texture };
}

function targetOf(gl: Gl, type: string): number {
  if (type.includes("Cube")) return gl.TEXTURE_CUBE_MAP;
  if (type.includes("3D")) return gl.TEXTURE_3D;
  return type.includes("Array") ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
}

function uploadLevel(gl: Gl, type: string, { size, bytes }: TextureLevel, level: number): void {
  const [width, height, depth] = size;
  const [stored, format, scalar, texels] = formatted(gl, type, bytes.slice().buffer);
  const target = targetOf(gl, type);
  if (target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY) {
    gl.texImage3D(target, level, stored, width, height, depth, 0, format, scalar, texels);
    return;
  }
  const firstFace = target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X : target;
  for (let face = 0; face < depth; face++) {
    const offset = (face * texels.length) / depth;
    gl.texImage2D(firstFace + face, level, stored, width, height, 0, format, scalar, texels, offset);
  }
}

type Formatted = [stored: number, format: number, scalar: number, Float32Array | Int32Array | Uint32Array];

function formatted(gl: Gl, type: string, words: ArrayBuffer): Formatted {
  if (type.startsWith("i")) return [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, new Int32Array(words)];
  if (type.startsWith("u")) return [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, new Uint32Array(words)];
  const floats = new Float32Array(words);
  if (type.endsWith("Shadow")) {
    return [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT, floats.filter((_, at) => at % 4 === 0)];
  }
  return [gl.getExtension("OES_texture_float_linear") ? gl.RGBA32F : gl.RGBA16F, gl.RGBA, gl.FLOAT, floats];
}
