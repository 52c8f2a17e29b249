// Trusted mouse, touch and pen input for a Playwright page. Points are [x, y] in client coordinates.

export async function drag(page, [first, ...rest], { button = "left", release = true } = {}) {
  await page.mouse.move(...first);
  await page.mouse.down({ button });
  for (const point of rest) await page.mouse.move(...point, { steps: 2 });
  if (release) await page.mouse.up({ button });
}

export async function holding(page, key, action) {
  await page.keyboard.down(key);
  await action();
  await page.keyboard.up(key);
}

export async function touchscreen(page) {
  const session = await page.context().newCDPSession(page);
  const send = (type, points = []) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  return {
    /** Takes each finger from its first point to its second. `end` is "touchEnd", "touchCancel" or null. */
    async swipe(fingers, end = "touchEnd") {
      const at = (share) => fingers.map(([from, to]) => from.map((start, axis) => start + (to[axis] - start) * share));
      await send("touchStart", at(0));
      for (const share of [0.25, 0.5, 0.75, 1]) await send("touchMove", at(share));
      if (end) await send(end);
    },
    send,
  };
}

export async function penStroke(page, points) {
  const session = await page.context().newCDPSession(page);
  const send = (type, [x, y], buttons) =>
    session.send("Input.dispatchMouseEvent", {
      type,
      x,
      y,
      buttons,
      button: "left",
      clickCount: 1,
      pointerType: "pen",
    });
  await send("mousePressed", points[0], 1);
  for (const point of points.slice(1)) await send("mouseMoved", point, 1);
  await send("mouseReleased", points.at(-1), 0);
}
