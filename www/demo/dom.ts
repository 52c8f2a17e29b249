// Typed access to the page's elements.

export function element<T extends Element>(selector: string, type: new () => T, parent: ParentNode = document): T {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

export const button = (selector: string) => element(selector, HTMLButtonElement);
export const input = (selector: string) => element(selector, HTMLInputElement);

export function setText(selector: string, text: string): void {
  element(selector, HTMLElement).textContent = text;
}

export const withText = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, textContent: string) =>
  Object.assign(document.createElement(tag), { textContent });

/** Fills a `<dl>` with the fields that have a text. */
export function showFields(
  list: Element,
  fields: readonly (readonly [name: string, text: string | undefined])[],
): void {
  list.replaceChildren(...fields.flatMap(([name, text]) => (text ? [withText("dt", name), withText("dd", text)] : [])));
}

export const chosen = <T extends string>(fieldset: string) => input(`${fieldset} :checked`).value as T;

/** Sends "change", also if it was chosen already, but not the "input" that the visitor's own choice sends. */
export function choose(fieldset: string, value: string): void {
  input(`${fieldset} [value="${value}"]`).checked = true;
  element(fieldset, HTMLElement).dispatchEvent(new Event("change"));
}

/** Whether a key is meant for a field or a question, and so is no shortcut. */
export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element &&
  target.closest('[type="text"], [type="number"], [type="search"], select, dialog') !== null;

/** A copy of a template's element. */
export function copyOf(template: string): HTMLElement {
  return element("*", HTMLElement, document.importNode(element(template, HTMLTemplateElement).content, true));
}

/** Calls back at once too, since a browser may restore a form's state on reload. */
export function followChoice<T extends string>(fieldset: string, use: (value: T) => void): void {
  const update = () => use(chosen(fieldset));
  element(fieldset, HTMLFieldSetElement).addEventListener("change", update);
  update();
}

export function followSwitch(selector: string, use: (on: boolean) => void): void {
  const update = () => use(input(selector).checked);
  input(selector).addEventListener("change", update);
  update();
}

/** Lets a button flip its `aria-expanded`, which the styles go by. Returns the function that sets it. */
export function connectDisclosure(selector: string): (isOpen: boolean) => void {
  const control = button(selector);
  const set = (isOpen: boolean) => control.setAttribute("aria-expanded", String(isOpen));
  control.addEventListener("click", () => set(control.getAttribute("aria-expanded") !== "true"));
  return set;
}
