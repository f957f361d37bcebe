/** What WebGL's types are made of, and how the names that it reports meet the scene's. */

export type Gl = WebGL2RenderingContext;

export interface Shape {
  /** As in `uniform1f`, `uniform1i` and `uniform1ui`. Booleans are set as integers. */
  scalar: "f" | "i" | "ui";
  columns: number;
  rows: 1 | 2 | 3 | 4;
}

const SCALARS = { FLOAT: "f", INT: "i", BOOL: "i", UNSIGNED_INT: "ui" } as const;

/** They are read from a context, since the check shares this worker and has to start where there is no WebGL. */
let shapes: Map<number, Shape> | undefined;

function allShapes(gl: Gl): Map<number, Shape> {
  const all = new Map<number, Shape>();
  for (const name of ["FLOAT", "INT", "BOOL", "UNSIGNED_INT"] as const) {
    const scalar = SCALARS[name];
    all.set(gl[name], { scalar, columns: 1, rows: 1 });
    for (const rows of [2, 3, 4] as const) all.set(gl[`${name}_VEC${rows}`], { scalar, columns: 1, rows });
  }
  for (const size of ["2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"] as const) {
    const rows = Number(size.at(-1)) as Shape["rows"];
    all.set(gl[`FLOAT_MAT${size}`], { scalar: "f", columns: Number(size[0]), rows });
  }
  return all;
}

/** A sampler has none. */
export function shapeOf(gl: Gl, type: number): Shape | undefined {
  return (shapes ??= allShapes(gl)).get(type);
}

export function packed(
  { scalar }: Shape,
  numbers: readonly number[],
): Float32Array | Int32Array | Uint32Array {
  return new { f: Float32Array, i: Int32Array, ui: Uint32Array }[scalar](numbers);
}

/** Finds inputs by name. Translation turns `a.b` into `a_b`, and puts `_` after a name that is reserved. */
export function byName<T extends { name: string }>(inputs: readonly T[]): (name: string) => T | undefined {
  const loosely = (name: string): string => name.replace(/[\W_]+/g, "_").replace(/_$/, "");
  const exact = new Map(inputs.map((input) => [input.name, input]));
  const loose = new Map(inputs.map((input) => [loosely(input.name), input]));
  return (name) => exact.get(name) ?? loose.get(loosely(name));
}
