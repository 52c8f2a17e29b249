// The list of named colour groups, and the form that makes one from the selection.

import type { Scene } from "raypick";
import { button, copyOf, element, input } from "../dom.js";
import { formatCount, formatExtent } from "../format.js";
import type { Markup } from "../markup.js";
import type { Model } from "../model/model.js";
import { freeColor } from "../palette.js";
import { type Group, newId } from "./groups.js";

export function connectGroupsPanel(scene: Scene, markup: Markup, model: () => Model): void {
  element("#new-group", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const { groups, selection } = markup;
    const name = input("#group-name").value.trim() || freeName(groups);
    const color = freeColor(groups.map((group) => group.color));
    input("#group-name").value = "";
    markup.change({ groups: [...groups, { id: newId(), name, color, set: selection }], selection: [] });
  });

  // Rows are filled and not replaced, so that the click or the Tab that ends an edit still finds its target.
  const list = element("#groups", HTMLElement);
  let rows = new Map<string, HTMLElement>();
  markup.addEventListener("change", () => {
    const { groups, selection } = markup;
    button("#add-group").disabled = selection.length === 0;
    button("#save").disabled = groups.length === 0;
    const earlier = rows;
    rows = new Map(groups.map((group) => [group.id, earlier.get(group.id) ?? rowOf(group.id, markup)]));
    for (const [id, row] of earlier) if (!rows.has(id)) row.remove();
    groups.forEach((group, place) => {
      const row = rows.get(group.id) as HTMLElement;
      if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
      fill(row, group, scene, model());
    });
  });
}

function freeName(groups: readonly Group[]): string {
  for (let number = groups.length + 1; ; number++) {
    if (groups.every(({ name }) => name !== `Group ${number}`)) return `Group ${number}`;
  }
}

const field = (row: Element, type: "color" | "text") => element(`[type="${type}"]`, HTMLInputElement, row);

const measured = new WeakMap<Element, Group["set"]>();

function fill(row: Element, { name, color, set }: Group, scene: Scene, model: Model): void {
  const [text, typed] = [field(row, "text"), field(row, "text").value.trim()];
  if (text !== document.activeElement || (typed && typed !== name)) text.value = name;
  field(row, "color").value = color;
  if (measured.get(row) === set) return;
  measured.set(row, set);
  const measure = scene.measure(set);
  element("output", HTMLElement, row).textContent =
    model.primitive === "points" ? formatCount(measure.triangles, model.noun) : formatExtent(measure, model);
}

function rowOf(id: string, markup: Markup): HTMLElement {
  const row = copyOf("#group-row");
  const group = () => markup.groups.find((one) => one.id === id);

  for (const [key, control] of [
    ["name", field(row, "text")],
    ["color", field(row, "color")],
  ] as const) {
    let start: Group | undefined;
    // At every letter, since a reload or a closed tab ends no edit.
    control.addEventListener("input", () => {
      start ??= group();
      const value = control.value.trim() || start?.[key];
      if (value === group()?.[key]) return;
      markup.change({ groups: markup.groups.map((one) => (one.id === id ? { ...one, [key]: value } : one)) }, start);
    });
    control.addEventListener("change", () => {
      start = undefined;
      control.value = group()?.[key] ?? control.value;
    });
  }
  element(".select", HTMLElement, row).addEventListener("click", () =>
    markup.change({ selection: group()?.set ?? [] }),
  );
  element(".delete", HTMLElement, row).addEventListener("click", ({ detail: clicks }) => {
    // The second of a double click would fall on the next group.
    if (clicks < 2) markup.change({ groups: markup.groups.filter((one) => one.id !== id) });
  });
  return row;
}
