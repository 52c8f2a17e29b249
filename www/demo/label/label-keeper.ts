// Sees to it that no label is lost unasked. They are kept in the browser for each model, and saved and opened as PLY.

import type { Scene } from "raypick";
import { button, chosen, setText } from "../dom.js";
import { download } from "../files.js";
import { showFailure, showMessage } from "../message.js";
import type { Model } from "../model/model.js";
import { ask } from "../question.js";
import { noteModel } from "../reminder.js";
import { readLabelledPly, writeLabelledPly } from "./label-ply.js";
import { LabelStorage } from "./label-storage.js";
import { areSameValues, isSameStyle, isSameWork, type Labelling, type LabelWork } from "./labelling.js";

const WORDS = {
  storing: "Storing the labels…",
  kept: "Labels are kept in this browser, and come back when you open the same model again.",
  failed: "This browser cannot keep these labels. Save them as PLY before you go.",
};

export class LabelKeeper {
  readonly #scene: Scene;
  readonly #labelling: Labelling;
  readonly #model: () => Model;
  #storage?: LabelStorage;
  /** Until the database has caught up, or has refused. */
  #syncing?: Promise<void>;
  #isDue = false;
  #isKept = true;
  #hasWarned = false;
  /** The work as a file has it. */
  #filed?: LabelWork;

  constructor(scene: Scene, labelling: Labelling, model: () => Model) {
    this.#scene = scene;
    this.#labelling = labelling;
    this.#model = model;
    labelling.addEventListener("edit", () => {
      this.#isKept = false;
      setText("#labels-kept", this.#hasWarned ? WORDS.failed : WORDS.storing);
      this.#sync();
    });
    button("#save-ply").addEventListener("click", () => this.#save());
    addEventListener("beforeunload", (event) => this.#isAtRisk() && event.preventDefault());
    addEventListener("pagehide", () => this.#isKept && !labelling.isEmpty && noteModel(model()));
    // Another tab may have worked on the same model meanwhile.
    for (const type of ["focus", "pageshow"]) addEventListener(type, () => this.#sync());
  }

  /** Brings back the labels of the model on show, which is a new one: those that are kept, or its file's. */
  async recall(): Promise<void> {
    const [model, labelling] = [this.#model(), this.#labelling];
    this.#storage = new LabelStorage(model);
    this.#filed = undefined;
    this.#hasWarned = false;
    labelling.reset();
    try {
      const [file] = await Promise.all([readLabelledPly(this.#scene, model), this.#sync()]);
      if (model !== this.#model()) return;
      if (file?.warning) showMessage(`${model.name}: ${file.warning}`);
      if (file) await this.#offer(file.work, model);
    } catch (error) {
      showFailure(`Could not read the labels of ${model.name}`, error);
    }
    if (model !== this.#model() || labelling.isEmpty) return;
    const used = labelling.listed.find((label) => labelling.countOf(label) > 0);
    if (used) labelling.choose(used);
  }

  /** Whether the model on show may go. */
  async mayLeave(): Promise<boolean> {
    while (this.#syncing) await this.#syncing;
    if (!this.#isAtRisk()) return true;
    const text = `The labels of ${this.#model().name} are not saved, and this browser cannot keep them.`;
    const answer = await ask(text, ["Discard them", "Save PLY"]);
    return answer === "Save PLY" ? this.#save() : answer !== undefined;
  }

  async #offer(work: LabelWork, model: Model): Promise<void> {
    const labelling = this.#labelling;
    const isFirst = labelling.isEmpty;
    this.#filed = work;
    if (!isFirst) {
      const areStylesSame = [...work.styles].every(([label, style]) => isSameStyle(style, labelling.styleOf(label)));
      if (areStylesSame && areSameValues(work.values, labelling.work.values)) return;
      const text = `The labels in ${model.name} differ from those that this browser has kept for the same model.`;
      const answer = await ask(text, ["Use the file's", "Use the kept ones"]);
      if (answer !== "Use the file's" || model !== this.#model()) return;
    }
    labelling.replace(work);
    if (isFirst) labelling.clearHistory();
  }

  #isAtRisk(): boolean {
    if (this.#isKept || this.#labelling.isEmpty) return false;
    return !this.#filed || !isSameWork(this.#filed, this.#labelling.work);
  }

  async #save(): Promise<boolean> {
    const [model, { work }] = [this.#model(), this.#labelling];
    try {
      const { content, warning } = await writeLabelledPly(this.#scene, model, work, chosen("#up"));
      download(`${model.name.replace(/(\.labels)?\.\w+$/, "")}.labels.ply`, content);
      if (model === this.#model()) this.#filed = work;
      if (warning) showMessage(warning);
      return true;
    } catch (error) {
      showFailure("Could not save the labels", error);
      return false;
    }
  }

  /** One write at a time. All the edits made during it go into the next. */
  #sync(): Promise<void> {
    this.#isDue = true;
    this.#syncing ??= this.#catchUp();
    return this.#syncing;
  }

  async #catchUp(): Promise<void> {
    const labelling = this.#labelling;
    let isKept: boolean;
    do {
      this.#isDue = false;
      const storage = this.#storage;
      const syncing = storage?.sync(
        () => (storage === this.#storage ? labelling.work : undefined),
        (work) => {
          labelling.replace(work);
          // An undo would take back work that was not done here.
          labelling.clearHistory();
        },
      );
      isKept = await Promise.resolve(syncing).then(
        () => true,
        () => false,
      );
    } while (this.#isDue);
    this.#syncing = undefined;
    this.#isKept = isKept;
    setText("#labels-kept", isKept ? WORDS.kept : WORDS.failed);
    const mustWarn = !isKept && !labelling.isEmpty;
    if (mustWarn && !this.#hasWarned) showMessage(WORDS.failed);
    this.#hasWarned = mustWarn;
  }
}
