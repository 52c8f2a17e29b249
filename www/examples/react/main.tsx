import { type Hit, init, type Tool } from "raypick";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { ball } from "../models.js";
import { Viewer } from "./viewer.js";

const TOOLS: Tool[] = ["triangle", "surface", "lasso", "brush"];
const mesh = ball(1500);

function App() {
  const [tool, setTool] = useState<Tool>("triangle");
  const [hit, setHit] = useState<Hit | null>();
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
      <Viewer mesh={mesh} tool={tool} onPick={setHit} />
      <output>{hit ? `Triangle ${hit.triangle}.` : hit === null ? "Nothing there." : "Ready."}</output>
    </>
  );
}

await init();
createRoot(document.querySelector("main") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
