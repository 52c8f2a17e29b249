const worker = new Worker(new URL("./own-worker.js", import.meta.url), { type: "module" });
worker.onmessage = worker.onerror = (event) => {
  document.body.dataset.answer = JSON.stringify(event.data ?? event.message ?? "the worker did not start");
};
