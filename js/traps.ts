// What comes out of wasm is an error that Rust returned, or else a trap: a call that was cut off in the middle.

import { makeError, messageOf, RaypickError } from "./errors.js";

let lastPanic: string | undefined;

/** For a module's `start`. */
export const host = {
  makeError,
  notePanic(message: string): void {
    lastPanic = message;
  },
};

/** Stands before wasm objects that share their fate: after a trap in one, each call gives the same `internal` error. */
export class TrapGuard {
  #trap: RaypickError | undefined;

  get hasTrapped(): boolean {
    return this.#trap !== undefined;
  }

  /** `call` must run nothing of the caller's, whose exceptions would be taken for traps. */
  run<T>(call: () => T): T {
    this.throwIfTrapped();
    try {
      return call();
    } catch (thrown) {
      throw this.errorFor(thrown);
    }
  }

  throwIfTrapped(): void {
    if (this.#trap) throw this.#trap;
  }

  /** For what a call into wasm has thrown. */
  errorFor(thrown: unknown): RaypickError {
    if (thrown instanceof RaypickError) return thrown;
    const reason = (lastPanic ?? messageOf(thrown)).replaceAll("\n", " ");
    lastPanic = undefined;
    const message = `raypick has hit a bug of its own; please report it, and go on with a new Scene: ${reason}`;
    this.#trap ??= new RaypickError("internal", message, { cause: thrown });

    return this.#trap;
  }

  /** After a trap the object may still be borrowed, so it is left to the garbage collector, which frees it only if not. */
  free(object: { free(): void } | undefined): void {
    if (!this.#trap) this.run(() => object?.free());
  }
}

/** For a call that borrows nothing. */
export const guarded = <T>(call: () => T): T => new TrapGuard().run(call);
