/** A promise that can start over once it has settled. Until then, those who wait go on waiting for the next try. */
export class Deferred<T> {
  promise!: Promise<T>;
  hasFailed = false;
  #pending: { resolve(value: T): void; reject(error: unknown): void } | undefined;

  constructor() {
    this.renew();
  }

  renew(): void {
    if (this.#pending) return;
    this.hasFailed = false;
    this.promise = new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
    });
    // Nobody has to wait for it, so a failure is not an unhandled rejection.
    this.promise.catch(() => {});
  }

  resolve(value: T): void {
    this.#pending?.resolve(value);
    this.#pending = undefined;
  }

  reject(error: unknown): void {
    this.#pending?.reject(error);
    this.#pending = undefined;
    this.hasFailed = true;
  }
}
