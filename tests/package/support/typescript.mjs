import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmProgram } from "../../../scripts/lib/run.mjs";
import { succeed } from "./install.mjs";

export const RESOLUTIONS = {
  bundler: { module: "esnext", moduleResolution: "bundler" },
  node16: { module: "node16", moduleResolution: "node16" },
};

/** Writes the files into the app and has `tsc --strict` check them. */
export function assertTypeChecks(app, files, options = RESOLUTIONS.bundler) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(app, name), text);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "es2022",
    lib: ["es2022", "dom"],
    types: [],
    ...options,
  };
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions, files: Object.keys(files) }));
  succeed(app, npmProgram("tsc"), ["-p", "."]);
}
