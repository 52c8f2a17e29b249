// Puts another model on show: one of the visitor's files, one from the web, or a job's sample.

import type { Scene } from "raypick";
import { choose, element } from "./dom.js";
import { type Files, onChosen, onDropped } from "./files.js";
import type { GroupKeeper } from "./groups/group-keeper.js";
import { currentJob, type Job } from "./jobs.js";
import { clearMessages, showFailure, showMessage } from "./message.js";
import { sortFiles } from "./model/file-choice.js";
import { fetchModel, isLoading, loadModel, stopLoading } from "./model/load.js";
import { describeModel, type Model } from "./model/model.js";
import { remind } from "./reminder.js";
import { addArch } from "./samples/arch.js";
import { addElbow } from "./samples/elbow.js";
import { addGearbox } from "./samples/gearbox.js";

const SAMPLES = { inspect: addElbow, label: addArch, explore: addGearbox };
const MOST_NAMES = 3;

export interface Showing {
  model(): Model;
  /** Takes the model's objects out of the scene if the visitor would rather keep the one on show. */
  replaceWith(model: Model, job?: Job): Promise<boolean>;
}

export function addSample(scene: Scene, job: Job): Model {
  const { name, objects, outline, direction } = SAMPLES[job](scene);
  return { ...describeModel(scene, name, objects, outline), direction, unit: "mm" };
}

/** The address names a sample's job, so that a reload comes back to it. */
export const jobInAddress = (): Job =>
  (Object.keys(SAMPLES) as Job[]).find((job) => location.hash === `#${job}`) ?? "inspect";

const nameOf = (path: string) => path.replace(/^\//, "");

function listed(paths: readonly string[]): string {
  const more = paths.length > MOST_NAMES ? ` and ${paths.length - MOST_NAMES} more` : "";
  return paths.slice(0, MOST_NAMES).map(nameOf).join(", ") + more;
}

export function connectOpening(scene: Scene, keeper: GroupKeeper, { model, replaceWith }: Showing): void {
  const list = element("#given-models", HTMLSelectElement);
  let given: { files: Files; shown: string } | undefined;

  async function showSample(job: Job): Promise<void> {
    stopLoading();
    clearMessages();
    if (await replaceWith(addSample(scene, job), job)) list.selectedIndex = -1;
  }

  async function open(files: Files): Promise<void> {
    const { models, groups, unknown } = sortFiles(files);
    clearMessages();
    for (const [place, path] of models.entries()) {
      const next = await loadModel(scene, path, files);
      if (next === "overtaken") return;
      if (next === "failed") continue;
      if (!(await replaceWith(next))) return;
      given = { files, shown: path };
      list.replaceChildren(...models.map((one) => new Option(nameOf(one), one, false, one === path)));
      list.hidden = models.length < 2;
      const rest = models.slice(place + 1);
      if (rest.length > 0) showMessage(`One model is shown at a time. The list below also has ${listed(rest)}.`);
      break;
    }
    if (unknown.length > 0) showMessage(`Left out, since raypick does not read the format: ${listed(unknown)}.`);
    if (models.length > 0 && given?.files !== files) return;
    if (groups.length > 0 && currentJob() === "label") choose("#jobs", "inspect");
    for (const path of groups) await keeper.restore(files.get(path) as File);
  }

  list.addEventListener("change", async () => {
    const [from, path] = [given as NonNullable<typeof given>, list.value];
    clearMessages();
    const next = await loadModel(scene, path, from.files);
    if (next === "overtaken") return;
    if (next !== "failed" && (await replaceWith(next))) from.shown = path;
    list.value = model().file ? from.shown : "";
  });
  onChosen("#open", "#model-files", open);
  onDropped((files) => files.then(open, (error) => showFailure("Could not read the folder", error)));
  onChosen("#restore", "#groups-file", (files) => {
    clearMessages();
    for (const file of files.values()) keeper.restore(file);
  });

  // The visitor's own model stays, whatever the job.
  element("#jobs", HTMLElement).addEventListener(
    "input",
    () => model().file || isLoading() || showSample(currentJob()),
  );
  for (const sample of document.querySelectorAll<HTMLElement>("[data-sample]")) {
    sample.addEventListener("click", () => showSample(sample.dataset.sample as Job));
  }

  const address = new URLSearchParams(location.search).get("model");
  if (address) fetchModel(scene, address).then((next) => typeof next === "object" && replaceWith(next));
  else remind();
}
