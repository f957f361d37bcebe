/** The controls for what the preview runs the program on. */

import type { JSX } from "preact";
import type { Scene, SceneTexture } from "../generated/runner";
import { isPlaying, setInputs, setTexture, textureNamed } from "../state/inputs";
import { compiled } from "../state/results";
import { pickFiles } from "../state/transfer";
import { files, preview, setFiles } from "../state/workspace";
import { IconButton } from "../widgets/Icon";
import { LongList } from "../widgets/LongList";
import { NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { Switch } from "../widgets/Switch";
import { builtInImages, PNG_URL, setImage } from "./images";
import { UniformRow } from "./UniformRow";

const SIDES = [64, 128, 256, 512];
/** The slider's length in seconds is the next multiple of this. */
const MINUTE = 60;

export function Inputs({ scene }: { scene: Scene }): JSX.Element {
  const { textures, uniforms, usesTime } = scene;
  return (
    <>
      <div class="side-heading">
        <h3>Inputs</h3>
        <Switch
          label="16-bit mediump"
          title="The interpreter computes mediump and lowp in 16 bits, as phones do"
          isOn={preview.value.mediump ?? false}
          onChange={(mediump) => setInputs({ mediump })}
        />
        <Size scene={scene} />
      </div>
      {preview.value.mediump && <ShadertoyPrecision />}
      {usesTime && <Time />}
      {textures.map((texture) => (
        <TextureRow key={texture.name} {...texture} />
      ))}
      <LongList count={uniforms.length}>
        {(row) => uniforms[row] && <UniformRow key={uniforms[row].name} uniform={uniforms[row]} />}
      </LongList>
      {textures.length + uniforms.length === 0 && <p class="hint">The program has no uniforms.</p>}
    </>
  );
}

/** Shadertoy code states no precision and gets `highp`, so 16 bits would seem to change nothing. */
function ShadertoyPrecision(): JSX.Element | null {
  const shader = compiled.value?.shader;
  const file = shader?.isShadertoy ? files.value[shader.file] : undefined;
  if (!file || /precision\s+\w+\s+float/.test(file.text)) return null;
  const lower = (): void =>
    setFiles(
      files.value.map((other) =>
        other === file ? { ...file, text: `precision mediump float;\n${file.text}` } : other,
      ),
    );
  return (
    <p class="hint">
      Shadertoy code is all highp.{" "}
      <button class="button outlined" onClick={lower}>
        Make it mediump
      </button>
    </p>
  );
}

function Size({ scene: { width, height } }: { scene: Scene }): JSX.Element {
  const chosen = (preview.value.size ?? [width, height]).join(" × ");
  const sizes = new Set([...SIDES.map((side) => `${side} × ${side}`), chosen]);
  const choose = (size: string): void =>
    setInputs({ size: size.split(" × ").map(Number) as [number, number], pixel: undefined });
  return (
    <Select
      label="Size of the pictures"
      choices={[...sizes].map((size) => ({ value: size, label: size }))}
      chosen={chosen}
      onChoose={choose}
    />
  );
}

function Time(): JSX.Element {
  const time = preview.value.time ?? 0;
  const stopAt = (time: number): void => {
    isPlaying.value = false;
    setInputs({ time });
  };
  return (
    <div class="input-row">
      <span class="input-name">Time</span>
      <div class="input-controls">
        <IconButton
          icon={isPlaying.value ? "pause" : "play"}
          label={isPlaying.value ? "Pause" : "Play"}
          onClick={() => (isPlaying.value ? stopAt(time) : (isPlaying.value = true))}
        />
        <input
          type="range"
          aria-label="Time"
          max={Math.max(1, Math.ceil(time / MINUTE)) * MINUTE}
          step={0.01}
          value={time}
          onInput={(event) => stopAt(event.currentTarget.valueAsNumber)}
        />
        <NumberField label="Time in seconds" value={time} step={0.1} onChange={stopAt} />
      </div>
    </div>
  );
}

function TextureRow({ name, type }: SceneTexture): JSX.Element {
  const { png, nearest = false, clamp = false } = textureNamed(name);
  const builtIn = builtInImages().map((image) => ({ value: image.png, label: image.name }));
  const own = png && builtIn.every(({ value }) => value !== png) ? [{ value: png, label: "Your image" }] : [];
  const chooseImage = (): void => pickFiles("image/*", ([file]) => file && void setImage(name, file));
  return (
    <div class="input-row" data-texture={name}>
      <code class="input-name" title={`${type} ${name}`}>
        {name}
      </code>
      <div class="input-controls">
        {png && <img class="swatch" src={PNG_URL + png} alt="" />}
        <Select
          label={`Picture for ${name}`}
          choices={[{ value: undefined, label: "Default" }, ...builtIn, ...own]}
          chosen={png}
          onChoose={(png) => setTexture(name, { png })}
        />
        <span class="spacer" />
        <IconButton icon="image" label={`Choose or drop an image for ${name}`} onClick={chooseImage} />
        <IconButton
          icon="texels"
          label={`Take the nearest texel of ${name}`}
          pressed={nearest}
          onClick={() => setTexture(name, { nearest: !nearest })}
        />
        <IconButton
          icon="clamp"
          label={`Clamp ${name} to its edges`}
          pressed={clamp}
          onClick={() => setTexture(name, { clamp: !clamp })}
        />
      </div>
    </div>
  );
}
