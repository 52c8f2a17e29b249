// A network that goes and comes back, for a page that has `scene`.

import assert from "node:assert/strict";

/** Runs in the page. */
async function outcomeOf([call, bytes]) {
  const calls = {
    load: () => scene.load(new File([Uint8Array.from(bytes)], "model")),
    segment: () => scene.segment([{ object: 0, triangle: 0 }]),
  };
  try {
    await calls[call]();
    return "done";
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
}

export const OFFLINE = /^fetch-failed: could not read \S+: the network is down\. Try again once it is back$/;

/** The call fails twice while `setDown(true)` holds, and then works. */
export async function assertRecovers(page, call, file = [], options = {}) {
  const { setDown = (isDown) => page.context().setOffline(isDown), message = OFFLINE } = options;
  const attempt = () => page.evaluate(outcomeOf, [call, [...Buffer.from(file)]]);
  await setDown(true);
  assert.match(await attempt(), message);
  assert.match(await attempt(), message);
  await setDown(false);
  assert.equal(await attempt(), "done");
}
