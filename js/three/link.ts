import type { Mesh, Object3D } from "three";
import * as check from "../check.js";
import { init } from "../init.js";
import { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import { Mirror } from "./mirror.js";

export interface Link {
  /** One object for each mesh, or each instance of one, in three.js's world space. Leave removing them to `sync`. */
  readonly scene: Scene;
  /**
   * Takes over what changed under the root: objects, transforms, visibility, instances, and edited, skinned or morphed
   * vertices. An edited attribute needs its `needsUpdate`. An object keeps its id for as long as its faces stay the same.
   * Given an Object3D, it looks only at that and what is below it, also where it was just added or removed. Any other
   * argument is ignored.
   */
  sync(changed?: Object3D): void;
  /** As a listener or a frame callback. */
  sync(): void;
  /** The mesh's object, or one for each instance. Empty for a mesh that has none as of the last `sync`. */
  ids(mesh: Mesh): readonly number[];
  /** Where a hit's object came from. `Hit.triangle` is three.js's `faceIndex`; a batch's `batchId` is `instanceId`. */
  source(object: number): { readonly mesh: Mesh; readonly instanceId?: number };
  /** Frees the scene, and nothing of three.js's. Safe to call twice. */
  dispose(): void;
}

/**
 * Copies the meshes under `root` into a new scene, while three.js goes on drawing. It calls `init`, and patches nothing.
 * `materials` follows `material.visible` and `material.side`. Default false.
 */
export async function link(root: Object3D, options?: { materials?: boolean }): Promise<Link> {
  if (!root?.isObject3D) throw check.wrong("root", "a three.js Object3D", root);
  const { materials = false } = check.optionalFields(options, "options");
  const followsMaterials = check.flag(materials, "materials");
  await init();
  const scene = new Scene();
  const mirror = new Mirror(scene, root, followsMaterials);
  const requireLive = () => (stores.get(scene) as Store).requireLive();
  const linked: Link = {
    scene,
    sync(changed?: Object3D) {
      requireLive();
      mirror.sync(changed?.isObject3D ? changed : root);
    },
    ids(mesh) {
      requireLive();
      if (!mesh?.isObject3D) throw check.wrong("mesh", "a three.js Mesh", mesh);
      return mirror.idsOf(mesh);
    },
    source(object) {
      requireLive();
      const mirrored = mirror.objects.get(object);
      if (!mirrored) throw check.wrong("object", "the id of an object that this link holds", object);
      const { mesh, instanceId } = mirrored;
      return instanceId === undefined ? { mesh } : { mesh, instanceId };
    },
    dispose() {
      scene.dispose();
      mirror.objects.clear();
    },
  };
  try {
    linked.sync();
  } catch (error) {
    linked.dispose();
    throw error;
  }
  return linked;
}
