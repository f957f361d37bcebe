/** Compiles shaders with this browser's WebGL 2. Nothing here runs one. */

import type { Gl } from "./shapes";

let context: Gl | null = null;

/** The caller deletes the shader. A context that is lost gives none. */
export function compileShader(
  gl: Gl,
  stage: "vert" | "frag",
  source: string,
): { shader: WebGLShader; errors: string | undefined } | undefined {
  const shader = gl.createShader(stage === "vert" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  if (!shader) return undefined;
  // WebGL knows an extension in a shader only once the page has asked for it.
  for (const [, name = ""] of source.matchAll(/#\s*extension\s+GL_(\w+)/g)) gl.getExtension(name);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  const isCompiled = !!gl.getShaderParameter(shader, gl.COMPILE_STATUS);
  return { shader, errors: isCompiled ? undefined : (gl.getShaderInfoLog(shader) ?? "") };
}

/** What the browser would hand to the driver, or its errors. Throws when the browser will not say. */
export function translateInBrowser(
  stage: "vert" | "frag",
  source: string,
): { compiled: boolean; text: string } {
  if (!context || context.isContextLost()) context = document.createElement("canvas").getContext("webgl2");
  const made = context && compileShader(context, stage, source);
  if (!context || !made) throw new Error("This browser has no WebGL 2");
  const { shader, errors } = made;
  const text = errors ?? context.getExtension("WEBGL_debug_shaders")?.getTranslatedShaderSource(shader);
  context.deleteShader(shader);
  if (!text) throw new Error("This browser does not show what it makes of the shader");
  return { compiled: errors === undefined, text };
}
