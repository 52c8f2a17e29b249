// Sees to it that no group is lost unasked. They are kept in the browser for each model, and saved and restored as files.

import { button, setText } from "./dom.js";
import { download } from "./files.js";
import { formatCount } from "./format.js";
import type { Group, Markup } from "./markup.js";
import { showFailure, showMessage } from "./message.js";
import type { Model } from "./model.js";
import { ask } from "./question.js";
import { readGroups, writeGroups } from "./saved-groups.js";

/** Names the model that had groups when this tab left the page. */
const LAST_MODEL = "raypick last model";

const keyOf = ({ fingerprint, triangles }: Model) =>
  `raypick groups ${fingerprint} ${triangles.length} ${triangles.reduce((sum, count) => sum + count, 0)}`;

export class GroupKeeper {
  readonly #markup: Markup;
  readonly #model: () => Model;
  /** The groups as they were last put into the browser's storage, whether that worked or not, and into a file. */
  #stored: readonly Group[] = [];
  #filed: readonly Group[] = [];
  #isKept = true;

  constructor(markup: Markup, model: () => Model) {
    this.#markup = markup;
    this.#model = model;
    markup.addEventListener("change", () => this.#store());
    button("#save").addEventListener("click", () => this.#save());
    addEventListener("pagehide", () => {
      if (this.#isKept && markup.groups.length > 0) sessionStorage.setItem(LAST_MODEL, model().name);
    });
    addEventListener("beforeunload", (event) => this.#isAtRisk() && event.preventDefault());
    // Or of two tabs with one model, each would overwrite the other's groups.
    addEventListener("storage", ({ key }) => key === keyOf(model()) && markup.change({ groups: this.recall() }));
  }

  /** What is kept for the model on show. */
  recall(): readonly Group[] {
    try {
      const text = localStorage.getItem(keyOf(this.#model()));
      this.#stored = text ? readGroups(text, this.#model()).groups : [];
    } catch {
      // A browser that forbids storage has kept nothing, and `#store` says so.
      this.#stored = [];
    }
    this.#report(true);
    return this.#stored;
  }

  /** A reload closes the visitor's model, and its groups would seem to be lost. */
  remind(): void {
    try {
      const name = sessionStorage.getItem(LAST_MODEL);
      sessionStorage.removeItem(LAST_MODEL);
      if (name && name !== this.#model().name) showMessage(`Open ${name} again, and its groups come back.`);
    } catch {
      // Then none are kept.
    }
  }

  /** Whether the model on show may go. */
  async mayLeave(): Promise<boolean> {
    if (!this.#isAtRisk()) return true;
    const text = `The groups of ${this.#model().name} are not saved, and this browser cannot keep them.`;
    const answer = await ask(text, ["Discard them", "Save JSON"]);
    if (answer === "Save JSON") this.#save();
    return answer !== undefined;
  }

  async restore(file: File): Promise<void> {
    const model = this.#model();
    try {
      const { groups, otherModel } = readGroups(await file.text(), model);
      const doubt = `${file.name} was saved for another model with as many triangles, ${otherModel}. Its groups may land in the wrong places.`;
      if (otherModel !== undefined && !(await ask(doubt, ["Use them"]))) return;
      const present = this.#markup.groups;
      const isNew = present.length > 0 && writeGroups(present, model) !== writeGroups(groups, model);
      const choice = `${model.name} has ${formatCount(present.length, "group")} already. What of those in ${file.name}?`;
      const answer = isNew ? await ask(choice, ["Replace mine", "Keep both"]) : "Replace mine";
      if (!answer || model !== this.#model()) return;
      this.#markup.change({ groups: answer === "Keep both" ? [...present, ...groups] : groups });
    } catch (error) {
      showFailure(`Could not restore ${file.name}`, error);
    }
  }

  #isAtRisk(): boolean {
    const { groups } = this.#markup;
    return groups.length > 0 && !this.#isKept && groups !== this.#filed;
  }

  #save(): void {
    this.#filed = this.#markup.groups;
    const json = writeGroups(this.#filed, this.#model());
    download(`${this.#model().name}.groups.json`, new Blob([json], { type: "application/json" }));
  }

  #store(): void {
    const [{ groups }, model] = [this.#markup, this.#model()];
    if (groups === this.#stored) return;
    this.#stored = groups;
    try {
      if (groups.length > 0) localStorage.setItem(keyOf(model), writeGroups(groups, model));
      else localStorage.removeItem(keyOf(model));
      this.#report(true);
    } catch {
      this.#report(false);
    }
  }

  #report(isKept: boolean): void {
    this.#isKept = isKept;
    const words = isKept
      ? "Groups are kept in this browser, and come back when you open the same model again."
      : "This browser cannot keep these groups. Save them before you go.";
    setText("#kept", words);
  }
}
