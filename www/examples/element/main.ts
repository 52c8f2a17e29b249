import "raypick/element";
import { houseObj } from "../models.js";
import { output } from "../output.js";

const element = document.querySelector("ray-pick") as HTMLElementTagNameMap["ray-pick"];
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

await element.ready;
output.value = "Ready.";
