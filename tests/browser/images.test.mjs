// The images of model files: how they are found, decoded, limited and let go.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";
import { QUARTERS } from "../support/look-files.mjs";

const PLAIN = ["grey", "grey", "grey", "grey"];

/** Runs in the page. */
async function setUp() {
  Object.assign(window, await import("/tests/support/look-files.mjs"));
  const bitmaps = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => data.bitmap && bitmaps.push(data.bitmap));
    }
  };
  await mount({ objects: [] });
  const places = [75, 125].flatMap((y) => [75, 125].map((x) => [x, y]));

  /** Shows the first of `site` alone. Its other files are there to be fetched. */
  async function show(site, options) {
    const [asked, warnings] = [[], []];
    const fetch = async ({ pathname }) => {
      const name = decodeURIComponent(pathname.slice(1));
      asked.push(name);
      return new Response(site[name], { status: name in site ? 200 : 404 });
    };
    for (const { id } of scene.objects()) scene.remove(id);
    await frames();
    await scene.load(`/${Object.keys(site)[0]}`, { fetch, onWarning: (message) => warnings.push(message), ...options });
    await until(() => colorAt(...places[0]) !== "clear");
    await frames();
    const picked = places.map(([clientX, clientY]) => Boolean(widget.pick({ clientX, clientY })));
    return { asked, warnings, picked, colors: places.map((place) => colorAt(...place)) };
  }
  Object.assign(window, { bitmaps, show });
}

const imageTest = (name, body) =>
  pageTest(name, async (page) => {
    await page.evaluate(setUp);
    await body(page);
  });

function assertShown({ colors, warnings }, expected, warning) {
  assert.deepEqual([colors, warnings.length], [expected, warning ? 1 : 0], warnings.join());
  if (warning) assert.match(warnings[0], warning);
}

imageTest("PNG, JPEG, WebP and AVIF are drawn upright, from every kind of model and place", async (page) => {
  const results = await page.evaluate(async () => {
    const [png, jpeg, webp] = await Promise.all(
      ["png", "jpeg", "webp"].map((kind) => quartersImage({ type: `image/${kind}` })),
    );
    const extended = (name) => ({ textures: [{ extensions: { [name]: { source: 0 } } }], extensionsRequired: [name] });
    const inBuffer = JSON.parse(texturedGltf("", {}, { images: [{ bufferView: 1 }] }));
    inBuffer.bufferViews.push({ buffer: 1, byteOffset: 3, byteLength: png.size });
    inBuffer.buffers.push({ uri: "images.bin" });
    return [
      await show({ "in/a.gltf": texturedGltf("my%20maps/a.png"), "in/my maps/a.png": png }),
      await show({ "a.gltf": texturedGltf("named wrongly.png"), "named wrongly.png": jpeg }),
      await show({ "a.gltf": texturedGltf("a.webp", {}, extended("EXT_texture_webp")), "a.webp": webp }),
      await show({ "a.gltf": texturedGltf(QUARTERS_AVIF, {}, extended("EXT_texture_avif")) }),
      await show({ "a.gltf": JSON.stringify(inBuffer), "images.bin": new Blob(["abc", png, "def"]) }),
      await show({ "a.gltf": texturedGltf("maps/a.png") }, { files: { "a.png": png } }),
      await show({ "a.ply": texturedPly("a b.png"), "a b.png": png }),
      await show({
        "a.obj": texturedObj("in\\a.mtl"),
        "in/a.mtl": "newmtl paint\nmap_Kd maps\\100% oak.png",
        "in/maps/100% oak.png": png,
      }),
    ];
  });
  for (const result of results) assertShown(result, QUARTERS);
  assert.deepEqual(
    results.map(({ asked }) => asked.length),
    [2, 2, 2, 1, 2, 1, 2, 3],
  );
});

imageTest("a map is scaled and moved, and alpha cuts holes that picks pass through", async (page) => {
  const [moved, ...holed] = await page.evaluate(async () => {
    const images = {
      "a.png": await quartersImage(),
      "leaf.png": await quartersImage({ colors: ["#f00", "#0000", "#00f", "#ff0"] }),
      "grey.png": await quartersImage({ colors: ["#fff", "#000", "#fff", "#fff"] }),
    };
    const obj = (lines) => show({ "a.obj": texturedObj("a.mtl"), "a.mtl": `newmtl paint\n${lines}`, ...images });
    return [
      await obj("map_Kd -s 1 0.5 -o 0.5 0 a.png"),
      await obj("map_Kd a.png\nmap_d grey.png"),
      await obj("map_Kd a.png\nmap_d leaf.png"),
      await obj("map_Kd leaf.png\nmap_d leaf.png"),
      await show({ "a.gltf": texturedGltf("leaf.png", { alphaMode: "MASK" }), ...images }),
    ];
  });
  assertShown(moved, ["yellow", "blue", "yellow", "blue"]);
  for (const result of holed) {
    assertShown(result, ["red", "clear", "blue", "yellow"]);
    assert.deepEqual(result.picked, [true, false, true, true]);
  }
});

