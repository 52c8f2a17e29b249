// What the keyboard and screen readers need of a canvas.

const ATTRIBUTES = { tabindex: "0", role: "application", "aria-label": "3D model" };

/** Several widgets may lie over one canvas, and the last to go takes the attributes off. */
const uses = new WeakMap<HTMLCanvasElement, { count: number; added: [name: string, value: string][] }>();

/** Adds the attributes that the page has not given. Returns the function that takes them off, unless the page has changed them. */
export function makeAccessible(canvas: HTMLCanvasElement, keys: string): () => void {
  const use = uses.get(canvas) ?? { count: 0, added: [] };
  uses.set(canvas, use);
  use.count++;
  for (const [name, value] of Object.entries({ ...ATTRIBUTES, "aria-description": keys })) {
    if (canvas.hasAttribute(name)) continue;
    canvas.setAttribute(name, value);
    use.added.push([name, value]);
  }
  return () => {
    if (--use.count > 0) return;
    for (const [name, value] of use.added.splice(0))
      if (canvas.getAttribute(name) === value) canvas.removeAttribute(name);
  };
}
