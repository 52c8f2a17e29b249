// Sorts the files that a visitor gave into models, saved groups, and those that the demo has no use for.

import type { Files } from "../files.js";

const MODEL = /\.(stl|obj|ply|gltf|glb|3mf|la[sz]|xyz|pts|csv)$/i;
const JSON_FILE = /\.json$/i;
/** What a model may refer to, and what a system leaves in folders. */
const COMPANION = /\.(bin|mtl|png|jpe?g|webp|avif|ktx2|bmp|gif|tga|tiff?)$|(^|\/)\.|Thumbs\.db$/i;

export interface Choice {
  /** Paths, the likeliest first. */
  readonly models: readonly string[];
  readonly groups: readonly string[];
  readonly unknown: readonly string[];
}

export function sortFiles(files: Files): Choice {
  const paths = [...files.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  // A model's folder may hold JSON of any kind.
  const groups = paths.filter((path) => (path.includes("/") ? path.endsWith(".groups.json") : JSON_FILE.test(path)));
  // A CSV beside a model is more likely its hole table than a cloud.
  const isTable = (path: string) => Number(/\.csv$/i.test(path));
  const models = paths.filter((path) => MODEL.test(path)).sort((a, b) => isTable(a) - isTable(b));
  const others = paths.filter((path) => !MODEL.test(path) && !JSON_FILE.test(path));
  const unknown = others.filter((path) => !COMPANION.test(path));
  if (models.length > 0) return { models, groups, unknown };
  // A model is known by its content, whatever its name.
  return { models: (unknown.length > 0 ? unknown : others).slice(0, 1), groups, unknown: unknown.slice(1) };
}
