// Keeps long work from holding the page's thread.

import { nodeModule } from "./platform.js";

/** How long it goes on before it lets other tasks run, in milliseconds. */
const TURN = 8;
const IDLE_TURN = 4;

/** Shared by all loads and jobs, so that several at once do not add up their turns. */
let turnStart = 0;
let pause: Promise<void> | undefined;
let idleTurnStart = 0;
let idlePause: Promise<void> | undefined;

/** For work that nobody waits for: it leaves the page at least as much time as it takes. */
export function leaveIdleTime(): Promise<void> | undefined {
  if (performance.now() - idleTurnStart < IDLE_TURN) return undefined;
  idlePause ??= new Promise((resolve) => setTimeout(resolve, IDLE_TURN)).then(() => {
    [idleTurnStart, idlePause] = [performance.now(), undefined];
  });
  return idlePause;
}

/** Await it between slices of work. */
export function yieldToEventLoop(): Promise<void> | undefined {
  if (performance.now() - turnStart < TURN) return undefined;
  pause ??= new Promise<void>((resolve) => {
    // From the module, since Jest's jsdom has neither this global nor MessageChannel.
    const timers = nodeModule("timers");
    if (timers) return void timers.setImmediate(resolve);
    // Unlike a timer, a message is not slowed down in a background tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  }).then(() => {
    [turnStart, pause] = [performance.now(), undefined];
  });
  return pause;
}
