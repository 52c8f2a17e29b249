// Keeps a Scene equal to a three.js tree.

import type { Mesh, Object3D } from "three";
import type { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import { type DrawnGeometry, readIndices, readPositions, readUvs } from "./geometry.js";
import { forEachInstance, hasTriangles } from "./instances.js";
import { isMaterialShown, type Side, sideOf } from "./materials.js";
import { updateMatrices } from "./matrices.js";
import { copyMatrix, isAffine, isSameMatrix, sendMoves } from "./moves.js";
import { anyId, type Shape, Shapes } from "./shapes.js";
import { GeometryStamp } from "./stamp.js";
import { Tree, type TreeNode, type Visitor } from "./tree.js";

/** A mesh, or an instance of one, as the scene has it. */
export interface Mirrored {
  readonly mesh: Mesh;
  readonly instanceId: number | undefined;
  readonly shape: Shape;
  id: number;
  readonly matrix: number[];
  name: string;
  visible: boolean;
  /** Undefined unless materials are followed. */
  side: Side | undefined;
  /** While it fits, the mesh is this one object with this shape. */
  stamp: GeometryStamp | undefined;
}

/** A mesh's objects, by instance id. */
type Instances = (Mirrored | undefined)[];

/** What a sync has found to do. */
class Plan {
  readonly additions: [Mirrored, DrawnGeometry][] = [];
  readonly updates: (() => void)[] = [];
  /** These have their new matrices already. */
  readonly moves: Mirrored[] = [];
  readonly removals: Mirrored[] = [];
  readonly results: [TreeNode<Instances>, Instances | undefined, GeometryStamp?][] = [];
}

export class Mirror implements Visitor<Instances> {
  /** By id. */
  readonly objects = new Map<number, Mirrored>();
  readonly #scene: Scene;
  readonly #materials: boolean;
  readonly #shapes: Shapes;
  readonly #tree: Tree<Instances>;
  #plan = new Plan();

  constructor(scene: Scene, root: Object3D, materials: boolean) {
    this.#scene = scene;
    this.#materials = materials;
    this.#shapes = new Shapes(scene);
    this.#tree = new Tree(root, this);
  }

  idsOf(mesh: Mesh): number[] {
    return this.#tree.heldBy(mesh)?.flatMap((mirrored) => mirrored?.id ?? []) ?? [];
  }

  /** It reads first, then adds, and only then changes and removes, so that a bad mesh leaves the scene as it was. */
  sync(changed: Object3D): void {
    const { additions, updates, moves, removals, results } = this.#plan;
    try {
      this.#tree.walk(changed);
      for (const [mirrored, drawn] of additions) this.#add(mirrored, drawn);
      for (const update of updates) update();
      sendMoves(stores.get(this.#scene) as Store, moves);
    } catch (error) {
      for (const { matrix } of moves) matrix.fill(Number.NaN);
      for (const [mirrored] of additions) if (mirrored.id >= 0) this.#remove(mirrored);
      throw error;
    } finally {
      this.#plan = new Plan();
    }
    for (const [node, instances, stamp] of results) {
      node.held = instances;
      if (instances?.[0]) instances[0].stamp = stamp;
    }
    this.#tree.forgetStrays();
    for (const mirrored of removals) this.#remove(mirrored);
  }

  prepare(object: Object3D): void {
    updateMatrices(object);
  }

  found(node: TreeNode<Instances>, isShown: boolean): void {
    const [mesh, only] = [node.object as Mesh, node.held?.[0]];
    if (only?.stamp?.fits(mesh, this.#materials)) {
      this.#compare(only, mesh.matrixWorld.elements, isShown && this.#isDrawn(mesh), this.#sideOf(mesh));
    } else if (hasTriangles(mesh)) this.#examine(node, mesh, isShown && this.#isDrawn(mesh));
    else this.lost(node);
  }

  lost(node: TreeNode<Instances>): void {
    if (node.held) this.#replace(node, undefined);
  }

  #isDrawn(mesh: Mesh): boolean {
    return !this.#materials || isMaterialShown(mesh);
  }

  #sideOf(mesh: Mesh): Side | undefined {
    return this.#materials ? sideOf(mesh) : undefined;
  }

  #examine(node: TreeNode<Instances>, mesh: Mesh, isShown: boolean): void {
    const [plan, instances, side, product] = [
      this.#plan,
      [] as Instances,
      this.#sideOf(mesh),
      mesh.matrixWorld.clone(),
    ];
    let [lastDrawn, shape]: [DrawnGeometry?, Shape?] = [];
    let stamp: GeometryStamp | undefined;
    forEachInstance(mesh, this.#materials, (drawn, isInstanceShown, instanceId, local) => {
      if (!shape || drawn !== lastDrawn) shape = this.#shapes.find(drawn, this.#tree.round, plan.updates);
      lastDrawn = drawn;
      const { elements } = local ? product.multiplyMatrices(mesh.matrixWorld, local) : mesh.matrixWorld;
      let mirrored = node.held?.[instanceId ?? 0];
      if (mirrored?.shape === shape) this.#compare(mirrored, elements, isShown && isInstanceShown, side);
      else {
        const [matrix, visible] = [[...elements], isShown && isInstanceShown && isAffine(elements)];
        if (!isAffine(matrix)) matrix.fill(Number.NaN);
        mirrored = { mesh, instanceId, shape, id: -1, matrix, name: mesh.name, visible, side, stamp: undefined };
        plan.additions.push([mirrored, drawn]);
      }
      instances[instanceId ?? 0] = mirrored;
      if (!local && !drawn.isDeformed) stamp = new GeometryStamp(mesh, this.#materials);
    });
    this.#replace(node, instances, stamp);
  }

  #replace(node: TreeNode<Instances>, instances: Instances | undefined, stamp?: GeometryStamp): void {
    node.held?.forEach((old, at) => {
      if (old && old !== instances?.[at]) this.#plan.removals.push(old);
    });
    this.#plan.results.push([node, instances, stamp]);
  }

  /** A matrix that is not affine hides its object, and leaves the others working. */
  #compare(mirrored: Mirrored, matrix: number[], isShown: boolean, side: Side | undefined): void {
    let visible = isShown;
    if (!isSameMatrix(mirrored.matrix, matrix)) {
      if (isAffine(matrix)) {
        copyMatrix(mirrored.matrix, matrix);
        this.#plan.moves.push(mirrored);
      } else visible = false;
    }
    const { name } = mirrored.mesh;
    if (visible !== mirrored.visible || side !== mirrored.side || name !== mirrored.name)
      this.#restate(mirrored, { name, visible, side });
  }

  /** Apart from `#compare`, which would otherwise allocate this closure's scope on every call. */
  #restate(mirrored: Mirrored, state: Pick<Mirrored, "name" | "visible" | "side">): void {
    this.#plan.updates.push(() => {
      this.#scene.update(mirrored.id, { ...state, name: String(state.name) });
      Object.assign(mirrored, state);
    });
  }

  #add(mirrored: Mirrored, drawn: DrawnGeometry): void {
    const { name, visible, side, matrix, shape } = mirrored;
    const [twin, state] = [
      anyId(shape),
      { name: String(name), visible, side, transform: isAffine(matrix) ? matrix : undefined },
    ];
    mirrored.id =
      twin === undefined
        ? this.#scene.add({
            positions: readPositions(drawn),
            indices: readIndices(drawn),
            uvs: readUvs(drawn),
            ...state,
          })
        : this.#scene.instance(twin, state);
    shape.ids.add(mirrored.id);
    this.objects.set(mirrored.id, mirrored);
  }

  #remove(mirrored: Mirrored): void {
    this.#scene.remove(mirrored.id);
    mirrored.shape.ids.delete(mirrored.id);
    this.objects.delete(mirrored.id);
  }
}
