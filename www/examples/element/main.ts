import "raypick/element";
import { houseObj } from "../models.js";

const element = document.querySelector("ray-pick") as HTMLElementTagNameMap["ray-pick"];
const output = document.querySelector("output") as HTMLOutputElement;
const pin = document.createElement("span");

// With a file on your server, this is only src="house.obj" on the tag.
element.src = URL.createObjectURL(new Blob([houseObj()]));

element.addEventListener("pick", ({ detail: { hit } }) => {
  output.value = hit ? `Triangle ${hit.triangle}, of polygon ${hit.polygon}.` : "Nothing there.";
  if (!hit) return pin.remove();
  pin.textContent = `Polygon ${hit.polygon}`;
  pin.dataset.position = hit.point.join(" ");
  element.append(pin);
});

const widget = await element.ready;
widget.camera = { position: [4, 4, 6], target: [0, 1.3, 0] };
output.value = "Ready.";
