// Puts the demo's parts together.

import { init, Widget } from "raypick";
import { button, element, setText } from "./dom.js";
import { addElbow, ELBOW_VIEW } from "./elbow.js";
import { connectFacePanel } from "./face-panel.js";
import { download, onChosen, onDropped } from "./files.js";
import { formatTriangles } from "./format.js";
import { connectGroupsPanel } from "./groups-panel.js";
import { connectHitPanel, showHit } from "./hit-panel.js";
import { Markup } from "./markup.js";
import { showFailure, showMessage } from "./message.js";
import { loadModel, type Model } from "./model.js";
import { readGroups, writeGroups } from "./saved-groups.js";
import { connectSection } from "./section.js";
import { connectSelectionPanel } from "./selection-panel.js";
import { writeStl } from "./stl.js";
import { connectToolbar } from "./toolbar.js";

function start(): void {
  const canvas = element("#canvas", HTMLCanvasElement);
  const widget = new Widget(canvas);
  const { scene } = widget;
  const markup = new Markup(widget);
  const removeCut = connectSection(widget);
  const forgetFaces = connectFacePanel(widget);
  let model: Model = { name: "", objects: [] };

  function show(next: Model): void {
    markup.reset();
    for (const object of model.objects) scene.remove(object);
    model = next;
    removeCut();
    forgetFaces();
    showHit({});
    widget.camera = { position: [0.7, 0.45, 1], target: [0, 0, 0], fov: 25 };
    widget.fit();
    const triangles = scene.objects().reduce((sum, object) => sum + object.triangles, 0);
    setText("#model-summary", `${model.name} · ${formatTriangles(triangles)}`);
  }

  async function open(files: File[]): Promise<void> {
    const loaded = await loadModel(scene, files);
    if (loaded) show(loaded);
  }

  async function restore([file]: File[]): Promise<void> {
    if (!file) return;
    try {
      markup.change({ groups: readGroups(await file.text(), scene, model) });
      showMessage("");
    } catch (error) {
      showFailure(`Could not restore ${file.name}`, error);
    }
  }

  connectToolbar(widget);
  connectHitPanel(widget, canvas);
  connectSelectionPanel(widget, markup);
  connectGroupsPanel(scene, markup);
  onChosen("#open", "#model-files", open);
  onChosen("#restore", "#groups-file", restore);
  onDropped((files) => (files.every(({ name }) => /\.json$/i.test(name)) ? restore(files) : open(files)));
  button("#save").addEventListener("click", () => {
    const json = writeGroups(markup.groups, scene, model);
    download(`${model.name}.groups.json`, new Blob([json], { type: "application/json" }));
  });
  button("#save-stl").addEventListener("click", () => {
    download(`${model.name}.selection.stl`, writeStl(scene.corners(markup.selection)));
  });
  canvas.addEventListener("pointerdown", () => showMessage(""));
  show({ name: "Pipe elbow", objects: addElbow(scene) });
  widget.camera = ELBOW_VIEW;
}

init()
  .then(start)
  .catch((error) => showFailure("The demo cannot start", error));
