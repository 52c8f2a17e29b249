import { init, Scene, Widget } from "raypick";
import { tellLoaded, tellPicked, tryReaders } from "./witness.js";

await init();
await tryReaders(new Scene());
const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 400, height: 400 }));
const widget = new Widget(canvas);
widget.addEventListener("pick", tellPicked);
await widget.scene.load("model.3mf");
tellLoaded(widget.scene);
