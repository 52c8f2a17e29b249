// Importing this registers <ray-pick>, wherever there is a DOM.

import { RayPickElement } from "./element/element.js";

export { RayPickElement };

declare global {
  interface HTMLElementTagNameMap {
    "ray-pick": RayPickElement;
  }
}

// A page may hold two copies of the package; the first one wins.
if (globalThis.customElements && !customElements.get("ray-pick")) customElements.define("ray-pick", RayPickElement);
