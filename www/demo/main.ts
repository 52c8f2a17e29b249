// Puts the demo's parts together.

import { init, Widget } from "raypick";
import { connectClicks } from "./clicks.js";
import { choose, element, setText } from "./dom.js";
import { PartsPanel } from "./explore/parts-panel.js";
import { formatCount } from "./format.js";
import { GroupKeeper } from "./groups/group-keeper.js";
import { connectGroupsPanel } from "./groups/groups-panel.js";
import { connectHitPanel } from "./hit-panel.js";
import { connectFacts } from "./inspect/facts.js";
import { HolesPanel } from "./inspect/holes-panel.js";
import { connectMeasureTool } from "./inspect/measure-tool.js";
import { connectMeasurementsPanel } from "./inspect/measurements-panel.js";
import { connectPathTool } from "./inspect/path-tool.js";
import { connectJobs, currentJob, type Job, jobFor } from "./jobs.js";
import { LabelKeeper } from "./label/label-keeper.js";
import { Labelling } from "./label/labelling.js";
import { connectLabelsPanel } from "./label/labels-panel.js";
import { connectPointsPanel } from "./label/points-panel.js";
import { Markup } from "./markup.js";
import { clearMessages, showFailure, showMessage } from "./message.js";
import type { Model } from "./model/model.js";
import { addSample, connectOpening, jobInAddress } from "./opening.js";
import { connectReadout } from "./readout.js";
import { Section } from "./section.js";
import { connectSelectionPanel } from "./selection-panel.js";
import { connectSheet } from "./sheet.js";
import { connectToolbar } from "./toolbar.js";
import { connectUndo } from "./undo.js";
import { connectViewPanel } from "./view-panel.js";
import { Xray } from "./xray.js";

function start(): void {
  const canvas = element("#canvas", HTMLCanvasElement);
  const widget = new Widget(canvas);
  const { scene } = widget;
  let shown = addSample(scene, jobInAddress());
  const model = () => shown;
  connectJobs(model);

  const [markup, xray] = [new Markup(widget), new Xray(widget)];
  const keeper = new GroupKeeper(markup, model);
  const labelling = new Labelling(scene, model);
  const labelKeeper = new LabelKeeper(scene, labelling, model);
  const parts = new PartsPanel(widget, markup, labelling, xray);
  const holes = new HolesPanel(widget, markup, xray, model);
  const section = new Section(widget, markup, model);
  const frame = connectViewPanel(widget, labelling, model);
  const presentPoints = connectPointsPanel(scene, model);
  const presentFacts = connectFacts(scene, model);

  /** Work that was kept for a file says best what it is opened for. */
  async function present(job?: Job): Promise<void> {
    const presented = shown;
    setText("#model-summary", `${shown.name} · ${formatCount(shown.total, shown.noun)}`);
    parts.show(shown);
    markup.reset(keeper.recall());
    const labels = labelKeeper.recall();
    const fitting = jobFor(shown);
    choose("#jobs", job ?? (fitting === "label" && markup.groups.length > 0 ? "inspect" : fitting));
    section.reset();
    frame();
    presentPoints();
    presentFacts();
    holes.reset();
    await labels;
    if (!job && presented === shown && !labelling.isEmpty && currentJob() !== "label") choose("#jobs", "label");
  }

  async function replaceWith(next: Model, job?: Job): Promise<boolean> {
    // Asked only now, since groups and labels can be made while a model loads. It waits unseen meanwhile.
    const visible = next.infos.flatMap(({ id, visible }) => (visible ? [id] : []));
    for (const id of visible) scene.update(id, { visible: false });
    const mayLeave = (await keeper.mayLeave()) && (await labelKeeper.mayLeave());
    for (const id of (mayLeave ? shown : next).objects) scene.remove(id);
    if (!mayLeave) return false;
    for (const id of visible) scene.update(id, { visible: true });
    shown = next;
    history.replaceState(null, "", location.pathname + (job ? `#${job}` : location.search));
    present(job);
    return true;
  }

  connectSheet();
  connectToolbar(widget, labelling, model);
  connectUndo(markup, labelling);
  connectClicks(widget, canvas, markup, model);
  connectMeasurementsPanel(widget, markup);
  connectMeasureTool(widget, markup, model);
  connectPathTool(widget, markup, model);
  connectReadout(scene, markup, labelling, model);
  connectHitPanel(scene, markup, model);
  connectSelectionPanel(widget, markup, section, model);
  connectGroupsPanel(scene, markup, model);
  connectLabelsPanel(labelling, model);
  canvas.addEventListener("pointerdown", clearMessages);
  widget.addEventListener("error", ({ detail: { error } }) =>
    error.code === "gpu-failed"
      ? showMessage("The graphics card cannot draw this model.")
      : showFailure("This tool cannot work", error),
  );
  present(jobInAddress());
  connectOpening(scene, keeper, { model, replaceWith });
}

init()
  .then(start)
  .catch((error) => {
    setText("#model-summary", "");
    showFailure("The demo cannot start", error);
  });
