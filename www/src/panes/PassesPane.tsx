/** The steps of the compile, each of which can be chosen, and each pass switched on or off. */

import { computed } from "@preact/signals";
import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { StepSummary } from "../generated/compiler";
import type { Mark } from "../generated/runner";
import { overlaps } from "../listing/Listing";
import { changes } from "../state/listings";
import { markOf } from "../state/marks";
import {
  canOptimize,
  choosePreset,
  chooseStep,
  chosenEntry,
  type Entry,
  hasOwnChoices,
  isEdit,
  isSwitchedOn,
  listedEntries,
  setOptimizing,
  switchOff,
  switchOn,
} from "../state/passes";
import { arrangeWithKey, moveTo } from "../state/pipeline";
import { lit } from "../state/pointing";
import { hidesUnchanged } from "../state/preferences";
import { catalog, compiled, isStale } from "../state/results";
import { options } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { rowAfterKey } from "../widgets/keys";
import { Memo } from "../widgets/Memo";
import { Select } from "../widgets/Select";
import { Switch } from "../widgets/Switch";
import { counted, signed } from "../widgets/text";
import { CheckSummary, Sign } from "./Marks";
import { Pane } from "./Pane";
import { StepDetails } from "./StepDetails";

/** The steps that changed something in what is lit, or something that it is part of. */
const litSteps = computed(() => {
  const range = lit.value;
  if (!range || isStale.value) return [];
  const touches = (step: number): boolean =>
    !!changes.value[step]?.some((changed) => overlaps(changed, range));
  return compiled.value?.shader?.steps.filter((_, step) => touches(step)) ?? [];
});

export function PassesPane(): JSX.Element {
  const header = (
    <>
      <h2>Passes</h2>
      <span class="spacer" />
      {canOptimize.value && (
        <Switch
          label="Optimise"
          title="Run the optimiser, as -O does"
          isOn={options.value.optimize ?? false}
          onChange={setOptimizing}
        />
      )}
      <IconButton
        icon="filter"
        label="Hide passes that changed nothing"
        pressed={hidesUnchanged.value}
        onClick={() => (hidesUnchanged.value = !hidesUnchanged.value)}
      />
    </>
  );
  return (
    <Pane name="passes" label="Passes" header={header} footer={<Presets />}>
      <CheckSummary />
      <StepList />
      <StepDetails />
    </Pane>
  );
}

/** Chooses the step that an arrow key leads to, or rearranges the chosen one. Returns whether the key was for that. */
export function stepWithKey(event: KeyboardEvent): boolean {
  if (arrangeWithKey(event)) return true;
  const entries = listedEntries.value;
  const current = entries.findIndex((entry) => entry === chosenEntry.value);
  const next = entries[rowAfterKey(event, current, entries.length) ?? -1];
  if (next) chooseStep(next);
  return !!next;
}

function StepList(): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [entries, chosen] = [listedEntries.value, chosenEntry.value];
  // This is asked before the rows change, as one that is moved or removed loses the focus.
  const hasFocus = !!list.current?.querySelector("button:focus");
  useLayoutEffect(() => {
    const button = list.current?.querySelector<HTMLElement>("[aria-current=step]");
    button?.scrollIntoView({ block: "nearest" });
    if (hasFocus) button?.focus();
  }, [chosen?.name, chosen?.repeat, !chosen?.run, chosen && entries.indexOf(chosen)]);

  const firstIdle = entries.find(({ run }) => !run);
  return (
    <div ref={list} class="steps" onKeyDown={stepWithKey}>
      {entries.map((entry) => (
        <Fragment key={`${entry.name} ${entry.repeat}`}>
          {entry === firstIdle && <h3>{compiled.value ? "Switched off" : "Not run, because of errors"}</h3>}
          {renderStep(entry, entry === chosen)}
        </Fragment>
      ))}
    </div>
  );
}

function renderStep(entry: Entry, isChosen: boolean): JSX.Element {
  const { run } = entry;
  const props = {
    isChosen,
    isOn: isSwitchedOn(entry),
    isLit: !!run && litSteps.value.includes(run),
    mark: markOf(run),
  };
  const inputs = [...Object.values(props), run?.changed, run?.sizeBefore, run?.sizeAfter];
  return <Memo inputs={inputs}>{() => <StepRow entry={entry} {...props} />}</Memo>;
}

interface StepRowProps {
  entry: Entry;
  isChosen: boolean;
  isOn: boolean;
  isLit: boolean;
  mark: Mark | undefined;
}

let dragged: Entry | undefined;

function StepRow({ entry, isChosen, isOn, isLit, mark }: StepRowProps): JSX.Element {
  const { name, pass, run } = entry;
  const tabIndex = isChosen ? 0 : -1;
  const state = !isEdit(entry) ? "stage" : !run ? "off" : run.changed ? "changed" : "unchanged";
  return (
    <div
      class={`step ${state} ${isLit ? "lit" : ""}`}
      draggable={!!pass && !!run}
      onDragStart={({ dataTransfer }) => {
        dragged = entry;
        dataTransfer?.setData("application/x-shaderlens-pass", name);
      }}
      onDragEnd={() => (dragged = undefined)}
      onDragOver={(event) => dragged && pass && run && event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        if (dragged) moveTo(dragged, entry);
      }}
    >
      {pass && (
        <input
          type="checkbox"
          aria-label={`Run ${name}`}
          tabIndex={tabIndex}
          checked={isOn}
          onChange={({ currentTarget }) => (currentTarget.checked ? switchOn : switchOff)(name)}
        />
      )}
      {run?.mutation && <Icon name="mutation" />}
      <button
        title={pass?.summary ?? run?.mutation}
        tabIndex={tabIndex}
        aria-current={isChosen ? "step" : undefined}
        onClick={({ currentTarget }) => {
          currentTarget.focus();
          chooseStep(entry);
        }}
      >
        <span class="step-name">{name}</span>
        {run && <Growth run={run} />}
        {run && isEdit(entry) && <Sign mark={mark} />}
      </button>
    </div>
  );
}

function Growth({
  run: { changed, level, sizeBefore, sizeAfter },
}: {
  run: StepSummary;
}): JSX.Element | null {
  const size = counted(sizeAfter, level === "ir" ? "instruction" : "node");
  if (sizeBefore === undefined) return <span class="growth">{size}</span>;
  if (!changed) return null;
  const growth = sizeAfter - sizeBefore;
  return (
    <span class={growth < 0 ? "growth shrank" : "growth"} title={`From ${sizeBefore} to ${size}`}>
      {signed(growth)}
    </span>
  );
}

function Presets(): JSX.Element | null {
  if (!catalog.value) return null;
  const { preset } = options.value;
  const presets = catalog.value.presets.map(({ name, title }) => ({ value: name, label: title }));
  return (
    <>
      <Select
        label="Preset"
        choices={[{ value: undefined, label: "No preset" }, ...presets]}
        chosen={preset}
        onChoose={choosePreset}
      />
      <span class="spacer" />
      {hasOwnChoices.value && (
        <button
          class="button outlined"
          title="Undo your switching and ordering of passes"
          onClick={() => choosePreset(preset)}
        >
          Reset
        </button>
      )}
    </>
  );
}
