/** Sets up a campaign, and shows how far it is. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Options } from "../generated/compiler";
import type { Campaign } from "../generated/hunt";
import { formatLabel, glslVersionLabel } from "../panes/labels";
import { type Choice, Select } from "../widgets/Select";
import { counted, Failure, Prose } from "../widgets/text";
import { campaignFailure, type Progress, progress, resume, running, startCampaign, tried } from "./campaign";
import { bound, Count, ProgramFields, programs, submitting } from "./fields";
import { FindingList } from "./FindingList";
import { MOST_STEPS } from "./MutateView";
import { accepted } from "./present";

const OPPONENTS: Choice<boolean>[] = [
  { value: false, label: "The passes as they are set now" },
  { value: true, label: "This browser’s GPU" },
];

const last = progress.peek();
const isOnGpu = signal(last?.campaign.isOnGpu ?? false);
const mutations = signal(last?.campaign.mutations ?? 0);
const firstSeed = signal(last?.seeds[0] ?? 0);
const endSeed = signal(last?.seeds[1] ?? 1000);

/** The page's target and passes, without what belongs to the program in the editor. */
function presentOptions(): Options {
  const { to, glslVersion, target, debug, optimize, preset, passes, skip, pipeline } = accepted.value.options;
  return { to, glslVersion, target, debug, optimize, preset, passes, skip, pipeline };
}

function presentCampaign(): Campaign {
  const options = isOnGpu.value ? {} : presentOptions();
  return { programs: programs.value, mutations: mutations.value, options, isOnGpu: isOnGpu.value };
}

function describe({ options, isOnGpu }: Campaign): string {
  if (isOnGpu) return "WebGL 2 against the interpreter";
  const { to = "spirv", glslVersion, optimize, preset, passes = [], skip = [], pipeline } = options;
  const parts = [
    `To ${to === "glsl" && glslVersion ? glslVersionLabel(glslVersion) : formatLabel(to)}`,
    optimize && "optimised",
    preset && `with the preset \`${preset}\``,
    pipeline && `through ${counted(pipeline.length, "pass", "passes")} in your order`,
    passes.length > 0 && `with \`${passes.join("`, `")}\``,
    skip.length > 0 && `without \`${skip.join("`, `")}\``,
  ];
  return parts.filter(Boolean).join(", ");
}

export function CampaignView(): JSX.Element {
  const start = (): Promise<void> => startCampaign(presentCampaign(), [firstSeed.value, endSeed.value]);
  return (
    <>
      <form class="form" onSubmit={submitting(start)}>
        <span>Against</span>
        <Select
          label="Against"
          choices={OPPONENTS}
          chosen={isOnGpu.value}
          onChoose={(chosen) => (isOnGpu.value = chosen)}
        />
        <span />
        <p class="hint">
          <Prose text={describe(presentCampaign())} />
        </p>
        <ProgramFields unset={["Any kind", "Any language"]} />
        <span>Mutations</span>
        <span class="line">
          <Count label="Mutations" most={MOST_STEPS} {...bound(mutations)} />
          <span class="hint">for a second trial of each</span>
        </span>
        <span>Seeds</span>
        <span class="line wraps">
          <Count label="First seed" {...bound(firstSeed)} />
          <span class="hint">up to</span>
          <Count label="Seed after the last" least={firstSeed.value + 1} {...bound(endSeed)} />
          <button class="button primary" disabled={!!running.value}>
            Start
          </button>
        </span>
      </form>
      <div class="outcome">
        {progress.value && <Status progress={progress.value} />}
        <Failure text={campaignFailure.value} />
        <FindingList />
      </div>
    </>
  );
}

function Status({ progress }: { progress: Progress }): JSX.Element {
  const { campaign, seeds, skipped, lastSkip, counts } = progress;
  const [done, all, now] = [tried(progress), seeds[1] - seeds[0], running.value];
  const found = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const pace = now && ` · ${Math.round(now.perSecond)} a second on ${counted(now.workers, "worker")}`;
  return (
    <div class="campaign" role="group" aria-label="The campaign" aria-busy={!!now}>
      <p class="line">
        <span class="spacer">
          <strong>
            {done < all && `${done.toLocaleString("en")} of `}
            {counted(all, "program")} tried, {found === 0 ? "nothing" : found.toLocaleString("en")} found
          </strong>
          {pace}
        </span>
        {done < all && (
          <button class="button outlined" onClick={now?.stop ?? (() => void resume(progress))}>
            {now ? "Stop" : "Resume"}
          </button>
        )}
      </p>
      <progress aria-label="Programs tried" max={all} value={done} />
      <p class="hint">
        <Prose text={`${describe(campaign)}.`} />
        {lastSkip && (
          <Prose
            text={` ${counted(skipped, "program")} could not be compared. The last reason: ${lastSkip}.`}
          />
        )}
      </p>
    </div>
  );
}
