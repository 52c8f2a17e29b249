// Tells the test what happened. A load falls back to the page's thread in silence, so workers are watched too.

export let readInWorker = 0;

globalThis.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", ({ data }) => data.kind === "done" && readInWorker++);
  }
};

/** Each has a wasm file of its own, which the bundler must have copied. `scene` is empty. */
export async function tryReaders(scene) {
  for (const name of ["/model.stl", "/model.gltf"]) await scene.load(new URL(name, location.href));
  const { triangles } = scene.measure();
  if (triangles !== 4 || readInWorker !== 2) throw new Error(`${triangles} triangles, from ${readInWorker} jobs`);
  readInWorker = 0;
}

export function tellLoaded(scene) {
  const ids = scene.objects().map(({ id }) => id);
  Object.assign(document.body.dataset, { loaded: ids.join(" "), readInWorker });
}

export function tellPicked({ detail }) {
  document.body.dataset.picks = `${document.body.dataset.picks ?? ""} ${detail.hit?.triangle}`.trim();
}
