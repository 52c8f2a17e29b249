// The demo's three jobs: which one fits a model, and the tool and panel that each begins with.

import { choose, chosen, element, input, setText } from "./dom.js";
import type { Model } from "./model/model.js";

export type Job = "inspect" | "label" | "explore";

const PANELS: Record<Job, string> = { inspect: "details", label: "labels", explore: "parts" };

export const currentJob = (): Job => chosen<Job>("#jobs");

export function jobFor({ tree, primitive, isMachined }: Model): Job {
  if (primitive === "points") return "label";
  if (tree.leaves.length > 1) return "explore";
  return isMachined || primitive === "lines" ? "inspect" : "label";
}

function toolFor(job: Job, { primitive, isMachined }: Model): string {
  if (job === "explore") return "part";
  if (job === "inspect") return isMachined ? "face" : "triangle";
  return primitive !== "triangles" ? "lasso" : isMachined ? "face" : "segment";
}

/** The page's styles go by the job and by what the model is made of. */
export function connectJobs(model: () => Model): void {
  element("#jobs", HTMLElement).addEventListener("change", () => {
    const [job, { primitive }, { dataset }] = [currentJob(), model(), document.body];
    const [tool, earlierTool] = [toolFor(job, model()), dataset.tool];
    // Who goes from file to file in one job keeps the tool and the panel that they chose.
    if (dataset.job === job && dataset.primitive === primitive && tool === earlierTool) return;
    Object.assign(dataset, { job, primitive, tool });
    setText("#single-tool", { triangles: "Triangle", lines: "Line", points: "Point" }[primitive]);
    // Most points of a dense cloud are hidden by their neighbours, and a lasso would leave them as specks.
    if (input("#through").checked !== (primitive === "points")) input("#through").click();
    if (primitive !== "triangles") choose("#wanted", "anything");
    choose("#tools", tool);
    choose("#panels", PANELS[job]);
  });
}
