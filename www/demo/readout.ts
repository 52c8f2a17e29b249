// The line above the model: what the tool does, and then what it has found.

import type { Scene, Tool } from "raypick";
import { chosen, followChoice, setText } from "./dom.js";
import { describeFace, relateFaces } from "./face-words.js";
import type { Click, Markup } from "./markup.js";

type Words = readonly [headline: string, byline?: string];

const HAS_FINGERS = matchMedia("(pointer: coarse)").matches;
const CLICK = HAS_FINGERS ? "Tap" : "Click";
const ORBIT = HAS_FINGERS ? "Two fingers turn the model." : "The right button turns the model.";
const PROMPTS: Record<Tool, Words> = {
  triangle: [`${CLICK} a triangle.`, HAS_FINGERS ? "Drag to turn." : "Drag to turn, or drop a model of your own here."],
  face: [`${CLICK} a flat, a hole or a fillet.`, "A second face gives their angle or gap."],
  surface: [`${CLICK} a surface.`, "It goes on up to its sharp edges."],
  object: [`${CLICK} an object.`],
  part: [`${CLICK} a part.`, "It comes with all of its materials."],
  box: ["Drag a box.", ORBIT],
  lasso: ["Draw round what you want.", ORBIT],
  brush: ["Paint over the model.", ORBIT],
  distance: [`${CLICK} two points.`, "They snap to corners and edges."],
  none: [`${CLICK} to see the hit.`, "Nothing is selected."],
};

export function connectReadout(scene: Scene, markup: Markup): void {
  function show([headline, byline = ""]: Words): void {
    setText("#headline", headline);
    setText("#byline", byline);
  }
  const prompt = () => PROMPTS[chosen<Tool>("#tools")];
  followChoice("#tools", () => show(prompt()));
  markup.addEventListener("change", () => show((markup.click && findings(markup.click, scene)) ?? prompt()));
}

function findings({ hit, face, lastFace }: Click, scene: Scene): Words | undefined {
  if (!hit) return undefined;
  if (face) return [describeFace(face), lastFace && relateFaces(face, lastFace)];
  const { name } = scene.object(hit.object);
  return [hit.cap ? "The cut" : `Triangle ${hit.triangle}`, name && `of ${name}`];
}
