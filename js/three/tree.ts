// The three.js tree as it was last seen. It tells what has left, and spares a walk any look-up where nothing has moved.

import type { Object3D } from "three";
import { type Need, updateAncestors, updateBranch, updateStep, usualUpdate } from "./matrices.js";

/** Most nodes have none, and share this. */
const NO_CHILDREN: never[] = [];

/** All that a visitor needs to tell that an object is as it was. It is dropped whenever the object is told of again. */
export interface Summary {
  readonly object: Object3D;
}

export class TreeNode<Held> {
  readonly object: Object3D;
  parent: TreeNode<Held> | undefined = undefined;
  children: TreeNode<Held>[] = NO_CHILDREN;
  held: Held | undefined = undefined;
  /** The last walk that found it. */
  round = 0;
  /** By place, what the visitor made of children that have none of their own. A walk that finds them so reads no node. */
  summaries: (Summary | undefined)[] | undefined = undefined;
  /** Of its summary among its parent's. */
  place = 0;

  constructor(object: Object3D) {
    this.object = object;
  }
}

export interface Visitor<Held> {
  /** `isShown` says that the object and all its ancestors are visible. */
  found(node: TreeNode<Held>, isShown: boolean): Summary | undefined;
  /** In the place of `found`, with what that last returned. False asks for `found` after all. */
  follows(summary: Summary, isShown: boolean): boolean;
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

  #visit(node: TreeNode<Held>, isParentShown: boolean, need: Need): Summary | undefined {
    // A stray that has been walked may lie below another.
    if (node.round === this.round) return undefined;
    node.round = this.round;
    const below = updateStep(node.object, need, this.#usualUpdate);
    const { visible, children } = node.object;
    const isShown = isParentShown && Boolean(visible);
    const summary = this.#visitor.found(node, isShown);
    let isSame = children.length === node.children.length;
    for (let at = 0; isSame && at < children.length; at++) {
      if (node.summaries) at = this.#followSummaries(node.summaries, children, at, isShown, below);
      if (at === children.length) break;
      // An earlier child may have taken this one over.
      const child = node.children[at];
      if (child && child.object === children[at]) this.#visitChild(node, child, at, isShown, below);
      else isSame = false;
    }
    if (isSame) return children.length === 0 ? summary : undefined;
    this.#setChildren(node, children);
    for (const child of node.children) this.#visit(child, isShown, below);
    return undefined;
  }

  #visitChild(parent: TreeNode<Held>, child: TreeNode<Held>, place: number, isShown: boolean, need: Need): void {
    if (parent.summaries) parent.summaries[place] = undefined;
    const summary = this.#visit(child, isShown, need);
    if (!summary || child.object.updateMatrixWorld !== this.#usualUpdate) return;
    parent.summaries ??= parent.children.map(() => undefined);
    parent.summaries[place] = summary;
    child.place = place;
  }

  /** Returns the place of the first object from `start` on that needs a visit. */
  #followSummaries(
    summaries: readonly (Summary | undefined)[],
    objects: readonly Object3D[],
    start: number,
    isShown: boolean,
    need: Need,
  ): number {
    const usual = this.#usualUpdate;
    const visitor = this.#visitor;
    let at = start;
    for (; at < objects.length; at++) {
      const object = objects[at] as Object3D;
      const summary = summaries[at];
      if (summary?.object !== object || object.updateMatrixWorld !== usual) break;
      // The update comes first: it brings into the cache most of what is read here.
      updateBranch(object, need);
      if (object.children.length > 0 || !visitor.follows(summary, isShown && Boolean(object.visible))) break;
    }
    return at;
  }

  #setChildren(node: TreeNode<Held>, objects: readonly Object3D[]): void {
    const before = node.children;
    node.summaries = undefined;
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
      parent.summaries = undefined;
    } else if (parent.summaries?.[node.place]) parent.summaries[node.place] = undefined;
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
  if (node.parent) node.parent.summaries = undefined;
  node.parent = undefined;
  return node;
}
