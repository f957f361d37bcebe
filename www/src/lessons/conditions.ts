/** The statements that a lesson makes about a compile, such as `output has 2 of OpPhi`. */

const SUBJECTS = [
  "source",
  "output",
  "tree",
  "problems",
  "after",
  "diff",
  "remarks",
  "mark",
  "pixel",
  "undefined",
] as const;

/** A text that a compile gives. Some are about one step. */
export interface Subject {
  name: (typeof SUBJECTS)[number];
  step?: string;
}

export interface Count {
  subject: Subject;
  pattern: string | RegExp;
}

export interface Condition extends Count {
  /** As the lesson has it. */
  words: string;
  least: number;
  most: number;
}

/** `TEXT in SUBJECT` */
export function readCount(words: string): Count {
  const [, pattern, subject] = /^(.+) in (\S+)$/.exec(words) ?? [];
  if (!pattern || !subject) throw new Error(`\`${words}\` is not of the form \`TEXT in SUBJECT\``);
  return { subject: readSubject(subject), pattern: readPattern(pattern) };
}

export function readCondition(words: string): Condition {
  const [, subject, verb, bound, number, pattern] =
    /^(\S+) (has|lacks) (?:(at most )?(\d+) of )?(.+)$/.exec(words) ?? [];
  if (!subject || !pattern) throw new Error(`\`${words}\` is not of the form \`SUBJECT has TEXT\``);
  const [least, most] = verb === "lacks" ? [0, 0] : number ? [bound ? 0 : +number, +number] : [1, Infinity];
  return { words, subject: readSubject(subject), pattern: readPattern(pattern), least, most };
}

export function occurrences(text: string, { pattern }: Count): number {
  return typeof pattern === "string" ? text.split(pattern).length - 1 : [...text.matchAll(pattern)].length;
}

function readSubject(word: string): Subject {
  const [first, step] = word.split(":");
  const name = SUBJECTS.find((known) => known === first);
  if (!name) throw new Error(`a lesson cannot ask about \`${word}\`; it can about ${SUBJECTS.join(", ")}`);
  return { name, step };
}

function readPattern(text: string): string | RegExp {
  return /^\/.+\/$/.test(text) ? new RegExp(text.slice(1, -1), "gm") : text;
}
