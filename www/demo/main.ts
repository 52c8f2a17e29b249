// Puts the demo's parts together.

import { init, type Scene, Widget } from "raypick";
import { connectClicks } from "./clicks.js";
import { element, setText } from "./dom.js";
import { PartsPanel } from "./explore/parts-panel.js";
import { type Files, onChosen, onDropped } from "./files.js";
import { formatCount } from "./format.js";
import { GroupKeeper } from "./groups/group-keeper.js";
import { connectGroupsPanel } from "./groups/groups-panel.js";
import { connectHitPanel } from "./hit-panel.js";
import { HolesPanel } from "./inspect/holes-panel.js";
import { connectMeasureTool } from "./inspect/measure-tool.js";
import { connectMeasurementsPanel } from "./inspect/measurements-panel.js";
import { connectPathTool } from "./inspect/path-tool.js";
import { propertyName } from "./label/colorings.js";
import { LabelKeeper } from "./label/label-keeper.js";
import { Labelling } from "./label/labelling.js";
import { connectLabelsPanel } from "./label/labels-panel.js";
import { connectPointsPanel } from "./label/points-panel.js";
import { Markup } from "./markup.js";
import { showFailure, showMessage } from "./message.js";
import { describeModel, fetchModel, loadModel, MODEL_NAME, type Model } from "./model/model.js";
import { connectReadout } from "./readout.js";
import { remind } from "./reminder.js";
import { addElbow, ELBOW_VIEW } from "./samples/elbow.js";
import { Section } from "./section.js";
import { connectSelectionPanel } from "./selection-panel.js";
import { connectToolbar, offerToolsFor } from "./toolbar.js";
import { connectUndo } from "./undo.js";
import { connectViewPanel } from "./view-panel.js";

const GROUPS_NAME = /\.json$/i;

/** STL, OBJ and PLY do not say, but a survey's points have an intensity or a class. */
function upOf(scene: Scene, { name, primitive, objects: [object = 0] }: Model): "y" | "z" | undefined {
  const isSurvey =
    primitive === "points" && (propertyName(scene, object, "class") || propertyName(scene, object, "intensity"));
  if (isSurvey || /\.(3mf|la[sz]|xyz|pts|csv)$/i.test(name)) return "z";
  return /\.gl(b|tf)$/i.test(name) ? "y" : undefined;
}

function start(): void {
  const canvas = element("#canvas", HTMLCanvasElement);
  const widget = new Widget(canvas);
  const { scene } = widget;
  let model = describeModel(scene, "Pipe elbow", addElbow(scene));
  const markup = new Markup(widget);
  const keeper = new GroupKeeper(markup, () => model);
  const labelling = new Labelling(scene, () => model);
  const labelKeeper = new LabelKeeper(scene, labelling, () => model);
  const parts = new PartsPanel(scene, markup);
  const holes = new HolesPanel(widget, markup, () => model);
  const section = new Section(widget, markup, () => model);
  const frame = connectViewPanel(widget);
  const presentPoints = connectPointsPanel(scene, () => model);

  function present(up?: "y" | "z"): void {
    const triangles = model.triangles.reduce((sum, count) => sum + count, 0);
    setText("#model-summary", `${model.name} · ${formatCount(triangles, model.noun)}`);
    offerToolsFor(model);
    section.reset();
    frame(model.isCad, up);
    presentPoints();
    holes.reset();
    parts.show(model);
    markup.reset(keeper.recall());
    labelKeeper.recall();
  }

  async function replaceWith(next: Model): Promise<boolean> {
    // Asked only now, since groups and labels can be made while a model loads. It waits unseen meanwhile.
    const shown = next.objects.filter((id) => scene.object(id).visible);
    for (const id of shown) scene.update(id, { visible: false });
    const mayLeave = (await keeper.mayLeave()) && (await labelKeeper.mayLeave());
    for (const id of (mayLeave ? model : next).objects) scene.remove(id);
    if (!mayLeave) return false;
    for (const id of shown) scene.update(id, { visible: true });
    model = next;
    present(upOf(scene, next));
    return true;
  }

  /** A model with the files that it needs, its saved groups, or both. */
  async function open(files: Files): Promise<void> {
    const paths = [...files.keys()];
    // A CSV beside a model is more likely its hole table than a cloud.
    const models = paths.filter((one) => MODEL_NAME.test(one));
    const path = models.find((one) => !/\.csv$/i.test(one)) ?? models[0] ?? paths.find((one) => !GROUPS_NAME.test(one));
    showMessage("");
    if (path !== undefined) {
      const next = await loadModel(scene, path, files);
      if (!next || !(await replaceWith(next))) return;
    }
    // A model's folder may hold JSON of any kind.
    const saved = paths.filter((one) => (one.includes("/") ? one.endsWith(".groups.json") : GROUPS_NAME.test(one)));
    for (const one of saved) await keeper.restore(files.get(one) as File);
  }

  connectToolbar(widget, labelling);
  connectUndo(markup, labelling);
  connectClicks(widget, canvas, markup, () => model);
  connectMeasurementsPanel(widget, markup);
  connectMeasureTool(widget, markup, () => model);
  connectPathTool(widget, markup, () => model);
  connectReadout(scene, markup, labelling, () => model);
  connectHitPanel(scene, markup, () => model);
  connectSelectionPanel(widget, markup, section, () => model);
  connectGroupsPanel(scene, markup, () => model);
  connectLabelsPanel(labelling, () => model);
  onChosen("#open", "#model-files", open);
  onChosen("#restore", "#groups-file", (files) => {
    showMessage("");
    for (const file of files.values()) keeper.restore(file);
  });
  onDropped((files) => files.then(open, (error) => showFailure("Could not read the folder", error)));
  canvas.addEventListener("pointerdown", () => showMessage(""));
  widget.addEventListener("error", () => showMessage("The graphics card cannot draw this model."));
  present("y");
  if (canvas.clientWidth > canvas.clientHeight) widget.camera = ELBOW_VIEW;
  const address = new URLSearchParams(location.search).get("model");
  if (address) fetchModel(scene, address).then((next) => next && replaceWith(next));
  else remind(model.name);
}

init()
  .then(start)
  .catch((error) => {
    setText("#model-summary", "");
    showFailure("The demo cannot start", error);
  });
