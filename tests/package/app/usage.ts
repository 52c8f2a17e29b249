import { type Hit, init, RaypickError, Scene, Widget } from "raypick";
import { RayPickElement } from "raypick/element";

await init();
using scene = new Scene();
const widget = new Widget(document.createElement("canvas"), { scene, tool: "lasso" });
widget.addEventListener("pick", ({ detail }) => detail.hit satisfies Hit | null);
widget.camera = { fov: 30 };
// @ts-expect-error There is no such tool.
widget.configure({ tool: "hammer" });

const element = document.createElement("ray-pick");
element satisfies HTMLElement;
element.src = "part.stl";
(await element.ready) satisfies Widget;
element.addEventListener("select", ({ detail }) => detail.selection[0]?.triangles);
element.addEventListener("loadprogress", ({ detail }) => detail.fraction.toFixed());
element.addEventListener("loaderror", ({ detail }) => detail.error instanceof RaypickError && detail.error.code);
element.addEventListener("click", (event) => event.clientX);
element.removeEventListener("hover", ({ detail }) => detail.hit);
// @ts-expect-error A hover has no selection.
element.addEventListener("hover", ({ detail }) => detail.selection);
// @ts-expect-error It is read-only.
element.ready = new RayPickElement().ready;
