// Colours by triangle and by vertex, as they come, change and go.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";

function install() {
  const RGB = { red: [255, 0, 0], blue: [0, 0, 255], yellow: [255, 255, 0], magenta: [255, 0, 255] };
  window.bytesOf = (count, colorOf) =>
    Uint8Array.from({ length: count * 3 }, (_, at) => RGB[colorOf(Math.floor(at / 3))][at % 3]);
  /** Its first two rows are large, so that single triangles show however many the rest has. */
  window.plate = (rows) => sheet(2, rows, (u, v) => [u - 1, v <= 2 ? v * 0.75 - 1 : 0.5 + (v - 2) / (rows - 2) / 2, 0]);
  /** Compares the picture with picks at pixels that lie wholly on one triangle, and returns the faults. */
  window.faults = async (expected) => {
    await frames();
    const [data, { view }, found] = [picture(), widget, []];
    let count = 0;
    for (let y = 1; y < 200; y += 3) {
      for (let x = 1; x < 200; x += 3) {
        const [hit, ...around] = [0, 1, 2, 3].map((at) => scene.pick(x + (at & 1), 200 - y - (at >> 1), view));
        if (!hit || around.some((other) => other?.object !== hit.object || other.triangle !== hit.triangle)) continue;
        const shown = nameOf(data.subarray((y * 200 + x) * 4));
        if (shown !== expected(hit)) found.push(`${hit.object}:${hit.triangle} is ${shown}`);
        count++;
      }
    }
    return count > 200 ? found.slice(0, 3) : ["too few pixels"];
  };
}

for (const [name, rows, isWelded] of [
  ["a pooled mesh", 3, true],
  ["a pooled mesh without indices", 3, false],
  ["a mesh that outgrows its pool", 3500, true],
  ["a large mesh", 20_000, true],
  ["a large mesh without indices", 20_000, false],
]) {
  pageTest(
    `colours of ${name} and its instance come, change and go, under paint and past a lost context`,
    async (page) => {
      await page.evaluate(install);
      const steps = await page.evaluate(
        async ([rows, isWelded]) => {
          const mesh = isWelded ? plate(rows) : unwelded(plate(rows));
          const [triangles, vertices, steps] = [rows * 4, mesh.positions.length / 3, {}];
          const bystander = { ...plate(3), color: "cyan", transform: placement([0, 1.5, 0], [1, 0.4, 1]) };
          await mount({ objects: [{ ...mesh, color: undefined, transform: placement([-1, 0, 0]) }, bystander] });
          scene.instance(0, { transform: placement([1, 0, 0], [-1, 1, 1]) });
          widget.highlight(
            "paint",
            [0, 2].map((object) => ({ object, triangles: [5] })),
            "lime",
          );
          await frames(6);
          const step = async (name, change, colorOf) => {
            scene.update(2, change);
            steps[name] = await faults(({ object, triangle }) =>
              object === 1 ? "cyan" : triangle === 5 ? "green" : colorOf(triangle),
            );
          };
          const labels = (triangle) => ["red", "blue", "yellow"][triangle % 3];
          const relabelled = (triangle) => (triangle === 2 ? "magenta" : labels(triangle));
          await step("plain", {}, () => "grey");
          await step("labels", { triangleColors: bytesOf(triangles, labels) }, labels);
          await step("one label", { triangleColors: bytesOf(triangles, relabelled) }, relabelled);
          await step("hidden vertex colours", { colors: bytesOf(vertices, () => "blue") }, relabelled);
          await step(
            "moved",
            { positions: mesh.positions.map((value, at) => (at % 3 === 1 ? value - 0.5 : value)) },
            relabelled,
          );
          await loseAndRestoreContext();
          await until(() => colorAt(20, 160) !== "clear");
          await step("restored", {}, relabelled);
          await step("vertex colours", { triangleColors: null }, () => "blue");
          await step("other vertex colours", { colors: bytesOf(vertices, () => "red") }, () => "red");
          await step("none", { colors: null }, () => "grey");
          await step("over an object's colour", { color: "lime", triangleColors: bytesOf(triangles, labels) }, labels);
          return steps;
        },
        [rows, isWelded],
      );
      assert.deepEqual(
        Object.entries(steps).filter(([, faults]) => faults.length > 0),
        [],
      );
    },
  );
}

pageTest("painting a few labels uploads little, and the same labels again nothing", async (page) => {
  await page.evaluate(install);
  const { few, same, wrong } = await page.evaluate(async () => {
    const triangleColors = bytesOf(200_000, () => "red");
    await mount({ objects: [{ ...plate(50_000), triangleColors }] });
    await until(() => colorAt(100, 120) === "red");
    const uploaded = spyOnUploads();
    for (const triangle of [3, 150_000]) {
      triangleColors.set([0, 0, 255], triangle * 3);
      scene.update(0, { triangleColors });
    }
    const wrong = await faults(({ triangle }) => (triangle === 3 ? "blue" : "red"));
    const few = uploaded();
    scene.update(0, { triangleColors });
    await frames();
    return { few, same: uploaded(), wrong };
  });
  assert.deepEqual([same, wrong], [0, []]);
  assert.ok(few < 30_000, `${few} bytes`);
});

for (const hasMultiDraw of [true, false]) {
  pageTest(
    `many small objects get labels one by one, ${hasMultiDraw ? "with" : "without"} multi-draw`,
    async (page) => {
      await page.evaluate(install);
      const { wrong, calls } = await page.evaluate(async (hasMultiDraw) => {
        if (!hasMultiDraw) hideExtension("WEBGL_multi_draw");
        const [draws, wrong] = [spyOnDraws(), []];
        const at = (id) => placement([(id % 20) / 5 - 1.9, Math.floor(id / 20) / 2.5 - 1.8, 0], [0.1, 0.2, 1]);
        await mount({ objects: Array.from({ length: 200 }, (_, id) => ({ ...quad(), transform: at(id) })) });
        for (let id = 0; id < 200; id += 2) {
          scene.update(id, { triangleColors: bytesOf(2, (triangle) => (triangle ? "red" : "blue")) });
          if (id % 40 !== 38) continue;
          wrong.push(
            ...(await faults(({ object, triangle }) =>
              object % 2 || object > id ? "green" : triangle ? "red" : "blue",
            )),
          );
        }
        draws.length = 0;
        scene.update(1, { color: "lime" });
        await frames();
        return { wrong, calls: draws.length };
      }, hasMultiDraw);
      assert.deepEqual(wrong, []);
      assert.ok(calls < 80, `${calls} calls`);
    },
  );
}
