import { type Hit, init, type Tool, type TriangleSet } from "raypick";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { ball } from "../models.js";
import { output } from "../output.js";
import { Viewer } from "./viewer.js";

const TOOLS: Tool[] = ["triangle", "surface", "lasso", "brush"];
const mesh = ball(1500);

function showHit(hit: Hit | null): void {
  output.value = hit ? `Triangle ${hit.triangle}.` : "Nothing there.";
}

function showSelection([entry]: TriangleSet): void {
  output.value = `${entry?.triangles.length ?? 0} selected.`;
}

function App() {
  const [tool, setTool] = useState<Tool>("triangle");
  return (
    <>
      <p>
        <label>
          Tool{" "}
          <select value={tool} onChange={(event) => setTool(event.target.value as Tool)}>
            {TOOLS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </p>
      <Viewer mesh={mesh} tool={tool} onPick={showHit} onSelect={tool === "triangle" ? undefined : showSelection} />
    </>
  );
}

await init();
output.value = "Ready.";
createRoot(document.querySelector("main") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
