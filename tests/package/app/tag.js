import { tellLoaded, tellPicked } from "./witness.js";

const element = document.body.appendChild(document.createElement("ray-pick"));
element.addEventListener("pick", tellPicked);
element.src = "model.stl";
customElements.whenDefined("ray-pick").then(async () => tellLoaded((await element.ready).scene));
