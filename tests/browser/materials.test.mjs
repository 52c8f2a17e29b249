// Textures, light and paint, as the widget draws them.

import assert from "node:assert/strict";
import { assertNear, mountForLooks, pageTest } from "../support/browser.mjs";

const QUARTERS = "red green blue yellow";

pageTest("a texture from each kind of source lies upright, is copied, and goes where a hit's uv says", async (page) => {
  await mountForLooks(page);
  const { shown, uv } = await page.evaluate(async () => {
    const drawn = canvasOf(quarters());
    const sources = {
      data: quarters(),
      canvas: canvasOf(quarters()),
      bitmap: await createImageBitmap(drawn),
      frame: new VideoFrame(drawn, { timestamp: 0 }),
      blob: await pngOf(quarters()),
      "loading image": Object.assign(new Image(3, 3), { src: URL.createObjectURL(await pngOf(quarters())) }),
    };
    const shown = {};
    for (const [name, texture] of Object.entries(sources)) {
      const id = scene.add({ ...mapped(quad()), texture });
      texture.close?.();
      texture.data?.fill(0);
      texture.getContext?.("2d").reset();
      await frames();
      await until(() => colorAt(75, 75) !== "grey");
      shown[name] = quartersShown();
      scene.remove(id);
    }
    await show({ ...mapped(quad()), texture: sources.blob });
    return { shown: { ...shown, load: quartersShown() }, uv: widget.pick({ clientX: 125, clientY: 60 }).uv };
  });
  for (const [name, colors] of Object.entries(shown)) assert.equal(colors, QUARTERS, name);
  assertNear(uv, [0.75, 0.1]);
});

for (const [name, rows] of Object.entries({ "a pooled mesh": 1, "a large mesh": 140 })) {
  pageTest(
    `the texture and uvs of ${name} come, change and go in the next frame, on its instance too`,
    async (page) => {
      await mountForLooks(page);
      const steps = await page.evaluate(async (rows) => {
        const { uvs, ...mesh } = mapped(sheet(rows, rows, (x, y) => [(x * 2) / rows - 1, (y * 2) / rows - 1, 0]));
        scene.instance(scene.add({ ...mesh, transform: placement([0, 1.5, 0], [1, 0.4, 1]) }));
        await frames();
        const steps = [];
        for (const change of [
          { texture: quarters() },
          { uvs },
          { uvs: uvs.map((value) => 1 - value) },
          { texture: imageOf(1, 1, () => WHITE), color: "red" },
          { texture: imageOf(1, 1, () => BLUE) },
          { uvs: null },
          { uvs, texture: null },
        ]) {
          scene.update(0, change);
          await frames(1);
          steps.push(quartersShown());
        }
        return steps;
      }, rows);
      const all = (color) => Array(4).fill(color).join(" ");
      assert.deepEqual(steps, [
        all("grey"),
        QUARTERS,
        "yellow blue green red",
        all("grey"),
        all("blue"),
        all("grey"),
        all("grey"),
      ]);
    },
  );
}

pageTest("large textures that are replaced together leave no frame without their objects", async (page) => {
  await mountForLooks(page);
  const shown = await page.evaluate(async () => {
    const filled = (fillStyle) => {
      const canvas = new OffscreenCanvas(2048, 1400);
      Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(0, 0, 2048, 1400);
      return canvas;
    };
    const ids = [-1, 1].map((x) =>
      scene.add({ ...mapped(quad()), texture: filled("red"), transform: placement([x, 0, 0]) }),
    );
    await until(() => quartersShown() === "red red red red");
    for (const id of ids) scene.update(id, { texture: filled("blue") });
    await frames(1);
    return quartersShown();
  });
  assert.equal(shown, "blue blue blue blue");
});

