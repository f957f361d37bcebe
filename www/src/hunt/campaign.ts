/** Runs a campaign on every core, and keeps how far it is, so that it can go on after a stop or a reload. */

import { signal } from "@preact/signals";
import type { Campaign, Finding } from "../generated/hunt";
import { isEmbedded } from "../state/layout";
import { messageOf } from "../state/notices";
import * as storage from "../state/storage";
import { Crash, Hang } from "../workers/connect";
import { type Hunter, withHunter } from "./client";
import { groupOf, isWellKnown, keep, type Kept } from "./findings";

const KEY = "campaign";
const FORMAT = 1;
/** Milliseconds between two showings of the progress. */
const REFRESH = 250;
/** There is one GPU however many ask it, and a browser gives a page only a few contexts. */
const MOST_ON_GPU = 4;

export interface Progress {
  format: typeof FORMAT;
  campaign: Campaign;
  /** The first seed, and the one after the last. */
  seeds: [number, number];
  /** The first seed that was never handed out. */
  next: number;
  /** The seeds before that whose hunt has not ended. */
  unfinished: number[];
  skipped: number;
  lastSkip?: string;
  /** For each group, how many of its like this campaign has found. */
  counts: Record<string, number>;
}

/** A campaign that is under way. */
interface Running {
  workers: number;
  perSecond: number;
  stop: () => void;
}

function stored(): Progress | undefined {
  const value = isEmbedded ? undefined : (storage.read(KEY) as Partial<Progress> | undefined);
  return value?.format === FORMAT ? (value as Progress) : undefined;
}

export const progress = signal(stored());
export const running = signal<Running | undefined>(undefined);
export const campaignFailure = signal<string | undefined>(undefined);

export function tried({ seeds, next, unfinished }: Progress): number {
  return next - seeds[0] - unfinished.length;
}

export function startCampaign(campaign: Campaign, seeds: [number, number]): Promise<void> {
  return resume({ format: FORMAT, campaign, seeds, next: seeds[0], unfinished: [], skipped: 0, counts: {} });
}

export async function resume(from: Progress): Promise<void> {
  const run = new Run(structuredClone(from));
  const most = from.campaign.isOnGpu ? MOST_ON_GPU : Infinity;
  const workers = Math.min(navigator.hardwareConcurrency || 1, most);
  const start = performance.now();
  const show = (): void => {
    const perSecond = (1000 * (tried(run.progress) - tried(from))) / (performance.now() - start + 1);
    running.value = { workers, perSecond, stop: () => run.stopper.abort() };
    progress.value = structuredClone(run.progress);
    if (!isEmbedded) storage.write(KEY, run.progress);
  };
  campaignFailure.value = undefined;
  show();
  const timer = setInterval(show, REFRESH);
  const fail = (error: unknown): void => {
    if (!run.stopper.signal.aborted) campaignFailure.value = messageOf(error);
    run.stopper.abort();
  };
  await Promise.all(Array.from({ length: workers }, () => withHunter((call) => run.work(call)).catch(fail)));
  clearInterval(timer);
  show();
  running.value = undefined;
}

/** What the workers of a campaign share. */
class Run {
  readonly stopper = new AbortController();
  /** The seeds that an earlier run left unfinished. */
  readonly #left: number[];

  constructor(readonly progress: Progress) {
    this.#left = [...progress.unfinished];
  }

  async work(call: Hunter): Promise<void> {
    const { progress } = this;
    await call("checkCampaign", [progress.campaign]);
    const gpu = progress.campaign.isOnGpu ? await call("gpuName", []) : undefined;
    for (let seed = this.#take(); seed !== undefined; seed = this.#take()) {
      const found = await this.#hunt(call, seed, gpu);
      if (found) progress.counts[groupOf(found)] = (progress.counts[groupOf(found)] ?? 0) + 1;
      progress.unfinished = progress.unfinished.filter((other) => other !== seed);
    }
  }

  #take(): number | undefined {
    const { progress } = this;
    if (this.stopper.signal.aborted) return undefined;
    if (this.#left.length > 0 || progress.next >= progress.seeds[1]) return this.#left.shift();
    progress.unfinished.push(progress.next);
    return progress.next++;
  }

  /** Rejects if the campaign is stopped before the seed is done with. */
  async #hunt(call: Hunter, seed: number, gpu: string | undefined): Promise<Kept | undefined> {
    const [{ campaign }, stopped] = [this.progress, this.stopper.signal];
    const kept = (finding: Finding, isReduced: boolean): Kept => {
      const whole = { ...finding, isReduced, gpu };
      if (!isWellKnown(finding) || isReduced) keep(whole);
      return whole;
    };
    let found: Kept | undefined;
    try {
      let slice = await call("startHunt", [campaign, seed], stopped);
      for (; ; slice = await call("continueHunt", [], stopped)) {
        if (slice.finding) found = kept(slice.finding, !!found);
        if (slice.skipped !== undefined) this.#skip(slice.skipped);
        if (slice.isDone || (slice.finding && isWellKnown(slice.finding))) return found;
        stopped.throwIfAborted();
      }
    } catch (error) {
      if (!(error instanceof Crash) || stopped.aborted) throw error;
      // What was found stands as it is, if only its reduction was lost.
      const symptom = error instanceof Hang ? "hang" : "crash";
      return found ?? kept(await call("lost", [campaign, seed, symptom, error.message]), false);
    }
  }

  #skip(reason: string): void {
    this.progress.skipped++;
    this.progress.lastSkip = reason;
  }
}
