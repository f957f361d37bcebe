/** What a program must know to use the shader, as a table for each kind of thing. */

import type { JSX } from "preact";
import type { Declaration, Reflection } from "../generated/compiler";
import { compiled, errorCount, isStale } from "../state/results";
import { capitalized, Caveat, counted, Empty } from "../widgets/text";

/** Structs in structs can multiply a table's rows without bound. */
const MOST_ROWS = 500;

const SECTIONS = [
  ["inputs", "Inputs"],
  ["outputs", "Outputs"],
  ["uniformBlocks", "Uniform blocks"],
  ["storageBlocks", "Storage blocks"],
  ["pushConstants", "Push constants"],
  ["resources", "Resources"],
  ["uniforms", "Uniforms"],
  ["specializationConstants", "Specialisation constants"],
  ["uniformInitializers", "Uniform initialisers"],
] as const;

type Cell = string | number | undefined;

/** A table has the columns in which one of its rows has something. */
const COLUMNS: [title: string, cell: (declaration: Declaration) => Cell][] = [
  [
    "Location",
    ({ location, locations = 1 }) =>
      location !== undefined && locations > 1 ? `${location}–${location + locations - 1}` : location,
  ],
  ["Set", ({ set }) => set],
  ["Binding", ({ binding }) => binding],
  ["Id", ({ constantId }) => constantId],
  ["Offset", ({ offset }) => offset],
  ["Size", ({ size }) => size],
  ["Array stride", ({ arrayStrides }) => arrayStrides?.join(", ")],
  [
    "Matrix stride",
    ({ matrixStride, rowMajor }) => (rowMajor ? `${matrixStride ?? ""} by row` : matrixStride),
  ],
  ["Descriptor", ({ descriptor }) => descriptor?.replaceAll("_", " ")],
  ["Qualifiers", ({ qualifiers }) => qualifiers?.join(" ")],
  ["Value", ({ value }) => value?.join(", ")],
];

interface Row {
  declaration: Declaration;
  depth: number;
  type: string;
}

export function ReflectionPanel(): JSX.Element | null {
  const reflection = compiled.value?.reflection;
  if (!reflection) {
    if (!compiled.value)
      return errorCount.value > 0 ? <Empty>Reflection needs a shader without errors.</Empty> : null;
    return compiled.value.query.wantsReflection ? <Empty>This format has no reflection.</Empty> : null;
  }
  return (
    <div class={isStale.value ? "fill stale" : "fill"}>
      <div class="scroller reflection" tabIndex={0}>
        {Object.entries(compiled.value?.registers ?? {}).map(([kind, rows]) => (
          <Places title={`Registers of the ${kind}`} rows={rows} />
        ))}
        <Places title="Bindings" rows={reflection.bindings} />
        {SECTIONS.map(([key, title]) => (
          <Table title={title} rows={rowsOf(reflection, reflection[key])} />
        ))}
        <Facts reflection={reflection} />
      </div>
      {isStale.value && <Caveat icon="error">This is from the last text that compiled.</Caveat>}
    </div>
  );
}

function rowsOf({ structs }: Reflection, declarations: readonly Declaration[]): Row[] {
  const rows: Row[] = [];
  const add = (declaration: Declaration, depth: number, within: readonly number[]): void => {
    if (rows.length === MOST_ROWS) return;
    const index = declaration.struct ?? -1;
    const inside = structs[index];
    const dimensions = declaration.array?.map((length) => `[${length || ""}]`).join("") ?? "";
    const isBlock = inside && declaration.type === declaration.name;
    rows.push({
      declaration,
      depth,
      type: `${isBlock ? "block" : declaration.type}${dimensions}`,
    });
    // A buffer reference can lead back to its own block.
    if (!within.includes(index))
      inside?.members.forEach((member) => add(member, depth + 1, [...within, index]));
  };
  declarations.forEach((declaration) => add(declaration, 0, []));
  return rows;
}

function Table({ title, rows }: { title: string; rows: readonly Row[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  const columns = COLUMNS.filter(([, cell]) =>
    rows.some(({ declaration }) => cell(declaration) !== undefined),
  );
  return (
    <table>
      <caption>
        {rows.length < MOST_ROWS ? title : `${title}: the first ${counted(MOST_ROWS, "row")}`}
      </caption>
      <thead>
        <tr>
          {["Name", "Type", ...columns.map(([name]) => name)].map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ declaration, depth, type }) => (
          <tr>
            <th scope="row" style={{ "--depth": depth }}>
              {declaration.instance ? `${declaration.name} ${declaration.instance}` : declaration.name}
            </th>
            <td class="type">{type}</td>
            {columns.map(([, cell]) => (
              <td>{cell(declaration)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Where an output other than GLSL or SPIR-V expects each thing, with a column for each field that some row has. */
function Places({
  title,
  rows = [],
}: {
  title: string;
  rows?: readonly { name: string }[];
}): JSX.Element | null {
  const shown = rows
    .slice(0, MOST_ROWS)
    .map((row) => new Map<string, string | number | undefined>(Object.entries(row)));
  const keys = [
    ...new Set(shown.flatMap((row) => [...row.keys()].filter((key) => row.get(key) !== undefined))),
  ];
  return shown.length === 0 ? null : (
    <table>
      <caption>{title}</caption>
      <thead>
        <tr>
          {keys.map((key) => (
            <th scope="col">{capitalized(key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`))}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {shown.map((row) => (
          <tr>
            {keys.map((key) =>
              key === "name" ? (
                <th scope="row">{row.get(key)}</th>
              ) : (
                <td class={key === "type" ? key : ""}>{row.get(key)}</td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Facts({ reflection }: { reflection: Reflection }): JSX.Element {
  const facts = Object.entries({
    Stage: reflection.stage,
    "Entry point": reflection.entryPoint,
    "Built-ins": reflection.builtins.join(", "),
    "Workgroup size": reflection.workgroupSize?.join(" × "),
    "Input layout": reflection.inputLayout.join(", "),
    "Output layout": reflection.outputLayout.join(", "),
  });
  return (
    <table>
      <caption>Shader</caption>
      <tbody>
        {facts.map(
          ([name, value]) =>
            value && (
              <tr>
                <th scope="row">{name}</th>
                <td>{value}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}
