// Keeps long work from holding the page's thread.

import { nodeModule } from "./platform.js";

/** How long it goes on before it lets other tasks run, in milliseconds. */
const TURN = 8;
const IDLE_TURN = 4;

/** Gives a function to await between slices of work. Its callers share a turn, so that several do not add theirs up. */
function pacer(turn: number, wait: (resume: () => void) => void): () => Promise<void> | undefined {
  let turnStart = 0;
  let pause: Promise<void> | undefined;
  return () => {
    if (performance.now() - turnStart < turn) return undefined;
    pause ??= new Promise<void>(wait).then(() => {
      [turnStart, pause] = [performance.now(), undefined];
    });
    return pause;
  };
}

/** For work that nobody waits for: its turns are shorter, and a timer ends each pause. */
export const leaveIdleTime = pacer(IDLE_TURN, (resume) => setTimeout(resume, IDLE_TURN));

export const yieldToEventLoop = pacer(TURN, (resume) => {
  // From the module, since Jest's jsdom has neither this global nor MessageChannel.
  const timers = nodeModule("timers");
  if (timers) return void timers.setImmediate(resume);
  // Unlike a timer, a message is not slowed down in a background tab.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resume();
  };
  port2.postMessage(0);
});
