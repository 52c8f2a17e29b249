// Decides when a link syncs by itself: before its scene is used, at most once a frame, or once a task where no frames come.

import { report } from "../errors.js";

export class AutoSync {
  readonly #sync: () => void;
  readonly #isWatched: () => boolean;
  #isPaused: boolean;
  /** It has synced, or looked at the clock, in this task. */
  #isSettled = false;
  /** The time of the last sync's frame, until that has ended. */
  #frameTime: unknown;
  /** Of one of the two frames after a sync, or 0. */
  #request = 0;
  /** A widget may show what has moved since the last sync. */
  #isOwed = false;
  /** The time of the last frame in which the host drew. */
  #hostTime: unknown;
  /** The host has drawn in this frame or the last, and a widget with it. */
  #isHostDrawing = false;

  /** `isWatched` says whether a widget shows the scene. */
  constructor(isOn: boolean, sync: () => void, isWatched: () => boolean) {
    this.#isPaused = !isOn;
    this.#sync = sync;
    this.#isWatched = isWatched;
  }

  catchUp(): void {
    if (!this.#isSettled && !this.#isPaused) this.#settle(true);
  }

  /** Where nothing has changed, it asks for no frame. */
  hostDrew(): void {
    if (this.#isPaused) return;
    this.#isOwed = true;
    if (!this.#isSettled) this.#settle(this.#isHostDrawing);
    this.#hostTime = frameTime();
    if (this.#isOwed) this.catchUpWidget();
  }

  /** A widget's input and frames may come before the host has moved its meshes, so they leave the frame's sync to it. */
  catchUpWidget(): void {
    this.#isHostDrawing ||= this.#hostTime !== undefined && this.#hostTime === frameTime();
    if (this.#isHostDrawing) this.#owe();
    else this.catchUp();
  }

  /** For work that uses the scene as it is. */
  paused<T>(work: () => T): T {
    const wasPaused = this.#isPaused;
    this.#isPaused = true;
    try {
      return work();
    } finally {
      this.#isPaused = wasPaused;
    }
  }

  stop(): void {
    this.#isPaused = true;
    if (this.#request) cancelAnimationFrame(this.#request);
  }

  #settle(awaitsFrame: boolean): void {
    const time = frameTime();
    // The app's own frame callback may come before ours, so only the clock tells that a new frame has begun.
    if (time !== undefined && time === this.#frameTime) this.#owe();
    else {
      this.#isOwed = false;
      this.paused(this.#sync);
      this.#frameTime = time;
      if (time !== undefined && awaitsFrame) this.#inNextFrame(() => this.#endFrame());
    }
    this.#isSettled = true;
    afterTask(() => {
      this.#isSettled = false;
    });
  }

  #owe(): void {
    this.#isOwed = true;
    if (!this.#request) this.#inNextFrame(() => this.#endFrame());
  }

  #endFrame(): void {
    this.#frameTime = undefined;
    if (this.#isHostDrawing || (this.#isOwed && this.#isWatched())) this.#inNextFrame(() => this.#rest());
  }

  /** A whole frame has gone by without a sync. */
  #rest(): void {
    this.#isHostDrawing = false;
    try {
      if (this.#isOwed && this.#isWatched()) this.catchUp();
    } catch (error) {
      report(error);
    }
  }

  #inNextFrame(work: () => void): void {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => {
      this.#request = 0;
      work();
    });
  }
}

/** The same throughout a frame. Undefined in Node, a worker or a hidden page. */
function frameTime(): unknown {
  const { document } = globalThis;
  return document && !document.hidden ? (document.timeline?.currentTime ?? undefined) : undefined;
}

/** In Node, a tick that a microtask asks for comes after all microtasks, and before any timer. */
function afterTask(work: () => void): void {
  queueMicrotask(globalThis.process?.versions?.node ? () => process.nextTick(work) : work);
}
