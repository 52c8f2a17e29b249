// Keeps a Scene equal to a three.js tree.

import type { Matrix4, Mesh, Object3D } from "three";
import type { Scene } from "../scene.js";
import type { ObjectState } from "../types.js";
import { isSame } from "./fingerprint.js";
import { type DrawnGeometry, readIndices, readPositions } from "./geometry.js";
import { anyId, type Shape, Shapes } from "./shapes.js";
import { forEachMesh, type OnInstance } from "./traverse.js";

/** How a mesh, or an instance of one, stood at the last sync. */
interface Pose {
  readonly name: string;
  readonly visible: boolean;
  readonly world: Matrix4;
  readonly local: Matrix4 | undefined;
}

export interface Mirrored {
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
  readonly additions: [Mirrored, DrawnGeometry][];
  readonly updates: (() => void)[];
  kept: number;
}

export class Mirror {
  /** By id. */
  readonly objects = new Map<number, Mirrored>();
  readonly #scene: Scene;
  readonly #shapes: Shapes;
  /** By instance id. */
  readonly #byMesh = new WeakMap<Mesh, (Mirrored | undefined)[]>();
  #round = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#shapes = new Shapes(scene);
  }

  /** It reads first, then adds, and only then changes and removes, so that a bad mesh leaves the scene as it was. */
  sync(root: Object3D): void {
    this.#round++;
    const plan: Plan = { additions: [], updates: [], kept: 0 };
    forEachMesh(root, (mesh) => this.#compare(mesh, plan));
    try {
      for (const [mirrored, drawn] of plan.additions) this.#add(mirrored, drawn);
      for (const update of plan.updates) update();
    } catch (error) {
      for (const [mirrored] of plan.additions) if (mirrored.id >= 0) this.#remove(mirrored);
      throw error;
    }
    if (this.objects.size > plan.kept + plan.additions.length) {
      for (const mirrored of this.objects.values()) if (mirrored.round !== this.#round) this.#remove(mirrored);
    }
    for (const [mirrored] of plan.additions) this.#slotsOf(mirrored.mesh)[mirrored.instanceId ?? 0] = mirrored;
  }

  #compare(mesh: Mesh, plan: Plan): OnInstance {
    const [slots, round, { name, matrixWorld }] = [this.#slotsOf(mesh), this.#round, mesh];
    let [lastDrawn, shape]: [DrawnGeometry?, Shape?] = [];
    // Instances share one copy of the world matrix, so that it is compared only once.
    let world: Matrix4 | undefined;
    return (drawn, visible, instanceId, local) => {
      if (!shape || drawn !== lastDrawn) shape = this.#shapes.find(drawn, round, plan.updates);
      lastDrawn = drawn;
      const mirrored = slots[instanceId ?? 0];
      const old = mirrored?.pose;
      world ??= old && isSame(old.world.elements, matrixWorld.elements) ? old.world : matrixWorld.clone();
      if (mirrored?.shape !== shape) {
        const pose = { name, visible, world, local: local?.clone() };
        plan.additions.push([{ mesh, instanceId, shape, id: -1, pose, round }, drawn]);
        return;
      }
      mirrored.round = round;
      plan.kept++;
      const hasMoved = old?.world !== world || (local && !old.local?.equals(local));
      if (!hasMoved && old.visible === visible && old.name === name) return;
      const pose = { name, visible, world, local: local?.clone() };
      plan.updates.push(() => {
        this.#scene.update(mirrored.id, stateOf(pose));
        mirrored.pose = pose;
      });
    };
  }

  #slotsOf(mesh: Mesh): (Mirrored | undefined)[] {
    let slots = this.#byMesh.get(mesh);
    if (!slots) {
      slots = [];
      this.#byMesh.set(mesh, slots);
    }
    return slots;
  }

  #add(mirrored: Mirrored, drawn: DrawnGeometry): void {
    const [twin, state] = [anyId(mirrored.shape), stateOf(mirrored.pose)];
    mirrored.id =
      twin === undefined
        ? this.#scene.add({ positions: readPositions(drawn), indices: readIndices(drawn), ...state })
        : this.#scene.instance(twin, state);
    mirrored.shape.ids.add(mirrored.id);
    this.objects.set(mirrored.id, mirrored);
  }

  #remove(mirrored: Mirrored): void {
    this.#scene.remove(mirrored.id);
    mirrored.shape.ids.delete(mirrored.id);
    this.objects.delete(mirrored.id);
    const [slots, slot] = [this.#slotsOf(mirrored.mesh), mirrored.instanceId ?? 0];
    if (slots[slot] === mirrored) slots[slot] = undefined;
  }
}

/** A matrix that is NaN or not affine, such as a planar shadow's, hides its object and leaves the others working. */
function stateOf({ name, visible, world, local }: Pose): Partial<ObjectState> {
  const transform = (local ? world.clone().multiply(local) : world).elements;
  const lastRow = [transform[3], transform[7], transform[11], transform[15] - 1];
  const isAffine = transform.every(Number.isFinite) && lastRow.every((error) => Math.abs(error) <= 1e-6);
  return { name: String(name), visible: isAffine && Boolean(visible), transform: isAffine ? transform : undefined };
}
