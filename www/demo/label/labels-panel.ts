// The list of labels, the form that adds one, and the keys that choose one.

import { button, copyOf, element, input, isTyping } from "../dom.js";
import { formatCount } from "../format.js";
import { currentJob } from "../jobs.js";
import type { Model } from "../model/model.js";
import { defaultStyle, LAST_LABEL, type Labelling } from "./labelling.js";

/** A file may have thousands of labels, so rows are made when they are asked for. */
const ROWS_AT_ONCE = 100;
/** Digits within so many milliseconds of each other make one number, if a label has it. */
const TYPING_PAUSE = 700;

export function connectLabelsPanel(labelling: Labelling, model: () => Model): void {
  const list = element("#labels", HTMLElement);
  let rows = new Map<number, HTMLElement>();
  let mostRows = ROWS_AT_ONCE;

  // Rows are filled and not replaced, so that the click or the Tab that ends an edit still finds its target.
  function show(): void {
    const { listed, current } = labelling;
    const shown = listed.filter((label, place) => place < mostRows || label === current);
    const unlabelled = listed.reduce((rest, label) => rest - labelling.countOf(label), model().total);
    const earlier = rows;
    rows = new Map(shown.map((label) => [label, earlier.get(label) ?? rowOf(label, labelling)]));
    for (const [label, row] of earlier) if (!rows.has(label)) row.remove();
    [...rows].forEach(([label, row], place) => {
      if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
      fill(row, label, label === 0 ? unlabelled : labelling.countOf(label), model().noun, labelling);
    });
    button("#more-labels").hidden = shown.length === listed.length;
    button("#more-labels").textContent = `${(listed.length - shown.length).toLocaleString("en")} more`;
    document.body.style.setProperty("--label", current > 0 ? labelling.styleOf(current).color : "transparent");
    input("#label-number").placeholder = String(freeNumber(listed));
  }
  labelling.addEventListener("change", show);
  button("#more-labels").addEventListener("click", () => {
    mostRows += ROWS_AT_ONCE;
    show();
  });

  function reveal(label: number): void {
    labelling.choose(label);
    rows.get(label)?.scrollIntoView({ block: "nearest" });
  }

  function next(): void {
    const { current, listed } = labelling;
    reveal(listed.find((label) => label > current) ?? (current % LAST_LABEL) + 1);
  }
  button("#next-label").addEventListener("click", next);

  const form = element("#new-label", HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [number, name] = [input("#label-number"), input("#label-name").value.trim()];
    const { current, listed } = labelling;
    // The label that a model starts with is listed only while it is chosen. It takes the first name, or else stays.
    const label = number.valueAsNumber || (name && labelling.isEmpty && current) || freeNumber(listed);
    if (!number.value && current > 0) labelling.restyle(current, {});
    labelling.restyle(label, name ? { name } : {});
    form.reset();
    reveal(label);
  });

  let typed = { number: 0, time: -Infinity };
  addEventListener("keydown", (event) => {
    const { key, code, ctrlKey, metaKey, altKey, repeat, timeStamp: time } = event;
    // On a French keyboard the digits need Shift.
    const digit = /^\d$/.test(key) ? key : /^[+\-=_]$/.test(key) ? undefined : /^Digit(\d)$/.exec(code)?.[1];
    if (currentJob() !== "label" || ctrlKey || metaKey || altKey || repeat || isTyping(event)) return;
    if (key === "n") next();
    if (!digit) return;
    const longer = Number(`${typed.number}${digit}`);
    const goesOn = time - typed.time < TYPING_PAUSE && labelling.listed.includes(longer);
    typed = { number: goesOn ? longer : Number(digit), time };
    reveal(typed.number);
  });
}

function freeNumber(listed: readonly number[]): number {
  const gap = listed.findIndex((label, place) => label !== place);
  return gap < 0 ? listed.length : gap;
}

const field = (row: Element, type: "radio" | "color" | "text") => element(`[type="${type}"]`, HTMLInputElement, row);
const control = (row: Element, name: string) => element(`.${name}`, HTMLButtonElement, row);

function fill(row: Element, label: number, count: number, noun: string, labelling: Labelling): void {
  const { name, color, visible, locked } = labelling.styleOf(label);
  field(row, "radio").checked = label === labelling.current;
  field(row, "radio").ariaLabel = label === 0 ? "Erase" : `${label}: ${name}`;
  field(row, "color").value = color;
  if (field(row, "text") !== document.activeElement) field(row, "text").value = name;
  element("output", HTMLElement, row).textContent = formatCount(count, noun);
  control(row, "lock").setAttribute("aria-pressed", String(locked));
  control(row, "hide").setAttribute("aria-pressed", String(!visible));
  control(row, "clear").disabled = locked || !visible;
  control(row, "clear").textContent = count > 0 ? "Clear" : "Delete";
}

function rowOf(label: number, labelling: Labelling): HTMLElement {
  const row = copyOf("#label-row");
  const [name, color] = [field(row, "text"), field(row, "color")];
  const style = () => labelling.styleOf(label);
  row.dataset.label = String(label);
  element(".number span", HTMLElement, row).textContent = String(label);
  name.readOnly = label === 0;

  field(row, "radio").addEventListener("change", () => labelling.choose(label));
  element(".name", HTMLElement, row).addEventListener("click", () => labelling.choose(label));
  // At every letter, since a reload or a closed tab ends no edit.
  name.addEventListener("input", () =>
    labelling.restyle(label, { name: name.value.trim() || defaultStyle(label).name }),
  );
  name.addEventListener("blur", () => {
    name.value = style().name;
  });
  name.addEventListener("keydown", ({ key }) => key === "Enter" && name.blur());
  color.addEventListener("input", () => labelling.restyle(label, { color: color.value }));
  control(row, "lock").addEventListener("click", () => labelling.restyle(label, { locked: !style().locked }));
  control(row, "hide").addEventListener("click", () => labelling.restyle(label, { visible: !style().visible }));
  control(row, "clear").addEventListener("click", ({ detail: clicks }) => {
    // The second of a double click would delete what the first has cleared.
    if (clicks > 1) return;
    if (labelling.countOf(label) > 0) labelling.clear(label);
    else labelling.remove(label);
  });
  return row;
}
