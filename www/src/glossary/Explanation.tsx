/** Says what a row's instruction or kind of node is. */

import type { JSX } from "preact";
import { Prose } from "../widgets/text";
import { GLOSSARIES } from "./terms";

export interface ExplanationProps {
  glossary: keyof typeof GLOSSARIES;
  /** The first of these that the glossary has is explained. */
  names: readonly (string | undefined)[];
}

export function Explanation({ glossary, names }: ExplanationProps): JSX.Element | null {
  const terms = GLOSSARIES[glossary];
  const name = names.find((candidate) => candidate && terms.has(candidate));
  return name ? (
    <p>
      <strong>{name}</strong> <Prose text={terms.get(name) ?? ""} />
    </p>
  ) : null;
}
