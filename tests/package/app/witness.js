// Tells the test what happened. A load falls back to the page's thread in silence, so workers are watched too.

export let readInWorker = 0;

globalThis.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", ({ data }) => data.kind === "done" && readInWorker++);
  }
};

export function tellLoaded(scene) {
  const ids = scene.objects().map(({ id }) => id);
  Object.assign(document.body.dataset, { loaded: ids.join(" "), readInWorker });
}

export function tellPicked({ detail }) {
  document.body.dataset.picks = `${document.body.dataset.picks ?? ""} ${detail.hit?.triangle}`.trim();
}