pageTest("a bad texture is refused by name, and changes nothing", async (page) => {
  await mountForLooks(page);
  const { errors, count, shown } = await page.evaluate(async () => {
    const [mesh, closed] = [mapped(quad()), await createImageBitmap(quarters())];
    closed.close();
    scene.add({ ...mesh, texture: quarters() });
    const errors = [
      errorOf(() => scene.add({ ...quad(), texture: quarters() })),
      errorOf(() => scene.add({ ...mesh, texture: "wood.png" })),
      errorOf(() => scene.update(0, { visible: false, texture: closed })),
      errorOf(() => scene.update(0, { uvs: [0, 0], texture: imageOf(1, 1, () => RED) })),
      await scene
        .load({ ...mesh, texture: new Blob(["no image"]) })
        .catch(({ code, message }) => `${code}: ${message}`),
    ];
    await frames();
    return { errors, count: scene.objects().length, shown: quartersShown() };
  });
  const causes = [/needs uvs/, /texture must be an image/, /texture has no pixels/, /uvs/, /texture cannot be read/];
  for (const [at, error] of errors.entries())
    assert.match(error, new RegExp(`^invalid-argument: .*${causes[at].source}`));
  assert.deepEqual([count, shown], [1, QUARTERS]);
});

pageTest("samplers, transforms, second sets, emission, mipmaps and linear light", async (page) => {
  await mountForLooks(page);
  const shown = await page.evaluate(async () => {
    const [shown, plain] = [{}, { baseColorTexture: { index: 0 } }];
    const row = () => [62, 87, 112, 137].map((x) => colorAt(x, 62)).join(" ");
    for (const [name, wrapS] of Object.entries({ repeat: 10497, clamp: 33071, mirror: 33648 })) {
      await show(gltfOf([{ ...mapped(quad(), 2), material: unlit(plain) }], [quarters()], [{ wrapS }]));
      shown[name] = row();
    }
    for (const [name, magFilter] of Object.entries({ nearest: 9728, linear: 9729 })) {
      await show(gltfOf([{ ...mapped(quad()), material: unlit(plain) }], [quarters(2)], [{ magFilter }]));
      shown[name] = pixel(95, 74)[1] > 100;
    }
    const extensions = { KHR_texture_transform: { rotation: Math.PI / 2, offset: [0, 1] } };
    await show(
      gltfOf([{ ...mapped(quad()), material: unlit({ baseColorTexture: { index: 0, extensions } }) }], [quarters()]),
    );
    shown.turned = quartersShown();

    const glowing = {
      pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1], ...plain },
      emissiveFactor: [1, 1, 1],
      emissiveTexture: { index: 0, texCoord: 1 },
    };
    await show(
      gltfOf([{ ...quad(), uvs: Array(8).fill(0), secondUvs: mapped(quad()).uvs, material: glowing }], [quarters()]),
    );
    shown.glowing = quartersShown();

    const checks = imageOf(64, 64, (x, y) => ((x + y) % 2 ? WHITE : BLACK));
    await show(gltfOf([{ ...mapped(quad(), 13), material: unlit(plain) }], [checks]));
    const small = [60, 77, 94, 111, 128].map((x) => pixel(x, x)[0]);
    const halved = unlit({ ...plain, baseColorFactor: [0.5, 0.5, 0.5, 1] });
    await show(gltfOf([{ ...mapped(quad()), material: halved }], [imageOf(1, 1, () => [188, 188, 188, 255])]));
    return { ...shown, small, product: pixel(100, 100)[0] };
  });
  const { small, product, ...names } = shown;
  assert.deepEqual(names, {
    repeat: "red green red green",
    clamp: "red green green green",
    mirror: "red green green red",
    nearest: false,
    linear: true,
    turned: "blue red yellow green",
    glowing: QUARTERS,
  });
  // A half and a quarter of white, in sRGB.
  assertNear(
    [small, product].flat().map((value) => value / 255),
    [...Array(5).fill(0.735), 0.537],
    0.012,
  );
});

