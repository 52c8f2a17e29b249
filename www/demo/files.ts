// Files in and out: chosen, dropped and downloaded.

import { button, input } from "./dom.js";

/** By path. Only what was in a dropped folder has more than a name. */
export type Files = ReadonlyMap<string, File>;

const byName = (files: Iterable<File>): Files => new Map([...files].map((file) => [file.name, file]));

export function onChosen(opener: string, chooser: string, use: (files: Files) => void): void {
  const field = input(chooser);
  button(opener).addEventListener("click", () => field.click());
  field.addEventListener("change", () => {
    use(byName(field.files ?? []));
    // Or choosing the same file again would be no change.
    field.value = "";
  });
}

export function onDropped(use: (files: Promise<Files>) => void): void {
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
    use(filesOf(event.dataTransfer));
  });
}

async function filesOf({ items, files }: DataTransfer): Promise<Files> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return byName(files);
  const found = new Map<string, File>();
  for (const entry of entries) {
    if (entry.isFile) {
      found.set(entry.fullPath, await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)));
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  }
  return found;
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the URL some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
