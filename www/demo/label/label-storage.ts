// One model's labels in the browser's database, which all tabs share.

import { newId } from "../groups/groups.js";
import type { Model } from "../model/model.js";
import { isSameStyle, isSameWork, type LabelWork, noWork } from "./labelling.js";

const VERSION = 1;
/** A revision stands apart from its work, so that finding nothing new reads no megabytes. */
const [REVISIONS, WORK] = ["revisions", "work"];

function openDatabase(): Promise<IDBDatabase> {
  return new Promise((done, fail) => {
    const request = indexedDB.open("raypick labels", VERSION);
    request.onupgradeneeded = () => {
      for (const name of [REVISIONS, WORK]) request.result.createObjectStore(name);
    };
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });
}

const resultOf = <T>(request: IDBRequest<T>) =>
  new Promise<T>((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });

/** `theirs`, with what changed from `base` to `mine`. */
function merge(base: LabelWork, mine: LabelWork, theirs: LabelWork): LabelWork {
  const values = theirs.values.slice();
  for (let at = 0; at < values.length; at++) {
    if (mine.values[at] !== base.values[at]) values[at] = mine.values[at] as number;
  }
  const styles = new Map(theirs.styles);
  for (const label of [...base.styles.keys(), ...mine.styles.keys()]) {
    const style = mine.styles.get(label);
    if (isSameStyle(style, base.styles.get(label))) continue;
    if (style) styles.set(label, style);
    else styles.delete(label);
  }
  return { values, styles };
}

export class LabelStorage {
  readonly #model: Model;
  readonly #key: string;
  /** What the database held when this tab last looked. */
  #known?: { readonly revision: string; readonly work: LabelWork };

  constructor(model: Model) {
    this.#model = model;
    this.#key = `${model.fingerprint} ${model.triangles.length} ${model.total}`;
  }

  /**
   * Stores this tab's changes, and gives `receive` the work with what earlier visits and other tabs stored.
   * `current` is asked at the last moment, and may call it off. Rejects if the work is not stored.
   */
  async sync(current: () => LabelWork | undefined, receive: (work: LabelWork) => void): Promise<void> {
    const database = await openDatabase();
    try {
      const transaction = database.transaction([REVISIONS, WORK], "readwrite");
      const ended = new Promise<boolean>((done) => {
        transaction.oncomplete = () => done(true);
        transaction.onabort = () => done(false);
      });
      const [revisions, works] = [transaction.objectStore(REVISIONS), transaction.objectStore(WORK)];
      const revision: string | undefined = await resultOf(revisions.get(this.#key));
      const isNew = revision !== undefined && revision !== this.#known?.revision;
      const theirs = isNew ? this.#checked(await resultOf(works.get(this.#key))) : undefined;

      let work = current();
      if (!work) return;
      if (revision === undefined) this.#known = undefined;
      else if (theirs) {
        const merged = merge(this.#base(), work, theirs);
        if (!isSameWork(merged, work)) receive(merged);
        work = merged;
        this.#known = { revision, work: theirs };
      }
      if (isSameWork(work, this.#base())) return;

      const next = { revision: newId(), work };
      works.put(work, this.#key);
      revisions.put(next.revision, this.#key);
      if (!(await ended)) throw transaction.error;
      this.#known = next;
    } finally {
      database.close();
    }
  }

  #base(): LabelWork {
    return this.#known?.work ?? noWork(this.#model);
  }

  /** An entry that cannot be read throws, and so is never overwritten. */
  #checked(entry: unknown): LabelWork {
    const { values, styles } = Object(entry);
    if (values instanceof Uint16Array && values.length === this.#base().values.length && styles instanceof Map) {
      return { values, styles };
    }
    throw new Error("the stored labels do not fit the model");
  }
}
