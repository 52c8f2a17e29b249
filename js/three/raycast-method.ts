// Tells whether an app has taken a mesh out of picking, by giving it a `raycast` method that does nothing.

import type { Mesh } from "three";

/** Those that have been seen to look at their mesh or their arguments. */
const working = new WeakSet<object>();
let lastWorking: unknown;

export function ignoresRays({ raycast }: Mesh): boolean {
  if (typeof raycast !== "function") return true;
  if (raycast === lastWorking) return false;
  if (!working.has(raycast) && doesNothing(raycast)) return true;
  working.add(raycast);
  lastWorking = raycast;
  return false;
}

/** By a call, since its text differs with each compiler. One that works is stopped at its first use of what it is given. */
function doesNothing(raycast: Mesh["raycast"]): boolean {
  const before = uses;
  try {
    Reflect.apply(raycast, untouchable, [untouchable, untouchable]);
  } catch {
    return false;
  }
  return uses === before;
}

let uses = 0;

function stop(): never {
  uses++;
  throw new Error("raypick only asks whether this raycast method does anything");
}

const untouchable = new Proxy({}, { get: stop, set: stop, has: stop, ownKeys: stop, getPrototypeOf: stop });
