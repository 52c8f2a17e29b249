/** What to call after each of a widget's frames. It lets `<ray-pick>` follow the scene without a public event. */
export const afterFrame = new WeakMap<object, () => void>();
