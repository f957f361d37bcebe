/** The syntax tree as the compiler prints it for the page: a line per node, in preorder, with tabs between fields. */

import type { Listing as Printed } from "../generated/compiler";
import { Listing } from "./Listing";
import { Rows } from "./Rows";

export interface TreeNode {
  depth: number;
  /** What it is to its parent, such as `condition`. */
  role: string;
  kind: string;
  /** Its name or operator. */
  label: string;
  type: string;
  precision: string;
  /** Where its precision came from, in words. */
  origin: string;
  value: string;
}

/** Names a node in a way that outlasts edits elsewhere: each step is a kind and label, and a count of its like. */
export type Path = readonly (readonly [signature: string, earlier: number])[];

/** Nodes are named by their rows. Fields are read only for those in view. */
export class Tree {
  readonly listing: Listing;
  readonly rows: Rows;
  readonly #parents: Int32Array;
  /** The row after each node's last descendant. */
  readonly #ends: Uint32Array;

  constructor(printed: Printed) {
    this.listing = new Listing(printed);
    this.rows = new Rows(printed.text);
    const { count } = this.rows;
    this.#parents = new Int32Array(count);
    this.#ends = new Uint32Array(count).fill(count);
    const open: number[] = [];
    for (let row = 0; row < count; row++) {
      const start = this.rows.start(row);
      const depth = Number(printed.text.slice(start, printed.text.indexOf("\t", start)));
      while (open.length > depth) this.#ends[open.pop() ?? 0] = row;
      this.#parents[row] = open.at(-1) ?? -1;
      open.push(row);
    }
  }

  node(row: number): TreeNode {
    const fields = this.rows.text(row).split("\t");
    const [depth, role = "", kind = "", label = "", type = "", precision = "", origin = "", value = ""] =
      fields;
    return { depth: Number(depth), role, kind, label, type, precision, origin, value };
  }

  /** -1 for a node at the top. */
  parent(row: number): number {
    return this.#parents[row] ?? -1;
  }

  /** With -1, the end of the tree. */
  end(row: number): number {
    return this.#ends[row] ?? this.rows.count;
  }

  hasChildren(row: number): boolean {
    return this.end(row) > row + 1;
  }

  /** With -1, the nodes at the top. */
  children(row: number): number[] {
    const children: number[] = [];
    for (let child = row + 1; child < this.end(row); child = this.end(child)) children.push(child);
    return children;
  }

  pathTo(row: number): Path {
    const path: [string, number][] = [];
    for (let node = row; node >= 0; node = this.parent(node)) {
      const signature = this.#signature(node);
      path.push([signature, this.#childrenLike(this.parent(node), signature).indexOf(node)]);
    }
    return path.reverse();
  }

  follow(path: Path): number | undefined {
    let node: number | undefined = -1;
    for (const [signature, earlier] of path) {
      node = this.#childrenLike(node, signature)[earlier];
      if (node === undefined) break;
    }
    return node;
  }

  #childrenLike(parent: number, signature: string): number[] {
    return this.children(parent).filter((child) => this.#signature(child) === signature);
  }

  #signature(row: number): string {
    const { kind, label } = this.node(row);
    return `${kind} ${label}`;
  }
}
