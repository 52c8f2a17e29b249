// A model's parts as a tree: a file's nodes, the meshes of a node, and the named parts of a mesh.

import type { ObjectInfo, Scene, SceneNode, Seed, TriangleSetInput } from "raypick";

export interface Run {
  readonly start: number;
  readonly count: number;
}

/** An object, or these runs of its triangles. */
export interface Piece {
  readonly object: number;
  readonly runs?: readonly Run[];
}

/** What a tree is made from. Each has a piece or children. */
export interface Outline {
  readonly name: string;
  readonly piece?: Piece;
  readonly children?: readonly Outline[];
}

export interface Part {
  readonly name: string;
  readonly parent?: Part;
  readonly children: Part[];
  readonly depth: number;
  readonly piece?: Piece;
  /** Its leaves are those of the tree from `first` up to `end`. */
  readonly first: number;
  end: number;
}

export type Leaf = Part & { readonly piece: Piece };

export class PartTree {
  /** Depth first. Those with nothing of the model in them are left out. */
  readonly parts: readonly Part[];
  readonly leaves: readonly Leaf[];
  readonly #byObject = new Map<number, Leaf[]>();

  constructor(tops: readonly Outline[]) {
    const [parts, leaves]: [Part[], Leaf[]] = [[], []];
    // A file may nest deeper than the call stack.
    const stack: [Outline, Part?][] = tops.toReversed().map((top) => [top]);
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [{ name, piece, children = [] }, parent] = next;
      const [depth, first] = [parent ? parent.depth + 1 : 0, leaves.length];
      const part = { name, parent, children: [], depth, piece, first, end: piece ? first + 1 : first };
      parts.push(part);
      if (piece) leaves.push(part as Leaf);
      for (const child of children.toReversed()) stack.push([child, part]);
    }
    for (const { parent, end } of parts.toReversed()) if (parent) parent.end = Math.max(parent.end, end);
    this.parts = parts.filter(({ first, end }) => end > first);
    this.leaves = leaves;
    for (const part of this.parts) part.parent?.children.push(part);
    for (const leaf of leaves) {
      const { object } = leaf.piece;
      if (!this.#byObject.get(object)?.push(leaf)) this.#byObject.set(object, [leaf]);
    }
  }

  leavesOf(object: number): readonly Leaf[] {
    return this.#byObject.get(object) ?? [];
  }

  leafAt({ object, triangle }: Seed): Leaf | undefined {
    const holds = ({ start, count }: Run) => triangle >= start && triangle < start + count;
    return this.leavesOf(object).find(({ piece }) => piece.runs?.some(holds) ?? true);
  }

  setOf({ first, end }: Part): TriangleSetInput {
    return this.leaves.slice(first, end).flatMap(
      ({ piece: { object, runs } }): TriangleSetInput =>
        runs?.map(({ start, count }) => ({
          object,
          triangles: new Uint32Array(count).map((_, at) => start + at),
        })) ?? [{ object }],
    );
  }
}

/** The tree that this node is in, and all later ones. The model before may still be in the scene. */
export function nodesFrom(scene: Scene, node: number | undefined): readonly SceneNode[] {
  if (node === undefined) return [];
  const nodes = scene.nodes();
  return nodes.slice(nodes.findLastIndex(({ id, parent }) => parent === null && id <= node));
}

/** The file's nodes where it has them, and otherwise its objects. */
export function outlineOf(nodes: readonly SceneNode[], objects: readonly ObjectInfo[], modelName: string): Outline[] {
  const byId = new Map(objects.map((info) => [info.id, info]));
  const tops: Outline[] = [];
  const inside = new Map<number | null, Outline[]>();
  const parents = new Set(nodes.map(({ parent }) => parent));
  for (const node of nodes) {
    const own = node.objects.flatMap((id) => byId.get(id) ?? []);
    const siblings = inside.get(node.parent) ?? tops;
    const name = node.name || (node === nodes[0] ? modelName : `Part ${siblings.length + 1}`);
    if (own.length === 1 && !parents.has(node.id)) {
      siblings.push(outlineOfObject(own[0] as ObjectInfo, name));
      continue;
    }
    // A node's meshes all have its name.
    const children = own.map((info, place) => outlineOfObject(info, info.material?.name || `Mesh ${place + 1}`));
    inside.set(node.id, children);
    siblings.push({ name, children });
  }
  return nodes.length > 0 ? tops : objects.map((info) => outlineOfObject(info, info.name || modelName));
}

function outlineOfObject({ id: object, groups, parts = [], triangles }: ObjectInfo, name: string): Outline {
  const children = parts.map((part, place) => ({
    name: part.name || `Part ${place + 1}`,
    piece: { object, runs: part.groups.map((group) => groups[group] as Run) },
  }));
  const gaps = [...groups, { start: triangles }].flatMap(({ start: end }, place) => {
    const { start = 0, count = 0 } = groups[place - 1] ?? {};
    return end > start + count ? [{ start: start + count, count: end - start - count }] : [];
  });
  if (gaps.length > 0) children.push({ name: "In no group", piece: { object, runs: gaps } });
  return children.length > 1 ? { name, children } : { name, piece: { object } };
}
