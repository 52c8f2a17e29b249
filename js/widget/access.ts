// What the keyboard and screen readers need of a canvas.

const ATTRIBUTES = { tabindex: "0", role: "application", "aria-label": "3D model" };

export const OWN_KEYS = "Arrow keys turn it, plus and minus zoom, and Enter picks at the centre.";
export const HOSTED_KEYS = "Enter picks at the centre.";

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
