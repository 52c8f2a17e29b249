// The switches that choose the tool, its options and the panel on show.

import type { Tool, Widget, WidgetOptions } from "raypick";
import { chosen, element, followChoice, followSwitch, input, setText } from "./dom.js";
import type { Labelling } from "./label/labelling.js";
import type { Model } from "./model/model.js";

/** The demo measures by itself, with the widget's snaps and dimensions. Only paths are left to the distance tool. */
export type DemoTool = Exclude<Tool, "distance"> | "measure";

export const isMeasuringPaths = (): boolean => chosen("#tools") === "measure" && chosen("#wanted") === "path";

/** While the Labels panel is open, the tools that take triangles label them. */
export const isLabelling = (): boolean =>
  chosen("#panels") === "labels" && !["edge", "measure", "none"].includes(chosen("#tools"));

/** Hides what only triangles have. A choice that is among it falls back to the first of its row. */
export function offerToolsFor({ primitive }: Model): void {
  // Most points of a dense cloud are hidden by their neighbours, and a lasso would leave them as specks.
  const [isCloud, wasCloud] = [primitive === "points", document.body.dataset.primitive === "points"];
  if (isCloud !== wasCloud && input("#through").checked !== isCloud) input("#through").click();
  document.body.dataset.primitive = primitive;
  setText("#single-tool", { triangles: "Triangle", lines: "Line", points: "Point" }[primitive]);
  if (primitive === "triangles") return;
  for (const choice of ["#tools", "#wanted", "#panels"]) {
    if (input(`${choice} :checked`).closest(".of-triangles")) input(`${choice} input`).click();
  }
}

export function connectToolbar(widget: Widget, labelling: Labelling): void {
  let given: Partial<WidgetOptions> = {};
  function configure(): void {
    const tool = chosen<DemoTool>("#tools");
    const options: Partial<WidgetOptions> = {
      tool: isMeasuringPaths() ? "distance" : tool === "measure" ? "none" : tool,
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
    configure();
  }
  for (const choice of ["#modes", "#seeds", "#wanted"]) followChoice(choice, configure);
  for (const choice of ["#tools", "#panels"]) followChoice(choice, startAfresh);
  labelling.addEventListener("change", () => isLabelling() && given.label !== labelling.current && startAfresh());

  followSwitch("#through", (through) => widget.configure({ through }));
  const sizeBrush = () => widget.configure({ brushRadius: input("#brush-size").valueAsNumber });
  input("#brush-size").addEventListener("input", sizeBrush);
  sizeBrush();
  followChoice("#panels", (name) => {
    for (const panel of document.querySelectorAll("section")) panel.hidden = panel.dataset.panel !== name;
    element("#sheet", HTMLElement).scrollTop = 0;
  });
}