imageTest("an image that cannot be had gives a warning, and the plain colour", async (page) => {
  const found = await page.evaluate(async () => {
    const png = await quartersImage();
    const withImage = (image) => show({ "a.gltf": texturedGltf("a.png"), "a.png": image });
    const bomb = new DataView(await png.arrayBuffer());
    for (const at of [16, 20]) bomb.setUint32(at, 16_385);
    const fallback = {
      textures: [{ source: 0, extensions: { EXT_texture_webp: { source: 1 } } }],
      images: [{ uri: "a.png" }, { uri: "absent.webp" }],
    };
    return {
      missing: await show({ "a.gltf": texturedGltf("a.png") }),
      forbidden: await show({ "a.gltf": texturedGltf("blob:a.png") }),
      cut: await withImage(png.slice(0, 40)),
      page: await withImage("<!doctype html><title>Not found</title>"),
      ktx: await withImage(Uint8Array.of(0xab, ...new TextEncoder().encode("KTX 20"), 0xbb, ...Array(80).fill(0))),
      bomb: await withImage(bomb),
      fallback: await show({ "a.gltf": texturedGltf("", {}, fallback), "a.png": png }),
      unasked: await show({ "a.gltf": texturedGltf("a.png"), "a.png": png }, { textures: false }),
      decoded: bitmaps.length,
    };
  });
  assertShown(found.missing, PLAIN, /"a\.png" was left out: .*404/);
  assertShown(found.forbidden, PLAIN, /only over http/);
  assertShown(found.cut, PLAIN, /damaged/);
  assertShown(found.page, PLAIN, /is not PNG/);
  assertShown(found.ktx, PLAIN, /KTX2/);
  assertShown(found.bomb, PLAIN, /16385 × 16385 pixels .* limit of 268435456/);
  assertShown(found.fallback, QUARTERS);
  assertShown(found.unasked, PLAIN);
  assert.deepEqual([found.forbidden.asked, found.unasked.asked, found.decoded], [["a.gltf"], ["a.gltf"], 1]);
});

imageTest("an image that is wider than the GPU allows is scaled down", async (page) => {
  const { most, result, width } = await page.evaluate(async () => {
    const gl = canvas.getContext("webgl2");
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    const image = await quartersImage({ size: [most + 1024, 2048] });
    const result = await show({ "a.gltf": texturedGltf("a.png"), "a.png": image });
    return { most, result, width: bitmaps[0].width };
  });
  assertShown(result, QUARTERS, /larger than the GPU allows/);
  assert.equal(width, most);
});

imageTest("without a worker too, the limit on pixels is the model's, and holds before decoding", async (page) => {
  const { result, decoded } = await page.evaluate(async () => {
    const [png, decode, decoded] = [await quartersImage(), createImageBitmap, []];
    window.Worker = undefined;
    window.createImageBitmap = (blob, options) => decoded.push(blob.size) && decode(blob, options);
    const large = new DataView(await png.arrayBuffer());
    for (const at of [16, 20]) large.setUint32(at, 16_384);
    const glow = { emissiveFactor: [1, 1, 1], emissiveTexture: { index: 1 } };
    const two = { textures: [{ source: 0 }, { source: 1 }], images: [{ uri: "a.png" }, { uri: "b.png" }] };
    return { result: await show({ "a.gltf": texturedGltf("", glow, two), "a.png": png, "b.png": large }), decoded };
  });
  assertShown(result, QUARTERS, /"b\.png" was left out: .* past the limit/);
  assert.equal(decoded.length, 1);
});

imageTest("an image is decoded once, and closed with its last object or its aborted load", async (page) => {
  const widths = await page.evaluate(async () => {
    const [png, widths] = [await quartersImage(), []];
    const note = async () => {
      await frames();
      widths.push(bitmaps.map((bitmap) => bitmap.width));
    };
    const site = { "a.gltf": texturedGltf("a.png", {}, { nodes: [{ mesh: 0 }, { mesh: 0 }] }), "a.png": png };
    await show(site);
    for (const { id } of scene.objects()) {
      await note();
      scene.remove(id);
    }
    await note();

    const controller = new AbortController();
    const glow = { emissiveFactor: [1, 1, 1], emissiveTexture: { index: 1 } };
    const two = { textures: [{ source: 0 }, { source: 1 }], images: [{ uri: "a.png" }, { uri: "/never.png" }] };
    const options = { files: { "a.png": png }, signal: controller.signal };
    const fetch = ({ pathname }) =>
      pathname === "/a.gltf" ? new Response(texturedGltf("", glow, two)) : new Promise(() => {});
    const load = scene.load("/a.gltf", { ...options, fetch }).catch(() => {});
    await until(() => bitmaps.length === 2);
    await note();
    controller.abort();
    await load;
    await note();
    return widths;
  });
  assert.deepEqual(widths, [[16], [16], [0], [0, 16], [0, 0]]);
});

imageTest("a JPEG may have fill bytes before its markers, and the pixel limit holds for it", async (page) => {
  const [filled, huge] = await page.evaluate(async () => {
    const bytes = [...new Uint8Array(await (await quartersImage({ type: "image/jpeg" })).arrayBuffer())];
    const frame = bytes.findIndex((byte, at) => byte === 0xff && bytes[at + 1] === 0xc0);
    const showFilled = (bytes) => {
      const image = Uint8Array.from(bytes.toSpliced(frame, 0, 0xff).toSpliced(2, 0, 0xff, 0xff, 0xff));
      return show({ "a.gltf": texturedGltf("a.jpg"), "a.jpg": image });
    };
    return [await showFilled(bytes), await showFilled(bytes.toSpliced(frame + 5, 4, 0x80, 0, 0x80, 0))];
  });
  assertShown(filled, QUARTERS);
  assertShown(huge, PLAIN, /32768 × 32768 pixels/);
});
