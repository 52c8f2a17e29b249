// Gestures whose answers take longer than a frame, and what a widget prepares while it is idle.

import assert from "node:assert/strict";
import { pageTest, read } from "../support/browser.mjs";

/** Input comes from scripts where a test must act in the very task of a gesture, before any later work. */
const mountKnot = (page, options) =>
  page.evaluate(async (options) => {
    await mount({ objects: [knot(160_000)], camera: null, tool: "none", ...options });
    await idle();
    const send = (type, [clientX, clientY], more) => {
      const buttons = Number(type !== "pointerup");
      const event = new PointerEvent(type, { pointerId: 1, isPrimary: true, clientX, clientY, buttons, ...more });
      canvas.dispatchEvent(event);
      return event;
    };
    window.gesture = (options, points, more) => {
      widget.configure(options);
      for (const [place, point] of points.entries()) send(place ? "pointermove" : "pointerdown", point, more);
      return send("pointerup", points.at(-1), more);
    };
    const row = Array.from({ length: 200 }, (_, x) => [x, 80]);
    window.spots = row.filter(([clientX, clientY]) => widget.pick({ clientX, clientY })).slice(2, -2);
    window.hitAt = ([clientX, clientY]) => widget.pick({ clientX, clientY });
    window.isBusy = () => canvas.getAttribute("aria-busy") === "true";
    window.same = (a, b) => a.length > 0 && JSON.stringify(a) === JSON.stringify(b);
  }, options);

pageTest("each slow gesture is marked busy, and gives the answer of the call", async (page) => {
  await mountKnot(page);
  const found = await page.evaluate(async () => {
    const [box, lasso] = [
      [
        [5, 5],
        [195, 195],
      ],
      [
        [5, 5],
        [195, 20],
        [190, 195],
        [10, 150],
      ],
    ];
    const inWindow = (points) => points.map(([x, y]) => [x, 200 - y]);
    const selectIn = (region, how) => () => scene.select(region, widget.view, how);
    const cases = [
      [{ tool: "surface", angle: 60 }, [spots[0]], () => scene.grow(hitAt(spots[0]), { angle: 60 })],
      [{ tool: "face" }, [spots[0]], () => scene.face(hitAt(spots[0])).set],
      [{ tool: "box" }, box, selectIn({ box: inWindow(box).flat() })],
      [{ tool: "lasso", contained: true }, lasso, selectIn({ lasso: inWindow(lasso) }, { contained: true })],
      [
        { tool: "box", whole: "body" },
        box,
        selectIn({ box: inWindow(box).flat() }, { contained: true, whole: "body" }),
      ],
    ];
    const found = [];
    for (const [options, points, call] of cases) {
      const before = events.select.length;
      gesture(options, points);
      const waited = isBusy() && events.select.length === before;
      await idle();
      found.push([waited, isBusy(), events.select.length - before, same(widget.selection, call())]);
    }
    return found;
  });
  assert.deepEqual(found, Array(5).fill([true, false, 1, true]));
});

pageTest("a waiting gesture shows a spinner, and Escape drops it", async (page) => {
  await mountKnot(page);
  const shown = await page.evaluate(async () => {
    // No work is done between frames, so that it is still waiting after a few of them.
    window.setTimeout = () => {};
    widget.selection = [{ object: 0, triangles: [5] }];
    const dark = () =>
      picture().filter((value, at, all) => at % 4 === 0 && [value, all[at + 1], all[at + 2]].join() === "15,20,31")
        .length;
    await frames();
    const before = dark();
    gesture({ tool: "face" }, [spots[0]]);
    await frames(3);
    const shown = [isBusy(), dark() > before + 10];
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
    await idle();
    return [...shown, isBusy(), dark() === before];
  });
  assert.deepEqual(shown, [true, true, false, true]);
  assert.deepEqual(await read(page, () => [events.pick.length, events.select.length, widget.selection]), [
    1,
    0,
    [{ object: 0, triangles: [5] }],
  ]);
});

