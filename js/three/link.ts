import type { Layers, Line, Mesh, Object3D, Points } from "three";
import * as check from "../check.js";
import { init } from "../init.js";
import { optionsOf } from "../names.js";
import { Scene } from "../scene.js";
import { type Store, stores, viewNotes } from "../store.js";
import { AutoSync } from "./auto-sync.js";
import { Mirror } from "./mirror.js";
import type { Viewer } from "./states.js";

export interface Link<Drawn extends Object3D = Mesh> {
  /** One object for each mesh, or each instance of one, in three.js's world space. Leave removing them to the link. */
  readonly scene: Scene;
  /**
   * Takes over at once what changed under the root: objects, transforms, visibility, instances, and edited, skinned or morphed
   * vertices. An edited attribute needs its `needsUpdate`. An object keeps its id for as long as its faces stay the same.
   * Given an Object3D, it looks only at that and what is below it, also where it was just added or removed. Any other
   * argument is ignored.
   */
  sync(changed?: Object3D): void;
  /** As a listener or a frame callback. */
  sync(): void;
  /** The mesh's object, or one for each instance. Empty for a mesh that is not linked. */
  ids(mesh: Drawn): readonly number[];
  /** Where a hit's object came from. `Hit.triangle` is three.js's `faceIndex`, or a point's or line's `index`; a batch's `batchId` is `instanceId`. */
  source(object: number): { readonly mesh: Drawn; readonly instanceId?: number };
  /** Frees the scene, and nothing of three.js's. Safe to call twice. */
  dispose(): void;
}

export interface LinkOptions {
  /**
   * Picks what three.js draws: it follows materials' `visible`, `side`, `clippingPlanes` and alpha, and layers, and
   * passes over a mesh whose `raycast` does nothing. Default true. False follows only `Object3D.visible`, and hits both sides.
   */
  materials?: boolean;
  /** The link syncs by itself before a query or a widget's frame, at most once a frame (in Node, once a task). Default true. */
  auto?: boolean;
  /** For queries that have no view from `viewOf`, such as rays: pass `camera.layers`. Default: layer 0, as for a `Raycaster`. */
  layers?: Layers;
  /** "all" also takes `Points`, `Line`, `LineSegments` and `LineLoop`. */
  primitives?: "all";
}

const linkOptions = optionsOf("materials auto layers primitives");

/** Copies the meshes under `root` into a new scene, while three.js goes on drawing. It calls `init`, and patches nothing. */
export function link(root: Object3D, options: LinkOptions & { primitives: "all" }): Promise<Link<Mesh | Points | Line>>;
export function link(root: Object3D, options?: LinkOptions): Promise<Link>;
export async function link(root: Object3D, options?: LinkOptions): Promise<Link<Object3D>> {
  if (!root?.isObject3D) throw check.wrong("root", "a three.js Object3D", root);
  const { materials = true, auto = true, layers = { mask: 1 }, primitives } = linkOptions(options);
  const [followsMaterials, isAuto] = [check.flag(materials, "materials"), check.flag(auto, "auto")];
  if (typeof (layers as Layers | null)?.mask !== "number") throw check.wrong("layers", "a three.js Layers", layers);
  if (primitives !== undefined) check.choice(primitives, "primitives", ["all"]);
  await init();
  const scene = new Scene();
  const store = stores.get(scene) as Store;
  const mirror = new Mirror(scene, root, followsMaterials, primitives === "all");
  const autoSync = new AutoSync(
    isAuto,
    () => mirror.sync(root, true),
    () => store.watchers.size > 0,
  );
  const setViewer = (mask: number, clips: boolean) =>
    autoSync.paused(() => mirror.states.setViewer(mask, clips, mirror.objects));
  store.source = {
    cutouts: followsMaterials,
    catchUp: () => autoSync.catchUp(),
    catchUpWidget: () => autoSync.catchUpWidget(),
    hostDrew: () => autoSync.hostDrew(),
    setView(view, isOfScene) {
      if (!followsMaterials) return;
      const viewer = view && (viewNotes.get(view) as Viewer | undefined);
      const [mask, clips] = [(viewer ?? (layers as Layers)).mask, viewer?.clips ?? true];
      if (!mirror.states.hasViewer(mask, clips)) setViewer(mask, clips);
      if (viewer && mirror.sizes.setOptics(viewer, !isOfScene)) autoSync.paused(() => mirror.sizes.update());
    },
    stop() {
      autoSync.stop();
      mirror.objects.clear();
    },
  };
  const requireLive = () => store.requireLive();
  const linked: Link = {
    scene,
    sync(changed?: Object3D) {
      autoSync.paused(() => {
        requireLive();
        mirror.sync(changed?.isObject3D ? changed : root);
      });
    },
    ids(mesh) {
      requireLive();
      if (!mesh?.isObject3D) throw check.wrong("mesh", "a three.js Mesh", mesh);
      return mirror.idsOf(mesh);
    },
    source(object) {
      // A sync could only take away the object that is asked about.
      autoSync.paused(requireLive);
      const mirrored = mirror.objects.get(object);
      if (!mirrored) throw check.wrong("object", "the id of an object that this link holds", object);
      const { mesh, instanceId } = mirrored;
      return instanceId === undefined ? { mesh } : { mesh, instanceId };
    },
    dispose: () => scene.dispose(),
  };
  try {
    store.source.setView(undefined);
    linked.sync();
  } catch (error) {
    linked.dispose();
    throw error;
  }
  return linked;
}
