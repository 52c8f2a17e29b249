import { init, Widget } from "raypick";
import { createElement, StrictMode, useEffect, useRef } from "react";
import { createRoot } from "react-dom/client";
import { tellLoaded, tellPicked } from "./witness.js";

globalThis.mounts = 0;

function Viewer() {
  const canvas = useRef(null);
  useEffect(() => {
    globalThis.mounts++;
    const widget = new Widget(canvas.current);
    widget.addEventListener("pick", tellPicked);
    widget.scene.load("model.stl").then(
      () => tellLoaded(widget.scene),
      (error) => error.code === "disposed" || reportError(error),
    );
    return () => widget.dispose();
  }, []);
  return createElement("canvas", { ref: canvas, width: 400, height: 400 });
}

await init();
createRoot(document.body.appendChild(document.createElement("div"))).render(
  createElement(StrictMode, null, createElement(Viewer)),
);
