/** What this browser's own shader translator makes of the shader, to compare with our output. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { call } from "../compiler/client";
import { translateInBrowser } from "../runner/webgl";
import { Code } from "../listing/Code";
import { messageOf } from "../state/notices";
import { type Answer, latest, shaderIndex } from "../state/results";
import { readingOf } from "../state/workspace";
import { Empty } from "../widgets/text";
import { CodeRows } from "./CodeRows";

/** Milliseconds without an edit before the browser is asked, as it compiles on the page's own thread. */
const QUIET = 300;
const WEBGL_VERSIONS = ["100", "300 es"];

interface Shown {
  caption: string;
  code?: Code;
}

export function AnglePanel(): JSX.Element | null {
  const answer = latest.value;
  const shown = useSignal<Shown | undefined>(undefined);
  useEffect(() => {
    if (!answer) return undefined;
    let isWanted = true;
    const ask = async (): Promise<void> => {
      const result = await askBrowser(answer).catch((error: unknown) => ({
        caption: `${messageOf(error)}.`,
      }));
      if (isWanted) shown.value = result;
    };
    const timer = setTimeout(() => void ask(), shown.value ? QUIET : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [answer?.program, shaderIndex(answer)]);

  if (!shown.value) return null;
  const { caption, code } = shown.value;
  if (!code) return <Empty icon="info">{caption}</Empty>;
  return (
    <>
      <p class="caption">{caption}</p>
      <CodeRows label="The browser’s translation" code={code} isLinked={false} />
    </>
  );
}

async function askBrowser(answer: Answer): Promise<Shown> {
  const stage = answer.shader?.stage;
  if (stage !== "vert" && stage !== "frag") return { caption: "WebGL has only vertex and fragment shaders." };
  const given = await webglSource(answer);
  if (!given) return { caption: "WebGL cannot take this shader, and it cannot be written as GLSL ES 3.00." };
  const { compiled, text } = translateInBrowser(stage, given.text);
  return {
    caption: compiled
      ? `What the browser makes of ${given.description}`
      : `The browser refuses ${given.description}`,
    code: new Code({ text, map: new Uint32Array() }, "glsl", false),
  };
}

/** The source itself if WebGL could read it as we do, or else our GLSL. */
async function webglSource(answer: Answer): Promise<{ text: string; description: string } | undefined> {
  const { program, shader } = answer;
  if (!shader) return undefined;
  const { defines, fromVersion } = program.options;
  const isWebgl = WEBGL_VERSIONS.includes(shader.version);
  const source = program.files[shader.file]?.text ?? "";
  if (
    isWebgl &&
    !shader.isShadertoy &&
    !defines?.length &&
    !fromVersion &&
    !/^\s*#\s*include/m.test(source)
  ) {
    return { text: source, description: "the source as written" };
  }
  const options = {
    to: "glsl",
    glslVersion: isWebgl ? undefined : "300es",
    ...readingOf(program.options),
  };
  const text = await call("result", [{ ...program, options }, shaderIndex(answer)]);
  return text === undefined
    ? undefined
    : { text, description: "our GLSL, as WebGL cannot take the source as written" };
}
