/** The command line's words as people write them. A word that is not known here stands for itself. */

const FORMATS = new Map([
  ["spirv", "SPIR-V"],
  ["spirv-asm", "SPIR-V assembly"],
  ["preprocessed", "Preprocessed"],
  ["ast-json", "AST as JSON"],
  ["reflection", "Reflection"],
]);

export function formatLabel(format: string): string {
  return FORMATS.get(format) ?? format.toUpperCase();
}

/** `300es` is "GLSL ES 3.00". */
export function glslVersionLabel(version: string): string {
  const [, major, minor = "", es] = /^(\d)(\d\d) ?(es)?/.exec(version) ?? [];
  if (!major) return version === "vulkan" ? "Vulkan GLSL" : version;
  return `GLSL ${es || version === "100" ? "ES " : ""}${major}.${minor}`;
}

export function vulkanLabel(target: string): string {
  return target.replace("vulkan", "Vulkan ");
}
