/** One linked WebGL program, and the feeding of a scene's values to it. */

import type { Scene, WebGlProgram } from "../generated/runner";
import { byName, type Gl, packed, type Shape, shapeOf } from "./shapes";
import type { GpuTexture } from "./textures";
import { compileShader } from "./webgl";

const WORD = 4;

/** A uniform, or one element of an array of them. */
interface Slot {
  name: string;
  shape: Shape | undefined;
  location: WebGLUniformLocation | null;
  /** Where it lies if it is in a block. */
  place?: { block: number; offset: number; matrixStride: number; isRowMajor: boolean };
}

export class GpuProgram {
  readonly note: string | undefined;
  readonly #gl: Gl;
  readonly #program: WebGLProgram;
  readonly #slots: Slot[];
  /** Those of the draw that is under way. */
  #buffers: WebGLBuffer[] = [];

  /** Throws with the browser's words if it refuses the program. */
  constructor(gl: Gl, text: WebGlProgram) {
    this.note = text.note;
    this.#gl = gl;
    this.#program = link(gl, text);
    this.#slots = this.#indices(gl.ACTIVE_UNIFORMS).flatMap((index) => slotsOf(gl, this.#program, index));
  }

  delete(): void {
    this.#gl.deleteProgram(this.#program);
  }

  /** Returns the names of the uniforms that the scene has no value for. */
  draw(scene: Scene, textureOf: (name: string) => GpuTexture | undefined): string[] {
    const gl = this.#gl;
    const vertexArray = gl.createVertexArray();
    gl.useProgram(this.#program);
    gl.bindVertexArray(vertexArray);
    this.#setAttributes(scene);
    const unset = [...this.#setUniforms(scene), ...this.#setTextures(textureOf)];
    gl.drawArrays(scene.isPoints ? gl.POINTS : gl.TRIANGLES, 0, scene.vertexCount);
    gl.deleteVertexArray(vertexArray);
    this.#buffers.forEach((buffer) => gl.deleteBuffer(buffer));
    this.#buffers = [];
    return unset;
  }

  #setAttributes({ attributes }: Scene): void {
    const [gl, find] = [this.#gl, byName(attributes)];
    for (const index of this.#indices(gl.ACTIVE_ATTRIBUTES)) {
      const { name = "", type = 0 } = gl.getActiveAttrib(this.#program, index) ?? {};
      const [shape, attribute] = [shapeOf(gl, type), find(name)];
      if (!shape || !attribute) continue;
      this.#fill(gl.ARRAY_BUFFER, packed(shape, attribute.values));
      const { scalar, columns, rows } = shape;
      for (let column = 0; column < columns; column++) {
        const location = gl.getAttribLocation(this.#program, name) + column;
        const layout = [columns * rows * WORD, column * rows * WORD] as const;
        gl.enableVertexAttribArray(location);
        if (scalar === "f") gl.vertexAttribPointer(location, rows, gl.FLOAT, false, ...layout);
        else gl.vertexAttribIPointer(location, rows, scalar === "i" ? gl.INT : gl.UNSIGNED_INT, ...layout);
      }
    }
  }

  #setUniforms({ uniforms }: Scene): string[] {
    const [gl, program, find] = [this.#gl, this.#program, byName(uniforms)];
    const blocks = this.#indices(gl.ACTIVE_UNIFORM_BLOCKS).map((block) => {
      const size = gl.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE) as number;
      return new Uint32Array(size / WORD);
    });
    const unset: string[] = [];
    for (const { name, shape, location, place } of this.#slots) {
      if (!shape) continue;
      const values = find(name)?.values;
      if (!values) unset.push(name);
      else if (place) writeMember(blocks[place.block] ?? new Uint32Array(), place, shape, values);
      else setUniform(gl, location, shape, values);
    }
    blocks.forEach((words, block) => {
      gl.uniformBlockBinding(program, block, block);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, block, this.#fill(gl.UNIFORM_BUFFER, words));
    });
    return unset;
  }

  #setTextures(textureOf: (name: string) => GpuTexture | undefined): string[] {
    const gl = this.#gl;
    const samplers = this.#slots.filter(({ shape }) => !shape);
    return samplers.flatMap(({ name, location }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.uniform1i(location, unit);
      const found = textureOf(name);
      if (found) gl.bindTexture(found.target, found.texture);
      return found ? [] : [name];
    });
  }

  #fill(target: number, content: ArrayBufferView): WebGLBuffer {
    const buffer = this.#gl.createBuffer();
    this.#gl.bindBuffer(target, buffer);
    this.#gl.bufferData(target, content, this.#gl.STREAM_DRAW);
    this.#buffers.push(buffer);
    return buffer;
  }

  #indices(count: number): number[] {
    return Array.from({ length: Number(this.#gl.getProgramParameter(this.#program, count)) }, (_, at) => at);
  }
}

function link(gl: Gl, { vertex, fragment }: WebGlProgram): WebGLProgram {
  const program = gl.createProgram();
  const logs = [vertex, fragment].map((source, index) => {
    const { shader, errors } = compileShader(gl, index === 0 ? "vert" : "frag", source) ?? {};
    if (!shader) return undefined;
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
    return errors;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const log = logs.find(Boolean) ?? gl.getProgramInfoLog(program) ?? "";
  gl.deleteProgram(program);
  throw new Error(`this browser refuses it: ${log.split("\n")[0] ?? ""}`);
}

function slotsOf(gl: Gl, program: WebGLProgram, index: number): Slot[] {
  const { name = "", type = 0, size = 0 } = gl.getActiveUniform(program, index) ?? {};
  const ask = (what: number): number =>
    Number((gl.getActiveUniforms(program, [index], what) as unknown[] | null)?.[0]);
  const block = ask(gl.UNIFORM_BLOCK_INDEX);
  return Array.from({ length: size }, (_, element): Slot => {
    const own = name.replace(/\[0\]$/, `[${element}]`);
    const slot = { name: own, shape: shapeOf(gl, type), location: gl.getUniformLocation(program, own) };
    if (block < 0) return slot;
    const offset = ask(gl.UNIFORM_OFFSET) + element * ask(gl.UNIFORM_ARRAY_STRIDE);
    const [matrixStride, isRowMajor] = [ask(gl.UNIFORM_MATRIX_STRIDE), !!ask(gl.UNIFORM_IS_ROW_MAJOR)];
    return { ...slot, place: { block, offset, matrixStride, isRowMajor } };
  });
}

function setUniform(gl: Gl, location: Slot["location"], shape: Shape, values: number[]): void {
  const { scalar, columns, rows } = shape;
  const size = columns === rows ? rows : `${columns}x${rows}`;
  if (columns > 1) gl[`uniformMatrix${size}fv` as "uniformMatrix2fv"](location, false, values);
  else gl[`uniform${rows}${scalar}v`](location, values);
}

function writeMember(
  block: Uint32Array,
  { offset, matrixStride, isRowMajor }: NonNullable<Slot["place"]>,
  shape: Shape,
  values: number[],
): void {
  const [across, down] = isRowMajor && shape.columns > 1 ? [WORD, matrixStride] : [matrixStride, WORD];
  new Uint32Array(packed(shape, values).buffer).forEach((word, at) => {
    const [column, row] = [Math.floor(at / shape.rows), at % shape.rows];
    block[(offset + column * across + row * down) / WORD] = word;
  });
}
