import { link, viewOf } from "raypick/three";
import { Group, type Mesh, PerspectiveCamera, WebGLRenderer } from "three";
import { WebGPURenderer } from "three/webgpu";

const linked = await link(new Group(), { materials: true });
linked.sync(new Group());
addEventListener("click", linked.sync);
viewOf(new PerspectiveCamera(), new WebGPURenderer());
const hit = linked.scene.pick(1, 2, viewOf(new PerspectiveCamera(), new WebGLRenderer()));
if (hit) linked.source(hit.object).mesh satisfies Mesh;
if (hit) linked.ids(linked.source(hit.object).mesh) satisfies readonly number[];
// @ts-expect-error A group is no camera.
viewOf(new Group(), new WebGLRenderer());
