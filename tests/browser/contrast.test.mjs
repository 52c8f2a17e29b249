// Paint shows on any colour, however that colour arrives. All is judged by the GPU's own picture.

import assert from "node:assert/strict";
import { mountForLooks, pageTest } from "../support/browser.mjs";

/** Runs in the page. */
function addHelpers() {
  const paints = {
    selection: (set) => Object.assign(widget, { selection: set ?? [] }),
    highlight: (set) => widget.highlight("mark", set),
    hover(set) {
      const place = { clientX: 100, clientY: 100, pointerType: "mouse", bubbles: true };
      canvas.dispatchEvent(new PointerEvent(set ? "pointermove" : "pointerleave", place));
    },
  };
  /** How many pixels of a square about the middle change by over `least` levels. */
  const changed = (bare, painted, reach, least) => {
    let count = 0;
    for (let y = 100 - reach; y < 100 + reach; y++) {
      for (let at = (y * 200 + 100 - reach) * 4; at < (y * 200 + 100 + reach) * 4; at += 4) {
        if ([0, 1, 2].some((channel) => Math.abs(painted[at + channel] - bare[at + channel]) > least)) count++;
      }
    }
    return count;
  };
  Object.assign(window, {
    paints,
    /** The colours of the default paints, what is near them, and the corners of the colour cube. */
    LIKE: ["#ff0000", "#aa1111", "#eb3838", "#ffcdc3", "#e0b0a8", "#ffc208"],
    OTHERS: ["#000000", "#ffffff", "#00ff00", "#0000ff", "#ff00ff", "#ffff00", "#ff8000", "#f5deb3", "#ff8080"],
    bytesOf: (color, count) =>
      Uint8Array.from({ length: count * 3 }, (_, at) => Number.parseInt(color.substr(1 + (at % 3) * 2, 2), 16)),
    async changeBy(paint, set, { reach = 20, least = paint === "hover" ? 20 : 60, shot = picture } = {}) {
      await idle();
      const bare = shot();
      paints[paint](set);
      await idle();
      const count = changed(bare, shot(), reach, least);
      paints[paint](null);
      return count;
    },
  });
}

function contrastTest(name, body) {
  pageTest(name, async (page) => {
    await mountForLooks(page, { tool: "object", background: "white" });
    await page.evaluate(addHelpers);
    await body(page);
  });
}

contrastTest("each paint shows on a sweep of colours", async (page) => {
  const faint = await page.evaluate(async () => {
    const [object, faint] = [scene.add(quad()), []];
    for (const color of [...OTHERS, ...LIKE]) {
      scene.update(object, { color });
      for (const paint in paints) if ((await changeBy(paint, [{ object }])) < 320) faint.push(`${paint} on ${color}`);
    }
    return faint;
  });
  assert.deepEqual(faint, []);
});

contrastTest("each paint shows on its own colour, in every way to colour", async (page) => {
  const faint = await page.evaluate(async () => {
    const grid = Array.from({ length: 81 }, (_, at) => [(at % 9) / 5 - 0.8, Math.floor(at / 9) / 5 - 0.8, 0]).flat();
    const thin = (primitive, positions) => (color) => scene.add({ primitive, positions, color, size: 3 });
    const ways = {
      "vertex colours": (color) => scene.add({ ...quad(), colors: bytesOf(color, 4) }),
      "triangle colours": (color) => scene.add({ ...quad(), triangleColors: bytesOf(color, 2) }),
      async material(color) {
        const baseColorFactor = [...Array.from(bytesOf(color, 1), (byte) => (byte / 255) ** 2.2), 1];
        return (await scene.load(gltfOf([{ ...quad(), material: unlit({ baseColorFactor }) }])))[0];
      },
      label(color) {
        const object = scene.add(quad());
        scene.labels.define(1, { color });
        scene.labels.setArray(object, [1, 1]);
        return object;
      },
      points: thin("points", grid),
      lines: thin("lines", [-1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0]),
      cap(color) {
        widget.configure({ clip: [[0, 0, -1, 0]], cap: true });
        return scene.add({ ...cube(), color });
      },
    };
    const faint = [];
    for (const [way, add] of Object.entries(ways)) {
      for (const [paint, color] of Object.entries({ selection: "#ff0000", hover: "#ffcdc3", highlight: "#ffc208" })) {
        const object = await add(color);
        const count = await changeBy(paint, [{ object }], { least: 60 });
        if (count < 100) faint.push(`${paint} on ${way}: ${count}`);
        scene.remove(object);
      }
    }
    return faint;
  });
  assert.deepEqual(faint, []);
});

