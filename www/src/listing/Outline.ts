/** Which nodes of a tree are folded, and so which are in the list. */

import type { Path, Tree } from "./Tree";

const ROOT = 0;

export interface Folds {
  /** Whether the root's children are folded unless flipped. Others are open unless flipped. */
  topFolded: boolean;
  flipped: readonly Path[];
}

export class Outline {
  readonly tree: Tree;
  /** The nodes that no fold hides, in order. */
  readonly shown: number[] = [];
  readonly #folds: Folds;
  readonly #flipped = new Map<number, Path>();

  constructor(tree: Tree, folds: Folds) {
    this.tree = tree;
    this.#folds = folds;
    for (const path of folds.flipped) {
      const node = tree.follow(path);
      if (node !== undefined) this.#flipped.set(node, path);
    }
    for (let node = 0; node < tree.rows.count; node = this.after(node)) this.shown.push(node);
  }

  isFolded(node: number): boolean {
    return (this.#folds.topFolded && this.tree.parent(node) === ROOT) !== this.#flipped.has(node);
  }

  /** The next node in the list. Those before it are hidden in `node`. */
  after(node: number): number {
    return this.isFolded(node) ? this.tree.end(node) : node + 1;
  }

  /** The folds, with each of `nodes` opened if it is folded and folded if it is open. */
  flipping(nodes: readonly number[]): Folds {
    const undone = new Set(nodes.map((node) => this.#flipped.get(node)));
    const added = nodes.filter((node) => !this.#flipped.has(node)).map((node) => this.tree.pathTo(node));
    return {
      ...this.#folds,
      flipped: [...this.#folds.flipped.filter((path) => !undone.has(path)), ...added],
    };
  }

  /** The folded nodes that hide `node`. */
  hiding(node: number): number[] {
    const hiding: number[] = [];
    for (let above = this.tree.parent(node); above >= 0; above = this.tree.parent(above)) {
      if (this.isFolded(above)) hiding.push(above);
    }
    return hiding;
  }
}
