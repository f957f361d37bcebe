/** Asks this browser's WebGL what it would hand to the driver. The shader is compiled, and never run. */

let context: WebGL2RenderingContext | null = null;

/** WebGL knows an extension in a shader only once the page has asked for it. */
export function enableExtensions(gl: WebGL2RenderingContext, source: string): void {
  for (const [, name = ""] of source.matchAll(/#\s*extension\s+GL_(\w+)/g)) gl.getExtension(name);
}

/** The translation, or the browser's errors. Throws when the browser will not say. */
export function translateInBrowser(
  stage: "vert" | "frag",
  source: string,
): { compiled: boolean; text: string } {
  if (!context || context.isContextLost()) context = document.createElement("canvas").getContext("webgl2");
  const shader = context?.createShader(stage === "vert" ? context.VERTEX_SHADER : context.FRAGMENT_SHADER);
  if (!context || !shader) throw new Error("This browser has no WebGL 2");
  try {
    enableExtensions(context, source);
    context.shaderSource(shader, source);
    context.compileShader(shader);
    if (!context.getShaderParameter(shader, context.COMPILE_STATUS)) {
      return { compiled: false, text: context.getShaderInfoLog(shader) ?? "" };
    }
    const text = context.getExtension("WEBGL_debug_shaders")?.getTranslatedShaderSource(shader);
    if (!text) throw new Error("This browser accepts the shader, but does not show its translation");
    return { compiled: true, text };
  } finally {
    context.deleteShader(shader);
  }
}
