// The switches that choose the tool, its options and the panel on show.

import type { Tool, Widget, WidgetOptions } from "raypick";
import { element, followChoice, followSwitch } from "./dom.js";

export function connectToolbar(widget: Widget): void {
  followChoice<Tool>("#tools", (tool) => widget.configure({ tool }));
  followChoice<WidgetOptions["mode"]>("#modes", (mode) => widget.configure({ mode }));
  followSwitch("#through", (through) => widget.configure({ through }));
  followChoice("#panels", (name) => {
    for (const panel of document.querySelectorAll("section")) panel.hidden = panel.dataset.panel !== name;
    element("#sheet", HTMLElement).scrollTop = 0;
  });
}