pageTest("gestures are answered in order, with the view and the options that they were made with", async (page) => {
  await mountKnot(page);
  const found = await page.evaluate(async () => {
    const [hits, sources] = [[spots[0], spots.at(-1)].map(hitAt), []];
    widget.addEventListener("pick", ({ detail }) => sources.push(detail.source));
    const inputs = [
      gesture({ tool: "face" }, [spots[0]]),
      gesture({ tool: "triangle" }, [spots.at(-1)], { shiftKey: true }),
    ];
    widget.camera = { position: [30, 1, 2] };
    widget.configure({ tool: "none", label: 3 });
    await idle();
    const both = scene.combine(scene.face(hits[0]).set, [{ object: 0, triangles: [hits[1].triangle] }], "add");
    const isRight = (hit, at) => events.pick[at].hit.triangle === hit.triangle && sources[at] === inputs[at];
    return [
      events.select.map(({ mode }) => mode),
      hits.map(isRight),
      same(widget.selection, both),
      scene.labels.counts(),
    ];
  });
  assert.deepEqual(found, [["replace", "add"], [true, true], true, []]);
});

pageTest("a change to the scene meanwhile gives no stale answer", async (page) => {
  await mountKnot(page);
  const found = await page.evaluate(async () => {
    const [found, box] = [
      [],
      [
        [5, 5],
        [195, 195],
      ],
    ];
    const isRight = (view) => same(widget.selection, scene.select({ box: [5, 5, 195, 195] }, view));
    const cover = scene.add({ ...quad(), transform: placement([0, 0, 0], [0.5, 0.5, 1]) });
    for (const change of [
      () => scene.update(0, { transform: placement([0.3, 0, 0], [0.8, 0.8, 0.8]) }),
      () => scene.update(cover, { pickable: false }),
    ]) {
      const { view } = widget;
      gesture({ tool: "box" }, box);
      found.push(isBusy());
      change();
      await idle();
      found.push(isRight(view));
    }

    // In a scene that never rests, the answer still comes.
    const before = events.select.length;
    gesture({ tool: "box", whole: "face" }, box);
    for (let step = 0; events.select.length === before; step++) {
      scene.update(cover, { transform: placement([step % 2, 0, 0]) });
      await frames(1);
    }
    found.push(widget.selection.length);

    widget.configure({ tool: "none" });
    const other = scene.add(knot(60_000));
    scene.remove(0);
    await idle();
    gesture({ tool: "face" }, [spots[0]]);
    found.push(isBusy());
    scene.remove(other);
    await idle();
    return [...found, isBusy(), events.select.length - before, widget.selection];
  });
  assert.deepEqual(found, [true, true, true, true, 1, true, false, 1, []]);
});

pageTest("an idle widget prepares what its tool needs, draws nothing for that, and then rests", async (page) => {
  await mountKnot(page, { tool: "face" });
  const found = await page.evaluate(async () => {
    const [timeout, request, asked] = [window.setTimeout, window.requestAnimationFrame, { timers: 0, frames: 0 }];
    const counting =
      (name, call) =>
      (...given) => {
        asked[name]++;
        return call(...given);
      };
    Object.assign(window, {
      setTimeout: counting("timers", timeout),
      requestAnimationFrame: counting("frames", request),
    });
    for (let before = -1; asked.timers > before; await new Promise((resolve) => timeout(resolve, 300)))
      before = asked.timers;
    const framesAsked = asked.frames;
    // A prepared scene has nothing left to report but the end.
    let steps = 0;
    gesture({ tool: "face" }, [spots[0]]);
    const isAnswered = !isBusy() && events.select.length === 1;
    await scene.prepare({ onProgress: (fraction) => (steps += Number(fraction > 0.78 && fraction < 1)) });
    return [framesAsked, isAnswered, steps];
  });
  assert.deepEqual(found, [0, true, 0]);
});
