export type ErrorCode =
  | "not-initialized"
  | "invalid-argument"
  | "disposed"
  | "no-webgl2"
  | "gpu-failed"
  | "fetch-failed"
  | "bad-file"
  | "unsupported"
  | "no-triangles"
  | "too-large"
  /** A bug in raypick. */
  | "internal";

/** Every failure is one of these and leaves the scene as it was. Only an abort differs: it rejects with the signal's reason. */
export class RaypickError extends Error {
  override readonly name: string = "RaypickError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export const makeError = (code: ErrorCode, message: string): RaypickError => new RaypickError(code, message);

export const invalid = (message: string): RaypickError => makeError("invalid-argument", message);

/** For anything that can be thrown, also an error of another realm, or an object that has no text. */
export function messageOf(error: unknown): string {
  if (Object(error) !== error) return String(error);
  const { message } = error as { message?: unknown };
  return typeof message === "string" ? message : Object.prototype.toString.call(error);
}

/** For a failure that has no caller to go to. */
export const report = (error: unknown): void => (globalThis.reportError ?? console.error)(error);
