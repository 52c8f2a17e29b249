// One model's groups in the browser's storage, which all tabs share.

import type { Model } from "../model/model.js";
import { applyChange, areSameGroups, type Group } from "./groups.js";
import { readGroups, type SavedGroups, writeGroups } from "./saved-groups.js";

const NOTHING: SavedGroups = { groups: [], deleted: [] };

export class GroupStorage {
  readonly #model: Model;
  readonly #key: string;
  /** Release aaec086's, which models that differ may share. */
  readonly #sampledKey: string;
  /** What the storage held when this tab last looked. */
  #known: readonly Group[] = [];
  #isKept = true;
  #lender?: string;

  constructor(model: Model) {
    const counts = `${model.triangles.length} ${model.triangles.reduce((sum, count) => sum + count, 0)}`;
    this.#model = model;
    this.#key = `raypick groups ${model.fingerprint} ${counts}`;
    this.#sampledKey = `raypick groups ${model.sampledFingerprint} ${counts}`;
  }

  /** Whether the storage holds what `sync` last returned. */
  get isKept(): boolean {
    return this.#isKept;
  }

  /** The other name that the groups were stored for, where only the sampled fingerprint says that it is this model. */
  get lender(): string | undefined {
    return this.#lender;
  }

  /** Stores this tab's changes since the last call, and returns its groups with those of the other tabs. Never throws. */
  sync(groups: readonly Group[]): readonly Group[] {
    let merged = groups;
    try {
      const own = localStorage.getItem(this.#key);
      const sampled = own === null ? localStorage.getItem(this.#sampledKey) : null;
      const text = own ?? sampled;
      // An entry that cannot be read throws here, and so is never overwritten.
      const stored = text === null ? NOTHING : readGroups(text, this.#model, "stored");
      this.#lender = sampled !== null && stored.modelName !== this.#model.name ? stored.modelName : undefined;
      // A group that is gone but was not deleted fell to a write at the same instant, or to a cleared storage.
      const accounted = new Set([...stored.groups.map(({ id }) => id), ...stored.deleted]);
      const before = this.#known.filter(({ id }) => accounted.has(id));
      merged = applyChange(before, groups, stored.groups);
      this.#known = stored.groups;
      this.#isKept = areSameGroups(merged, stored.groups);

      const moved = this.#lender === undefined ? sampled : null;
      for (const { id } of merged) accounted.delete(id);
      if ((!this.#isKept || moved !== null) && this.#write(writeGroups(merged, this.#model, [...accounted]), moved)) {
        this.#known = merged;
        this.#isKept = true;
      }
    } catch {
      this.#isKept = false;
    }
    return areSameGroups(merged, groups) ? groups : merged;
  }

  /** False if there is no room. `moved` is the entry under the sampled key that this one replaces. */
  #write(text: string, moved: string | null): boolean {
    try {
      localStorage.setItem(this.#key, text);
    } catch {
      if (moved === null) return false;
      // There may be room for one of the two.
      localStorage.removeItem(this.#sampledKey);
      if (this.#write(text, null)) return true;
      localStorage.setItem(this.#sampledKey, moved);
      return false;
    }
    if (moved !== null) localStorage.removeItem(this.#sampledKey);
    return true;
  }
}
