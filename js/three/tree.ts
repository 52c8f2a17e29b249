// The three.js tree as it was last seen. It tells what has left, and spares a walk any look-up where nothing has moved.

import type { Object3D } from "three";
import { type Need, updateAncestors, updateBranch, updateStep, usualUpdate } from "./matrices.js";

/** Most nodes have none, and share this. */
const NO_CHILDREN: never[] = [];

/** So many meshes stay in the cache from one pass over them to the next. */
export const LONGEST_RUN = 64;

export class TreeNode<Held> {
  readonly object: Object3D;
  parent: TreeNode<Held> | undefined = undefined;
  children: TreeNode<Held>[] = NO_CHILDREN;
  held: Held | undefined = undefined;
  /** The last walk that found it. */
  round = 0;

  constructor(object: Object3D) {
    this.object = object;
  }
}

export interface Visitor<Held> {
  /** `isShown` says that the object and all its ancestors are visible. */
  found(node: TreeNode<Held>, isShown: boolean): void;
  /** In the place of `found`, for a run of siblings that have no children. */
  foundLeaves(nodes: readonly TreeNode<Held>[], start: number, end: number, isParentShown: boolean): void;
  lost(node: TreeNode<Held>): void;
}

export class Tree<Held> {
  readonly #root: Object3D;
  readonly #visitor: Visitor<Held>;
  readonly #nodes = new WeakMap<Object3D, TreeNode<Held>>();
  /** Those that have left their parents. Each is told of in every walk until `forgetStrays`. */
  readonly #strays = new Set<TreeNode<Held>>();
  readonly #usualUpdate: unknown;
  round = 0;

  constructor(root: Object3D, visitor: Visitor<Held>) {
    this.#root = root;
    this.#visitor = visitor;
    this.#usualUpdate = usualUpdate(root);
  }

  heldBy(object: Object3D): Held | undefined {
    return this.#nodes.get(object)?.held;
  }

  /** Updates and tells of all that is at or below an object, and tells of what was there in the last walk. */
  walk(changed: Object3D): void {
    this.round++;
    const start = isWithin(this.#root, changed) ? this.#root : changed;
    const known = this.#nodes.get(start);
    if (isWithin(start, this.#root)) this.#walkBranch(start);
    else if (known) this.#strays.add(detach(known));

    for (const stray of this.#strays) {
      if (stray.round === this.round) continue;
      if (isWithin(stray.object, this.#root)) this.#walkBranch(stray.object);
      else {
        this.#visitor.lost(stray);
        this.#setChildren(detach(stray), []);
      }
    }
  }

  /** Call once what was lost has been dealt with. */
  forgetStrays(): void {
    if (this.#strays.size > 0) this.#strays.clear();
  }

  #walkBranch(object: Object3D): void {
    let isShown = true;
    for (let above = object.parent; above; above = above.parent) isShown &&= above.visible;
    this.#visit(this.#attach(object), isShown, updateAncestors(object));
  }

  #visit(node: TreeNode<Held>, isParentShown: boolean, need: Need): void {
    // A stray that has been walked may lie below another.
    if (node.round === this.round) return;
    node.round = this.round;
    const below = updateStep(node.object, need, this.#usualUpdate);
    const { visible, children } = node.object;
    const isShown = isParentShown && Boolean(visible);
    this.#visitor.found(node, isShown);
    let isSame = children.length === node.children.length;
    for (let at = 0; isSame && at < children.length; ) {
      const end = this.#updateLeaves(node.children, children, at, below);
      // An earlier child may have taken this one over.
      const child = node.children[at];
      if (end > at) this.#visitor.foundLeaves(node.children, at, end, isShown);
      else if (child && child.object === children[at]) this.#visit(child, isShown, below);
      else isSame = false;
      at = Math.max(end, at + 1);
    }
    if (isSame) return;
    this.#setChildren(node, children);
    for (const child of node.children) this.#visit(child, isShown, below);
  }

  /** Updates a run of children that are where they were, have none of their own, and update as usual. Returns its end. */
  #updateLeaves(nodes: readonly TreeNode<Held>[], objects: readonly Object3D[], start: number, need: Need): number {
    const { round } = this;
    const usual = this.#usualUpdate;
    const limit = Math.min(start + LONGEST_RUN, nodes.length);
    let end = start;
    for (; end < limit; end++) {
      const node = nodes[end] as TreeNode<Held>;
      const { object } = node;
      if (object !== objects[end] || node.round === round || object.updateMatrixWorld !== usual) break;
      if (object.children.length > 0 || node.children.length > 0) break;
      node.round = round;
    }
    for (let at = start; at < end; at++) updateBranch(objects[at] as Object3D, need);
    return end;
  }

  #setChildren(node: TreeNode<Held>, objects: readonly Object3D[]): void {
    const before = node.children;
    for (const child of before) if (child.parent === node) child.parent = undefined;
    node.children = objects.map((object) => this.#nodeOf(object));
    for (const child of node.children) detach(child).parent = node;
    for (const child of before) if (!child.parent) this.#strays.add(child);
  }

  /** Puts an object's node, and those of its ancestors, where they now belong. */
  #attach(object: Object3D): TreeNode<Held> {
    const node = this.#nodeOf(object);
    if (object === this.#root) return node;
    const parent = this.#attach(object.parent as Object3D);
    if (node.parent !== parent) {
      detach(node).parent = parent;
      if (parent.children === NO_CHILDREN) parent.children = [];
      parent.children.push(node);
    }
    return node;
  }

  #nodeOf(object: Object3D): TreeNode<Held> {
    const node = this.#nodes.get(object) ?? new TreeNode<Held>(object);
    this.#nodes.set(object, node);
    return node;
  }
}

function isWithin(object: Object3D | null, ancestor: Object3D): boolean {
  while (object && object !== ancestor) object = object.parent;
  return object !== null;
}

function detach<Held>(node: TreeNode<Held>): TreeNode<Held> {
  const siblings = node.parent?.children;
  siblings?.splice(siblings.lastIndexOf(node), 1);
  node.parent = undefined;
  return node;
}