pageTest("normals smooth a coarse ball, also mirrored, and dark or metallic balls show their shape", async (page) => {
  await mountForLooks(page);
  const found = await page.evaluate(async () => {
    const across = () => {
      const data = picture();
      return Array.from({ length: 60 }, (_, step) => data[((70 + step) * 200 + 70 + step) * 4]);
    };
    const greatestStep = async (change) => {
      scene.update(0, change);
      await frames();
      const line = across();
      return Math.max(...line.slice(1).map((value, at) => Math.abs(value - line[at])));
    };
    const { normals, ...coarse } = ball(6);
    scene.add(coarse);
    const [flat, smooth] = [await greatestStep({}), await greatestStep({ normals })];
    const [upright, mirrored] = [
      across(),
      await greatestStep({ transform: placement([0, 0, 0], [-1, 1, 1]) }).then(across),
    ];
    const [broken, removed] = [
      await greatestStep({ normals: normals.map(() => NaN) }),
      await greatestStep({ normals: null }),
    ];
    const ranges = [];
    for (const [grey, metallicFactor, roughnessFactor] of [
      [0, 0, 1],
      [0, 1, 1],
      [0.01, 1, 0.2],
      [0.8, 1, 0],
    ]) {
      const pbrMetallicRoughness = { baseColorFactor: [grey, grey, grey, 1], metallicFactor, roughnessFactor };
      await show(gltfOf([{ ...ball(), material: { pbrMetallicRoughness } }]));
      ranges.push(Math.max(...across()) - Math.min(...across()));
    }
    return { flat, smooth, upright, mirrored, broken, removed, ranges };
  });
  assert.ok(found.flat > 12 && found.smooth < 5 && found.removed > 12, JSON.stringify(found));
  assert.equal(found.broken, found.removed);
  assert.ok(found.upright.every((value, at) => Math.abs(value - found.mirrored[at]) < 6));
  assert.ok(
    found.ranges.every((range) => range >= 20),
    `${found.ranges}`,
  );
});

pageTest("an image that is larger than the GPU allows is scaled down, and keeps its holes", async (page) => {
  await mountForLooks(page);
  const { shown, warnings } = await page.evaluate(async () => {
    const gl = canvas.getContext("webgl2");
    const width = gl.getParameter(gl.MAX_TEXTURE_SIZE) + 100;
    const wide = imageOf(width, 2, (x) => [RED, GREEN, BLUE, CLEAR][Math.floor((x * 4) / width)]);
    const [shown, warnings] = [[], []];
    const material = unlit({ baseColorTexture: { index: 0 } }, { alphaMode: "MASK" });
    for (const file of [{ ...mapped(quad()), texture: wide }, gltfOf([{ ...mapped(quad()), material }], [wide])]) {
      await show(file, { onWarning: (warning) => warnings.push(warning) });
      shown.push([[62, 87, 112, 137].map((x) => colorAt(x, 90)).join(" "), widget.pick({ clientX: 137, clientY: 90 })]);
    }
    return { shown, warnings };
  });
  assert.deepEqual(shown, Array(2).fill(["red green blue clear", null]));
  assert.match(warnings.join(), /larger than the GPU allows/);
});

pageTest("images and translucency return after a lost context", async (page) => {
  await mountForLooks(page);
  const [before, after] = await page.evaluate(async () => {
    const material = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, alphaMode: "MASK" };
    await show(gltfOf([{ ...mapped(quad(0.5), 2), material }], [holed(WHITE)]));
    scene.add({ ...mapped(quad()), texture: quarters(), opacity: 0.8 });
    await frames();
    const before = picture();
    await loseAndRestoreContext();
    await until(() => colorAt(75, 75) === "red");
    return [before, picture()].map((data) => new Uint8Array(data).toBase64());
  });
  assert.ok(before === after);
});

pageTest("an image is uploaded once, and freed with its last object", async (page) => {
  await mountForLooks(page);
  const { alive, uploads } = await page.evaluate(async () => {
    const [uploads, deleted, alive] = [spyOnGl("texImage2D"), spyOnGl("deleteTexture"), []];
    const gl = canvas.getContext("webgl2");
    const textures = [];
    const { generateMipmap } = gl;
    gl.generateMipmap = (target) => [
      textures.push(gl.getParameter(gl.TEXTURE_BINDING_2D)),
      generateMipmap.call(gl, target),
    ];
    const part = { ...mapped(quad()), material: unlit({ baseColorTexture: { index: 0 } }) };
    const loaded = await show(gltfOf([part, part], [quarters()]));
    const texture = await createImageBitmap(quarters());
    const added = [0, 1].map(() => scene.add({ ...mapped(quad()), texture }));
    for (const id of [...loaded, ...added, scene.instance(added[0])]) {
      await frames();
      scene.remove(id);
      await frames();
      const onGpu = textures.filter((one) => !deleted.flat().includes(one)).length;
      alive.push([onGpu, uploads.filter((call) => call.at(-1).width > 0).length]);
    }
    return { alive, uploads: uploads.length };
  });
  assert.equal(uploads, 2);
  assert.deepEqual(
    alive,
    [2, 1, 1, 1, 0].map((count) => [count, count]),
  );
});

