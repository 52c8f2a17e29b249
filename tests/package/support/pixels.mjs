/** Counts what an element shows on screen: pixels that differ clearly from its corner, and red ones. */
export async function countPixels(locator) {
  const png = (await locator.screenshot()).toString("base64");
  return locator.page().evaluate(async (text) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(10, 10, image.width - 20, image.height - 20);
    const counts = { shaded: 0, red: 0 };
    for (let place = 0; place < data.length; place += 4) {
      if (Math.abs(data[place] - data[0]) > 20) counts.shaded++;
      if (data[place] > 100 && data[place] > 2.5 * Math.max(data[place + 1], data[place + 2])) counts.red++;
    }
    return counts;
  }, png);
}
