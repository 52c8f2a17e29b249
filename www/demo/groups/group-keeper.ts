// Sees to it that no group is lost unasked. They are kept in the browser for each model, and saved and restored as files.

import { button, setText } from "../dom.js";
import { download } from "../files.js";
import { formatCount } from "../format.js";
import type { Markup } from "../markup.js";
import { showFailure, showMessage } from "../message.js";
import type { Model } from "../model/model.js";
import { ask } from "../question.js";
import { noteModel } from "../reminder.js";
import { GroupStorage } from "./group-storage.js";
import { areSameGroups, type Group } from "./groups.js";
import { readGroups, writeGroups } from "./saved-groups.js";

export class GroupKeeper {
  readonly #markup: Markup;
  readonly #model: () => Model;
  #storage: GroupStorage;
  /** The groups as they were last given to the browser's storage, whether it took them or not, and put into a file. */
  #synced: readonly Group[] = [];
  #filed: readonly Group[] = [];

  constructor(markup: Markup, model: () => Model) {
    this.#markup = markup;
    this.#model = model;
    this.#storage = new GroupStorage(model());
    markup.addEventListener("change", () => markup.groups !== this.#synced && this.#sync());
    button("#save").addEventListener("click", () => this.#save());
    addEventListener("pagehide", () => this.#storage.isKept && this.#synced.length > 0 && noteModel(model()));
    addEventListener("beforeunload", (event) => this.#isAtRisk() && event.preventDefault());
    // Another key's change may have made room, and a page that waited in the history has heard of none.
    for (const type of ["storage", "pageshow"]) addEventListener(type, () => this.#sync());
  }

  /** What is kept for the model on show, which is a new one. */
  recall(): readonly Group[] {
    this.#storage = new GroupStorage(this.#model());
    this.#synced = this.#storage.sync([]);
    this.#report();
    const { lender } = this.#storage;
    if (lender) showMessage(`These groups were made on ${lender}, which seems to be the same model. Check them.`);
    return this.#synced;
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
      const { groups, modelName, isForeign } = readGroups(await file.text(), model, "file");
      const doubt = `${file.name} was saved for another model with as many triangles, ${modelName}. Its groups may land in the wrong places.`;
      if (isForeign && !(await ask(doubt, ["Use them"]))) return;
      const present = this.#markup.groups;
      if (model !== this.#model() || writeGroups(present, model) === writeGroups(groups, model)) return;
      const choice = `${model.name} has ${formatCount(present.length, "group")} already. What of those in ${file.name}?`;
      const answer = present.length > 0 ? await ask(choice, ["Replace mine", "Keep both"]) : "Keep both";
      if (!answer || model !== this.#model()) return;
      // Another tab may have added some while the question was open.
      const replaced = new Set(answer === "Replace mine" ? present.map(({ id }) => id) : []);
      this.#markup.change({ groups: [...this.#markup.groups.filter(({ id }) => !replaced.has(id)), ...groups] });
    } catch (error) {
      showFailure(`Could not restore ${file.name}`, error);
    }
  }

  #isAtRisk(): boolean {
    this.#sync();
    const { groups } = this.#markup;
    return groups.length > 0 && !this.#storage.isKept && !areSameGroups(groups, this.#filed);
  }

  #save(): void {
    this.#filed = this.#markup.groups;
    const json = writeGroups(this.#filed, this.#model());
    download(`${this.#model().name}.groups.json`, new Blob([json], { type: "application/json" }));
  }

  #sync(): void {
    this.#synced = this.#storage.sync(this.#markup.groups);
    this.#report();
    if (this.#synced !== this.#markup.groups) this.#markup.receive(this.#synced);
  }

  #report(): void {
    const words = this.#storage.isKept
      ? "Groups are kept in this browser, and come back when you open the same model again."
      : "This browser cannot keep these groups. Save them before you go.";
    setText("#kept", words);
  }
}