pageTest("selection, hover and highlights stand out from dark, red, pale and busy surfaces", async (page) => {
  await mountForLooks(page, { tool: "object" });
  const contrasts = await page.evaluate(async () => {
    const random = seeded(1);
    const textured = (colorAt) => ({ ...mapped(quad()), texture: imageOf(50, 50, colorAt) });
    const surfaces = {
      dark: textured(() => BLACK),
      red: textured(() => RED),
      pale: textured(() => [255, 215, 205, 255]),
      busy: textured(() => [RED, WHITE, BLACK, BLUE][Math.floor(random() * 4)]),
      "red material": gltfOf([{ ...quad(), material: { pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } } }]),
    };
    const move = (type) =>
      canvas.dispatchEvent(new PointerEvent(type, { clientX: 100, clientY: 100, pointerType: "mouse" }));
    const paints = {
      selection: (set) => Object.assign(widget, { selection: set ?? [] }),
      highlight: (set) => widget.highlight("mark", set, "#0000ff80"),
      hover: (set) => move(set ? "pointermove" : "pointerleave"),
    };
    const contrasts = {};
    for (const [surface, file] of Object.entries(surfaces)) {
      const [object] = await show(file);
      const bare = picture();
      for (const [name, paint] of Object.entries(paints)) {
        paint([{ object }]);
        await frames();
        const painted = picture();
        // Well inside the object, so that its outline does not count.
        const changes = Array.from({ length: 1600 }, (_, at) => {
          const start = ((80 + Math.floor(at / 40)) * 200 + 80 + (at % 40)) * 4;
          return Math.max(...[0, 1, 2].map((channel) => Math.abs(painted[start + channel] - bare[start + channel])));
        });
        contrasts[`${name} on ${surface}`] = changes.filter((change) => change > 60).length / 1600;
        paint(null);
      }
    }
    return contrasts;
  });
  assert.deepEqual(
    Object.entries(contrasts).filter(([, share]) => share < 0.2),
    [],
  );
});

pageTest("an OBJ of many plain materials takes one call, and each shows its colour and its alpha", async (page) => {
  await mountForLooks(page);
  const { calls, shown, ghosted } = await page.evaluate(async () => {
    const columns = [...Array(40).keys()];
    const looks = ["Kd 1 0 0", "Kd 0 0 1", "Kd 0 1 0\nd 0.5", "Kd 1 1 0"];
    const vertices = [...columns, 40].map((x) => `v ${x / 20 - 1} -1 0\nv ${x / 20 - 1} 1 0\n`).join("");
    const faces = columns.map((x) => `usemtl m${x}\nf ${[1, 3, 4, 2].map((at) => 2 * x + at).join(" ")}\n`).join("");
    const showWith = (lookAt) => {
      const library = new Blob(columns.map((x) => `newmtl m${x}\n${lookAt(x)}\n`));
      return show(new Blob([`mtllib m.mtl\n${vertices}${faces}`]), { format: "obj", files: { "m.mtl": library } });
    };
    const row = () => [62, 87, 112, 137].map((x) => `${colorAt(x, 90)} ${Math.round(pixel(x, 90)[3] / 25.5)}`).join();
    const draws = spyOnDraws();
    await showWith((x) => looks[x % 2]);
    draws.length = 0;
    widget.camera = { position: [0, 0, 5.01] };
    await frames();
    const calls = draws.filter(({ isSquare }) => !isSquare).length;
    const [id] = await showWith((x) => looks[Math.floor(x / 10)]);
    const shown = row();
    scene.update(id, { opacity: 0.6 });
    await frames();
    return { calls, shown, ghosted: row() };
  });
  assert.deepEqual([calls, shown, ghosted], [1, "red 10,blue 10,green 5,yellow 10", "red 6,blue 6,green 3,yellow 6"]);
});
