// Which parts are hidden, ghosted or isolated. It keeps the scene to match.

import type { ObjectInfo, Scene } from "raypick";
import { currentJob } from "../jobs.js";
import type { Labelling } from "../label/labelling.js";
import type { Leaf, Part, PartTree } from "../model/part-tree.js";
import { isWithin, LeafSet } from "./leaf-set.js";

const GHOST = { opacity: 0.2, pickable: false };
const SOLID = { opacity: 1, pickable: true };

export class Visibility {
  readonly #scene: Scene;
  readonly #labelling: Labelling;
  readonly #tree: PartTree;
  #hidden: LeafSet;
  #ghosts: LeafSet;
  #isolation?: { part: Part; hiddenBefore: LeafSet };

  constructor(scene: Scene, labelling: Labelling, tree: PartTree, infos: readonly ObjectInfo[]) {
    this.#scene = scene;
    this.#labelling = labelling;
    this.#tree = tree;
    const unseen = new Set(infos.flatMap(({ id, visible }) => (visible ? [] : [id])));
    this.#hidden = new LeafSet(tree, ({ piece }) => unseen.has(piece.object));
    this.#ghosts = new LeafSet(tree);
  }

  get isAllShown(): boolean {
    return this.#hidden.size + this.#ghosts.size === 0;
  }

  stateOf(part: Part): { hide: boolean; ghost: boolean; isolate: boolean } {
    return {
      hide: this.#hidden.hasAll(part),
      ghost: this.#ghosts.hasAll(part),
      isolate: part === this.#isolation?.part,
    };
  }

  hide(part: Part): void {
    this.#isolation = undefined;
    this.#apply(this.#hidden.toggled(part), this.#ghosts);
  }

  hideAlso(leaves: LeafSet): void {
    this.#isolation = undefined;
    this.#apply(new LeafSet(this.#tree, (leaf) => leaves.hasAll(leaf) || this.#hidden.hasAll(leaf)), this.#ghosts);
  }

  /** Only of whole objects, since an object has one opacity. */
  ghost(part: Part): void {
    this.#apply(this.#hidden, this.#ghosts.toggled(part));
  }

  /** A second time brings back what was shown before. */
  isolate(part: Part): void {
    const hiddenBefore = this.#isolation?.hiddenBefore ?? this.#hidden;
    this.#isolation = this.#isolation?.part === part ? undefined : { part, hiddenBefore };
    this.#apply(
      this.#isolation ? new LeafSet(this.#tree, (leaf) => !isWithin(leaf, part)) : hiddenBefore,
      this.#ghosts,
    );
  }

  showAll(): void {
    this.#isolation = undefined;
    this.#apply(new LeafSet(this.#tree), new LeafSet(this.#tree));
  }

  /** Hides the hidden parts of objects that show. That takes a label, so it waits while the job is to label. */
  cover(): void {
    const hidden = this.#hidden;
    const leaves = this.#tree.leaves.filter((leaf) => hidden.hasAll(leaf) && !hidden.hasAll(wholeOf(leaf)));
    this.#labelling.hide(currentJob() === "label" ? [] : leaves.map(({ piece }) => piece));
  }

  #apply(hidden: LeafSet, ghosts: LeafSet): void {
    for (const leaf of this.#tree.leaves) {
      const [{ object }, whole] = [leaf.piece, wholeOf(leaf)];
      if (leaf.first > whole.first) continue;
      const [isHidden, isGhost] = [hidden.hasAll(whole), ghosts.hasAll(whole)];
      if (isHidden !== this.#hidden.hasAll(whole)) this.#scene.update(object, { visible: !isHidden });
      if (isGhost !== this.#ghosts.hasAll(whole)) this.#scene.update(object, isGhost ? GHOST : SOLID);
    }
    const hidesOthers = hidden !== this.#hidden;
    this.#hidden = hidden;
    this.#ghosts = ghosts;
    if (hidesOthers) this.cover();
  }
}

/** The part that is the leaf's whole object. */
const wholeOf = (leaf: Leaf): Part => (leaf.piece.runs ? (leaf.parent as Part) : leaf);
