/** What a worker that runs shaders does for the page. Every call carries its whole program and preview. */

import type { Runner } from "../../wasm/shaderlens_full";
import type { Preview, Program } from "../generated/compiler";
import type { CheckSlice, Inspection, Mark, Picture, Refusal, Scene } from "../generated/runner";
import { full } from "../workers/wasm";
import { Gpu, type GpuPicture } from "./Gpu";

/** Milliseconds of work after which a long job answers with what it has. */
const SLICE = 60;

export interface GpuPictures {
  source: GpuPicture | Refusal;
  output: GpuPicture | Refusal;
}

/** A compiled program, and the work that is done on it so far. */
interface Session {
  json: string;
  runner: Runner;
  marks: Mark[];
  preview?: { json: string; scene: Scene | Refusal };
}

export class RunService {
  #last: Session | undefined;
  #gpu: Gpu | undefined;

  /** Goes on with the check, and gives all marks so far. */
  check(program: Program): CheckSlice {
    const { runner, marks } = this.#session(program);
    const slice = runner.check(SLICE);
    marks.push(...slice.marks);
    return { marks, isDone: slice.isDone };
  }

  scene(program: Program, preview: Preview): Scene | Refusal {
    const session = this.#session(program);
    const json = JSON.stringify(preview);
    if (session.preview?.json !== json) {
      session.preview = { json, scene: session.runner.setPreview(JSON.parse(json) as Preview) };
    }
    return session.preview.scene;
  }

  /** Goes on with the interpreter's picture, and gives it once it is whole. */
  draw(program: Program, preview: Preview, step: number): Picture | Refusal | undefined {
    return this.#prepared(program, preview).draw(SLICE, step);
  }

  inspect(program: Program, preview: Preview, [x, y]: [number, number], step: number): Inspection | Refusal {
    return this.#prepared(program, preview).inspect(x, y, step);
  }

  /** Throws when there is no WebGL 2, or its context is lost. The next call then makes a new one. */
  drawOnGpu(program: Program, preview: Preview): GpuPictures {
    const scene = this.scene(program, preview);
    if ("refusal" in scene) return { source: scene, output: scene };
    if (!this.#gpu || this.#gpu.isLost) this.#gpu = new Gpu();
    const gpu = this.#gpu;
    gpu.prepare(this.#session(program).runner, JSON.stringify(preview.textures));
    const pictures = { source: gpu.draw("source", scene), output: gpu.draw("output", scene) };
    if (gpu.isLost) throw new Error("the browser took WebGL away, as it does when a shader runs too long");
    return pictures;
  }

  #prepared(program: Program, preview: Preview): Runner {
    this.scene(program, preview);
    return this.#session(program).runner;
  }

  #session(program: Program): Session {
    const json = JSON.stringify(program);
    if (this.#last?.json !== json) {
      this.#last?.runner.free();
      this.#last = undefined;
      this.#last = { json, runner: new (full().Runner)(program), marks: [] };
    }
    return this.#last;
  }
}
