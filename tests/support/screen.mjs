// What the browser really shows, for a page of browser.mjs.

import { settled } from "./browser.mjs";

/** The name of each pixel's colour in a screenshot, row by row. */
export async function screenOf(page) {
  await settled(page);
  const png = (await page.screenshot()).toString("base64");
  const { width, names } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const data = picture(image);
    const names = Array.from({ length: data.length / 4 }, (_, at) => nameOf([...data.subarray(at * 4, at * 4 + 4)]));
    return { width: image.width, names: names.join(" ") };
  }, png);
  const pixels = names.split(" ");
  return {
    pixels,
    at: (...points) => points.map(([x, y]) => pixels[y * width + x]),
    count: (name) => pixels.filter((pixel) => pixel === name).length,
    middleOf(name) {
      const places = pixels.flatMap((pixel, at) => (pixel === name ? [[at % width, Math.floor(at / width)]] : []));
      return [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis] + 0.5, 0) / places.length);
    },
  };
}
