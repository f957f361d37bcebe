/** The words of the glossaries beside this file. A test of the `assist` crate holds them to the grammar and the tree. */

import builtins from "./builtins.txt?raw";
import nodes from "./nodes.txt?raw";
import opcodes from "./opcodes.txt?raw";
import tgsi from "./tgsi.txt?raw";

function read(glossary: string): ReadonlyMap<string, string> {
  const lines = [...glossary.matchAll(/^(\w[\w ]*): (.*)/gm)];
  return new Map(
    lines.flatMap(([, names = "", words = ""]) => names.split(" ").map((name) => [name, words])),
  );
}

export const GLOSSARIES = {
  builtins: read(builtins),
  nodes: read(nodes),
  spirv: read(opcodes),
  tgsi: read(tgsi),
};
