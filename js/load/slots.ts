// Decides which loads have a worker. One that waits for the network must not keep others from theirs.

/** Loads that work at once. */
const MOST_BUSY = 8;
/** With those that wait for a slow download. Each worker reserves gigabytes of address space, of which a page gets only so much. */
const MOST_WORKERS = 32;
/** A download that has lasted this many milliseconds is slow. */
const SLOW_AFTER = 300;

const waiting = new Map<Slot, () => void>();
const holders = new Set<Slot>();
const slow = new Set<Slot>();

function admit(): void {
  for (const [slot, start] of waiting) {
    if (holders.size - slow.size >= MOST_BUSY || holders.size >= MOST_WORKERS) return;
    // The place of a slow download is not for one that may turn out as slow.
    if (holders.size >= MOST_BUSY && !slot.hasModel) continue;
    waiting.delete(slot);
    holders.add(slot);
    start();
  }
}

export class Slot {
  /** Whether the model's own bytes are all at hand. */
  hasModel = false;
  #downloads = 0;

  /** Waits for the load's turn. `downloaded` settles when the model is at hand. */
  take(downloaded: Promise<void> | undefined, signal: AbortSignal): Promise<void> {
    const arrive = () => {
      this.hasModel = true;
      admit();
    };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      waiting.set(this, resolve);
      this.hasModel = !downloaded;
      downloaded?.then(arrive, arrive);
      admit();
    });
  }

  /** Lets another load work if `download` takes long. */
  async during(download: () => Promise<void>): Promise<void> {
    this.#downloads++;
    const timer = setTimeout(() => {
      if (holders.has(this)) slow.add(this);
      admit();
    }, SLOW_AFTER);
    try {
      await download();
    } finally {
      clearTimeout(timer);
      if (--this.#downloads === 0) slow.delete(this);
    }
  }

  release(): void {
    for (const group of [waiting, holders, slow]) group.delete(this);
    admit();
  }
}
