// What holds with no option set: where a model's images come from, stalls, Safari's textures, and misspelt options.

import assert from "node:assert/strict";
import { join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";
import { serveFor } from "../package/support/pages.mjs";
import { mountForLooks, pageTest } from "../support/browser.mjs";
import { QUARTERS_AVIF, texturedGltf } from "../support/look-files.mjs";

const QUARTERS = "red green blue yellow";

/** `/to?URL` redirects, `/model?URI` is a glTF with that image, and `/stall` sends half of one. */
async function site(context) {
  const [heard, image] = [[], Buffer.from(QUARTERS_AVIF.split(",")[1], "base64")];
  function intercept({ url }, response) {
    const [path, query] = url.split("?").map(decodeURIComponent);
    heard.push(path);
    response.setHeader("access-control-allow-origin", "*");
    if (path === "/")
      return response.writeHead(200, { "content-type": "text/html" }).end("<link rel=icon href=data:,>");
    if (path === "/to") return response.writeHead(302, { location: query }).end();
    if (path === "/stall") return [response.write(image.subarray(0, 99))];
    return path === "/model" ? response.end(texturedGltf(query)) : path === "/image" && response.end(image);
  }
  const url = await serveFor(context, { "/dist/": join(root, "dist") }, { intercept });
  return { url, heard, at: (path, query) => `${url}/${path}?${encodeURIComponent(query)}` };
}

/** Runs in the page. A source that is no URL is a file's text. */
async function warningsOf([source, hasFetch]) {
  const { init, Scene } = await import("/dist/index.js");
  await init();
  const warnings = [];
  const options = { onWarning: (message) => warnings.push(message), fetch: hasFetch ? fetch : undefined };
  await new Scene().load(source.startsWith("http") ? source : new File([source], "a.gltf"), options);
  return warnings.join();
}

pageTest("an image comes from another origin only through `fetch`, also by a redirect", async (page, context) => {
  const [own, store, other] = [await site(context), await site(context), await site(context)];
  await page.goto(own.url);
  const image = `${other.url}/image`;
  const refused = [
    texturedGltf(image),
    ...[own, store].flatMap(({ at }) => [at("model", image), at("model", at("to", at("to", image)))]),
  ];
  for (const source of [...refused, texturedGltf(`${own.url}/image`)])
    assert.match(await page.evaluate(warningsOf, [source]), /left out.*`fetch`/);
  assert.deepEqual([other.heard, own.heard.includes("/image")], [[], false]);
  for (const source of refused) assert.equal(await page.evaluate(warningsOf, [source, true]), "");
  assert.ok(other.heard.includes("/image"));
  for (const source of [
    own.at("model", own.at("to", "image")),
    store.at("model", "image"),
    texturedGltf(QUARTERS_AVIF),
  ])
    assert.equal(await page.evaluate(warningsOf, [source]), "");
});

pageTest("an image that stalls leaves the plain colour, and a warning", async (page, context) => {
  const { at } = await site(context);
  await mountForLooks(page);
  const { warnings, shown, longest } = await page.evaluate(
    async (url) => {
      const [warnings, wait] = [[], setTimeout];
      let longest = 0;
      window.setTimeout = (callback, delay = 0) => {
        longest = Math.max(longest, delay);
        return wait(callback, delay / 20);
      };
      await scene.load(url, { onWarning: (message) => warnings.push(message) });
      window.setTimeout = wait;
      await until(() => colorAt(75, 75) !== "clear");
      return { warnings, shown: quartersShown(), longest };
    },
    at("model", "stall"),
  );
  assert.match(warnings.join(), /"stall" was left out: its download stalled/);
  assert.deepEqual([shown, longest < 30_000], ["grey grey grey grey", true]);
});

pageTest("a texture shows where WebGL refuses an OffscreenCanvas, as in Safari 16.4", async (page) => {
  await page.evaluate(() => {
    const { prototype } = WebGL2RenderingContext;
    for (const name of ["texImage2D", "texSubImage2D"]) {
      const upload = prototype[name];
      prototype[name] = function (...given) {
        if (given.at(-1) instanceof OffscreenCanvas) throw new TypeError("Type error");
        return upload.apply(this, given);
      };
    }
  });
  await mountForLooks(page);
  const shown = await page.evaluate(async () => {
    const gl = canvas.getContext("webgl2");
    const stretched = (width) => {
      const context = Object.assign(new OffscreenCanvas(width, 16).getContext("2d"), { imageSmoothingEnabled: false });
      context.drawImage(canvasOf(quarters()), 0, 0, width, 16);
      return context.canvas;
    };
    const shown = [];
    for (const texture of [quarters(), stretched(16), await createImageBitmap(quarters())]) {
      const id = scene.add({ ...mapped(quad()), texture });
      await frames();
      shown.push(quartersShown());
      scene.remove(id);
    }
    const tooWide = new ImageData(gl.getParameter(gl.MAX_TEXTURE_SIZE) + 100, 1);
    tooWide.data.set(tooWide.data.map((_, at) => (at % 4 < 2 ? 0 : 255)));
    scene.add({ ...mapped(quad()), texture: tooWide });
    await frames();
    return [...shown, quartersShown()];
  });
  assert.deepEqual(shown, [QUARTERS, QUARTERS, QUARTERS, "blue blue blue blue"]);
});

pageTest("a widget refuses misspelt names, and changes nothing", async (page) => {
  await mountForLooks(page);
  const { errors, before, after } = await page.evaluate(() => {
    scene.add(quad());
    const [spare, { view }, { Widget }] = [
      document.body.appendChild(document.createElement("canvas")),
      widget,
      raypick,
    ];
    const state = () => JSON.stringify([widget.camera, document.body.innerHTML]);
    const before = state();
    const errors = [
      () => new Widget(spare, { tools: "face" }),
      () => Widget.over(spare, { scene, veiw: view }),
      () => Widget.over(spare, { scene, view: { ...view, dept: [0, 1] } }),
      () => widget.configure({ tool: "lasso", selectionColour: "red" }),
      () => widget.pick({ clientX: 1, clientY: 1 }, { raduis: 3 }),
      () => widget.pickAll({ clientX: 1, clientY: 1 }, { object: 0 }),
      () => widget.dimension("a", { from: [0, 0, 0], to: [1, 0, 0], txt: "1 m" }),
      () => widget.fit(undefined, { dir: [1, 0, 0] }),
      () => Object.assign(widget, { camera: { fov: 20, postion: [1, 2, 3] } }),
    ].map(errorOf);
    widget.pick(new PointerEvent("click"), { tool: "face" });
    return { errors, before, after: state() };
  });
  assert.deepEqual(
    errors.map((error) => /^invalid-argument: .*mean "(\w+)"/.exec(error)?.[1]),
    ["tool", "view", "depth", "selectionColor", "radius", "objects", "text", "direction", "position"],
  );
  assert.equal(after, before);
});
