// Files in and out: chosen, dropped and downloaded.

import { button, input } from "./dom.js";

export function onChosen(opener: string, chooser: string, use: (files: File[]) => void): void {
  const field = input(chooser);
  button(opener).addEventListener("click", () => field.click());
  field.addEventListener("change", () => {
    use([...(field.files ?? [])]);
    // Or choosing the same file again would be no change.
    field.value = "";
  });
}

export function onDropped(use: (files: File[]) => void): void {
  const showTarget = (shown: boolean) => document.body.classList.toggle("dropping", shown);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", () => showTarget(false));
  addEventListener("drop", (event) => {
    showTarget(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    use([...event.dataTransfer.files]);
  });
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the URL some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
