import { init, type LoadProgress, Widget } from "raypick";
import { ball } from "../models.js";
import { output } from "../output.js";

await init();
const widget = new Widget(document.querySelector("canvas") as HTMLCanvasElement);
const mesh = ball(3_000_000);

function onProgress({ stage, fraction }: LoadProgress): void {
  output.value = `${stage === "build" ? "Building" : "Copying"}: ${Math.round(fraction * 100)}%`;
}

// Unlike `add`, `load` leaves the page free while the tree is built.
const start = performance.now();
await widget.scene.load(mesh, { onProgress });
const count = (mesh.indices.length / 3).toLocaleString("en");
output.value = `Ready after ${Math.round(performance.now() - start)} ms.`;

widget.addEventListener("pick", ({ detail: { hit } }) => {
  output.value = hit ? `Triangle ${hit.triangle.toLocaleString("en")} of ${count}.` : "Nothing there.";
});
