/** Draws a program's source and output with WebGL 2. In a worker, a slow driver cannot hold up the page. */

import type { Runner } from "../../wasm/shaderlens_full";
import type { Picture, Refusal, Scene, SceneTexture } from "../generated/runner";
import { GpuProgram } from "./GpuProgram";
import { byName, type Gl } from "./shapes";
import { type GpuTexture, upload } from "./textures";

type Side = "source" | "output";

export interface GpuPicture extends Omit<Picture, "findings"> {
  /** How what was drawn falls short of what was asked for. */
  note?: string;
}

export class Gpu {
  readonly #gl: Gl;
  readonly #programs = new Map<Side, GpuProgram | Refusal>();
  readonly #textures = new Map<string, GpuTexture | undefined>();
  #runner: Runner | undefined;
  #textureChoice: string | undefined;

  constructor() {
    const attributes = { antialias: false, depth: false, premultipliedAlpha: false };
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2", attributes);
    if (!gl) throw new Error("this browser gives the page no WebGL 2");
    gl.disable(gl.DITHER);
    this.#gl = gl;
  }

  get isLost(): boolean {
    return this.#gl.isContextLost();
  }

  /** The GPU and its driver, as far as the browser tells. */
  get name(): string {
    const names = this.#gl.getExtension("WEBGL_debug_renderer_info");
    return String(this.#gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? this.#gl.RENDERER));
  }

  /** Drops what was made for another program, or another choice of textures. */
  prepare(runner: Runner, textureChoice: string | undefined): void {
    if (runner !== this.#runner) {
      this.#programs.forEach((program) => program instanceof GpuProgram && program.delete());
      this.#programs.clear();
    }
    if (runner !== this.#runner || textureChoice !== this.#textureChoice) {
      this.#textures.forEach((made) => this.#gl.deleteTexture(made?.texture ?? null));
      this.#textures.clear();
    }
    [this.#runner, this.#textureChoice] = [runner, textureChoice];
  }

  draw(side: Side, scene: Scene): GpuPicture | Refusal {
    const program = this.#programs.get(side) ?? this.#link(side);
    this.#programs.set(side, program);
    if ("refusal" in program) return program;

    const [gl, { width, height }] = [this.#gl, scene];
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const sampler = byName(scene.textures);
    const [unset] = program.draw(scene, (name) => this.#texture(sampler(name)));
    const rgba = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    if (gl.getError() !== gl.NO_ERROR) {
      return { refusal: "WebGL would not draw it. The preview needs a colour of floats at location 0" };
    }
    const notes = [program.note, unset && `The preview has no value for \`${unset}\`.`];
    return { width, height, rgba, note: notes.filter(Boolean).join(" ") };
  }

  #link(side: Side): GpuProgram | Refusal {
    const text = this.#runner?.webGl(side) ?? { refusal: "there is no program" };
    if ("refusal" in text) return text;
    try {
      return new GpuProgram(this.#gl, text);
    } catch (error) {
      return { refusal: (error as Error).message };
    }
  }

  #texture(sampler: SceneTexture | undefined): GpuTexture | undefined {
    if (sampler && !this.#textures.has(sampler.name)) {
      const data = this.#runner?.texture(sampler.name);
      this.#textures.set(sampler.name, data && upload(this.#gl, sampler.type, data));
    }
    return sampler && this.#textures.get(sampler.name);
  }
}