contrastTest("a triangle of two pixels shows wherever it lies between the stripes", async (page) => {
  const counts = await page.evaluate(async () => {
    scene.add({ ...quad(), color: "red" });
    const object = scene.add({ positions: [0, 0, 0.1, 0.04, 0, 0.1, 0, 0.04, 0.1], color: "red" });
    const counts = [];
    for (let shift = 0; shift < 8; shift++) {
      scene.update(object, { transform: placement([shift / 50, 0, 0]) });
      counts.push(await changeBy("selection", [{ object }]));
    }
    return counts;
  });
  assert.ok(Math.min(...counts) >= 4, counts.join());
});

contrastTest("a selection shows on a highlight of its colour, also where that has stripes", async (page) => {
  const counts = await page.evaluate(async () => {
    const [object, counts] = [scene.add(quad()), []];
    for (const color of ["silver", "red"]) {
      scene.update(object, { color });
      for (const highlight of ["red", "#ff0000c0"]) {
        widget.highlight("fault", [{ object }], highlight);
        counts.push(await changeBy("selection", [{ object }]));
      }
    }
    return counts;
  });
  assert.ok(Math.min(...counts) >= 280, counts.join());
});

contrastTest("on grey, paint is plain, whatever else the scene has or has had", async (page) => {
  const found = await page.evaluate(async () => {
    const object = scene.add({ ...ball(), color: "red" });
    const picturesOfPaints = async () => {
      const pictures = [];
      for (const paint of Object.values(paints)) {
        paint([{ object }]);
        await idle();
        pictures.push(picture().join());
        paint(null);
      }
      return pictures;
    };
    await picturesOfPaints();
    const found = [];
    for (const color of ["#b9c2cf", "white", "#666"]) {
      scene.update(object, { color });
      const alone = await picturesOfPaints();
      const outOfView = scene.add({ ...quad(), color: "red", transform: placement([9, 0, 0]) });
      found.push((await picturesOfPaints()).map((other, at) => other === alone[at]).join());
      scene.remove(outOfView);
    }
    return found;
  });
  assert.deepEqual(found, Array(3).fill("true,true,true"));
});

pageTest("over a host, paint shows on colours that the widget is not told", async (page) => {
  await page.evaluate(() => overThree({ tool: "object", selectionColor: "#ff0000b3" }));
  await page.evaluate(addHelpers);
  const faint = await page.evaluate(async () => {
    const shot = () => {
      const both = new OffscreenCanvas(200, 200).getContext("2d");
      for (const layer of [canvas, overlay()]) both.drawImage(layer, 0, 0);
      return both.getImageData(0, 0, 200, 200).data;
    };
    const faint = [];
    for (const color of LIKE) {
      for (const mesh of world.children) mesh.material.color.set(color);
      renderer.setClearColor(color);
      render();
      for (const paint in paints) {
        // The square's outline is 400 pixels long.
        const count = await changeBy(paint, [{ object: 0 }], { reach: 55, least: 60, shot });
        if (count < 380) faint.push(`${paint} on ${color}: ${count}`);
      }
      const inside = await changeBy("selection", [{ object: 0 }], { reach: 10, least: 24, shot });
      if (inside < 80) faint.push(`inside the selection on ${color}: ${inside}`);
    }
    return faint;
  });
  assert.deepEqual(faint, []);
});
