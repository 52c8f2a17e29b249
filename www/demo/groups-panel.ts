// The list of named colour groups, and the form that makes one from the selection.

import type { Scene } from "raypick";
import { button, copyOf, element, input } from "./dom.js";
import { formatNumber } from "./format.js";
import type { Group, Markup } from "./markup.js";
import { freeColor } from "./palette.js";

export function connectGroupsPanel(scene: Scene, markup: Markup): void {
  element("#new-group", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const { groups, selection } = markup;
    const name = input("#group-name").value.trim() || freeName(groups);
    const color = freeColor(groups.map((group) => group.color));
    input("#group-name").value = "";
    markup.change({ groups: [...groups, { name, color, set: selection }], selection: [] });
  });

  // Rows are filled and not replaced, so that the click or the Tab that ends an edit still finds its target.
  const list = element("#groups", HTMLElement);
  let listed = markup.groups;
  markup.addEventListener("change", () => {
    const { groups, selection } = markup;
    button("#add-group").disabled = selection.length === 0;
    button("#save").disabled = groups.length === 0;
    while (list.children.length > groups.length) list.lastElementChild?.remove();
    groups.forEach((group, place) => {
      if (group !== listed[place]) fill(list.children[place] ?? list.appendChild(rowAt(place, markup)), group, scene);
    });
    listed = groups;
  });
}

function freeName(groups: readonly Group[]): string {
  for (let number = groups.length + 1; ; number++) {
    if (groups.every(({ name }) => name !== `Group ${number}`)) return `Group ${number}`;
  }
}

const field = (row: Element, type: "color" | "text") => element(`[type="${type}"]`, HTMLInputElement, row);

function fill(row: Element, { name, color, set }: Group, scene: Scene): void {
  field(row, "text").value = name;
  field(row, "color").value = color;
  element("output", HTMLElement, row).textContent = `area ${formatNumber(scene.measure(set).area)}`;
}

function rowAt(place: number, markup: Markup): HTMLElement {
  const row = copyOf("#group-row");
  const group = () => markup.groups[place] as Group;
  const edit = (change: Partial<Group>) =>
    markup.change({ groups: markup.groups.with(place, { ...group(), ...change }) });

  const [name, color] = [field(row, "text"), field(row, "color")];
  color.addEventListener("change", () => edit({ color: color.value }));
  name.addEventListener("change", () => {
    if (name.value.trim()) edit({ name: name.value.trim() });
    else name.value = group().name;
  });
  element(".select", HTMLElement, row).addEventListener("click", () => markup.change({ selection: group().set }));
  element(".delete", HTMLElement, row).addEventListener("click", ({ detail: clicks }) => {
    // The second of a double click would fall on the next group.
    if (clicks < 2) markup.change({ groups: markup.groups.toSpliced(place, 1) });
  });
  return row;
}
