// The public test files, which are not part of the repository.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./run.mjs";

const named = resolve(root, process.env.RAYPICK_DATA ?? "../shared");

/** The folder that holds `models/` and `glu-unproject.json`, or undefined. */
export const dataFolder = [join(named, "data"), named].find((folder) =>
  existsSync(join(folder, "models", "manifest.json")),
);

export const modelPath = (file) => join(dataFolder, "models", file);

/** The options of a test that reads the files: it is skipped without them. */
export const needsData = {
  skip: !dataFolder && "the test files are absent; RAYPICK_DATA names their folder",
};
