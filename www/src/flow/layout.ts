/** Places a graph's nodes in ranks from the top down, and routes its edges between them. */

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

export interface Shape {
  nodes: number;
  nodeSize: { width: number; height: number };
  edges: [from: number, to: number][];
}

export interface Placement {
  width: number;
  height: number;
  /** The centre of each node. */
  nodes: Point[];
  /** The points that each edge passes. */
  edges: Point[][];
}

export const layoutService = {
  place({ nodes, nodeSize, edges }: Shape): Placement {
    const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
    graph.setGraph({ nodesep: 16, edgesep: 14, ranksep: 26, marginx: 14, marginy: 14 });
    const centres = Array.from({ length: nodes }, (): NodeLabel => ({ ...nodeSize }));
    centres.forEach((label, node) => graph.setNode(String(node), label));
    // A back edge goes in the right way round, so that a loop's header stays above its body.
    const routes = edges.map(([from, to], index) => {
      const label: EdgeLabel = { weight: from < to ? 4 : 1 };
      graph.setEdge(String(Math.min(from, to)), String(Math.max(from, to)), label, String(index));
      return { label, from, to };
    });
    layout(graph);
    const { width = 0, height = 0 } = graph.graph();
    return {
      width,
      height,
      nodes: centres.map(({ x = 0, y = 0 }) => ({ x, y })),
      edges: routes.map(({ label: { points = [] }, from, to }) => {
        const [upper, lower] = [centres[Math.min(from, to)], centres[Math.max(from, to)]];
        const bends = points.slice(1, -1);
        if (!upper || !lower || from === to) return points;
        const downwards = [port(upper, 1, bends[0]), ...bends, port(lower, -1, bends.at(-1))];
        return from < to ? downwards : downwards.toReversed();
      }),
    };
  },
};

/** Where an edge to `bend` meets the node's bottom (1) or top (-1). From a side, it would cut across a neighbour. */
function port({ x = 0, y = 0, width, height }: NodeLabel, side: 1 | -1, bend: Point | undefined): Point {
  const lean = ((bend?.x ?? x) - x) / 2;
  return { x: x + Math.max(-0.4 * width, Math.min(0.4 * width, lean)), y: y + (side * height) / 2 };
}
