// Keeps a Scene equal to a three.js tree.

import type { BufferGeometry, Mesh, Object3D } from "three";
import type { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import { type DrawnGeometry, readIndices, readPositions, readUvs } from "./geometry.js";
import { GeometryVersion } from "./geometry-version.js";
import { forEachInstance, hasTriangles } from "./instances.js";
import { isMaterialShown, type Side, sideOf } from "./materials.js";
import { anyId, type Shape, Shapes } from "./shapes.js";
import { isAffine, Transforms } from "./transforms.js";
import { Tree, type TreeNode, type Visitor } from "./tree.js";

/** A mesh, or an instance of one, as the scene has it. */
export interface Mirrored {
  /** While it fits, the mesh is this one object with this shape. */
  version: GeometryVersion | undefined;
  /** Into the transforms. */
  offset: number;
  name: string;
  visible: boolean;
  /** Undefined unless materials are followed. */
  side: Side | undefined;
  readonly mesh: Mesh;
  readonly instanceId: number | undefined;
  readonly shape: Shape;
  id: number;
}

/** A plain mesh's object, or else the objects by instance id. */
type Held = Mirrored | (Mirrored | undefined)[];

const listOf = (held: Held | undefined) => (Array.isArray(held) ? held : [held]);

/** What a sync has found to do. */
class Plan {
  readonly additions: [Mirrored, DrawnGeometry, transform: number[] | undefined][] = [];
  readonly updates: (() => void)[] = [];
  readonly removals: Mirrored[] = [];
  readonly results: [TreeNode<Held>, Held | undefined, GeometryVersion?][] = [];
}

export class Mirror implements Visitor<Held> {
  /** By id. */
  readonly objects = new Map<number, Mirrored>();
  readonly #scene: Scene;
  readonly #materials: boolean;
  readonly #shapes: Shapes;
  readonly #tree: Tree<Held>;
  readonly #transforms = new Transforms();
  /** The latest of each geometry, for its meshes to share. */
  readonly #versions = new WeakMap<BufferGeometry, GeometryVersion>();
  #plan = new Plan();

  constructor(scene: Scene, root: Object3D, materials: boolean) {
    this.#scene = scene;
    this.#materials = materials;
    this.#shapes = new Shapes(scene);
    this.#tree = new Tree(root, this);
  }

  idsOf(mesh: Mesh): number[] {
    return listOf(this.#tree.heldBy(mesh)).flatMap((mirrored) => mirrored?.id ?? []);
  }

  /** It reads first, then adds, and only then changes and removes, so that a bad mesh leaves the scene as it was. */
  sync(changed: Object3D): void {
    const { additions, updates, removals, results } = this.#plan;
    try {
      this.#tree.walk(changed);
      for (const addition of additions) this.#add(...addition);
      for (const update of updates) update();
      this.#transforms.sendMoves(stores.get(this.#scene) as Store);
    } catch (error) {
      this.#transforms.dropMoves();
      for (const [mirrored] of additions) if (mirrored.id >= 0) this.#remove(mirrored);
      throw error;
    } finally {
      this.#plan = new Plan();
    }
    for (const [node, held, version] of results) {
      node.held = held;
      if (held && !Array.isArray(held)) held.version = version;
    }
    this.#tree.forgetStrays();
    for (const mirrored of removals) this.#remove(mirrored);
  }

  found(node: TreeNode<Held>, isShown: boolean): void {
    const mesh = node.object as Mesh;
    const { held } = node;
    if (!Array.isArray(held) && held?.version?.fits(mesh, this.#materials)) {
      this.#compare(held, mesh.matrixWorld.elements, isShown && this.#isDrawn(mesh), this.#sideOf(mesh));
    } else if (hasTriangles(mesh)) this.#examine(node, mesh, isShown && this.#isDrawn(mesh));
    else this.lost(node);
  }

  lost(node: TreeNode<Held>): void {
    if (node.held) this.#replace(node, undefined);
  }

  #isDrawn(mesh: Mesh): boolean {
    return !this.#materials || isMaterialShown(mesh);
  }

  #sideOf(mesh: Mesh): Side | undefined {
    return this.#materials ? sideOf(mesh) : undefined;
  }

  #examine(node: TreeNode<Held>, mesh: Mesh, isShown: boolean): void {
    const [plan, before, side, product] = [this.#plan, listOf(node.held), this.#sideOf(mesh), mesh.matrixWorld.clone()];
    const instances: Mirrored[] = [];
    let lastDrawn: DrawnGeometry | undefined;
    let shape: Shape | undefined;
    forEachInstance(mesh, this.#materials, (drawn, isInstanceShown, instanceId, local) => {
      if (!shape || drawn !== lastDrawn) shape = this.#shapes.find(drawn, this.#tree.round, plan.updates);
      lastDrawn = drawn;
      const { elements } = local ? product.multiplyMatrices(mesh.matrixWorld, local) : mesh.matrixWorld;
      let mirrored = before[instanceId ?? 0];
      if (mirrored?.shape === shape) this.#compare(mirrored, elements, isShown && isInstanceShown, side);
      else {
        const transform = isAffine(elements) ? [...elements] : undefined;
        const visible = isShown && isInstanceShown && transform !== undefined;
        mirrored = { version: undefined, offset: -1, name: mesh.name, visible, side, mesh, instanceId, shape, id: -1 };
        plan.additions.push([mirrored, drawn, transform]);
      }
      instances[instanceId ?? 0] = mirrored;
    });
    const [first] = instances;
    if (!first || first.instanceId !== undefined) this.#replace(node, instances);
    else this.#replace(node, first, lastDrawn?.isDeformed ? undefined : this.#versionOf(mesh));
  }

  #versionOf(mesh: Mesh): GeometryVersion {
    const known = this.#versions.get(mesh.geometry);
    const version = known?.fits(mesh, this.#materials) ? known : new GeometryVersion(mesh, this.#materials);
    this.#versions.set(mesh.geometry, version);
    return version;
  }

  #replace(node: TreeNode<Held>, held: Held | undefined, version?: GeometryVersion): void {
    const kept = listOf(held);
    listOf(node.held).forEach((old, at) => {
      if (old && old !== kept[at]) this.#plan.removals.push(old);
    });
    this.#plan.results.push([node, held, version]);
  }

  /** A matrix that is not affine hides its object, and leaves the others working. */
  #compare(mirrored: Mirrored, matrix: number[], isShown: boolean, side: Side | undefined): void {
    const visible = this.#transforms.follow(mirrored.offset, matrix) && isShown;
    const { name } = mirrored.mesh;
    if (visible !== mirrored.visible || side !== mirrored.side || name !== mirrored.name) {
      this.#restate(mirrored, { name, visible, side });
    }
  }

  /** Apart from `#compare`, which would otherwise allocate this closure's scope on every call. */
  #restate(mirrored: Mirrored, state: Pick<Mirrored, "name" | "visible" | "side">): void {
    this.#plan.updates.push(() => {
      this.#scene.update(mirrored.id, { ...state, name: String(state.name) });
      Object.assign(mirrored, state);
    });
  }

  #add(mirrored: Mirrored, drawn: DrawnGeometry, transform: number[] | undefined): void {
    const { name, visible, side, shape } = mirrored;
    const [twin, state] = [anyId(shape), { name: String(name), visible, side, transform }];
    const read = () => ({ positions: readPositions(drawn), indices: readIndices(drawn), uvs: readUvs(drawn) });
    mirrored.id = twin === undefined ? this.#scene.add({ ...read(), ...state }) : this.#scene.instance(twin, state);
    shape.ids.add(mirrored.id);
    this.objects.set(mirrored.id, mirrored);
    mirrored.offset = this.#transforms.add(mirrored.id, transform);
  }

  #remove(mirrored: Mirrored): void {
    this.#scene.remove(mirrored.id);
    mirrored.shape.ids.delete(mirrored.id);
    this.objects.delete(mirrored.id);
    if (mirrored.offset >= 0) this.#transforms.remove(mirrored.offset);
  }
}
