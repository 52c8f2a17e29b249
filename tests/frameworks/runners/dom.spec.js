// A user's test, for Jest and for Vitest, in an imitated DOM.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { init, RaypickError, Scene, Widget } from "raypick";
import "raypick/element";
import "raypick/three";

const bytes = new Uint8Array(readFileSync("model.stl"));
const codeOf = (error) => (error instanceof RaypickError ? error.code : error);

beforeAll(() => init());

test.each([
  ["a File", new File([bytes], "model.stl")],
  ["a Blob", new Blob([bytes])],
  ["bytes", bytes],
  ["a Buffer", readFileSync("model.stl")],
  ["Node's file: URL", pathToFileURL("model.stl")],
  ["the DOM's file: URL", new URL(pathToFileURL("model.stl").href)],
  ["arrays", { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] }],
])("%s loads", async (_, source) => {
  const scene = new Scene();
  await scene.load(source);
  expect(scene.raycast({ origin: [-0.5, 0.5, 5], direction: [0, 0, -1] }).triangle).toBe(1);
});

test("failures are RaypickErrors", async () => {
  const scene = new Scene();
  expect(await scene.load(new File(["<!doctype html>"], "model.stl")).catch(codeOf)).toBe("bad-file");
  expect(await scene.load(pathToFileURL("absent.stl")).catch(codeOf)).toBe("fetch-failed");
  expect(await scene.load("data:not base64").catch(codeOf)).toBe("fetch-failed");
  const draw = async () => new Widget(document.createElement("canvas"));
  expect(await draw().catch(codeOf)).toBe("no-webgl2");
});
