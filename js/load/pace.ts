// Keeps a load from holding the page's thread, and many loads from starting a worker each.

/** How long a load works before it lets other tasks run, in milliseconds. */
const TURN = 8;
/** Each worker reserves gigabytes of address space, of which a page gets only so much. */
const MAX_WORKERS = 8;

/** Shared by all loads, so that several at once do not add up their turns. */
let turnStart = 0;
let pause: Promise<void> | undefined;

/** Await it between slices of work. */
export function yieldToEventLoop(): Promise<void> | undefined {
  if (performance.now() - turnStart < TURN) return undefined;
  pause ??= new Promise<void>((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    // Unlike a timer, a message is not slowed down in a background tab.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  }).then(() => {
    [turnStart, pause] = [performance.now(), undefined];
  });
  return pause;
}

let running = 0;
const queue: (() => void)[] = [];

export async function withWorkerSlot<T>(work: () => Promise<T>): Promise<T> {
  if (running < MAX_WORKERS) running++;
  else await new Promise<void>((resolve) => queue.push(resolve));
  try {
    return await work();
  } finally {
    const next = queue.shift();
    if (next) next();
    else running--;
  }
}
