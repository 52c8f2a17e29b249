// The switches that choose the tool, its options and the panel on show.

import type { Tool, Widget, WidgetOptions } from "raypick";
import { element, followChoice, followSwitch } from "./dom.js";

/** The demo measures by itself, with the widget's snaps and dimensions. */
export type DemoTool = Exclude<Tool, "distance" | "segment"> | "measure";

export function connectToolbar(widget: Widget): void {
  followChoice<DemoTool>("#tools", (tool) => widget.configure({ tool: tool === "measure" ? "none" : tool }));
  followChoice<WidgetOptions["mode"]>("#modes", (mode) => widget.configure({ mode }));
  followSwitch("#through", (through) => widget.configure({ through }));
  followChoice("#panels", (name) => {
    for (const panel of document.querySelectorAll("section")) panel.hidden = panel.dataset.panel !== name;
    element("#sheet", HTMLElement).scrollTop = 0;
  });
}
