// The list of named colour groups, and the form that makes one from the selection.

import type { Scene } from "raypick";
import { button, element, input } from "./dom.js";
import { formatNumber } from "./format.js";
import type { Group, Markup } from "./markup.js";

/** None is near the selection's red. */
const PALETTE = ["#f5b301", "#1fb58f", "#8e6bf0", "#2383e2", "#8bc34a", "#ee7fc4"] as const;

export function connectGroupsPanel(scene: Scene, markup: Markup): void {
  element("#new-group", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const { groups, selection } = markup;
    const name = input("#group-name").value.trim() || `Group ${groups.length + 1}`;
    const color = PALETTE.find((free) => groups.every((group) => group.color !== free)) ?? PALETTE[0];
    input("#group-name").value = "";
    markup.change({ groups: [...groups, { name, color, set: selection }], selection: [] });
  });

  let listed = markup.groups;
  markup.addEventListener("change", () => {
    button("#add-group").disabled = markup.selection.length === 0;
    button("#save").disabled = markup.groups.length === 0;
    if (listed === markup.groups) return;
    listed = markup.groups;
    element("#groups", HTMLElement).replaceChildren(...listed.map((group) => rowFor(group, scene, markup)));
  });
}

function rowFor(group: Group, scene: Scene, markup: Markup): Node {
  const row = document.importNode(element("#group-row", HTMLTemplateElement).content, true);
  const place = markup.groups.indexOf(group);
  element("output", HTMLElement, row).textContent = `area ${formatNumber(scene.measure(group.set).area)}`;

  const color = element("input", HTMLInputElement, row);
  color.value = group.color;
  color.addEventListener("change", () => {
    markup.change({ groups: markup.groups.with(place, { ...group, color: color.value }) });
  });

  const name = element(".name", HTMLElement, row);
  name.textContent = group.name;
  name.addEventListener("click", () => markup.change({ selection: group.set }));

  element(".delete", HTMLElement, row).addEventListener("click", () => {
    markup.change({ groups: markup.groups.toSpliced(place, 1) });
  });
  return row;
}
