// The switches that choose the tool and its options.

import type { Tool, Widget, WidgetOptions } from "raypick";
import { chosen, connectDisclosure, element, followChoice, followSwitch, input } from "./dom.js";
import { currentJob } from "./jobs.js";
import type { Labelling } from "./label/labelling.js";
import type { Model } from "./model/model.js";

/** The demo measures by itself, with the widget's snaps and dimensions. Only paths are left to the distance tool. */
export type DemoTool = Exclude<Tool, "distance"> | "measure";

const ENDS_A_PART = "#undo, #redo, #clear, #labels .clear";

export const isMeasuringPaths = (): boolean => chosen("#tools") === "measure" && chosen("#wanted") === "path";

/** In that job, the tools that take triangles label them. */
export const isLabelling = (): boolean =>
  currentJob() === "label" && !["edge", "measure", "none"].includes(chosen("#tools"));

export function connectToolbar(widget: Widget, labelling: Labelling, model: () => Model): void {
  let given: Partial<WidgetOptions> = {};
  function configure(): void {
    const tool = chosen<DemoTool>("#tools");
    const part = model().isOneNode ? "object" : "part";
    const options: Partial<WidgetOptions> = {
      tool: isMeasuringPaths() ? "distance" : tool === "measure" ? "none" : tool === "part" ? part : tool,
      whole: currentJob() === "explore" ? part : null,
      mode: tool === "segment" ? chosen("#seeds") : isLabelling() ? "replace" : chosen("#modes"),
      label: isLabelling() ? labelling.current : null,
    };
    // Only what has changed, so that a part in progress goes on.
    const changes = Object.entries(options).filter(([key, value]) => given[key as keyof WidgetOptions] !== value);
    given = options;
    if (changes.length > 0) widget.configure(Object.fromEntries(changes));
  }
  function startAfresh(): void {
    input('#seeds [value="replace"]').checked = true;
    offerCorrections(false);
    configure();
  }
  // With no part in progress, Trim would erase a whole one.
  function offerCorrections(isOffered: boolean): void {
    for (const seed of ["add", "remove"]) input(`#seeds [value="${seed}"]`).disabled = !isOffered;
  }
  widget.addEventListener("pick", ({ detail: { hit } }) => chosen("#seeds") === "replace" && offerCorrections(!!hit));
  addEventListener("click", ({ target }) => (target as Element).closest(ENDS_A_PART) && startAfresh());
  addEventListener("keydown", ({ key }) => key === "Escape" && startAfresh());
  for (const choice of ["#modes", "#seeds", "#wanted"]) followChoice(choice, configure);
  for (const choice of ["#tools", "#jobs"]) followChoice(choice, startAfresh);
  labelling.addEventListener("change", () => isLabelling() && given.label !== labelling.current && startAfresh());

  followSwitch("#through", (through) => widget.configure({ through }));
  const sizeBrush = () => widget.configure({ brushRadius: input("#brush-size").valueAsNumber });
  input("#brush-size").addEventListener("input", sizeBrush);
  sizeBrush();

  const showAll = connectDisclosure("#more-tools");
  element("#jobs", HTMLElement).addEventListener("change", () => showAll(false));
  // Where they lie over the model, they make way once the visitor goes there.
  element("#stage", HTMLElement).addEventListener("pointerdown", () => showAll(false));
}
