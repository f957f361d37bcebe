/** A tab for each file, and the ways to add, rename and remove one. */

import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { addFiles, addStage, removeActiveFile, renameActiveFile } from "../state/files";
import { lit } from "../state/pointing";
import { catalog, latest, problems } from "../state/results";
import { chooseFiles } from "../state/transfer";
import { activeFile, activeIndex, files } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { stepThroughTabs } from "../widgets/keys";
import { MenuItem, Popover } from "../widgets/Popover";
import { capitalized } from "../widgets/text";

export function FileTabs(): JSX.Element {
  const isRenaming = useSignal(false);
  const list = useRef<HTMLDivElement>(null);
  const litFile = useComputed(() => lit.value?.file).value;
  const active = activeIndex.value;
  const activeTab = (): HTMLElement | null | undefined => list.current?.querySelector("[aria-selected=true]");
  useLayoutEffect(() => activeTab()?.scrollIntoView({ block: "nearest", inline: "nearest" }), [active]);

  const rename = (): void => {
    isRenaming.value = true;
  };
  return (
    <>
      <div ref={list} class="tabs file-tabs" role="tablist" aria-label="Files" onKeyDown={stepThroughTabs}>
        {files.value.map(({ name }, index) =>
          isRenaming.value && index === active ? (
            <NameField
              onDone={(byKeyboard) => {
                isRenaming.value = false;
                if (byKeyboard) requestAnimationFrame(() => activeTab()?.focus());
              }}
            />
          ) : (
            <button
              role="tab"
              class={index === litFile && index !== active ? "lit" : ""}
              aria-selected={index === active}
              tabIndex={index === active ? 0 : -1}
              onClick={() => (activeIndex.value = index)}
              onDblClick={rename}
            >
              {name}
              {problems.value.some(
                ({ severity, range }) => severity === "error" && range?.file === index,
              ) && <span class="dot" title="Has errors" />}
            </button>
          ),
        )}
      </div>
      <Popover label="Add a file" buttonClass="icon-button" button={<Icon name="add" />}>
        {(close) => <AddMenu close={close} />}
      </Popover>
      <span class="spacer" />
      <IconButton icon="rename" label="Rename this file" onClick={rename} />
      {files.value.length > 1 && (
        <IconButton icon="close" label="Remove this file" onClick={removeActiveFile} />
      )}
    </>
  );
}

function NameField({ onDone }: { onDone: (byKeyboard: boolean) => void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const { name } = activeFile.value;
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  return (
    <input
      ref={field}
      class="field name-field"
      aria-label="File name"
      defaultValue={name}
      spellcheck={false}
      onBlur={({ currentTarget }) => {
        renameActiveFile(currentTarget.value.trim());
        onDone(false);
      }}
      onKeyDown={({ key, currentTarget }) => {
        if (key !== "Enter" && key !== "Escape") return;
        if (key === "Escape") currentTarget.value = name;
        currentTarget.blur();
        onDone(true);
      }}
    />
  );
}

function AddMenu({ close }: { close: () => void }): JSX.Element {
  const shaders = latest.value?.summary.shaders ?? [];
  const missing = catalog.value?.stages.filter(({ name }) => !shaders.some(({ stage }) => stage === name));
  return (
    <div onClick={close}>
      <h2>Add to this program</h2>
      {missing?.map(({ name, description }) => (
        <MenuItem
          title={`${capitalized(description)} shader`}
          onClick={() => addStage(name, shaders[0]?.version)}
        />
      ))}
      <MenuItem title="File to include" onClick={() => addFiles([{ name: "common.glsl", text: "" }])} />
      <MenuItem title="Files from disk…" onClick={() => chooseFiles(addFiles)} />
    </div>
  );
}
