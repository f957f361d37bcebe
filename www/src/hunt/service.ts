/** What a hunting worker does for the page. It holds one long job, which a lost worker takes with it. */

import type { Draw, Hunt, Reduction } from "../../wasm/shaderlens_full";
import type { Link, Program } from "../generated/compiler";
import type {
  Campaign,
  Choices,
  Facts,
  Finding,
  Goal,
  HuntSlice,
  Mutation,
  Programs,
  ReductionSlice,
} from "../generated/hunt";
import { Gpu } from "../runner/Gpu";
import { full } from "../workers/wasm";

/** Milliseconds of work after which a long job answers with what it has. */
const SLICE = 150;

export class HuntService {
  #hunt: Hunt | undefined;
  #reduction: Reduction | undefined;
  #gpu: Gpu | undefined;

  choices(): Choices {
    return full().huntChoices();
  }

  generate(programs: Programs, seed: number): Link {
    return full().generate(programs, seed);
  }

  mutate(program: Program, mutation: Mutation): string {
    return full().mutate(program, mutation);
  }

  report(link: Link, facts: Facts): string {
    return full().report(link, facts);
  }

  /** Throws when there is no WebGL 2. */
  gpuName(): string {
    return (this.#gpu ??= new Gpu()).name;
  }

  checkCampaign(campaign: Campaign): void {
    full().checkCampaign(campaign);
  }

  startHunt(campaign: Campaign, seed: number): HuntSlice {
    if (this.#gpu?.isLost) this.#gpu = undefined;
    this.#newHunt(campaign, seed);
    return this.continueHunt();
  }

  /** What has taken WebGL away is not reduced, since a browser soon bars a page that does so again and again. */
  continueHunt(): HuntSlice {
    const slice = started(this.#hunt).advance(SLICE, this.#draw);
    return { ...slice, isDone: slice.isDone || !!this.#gpu?.isLost };
  }

  lost(campaign: Campaign, seed: number, symptom: "crash" | "hang", message: string): Finding {
    return this.#newHunt(campaign, seed).lost(symptom, message);
  }

  startReduction(link: Link, goal: Goal): ReductionSlice {
    this.#reduction = new (full().Reduction)(link, goal);
    return this.continueReduction();
  }

  continueReduction(): ReductionSlice {
    const slice = started(this.#reduction).advance(SLICE, this.#draw);
    if (this.#gpu?.isLost) throw new Error(LOST);
    return slice;
  }

  #newHunt(campaign: Campaign, seed: number): Hunt {
    const hunt = new (full().Hunt)(campaign, seed);
    this.#hunt?.free();
    return (this.#hunt = hunt);
  }

  readonly #draw: Draw = (link) => draw((this.#gpu ??= new Gpu()), link);
}

const LOST = "the browser took WebGL away";

function started<Job>(job: Job | undefined): Job {
  if (!job) throw new Error("the job was lost with its worker");
  return job;
}

/** What WebGL cannot be given, or not without losing its mutations, is no fault of the GPU's. */
function draw(gpu: Gpu, { program, preview = {} }: Link): ReturnType<Draw> {
  if (gpu.isLost) return undefined;
  const runner = new (full().Runner)(program);
  const side = program.options.to ? "output" : "source";
  const [scene, text] = [runner.setPreview(preview), runner.webGl(side)];
  const isFair = !("refusal" in scene) && !("refusal" in text) && !(text.note && program.options.recipe);
  gpu.prepare(runner, undefined);
  const picture = isFair ? gpu.draw(side, scene) : undefined;
  runner.free();
  if (gpu.isLost as boolean) return ["crash", LOST];
  return picture && ("refusal" in picture ? ["refusal", picture.refusal] : picture.rgba);
}
