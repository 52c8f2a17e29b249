// The line above the model: what the tool does, and then what it has found.

import type { Scene } from "raypick";
import { chosen, followChoice, setText } from "./dom.js";
import { describeFeature, isEdge } from "./feature.js";
import type { Click, Markup } from "./markup.js";
import type { Model } from "./model.js";
import type { DemoTool } from "./toolbar.js";

type Words = readonly [headline: string, byline?: string];

const HAS_FINGERS = matchMedia("(pointer: coarse)").matches;
const CLICK = HAS_FINGERS ? "Tap" : "Click";
const ORBIT = HAS_FINGERS ? "Two fingers turn the model." : "The right button turns the model.";
const PROMPTS: Record<DemoTool, Words> = {
  triangle: [`${CLICK} a triangle.`, HAS_FINGERS ? "Drag to turn." : "Drag to turn, or drop a model of your own here."],
  face: [`${CLICK} a flat, a hole or a fillet.`],
  edge: [`${CLICK} an edge.`, "Twice takes all that runs on from it."],
  surface: [`${CLICK} a surface.`, "It goes on up to its sharp edges."],
  body: [`${CLICK} a body.`, "It is one solid, also where a file has several."],
  object: [`${CLICK} an object.`],
  part: [`${CLICK} a part.`, "It comes with all of its materials."],
  box: ["Drag a box.", ORBIT],
  lasso: ["Draw round what you want.", ORBIT],
  brush: ["Paint over the model.", ORBIT],
  measure: [`${CLICK} a point, an edge or a face,`, "and then another."],
  none: [`${CLICK} to see the hit.`, "Nothing is selected."],
};

export function connectReadout(scene: Scene, markup: Markup, model: () => Model): void {
  function show([headline, byline = ""]: Words): void {
    setText("#headline", headline);
    setText("#byline", byline);
  }
  const tool = () => chosen<DemoTool>("#tools");
  followChoice("#tools", () => show(PROMPTS[tool()]));
  markup.addEventListener("change", () => {
    const found = tool() === "measure" ? measured(markup, model()) : markup.click && findings(markup.click, scene);
    show(found ?? PROMPTS[tool()]);
  });
}

function measured({ start, measurements }: Markup, model: Model): Words | undefined {
  if (start) {
    const again = isEdge(start) ? ", or this one again to keep its size" : "";
    return [describeFeature(start, model), `${CLICK} another${again}.`];
  }
  const [first, second] = measurements.at(-1)?.figures.map((figure) => figure.join(" ")) ?? [];
  return first ? [first, second] : undefined;
}

function findings({ hit, words }: Click, scene: Scene): Words | undefined {
  if (!hit) return undefined;
  if (words) return [words];
  const { name } = scene.object(hit.object);
  return [hit.cap ? "The cut" : `Triangle ${hit.triangle}`, name && `of ${name}`];
}
