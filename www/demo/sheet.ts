// The panel on show, and the menu. On a phone the panels lie folded below the model until one is asked for.

import { connectDisclosure, element, followChoice } from "./dom.js";

export function connectSheet(): void {
  followChoice("#panels", (name) => {
    for (const panel of document.querySelectorAll("section")) panel.hidden = panel.dataset.panel !== name;
    element("#sheet", HTMLElement).scrollTop = 0;
  });

  const unfold = connectDisclosure("#fold");
  element("#panels", HTMLElement).addEventListener("click", () => unfold(true));
  element("#jobs", HTMLElement).addEventListener("change", () => unfold(false));

  const menu = element("#menu", HTMLDetailsElement);
  const close = () => menu.removeAttribute("open");
  addEventListener("click", ({ target }) => (target as Element).closest("summary") || close());
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
}
