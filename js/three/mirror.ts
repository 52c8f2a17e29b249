// Keeps a Scene equal to a three.js tree.

import type { BufferGeometry, Material, Mesh, Object3D } from "three";
import { RaypickError, report } from "../errors.js";
import type { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import { type DrawnGeometry, readIndices, readPositions, readUvs } from "./geometry.js";
import { GeometryVersion } from "./geometry-version.js";
import { canLink, forEachInstance } from "./instances.js";
import { type Look, Looks } from "./looks.js";
import { primitiveOf } from "./primitives.js";
import { ignoresRays } from "./raycast-method.js";
import { anyId, type Shape, Shapes } from "./shapes.js";
import { Sizes } from "./sizes.js";
import { type State, type Stated, States } from "./states.js";
import { isAffine, Transforms } from "./transforms.js";
import { Tree, type TreeNode, type Visitor } from "./tree.js";

/** A mesh, or an instance of one, as the scene has it. Its id is negative where it could not be added. */
export interface Mirrored extends Stated {
  /** While it fits, the mesh is this one object with this shape. */
  version: GeometryVersion | undefined;
  /** Into the transforms. */
  offset: number;
  readonly mesh: Mesh;
  readonly instanceId: number | undefined;
  readonly shape: Shape;
}

/** A plain mesh's object, or else the objects by instance id. */
type Held = Mirrored | (Mirrored | undefined)[];

/** A copy of what a sync reads of a plain mesh's object. Siblings' are made together, and so lie together in memory. */
interface Steady extends State {
  readonly object: Mesh;
  readonly version: GeometryVersion;
  readonly offset: number;
}

function steadyOf({ mesh, version, offset, name, isShown, layers, ignoresRays, look }: Mirrored): Steady {
  return { object: mesh, version: version as GeometryVersion, offset, name, isShown, layers, ignoresRays, look };
}

const ALL_LAYERS = -1;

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
  readonly states: States;
  readonly sizes: Sizes;
  readonly #scene: Scene;
  readonly #root: Object3D;
  readonly #materials: boolean;
  readonly #allPrimitives: boolean;
  readonly #looks = new Looks();
  readonly #shapes: Shapes;
  readonly #tree: Tree<Held>;
  readonly #transforms = new Transforms();
  /** The latest of each geometry, for its meshes to share. */
  readonly #versions = new WeakMap<BufferGeometry, GeometryVersion>();
  readonly #reported = new WeakSet<Mesh>();
  /** That of the mesh in hand. A sync of many meshes allocates none. */
  readonly #state: State = { name: "", isShown: true, layers: ALL_LAYERS, ignoresRays: false, look: undefined };
  #plan = new Plan();
  #skipsBadMeshes = false;
  /** Rises with each visit, before which an app's own `updateMatrixWorld` may have edited a geometry. */
  #run = 0;

  constructor(scene: Scene, root: Object3D, materials: boolean, allPrimitives: boolean) {
    this.#scene = scene;
    this.#root = root;
    this.#materials = materials;
    this.#allPrimitives = allPrimitives;
    this.sizes = new Sizes(scene);
    this.states = new States(scene);
    this.#shapes = new Shapes(scene);
    this.#tree = new Tree(root, this);
  }

  idsOf(mesh: Mesh): number[] {
    return listOf(this.#tree.heldBy(mesh)).flatMap((mirrored) => (mirrored && mirrored.id >= 0 ? mirrored.id : []));
  }

  /**
   * It reads first, then adds, and only then changes and removes, so that a bad mesh leaves the scene as it was. With
   * `skipsBadMeshes`, such a mesh is reported once and left out, and the others are synced.
   */
  sync(changed: Object3D, skipsBadMeshes = false): void {
    const { additions, updates, removals, results } = this.#plan;
    this.#skipsBadMeshes = skipsBadMeshes;
    this.#noteAncestors(changed);
    this.#noteAncestors(this.#root);
    try {
      this.#tree.walk(changed);
      for (const addition of additions) this.#add(...addition);
      for (const update of updates) update();
      this.states.flush();
      this.#transforms.sendMoves(stores.get(this.#scene) as Store);
    } catch (error) {
      this.#transforms.dropMoves();
      for (const [mirrored] of additions) this.#remove(mirrored);
      throw error;
    } finally {
      this.#plan = new Plan();
      this.#looks.forget();
    }
    for (const [node, held, version] of results) {
      node.held = held;
      if (held && !Array.isArray(held) && held.id >= 0) held.version = version;
    }
    this.#tree.forgetStrays();
    for (const mirrored of removals) this.#remove(mirrored);
    this.sizes.update();
  }

  found(node: TreeNode<Held>, isShown: boolean): Steady | undefined {
    this.#run++;
    const mesh = node.object as Mesh;
    const { held } = node;
    const fits = !Array.isArray(held) && held?.version?.fits(mesh, this.#materials, this.#run);
    if (fits || canLink(mesh, this.#allPrimitives)) {
      const state = this.#read(mesh, isShown);
      if (!fits || state.look?.needsAttributes) this.#tryToExamine(node, mesh, state);
      else if (this.#compare(held as Mirrored, mesh.matrixWorld.elements, state.isShown, state.look)) {
        return steadyOf(held as Mirrored);
      }
    } else {
      this.#looks.note(mesh);
      this.lost(node);
    }
    return undefined;
  }

  follows(steady: Steady, isShown: boolean): boolean {
    const mesh = steady.object;
    if (!steady.version.fits(mesh, this.#materials, this.#run)) return false;
    const { isShown: isDrawn, look } = this.#read(mesh, isShown);
    if (look?.needsAttributes) return false;
    return this.#hasState(steady, this.#transforms.follow(steady.offset, mesh.matrixWorld.elements) && isDrawn, look);
  }

  lost(node: TreeNode<Held>): void {
    if (node.held) this.#replace(node, undefined);
  }

  #noteAncestors(object: Object3D): void {
    for (let above = object.parent; above; above = above.parent) this.#looks.note(above);
  }

  #read(mesh: Mesh, isShown: boolean): State {
    const state = this.#state;
    state.name = mesh.name;
    state.isShown = isShown;
    if (!this.#materials) return state;
    const material = mesh.material as Material | undefined;
    state.look = this.#looks.of(mesh);
    if (this.#allPrimitives && !mesh.isMesh) state.look = state.look.withoutFaces;
    state.layers = mesh.layers.mask;
    state.ignoresRays = ignoresRays(mesh);
    // A hidden material in an array takes away only its own groups.
    state.isShown &&= state.look.isDrawn && (Array.isArray(material) || Boolean(material?.visible));
    // Glass that picks pass through must not hide the paint on what they reach.
    if (state.ignoresRays && material?.transparent) state.isShown = false;
    return state;
  }

  #tryToExamine(node: TreeNode<Held>, mesh: Mesh, state: State): void {
    const { additions, updates } = this.#plan;
    const counts = [additions.length, updates.length] as const;
    try {
      this.#examine(node, mesh, state);
    } catch (error) {
      this.#refuse(mesh, error);
      [additions.length, updates.length] = counts;
      this.lost(node);
    }
  }

  #refuse(mesh: Mesh, error: unknown): void {
    const isOfMesh = error instanceof RaypickError && (error.code === "invalid-argument" || error.code === "too-large");
    if (!this.#skipsBadMeshes || !isOfMesh) throw error;
    if (!this.#reported.has(mesh)) report(error);
    this.#reported.add(mesh);
  }

  #examine(node: TreeNode<Held>, mesh: Mesh, state: State): void {
    const [plan, before, product] = [this.#plan, listOf(node.held), mesh.matrixWorld.clone()];
    const instances: Mirrored[] = [];
    let lastDrawn: DrawnGeometry | undefined;
    let shape: Shape | undefined;
    forEachInstance(mesh, this.#materials, (drawn, isInstanceShown, instanceId, local) => {
      if (!shape || drawn !== lastDrawn) {
        shape = this.#shapes.find(drawn, this.#tree.round, plan.updates);
        if (state.look?.needsAttributes) this.#shapes.supply(shape, drawn, state.look, plan.updates);
      }
      lastDrawn = drawn;
      const { elements } = local ? product.multiplyMatrices(mesh.matrixWorld, local) : mesh.matrixWorld;
      const look = state.look && local && local.determinant() < 0 ? state.look.mirrored : state.look;
      let mirrored = before[instanceId ?? 0];
      if (mirrored?.shape === shape && mirrored.id >= 0) {
        this.#compare(mirrored, elements, state.isShown && isInstanceShown, look);
      } else {
        const transform = isAffine(elements) ? [...elements] : undefined;
        const isShown = state.isShown && isInstanceShown && transform !== undefined;
        const { name, layers, ignoresRays } = state;
        // Spelt out, since an engine keeps only the fields of a literal within the object itself.
        mirrored = {
          version: undefined,
          offset: -1,
          name,
          isShown,
          layers,
          ignoresRays,
          look,
          mesh,
          instanceId,
          shape,
          id: -1,
          given: undefined,
        };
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
    const version = known?.fits(mesh, this.#materials, this.#run) ? known : new GeometryVersion(mesh, this.#materials);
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

  /** With the mesh in hand. A matrix that is not affine hides its object, and leaves the others working. True if the state stays. */
  #compare(mirrored: Mirrored, matrix: number[], isDrawn: boolean, look: Look | undefined): boolean {
    const isShown = this.#transforms.follow(mirrored.offset, matrix) && isDrawn;
    const stays = this.#hasState(mirrored, isShown, look);
    if (!stays) this.#restate(mirrored, { ...this.#state, isShown, look });
    return stays;
  }

  #hasState(known: State, isShown: boolean, look: Look | undefined): boolean {
    const { name, layers, ignoresRays } = this.#state;
    return (
      isShown === known.isShown &&
      name === known.name &&
      layers === known.layers &&
      ignoresRays === known.ignoresRays &&
      (look === known.look || Boolean(look?.equals(known.look as Look)))
    );
  }

  /** Apart from `#compare`, which would otherwise allocate this closure's scope on every call. */
  #restate(mirrored: Mirrored, state: State): void {
    this.#plan.updates.push(() => this.states.give(Object.assign(mirrored, state)));
  }

  #add(mirrored: Mirrored, drawn: DrawnGeometry, transform: number[] | undefined): void {
    const { shape } = mirrored;
    const [twin, state] = [anyId(shape), { ...this.states.first(mirrored), transform }];
    const read = () => ({
      primitive: primitiveOf(drawn.mesh),
      positions: readPositions(drawn),
      indices: readIndices(drawn),
      uvs: readUvs(drawn),
    });
    try {
      mirrored.id = twin === undefined ? this.#scene.add({ ...read(), ...state }) : this.#scene.instance(twin, state);
    } catch (error) {
      this.#refuse(mirrored.mesh, error);
      return;
    }
    shape.ids.add(mirrored.id);
    this.objects.set(mirrored.id, mirrored);
    if (this.#materials && !mirrored.mesh.isMesh) this.sizes.add(mirrored.id, mirrored.mesh);
    mirrored.offset = this.#transforms.add(mirrored.id, transform);
    this.states.give(mirrored);
  }

  #remove(mirrored: Mirrored): void {
    if (mirrored.id < 0) return;
    this.#scene.remove(mirrored.id);
    mirrored.shape.ids.delete(mirrored.id);
    this.objects.delete(mirrored.id);
    this.sizes.remove(mirrored.id);
    if (mirrored.offset >= 0) this.#transforms.remove(mirrored.offset);
  }
}
