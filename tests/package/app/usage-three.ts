import { link, viewOf } from "raypick/three";
import { Group, type Mesh, PerspectiveCamera, WebGLRenderer } from "three";

const linked = await link(new Group());
const hit = linked.scene.pick(1, 2, viewOf(new PerspectiveCamera(), new WebGLRenderer()));
if (hit) linked.source(hit.object).mesh satisfies Mesh;
// @ts-expect-error A group is no camera.
viewOf(new Group(), new WebGLRenderer());
