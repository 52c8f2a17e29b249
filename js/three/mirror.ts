// Keeps a Scene equal to a three.js tree.

import type { Matrix4, Mesh, Object3D } from "three";
import type { Scene } from "../scene.js";
import type { ObjectState } from "../types.js";
import { type Outline, readIndices, readPositions } from "./geometry.js";
import { anyId, type Shape, Shapes } from "./shapes.js";
import { isSame } from "./stamps.js";
import { type OnInstance, survey } from "./survey.js";

/** How a mesh, or an instance of one, stood at the last sync. */
interface Pose {
  readonly name: string;
  readonly visible: boolean;
  readonly world: Matrix4;
  readonly local: Matrix4 | undefined;
}

export interface Placed {
  readonly mesh: Mesh;
  readonly instanceId: number | undefined;
  readonly shape: Shape;
  id: number;
  pose: Pose;
  /** The last sync that found it. */
  round: number;
}

/** What a sync has found to do. */
interface Plan {
  readonly additions: [Placed, Outline][];
  readonly updates: (() => void)[];
  kept: number;
}

export class Mirror {
  /** By id. */
  readonly objects = new Map<number, Placed>();
  readonly #scene: Scene;
  readonly #shapes: Shapes;
  /** By instance id. */
  readonly #byMesh = new WeakMap<Mesh, (Placed | undefined)[]>();
  #round = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#shapes = new Shapes(scene);
  }

  /** It reads first, then adds, and only then changes and removes, so that a bad mesh leaves the scene as it was. */
  sync(root: Object3D): void {
    this.#round++;
    const plan: Plan = { additions: [], updates: [], kept: 0 };
    survey(root, (mesh) => this.#compare(mesh, plan));
    try {
      for (const [placed, outline] of plan.additions) this.#add(placed, outline);
      for (const update of plan.updates) update();
    } catch (error) {
      for (const [placed] of plan.additions) if (placed.id >= 0) this.#remove(placed);
      throw error;
    }
    if (this.objects.size > plan.kept + plan.additions.length) {
      for (const placed of this.objects.values()) if (placed.round !== this.#round) this.#remove(placed);
    }
    for (const [placed] of plan.additions) this.#slotsOf(placed.mesh)[placed.instanceId ?? 0] = placed;
  }

  #compare(mesh: Mesh, plan: Plan): OnInstance {
    const [slots, round, { name, matrixWorld }] = [this.#slotsOf(mesh), this.#round, mesh];
    let [lastOutline, shape]: [Outline?, Shape?] = [];
    // Instances share one copy of the world matrix, so that it is compared only once.
    let world: Matrix4 | undefined;
    return (outline, visible, instanceId, local) => {
      if (!shape || outline !== lastOutline) shape = this.#shapes.find(outline, round, plan.updates);
      lastOutline = outline;
      const placed = slots[instanceId ?? 0];
      const old = placed?.pose;
      world ??= old && isSame(old.world.elements, matrixWorld.elements) ? old.world : matrixWorld.clone();
      if (placed?.shape !== shape) {
        const pose = { name, visible, world, local: local?.clone() };
        plan.additions.push([{ mesh, instanceId, shape, id: -1, pose, round }, outline]);
        return;
      }
      placed.round = round;
      plan.kept++;
      const hasMoved = old?.world !== world || (local && !old.local?.equals(local));
      if (!hasMoved && old.visible === visible && old.name === name) return;
      const pose = { name, visible, world, local: local?.clone() };
      plan.updates.push(() => {
        this.#scene.update(placed.id, stateOf(pose));
        placed.pose = pose;
      });
    };
  }

  #slotsOf(mesh: Mesh): (Placed | undefined)[] {
    let slots = this.#byMesh.get(mesh);
    if (!slots) {
      slots = [];
      this.#byMesh.set(mesh, slots);
    }
    return slots;
  }

  #add(placed: Placed, outline: Outline): void {
    const [twin, state] = [anyId(placed.shape), stateOf(placed.pose)];
    placed.id =
      twin === undefined
        ? this.#scene.add({ positions: readPositions(outline), indices: readIndices(outline), ...state })
        : this.#scene.instance(twin, state);
    placed.shape.ids.add(placed.id);
    this.objects.set(placed.id, placed);
  }

  #remove(placed: Placed): void {
    this.#scene.remove(placed.id);
    placed.shape.ids.delete(placed.id);
    this.objects.delete(placed.id);
    const [slots, slot] = [this.#slotsOf(placed.mesh), placed.instanceId ?? 0];
    if (slots[slot] === placed) slots[slot] = undefined;
  }
}

/** A matrix that is NaN or not affine, such as a planar shadow's, hides its object and leaves the others working. */
function stateOf({ name, visible, world, local }: Pose): Partial<ObjectState> {
  const transform = (local ? world.clone().multiply(local) : world).elements;
  const lastRow = [transform[3], transform[7], transform[11], transform[15] - 1];
  const isAffine = transform.every(Number.isFinite) && lastRow.every((error) => Math.abs(error) <= 1e-6);
  return { name: String(name), visible: isAffine && Boolean(visible), transform: isAffine ? transform : undefined };
}
