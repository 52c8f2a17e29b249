// Checks of single values. Each returns the value with its type, or throws `invalid-argument` naming it.

import { invalid, makeError, type RaypickError, report } from "./errors.js";

export type Fields = Readonly<Record<string, unknown>>;

/** The built-in kind of a value. Unlike `instanceof`, it also knows values from another frame or realm. */
export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "bigint") return `${value}n`;
  if (Object(value) !== value) return String(value);
  const { length } = value as { length?: unknown };
  return typeof value === "object" && typeof length === "number" ? `a list of ${length}` : `this ${kindOf(value)}`;
}

export const wrong = (name: string, expected: string, value: unknown): RaypickError =>
  invalid(`${name} must be ${expected}, not ${describe(value)}`);

export function fields(value: unknown, name: string): Fields {
  if (typeof value !== "object" || value === null) throw wrong(name, "an object", value);
  return value as Fields;
}

const NO_FIELDS: Fields = Object.freeze({});

export const optionalFields = (value: unknown, name: string): Fields => fields(value ?? NO_FIELDS, name);

export function finite(value: unknown, name: string): number {
  if (!Number.isFinite(value)) throw wrong(name, "a finite number", value);
  return value as number;
}

/** Zero or more. Infinity is allowed. */
export function length(value: unknown, name: string): number {
  if (typeof value !== "number" || !(value >= 0)) throw wrong(name, "a number from 0 up", value);
  return value;
}

export const isIndex = (value: unknown): value is number => typeof value === "number" && value >>> 0 === value;

export function index(value: unknown, name: string): number {
  if (!isIndex(value)) throw wrong(name, "a whole number from 0 up", value);
  return value;
}

export function flag(value: unknown, name: string): boolean {
  if (typeof value !== "boolean") throw wrong(name, "true or false", value);
  return value;
}

export function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw wrong(name, "a string", value);
  return value;
}

export function choice<const T>(value: unknown, name: string, choices: readonly T[]): T {
  if (!choices.includes(value as T)) throw wrong(name, `one of ${choices.map(describe).join(", ")}`, value);
  return value as T;
}

/** Applies a check to a value that need not be given. */
export const optional = <T>(value: unknown, name: string, check: (value: unknown, name: string) => T): T | undefined =>
  value === undefined ? undefined : check(value, name);

/** A detached buffer would pass for an empty one. */
function attached(buffer: ArrayBufferLike, name: string): void {
  try {
    if (buffer.byteLength === 0) new Uint8Array(buffer);
  } catch {
    throw invalid(`${name} is detached: its buffer was transferred`);
  }
}

export function list(value: unknown, name: string, count?: number): ArrayLike<unknown> {
  const found = typeof value === "object" ? (value as ArrayLike<unknown> | null)?.length : undefined;
  if (found === 0 && ArrayBuffer.isView(value)) attached(value.buffer, name);
  if (!isIndex(found) || (count !== undefined && found !== count)) {
    throw wrong(name, count === undefined ? "an array" : `an array of ${count} numbers`, value);
  }
  return value as ArrayLike<unknown>;
}

export function finiteAt(items: ArrayLike<unknown>, index: number, name: string): number {
  const item = items[index];
  return Number.isFinite(item) ? (item as number) : finite(item, `${name}[${index}]`);
}

/** A copy of a list of finite numbers. */
export function numbers(value: unknown, name: string, count: number): number[] {
  const [items, copy] = [list(value, name, count), [] as number[]];
  for (let index = 0; index < count; index++) copy.push(finiteAt(items, index, name));
  return copy;
}

export function signal(value: unknown, name: string): AbortSignal {
  if (typeof (value as AbortSignal | null)?.addEventListener !== "function") throw wrong(name, "an AbortSignal", value);
  return value as AbortSignal;
}

export function canvas(value: unknown): HTMLCanvasElement {
  if (kindOf(value) !== "HTMLCanvasElement") throw wrong("canvas", "a <canvas> element", value);
  return value as HTMLCanvasElement;
}

export function allocate<T>(Type: new (length: number) => T, count: number): T {
  try {
    return new Type(count);
  } catch {
    throw makeError("too-large", `there is not enough memory for an array of ${count} numbers`);
  }
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** The bytes of a buffer or a view of one, or undefined for any other value. */
export function bufferSource(value: unknown, name: string): Uint8Array | undefined {
  const isView = ArrayBuffer.isView(value);
  if (!isView && !kindOf(value).endsWith("ArrayBuffer")) return undefined;
  attached(isView ? value.buffer : (value as ArrayBuffer), name);
  return isView ? bytesOf(value) : new Uint8Array(value as ArrayBuffer);
}

/** As with an event listener, what a callback throws is reported and stops nothing. */
export function callback<T>(value: unknown, name: string): (argument: T) => void {
  if (typeof value !== "function") throw wrong(name, "a function", value);
  return (argument) => {
    try {
      value(argument);
    } catch (error) {
      report(error);
    }
  };
}
