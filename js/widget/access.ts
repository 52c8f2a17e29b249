// What the keyboard and screen readers need of a canvas.

const ATTRIBUTES = { tabindex: "0", role: "application", "aria-label": "3D model" };

/** Adds the attributes that the page has not given. Returns the function that takes them off, unless the page has changed them. */
export function makeAccessible(canvas: HTMLCanvasElement, keys: string): () => void {
  const missing = Object.entries({ ...ATTRIBUTES, "aria-description": keys }).filter(
    ([name]) => !canvas.hasAttribute(name),
  );
  for (const [name, value] of missing) canvas.setAttribute(name, value);
  return () => {
    for (const [name, value] of missing) if (canvas.getAttribute(name) === value) canvas.removeAttribute(name);
  };
}
