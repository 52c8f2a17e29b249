// The line above the model: what the tool does, and then what it has found.

import type { Scene } from "raypick";
import { chosen, followChoice, setText } from "./dom.js";
import { HEADINGS } from "./hit-panel.js";
import { describeFeature, isEdge } from "./inspect/feature.js";
import type { Labelling } from "./label/labelling.js";
import type { Markup } from "./markup.js";
import type { Model } from "./model/model.js";
import { type DemoTool, isLabelling, isMeasuringPaths } from "./toolbar.js";

type Words = readonly [headline: string, byline?: string];

const HAS_FINGERS = matchMedia("(pointer: coarse)").matches;
const CLICK = HAS_FINGERS ? "Tap" : "Click";
const ORBIT = HAS_FINGERS ? "Two fingers turn the model." : "The right button turns the model.";
const SEEDS = HAS_FINGERS ? "Then Extend or Trim it." : "Shift-click extends it, and Alt-click trims it.";
const PATH: Words = [`${CLICK} two points on one piece.`, "It takes the shortest way over the surface."];
const PROMPTS: Record<DemoTool, Words> = {
  triangle: [`${CLICK} a triangle.`, "Drag to turn."],
  face: [
    `${CLICK} a flat, a hole or a fillet.`,
    HAS_FINGERS ? "Drag to turn." : "Drag to turn, or drop a file of your own here.",
  ],
  edge: [`${CLICK} an edge.`, "Twice takes all that runs on from it."],
  surface: [`${CLICK} a surface.`, "It goes on up to its sharp edges."],
  body: [`${CLICK} a body.`, "It is one solid, also where a file has several."],
  object: [`${CLICK} an object.`],
  part: [`${CLICK} a part.`, "The tree follows, and can hide it."],
  segment: [`${CLICK} a tooth, a finger or a handle.`, SEEDS],
  box: ["Drag a box.", ORBIT],
  lasso: ["Draw round what you want.", ORBIT],
  brush: ["Paint over the model.", ORBIT],
  measure: [`${CLICK} a point, an edge or a face,`, "and then another."],
  none: [`${CLICK} to see the hit.`, "Nothing is selected."],
};

export function connectReadout(scene: Scene, markup: Markup, labelling: Labelling, model: () => Model): void {
  function show([headline, byline = ""]: Words): void {
    setText("#headline", headline);
    setText("#byline", byline);
  }
  const tool = () => chosen<DemoTool>("#tools");
  function instruction(): Words {
    const { primitive } = model();
    if (primitive === "triangles") return PROMPTS[tool()];
    if (tool() === "triangle") return [`${CLICK} a ${primitive === "lines" ? "line" : "point"}.`, "Drag to turn."];
    return tool() === "measure" ? [`${CLICK} a point,`, "and then another."] : PROMPTS[tool()];
  }
  function prompt(): Words {
    if (isMeasuringPaths()) return PATH;
    if (!isLabelling()) return instruction();
    const { name, visible } = labelling.styleOf(labelling.current);
    const what = labelling.current === 0 ? "Erasing" : `Labelling as ${name}${visible ? "" : ", which is hidden"}`;
    return [`${what}.`, tool() === "segment" ? `${CLICK} a part. ${SEEDS}` : instruction().join(" ")];
  }
  function update(): void {
    const found = tool() === "measure" ? measured(markup, model()) : selected(markup, scene);
    show(found && !isLabelling() ? found : prompt());
  }
  for (const choice of ["#tools", "#wanted"]) followChoice(choice, () => show(prompt()));
  followChoice("#jobs", () => show(prompt()));
  markup.addEventListener("change", update);
  labelling.addEventListener("change", () => isLabelling() && update());
}

function measured({ start, measurements }: Markup, model: Model): Words | undefined {
  if (start) {
    const again = isEdge(start) ? ", or this one again to keep its size" : "";
    return [describeFeature(start, model), `${CLICK} another${again}.`];
  }
  const [first, second] = measurements.at(-1)?.figures.map((figure) => figure.join(" ")) ?? [];
  return first ? [first, second] : undefined;
}

function selected({ click, title }: Markup, scene: Scene): Words | undefined {
  if (title) return [title];
  const { hit, words } = click ?? {};
  if (!hit) return undefined;
  if (words) return [words, chosen("#tools") === "segment" ? SEEDS : ""];
  const { name, primitive } = scene.object(hit.object);
  return [hit.cap ? "The cut" : `${HEADINGS[primitive]} ${hit.triangle}`, name && `of ${name}`];
}
