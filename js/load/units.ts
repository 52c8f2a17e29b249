// Warns where files of two units meet in one scene.

import type { Store } from "../store.js";

/** A file's unit, and the ids of those of its objects that may still be there. */
interface LoadedFile {
  readonly unit: string;
  first: number;
  readonly end: number;
}

const filesByUnit = new WeakMap<Store, Map<string, LoadedFile[]>>();

export function noteUnit(store: Store, file: LoadedFile, warn: (message: string) => void): void {
  const units = filesByUnit.get(store) ?? new Map<string, LoadedFile[]>();
  filesByUnit.set(store, units);
  for (const [unit, files] of units) {
    for (let last = files.at(-1); last && !store.has(last.first); last = files.at(-1)) {
      if (++last.first >= last.end) files.pop();
    }
    if (files.length === 0) units.delete(unit);
  }
  const other = [...units.keys()].find((unit) => unit !== file.unit);
  if (!units.get(file.unit)?.push(file)) units.set(file.unit, [file]);
  if (other === undefined) return;
  warn(`the model's unit is ${file.unit}, but the scene has one in ${other}; load both with the same \`unit\` option`);
}
