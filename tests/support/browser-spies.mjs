// Runs in the test page, and counts what the package does to the browser.

import { watchWasmMemory } from "./wasm-spy.mjs";

function after(prototype, name, note) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    note(this, args, result);
    return result;
  };
}

const Gl = WebGL2RenderingContext.prototype;

/** Returns a list that gains the arguments of each call of a method. */
export function spyOnGl(name) {
  const calls = [];
  after(Gl, name, (_gl, args) => calls.push(args));
  return calls;
}

/**
 * Returns a list that gains an entry with each draw call. Squares are the stacking of layers and the marks.
 * Multi-draws are seen only of widgets that first draw later.
 */
export function spyOnDraws() {
  const draws = [];
  const note = (gl, mode, count, instances = 1) =>
    draws.push({ isSquare: mode === gl.TRIANGLE_STRIP, count, instances });
  for (const name of ["drawArrays", "drawArraysInstanced"]) {
    after(Gl, name, (gl, [mode, , count, instances]) => note(gl, mode, count, instances));
  }
  for (const name of ["drawElements", "drawElementsInstanced"]) {
    after(Gl, name, (gl, [mode, count, , , instances]) => note(gl, mode, count, instances));
  }
  const extensions = new WeakSet();
  const watch = (gl, extension) => {
    if (!extension || extensions.has(extension)) return;
    extensions.add(extension);
    after(extension, "multiDrawElementsWEBGL", (_, [mode, counts]) =>
      note(
        gl,
        mode,
        counts.reduce((sum, count) => sum + count),
      ),
    );
  };
  after(Gl, "getExtension", (gl, [name], extension) => name === "WEBGL_multi_draw" && watch(gl, extension));
  return draws;
}

/** Returns a function that gives the bytes that have gone to buffers and textures since it was last called. */
export function spyOnUploads() {
  let bytes = 0;
  for (const name of ["bufferData", "bufferSubData", "texSubImage2D"]) {
    after(Gl, name, (_gl, args) => {
      bytes += args.find(ArrayBuffer.isView)?.byteLength ?? 0;
    });
  }
  return () => {
    const taken = bytes;
    bytes = 0;
    return taken;
  };
}

/** Call before a widget is made. */
export function hideExtension(hidden) {
  const { getExtension } = Gl;
  Gl.getExtension = function (name) {
    return name === hidden ? null : getExtension.call(this, name);
  };
}

/** Returns a function that counts what has been made since and not yet let go. */
export function spyOnResources() {
  const [glObjects, observers, listeners] = [new Set(), new Set(), []];
  for (const kind of ["Buffer", "Texture", "Framebuffer", "Renderbuffer", "Program", "Shader", "VertexArray", "Sync"]) {
    after(Gl, kind === "Sync" ? "fenceSync" : `create${kind}`, (_gl, _args, made) => made && glObjects.add(made));
    after(Gl, `delete${kind}`, (_gl, [object]) => glObjects.delete(object));
  }
  for (const { prototype } of [ResizeObserver, MutationObserver, IntersectionObserver]) {
    after(prototype, "observe", (observer) => observers.add(observer));
    after(prototype, "disconnect", (observer) => observers.delete(observer));
  }
  const placeOf = (target, [type, listener]) =>
    listeners.findIndex((known) => known.target === target && known.type === type && known.listener === listener);
  after(EventTarget.prototype, "addEventListener", (target, [type, listener]) => {
    if (placeOf(target, [type, listener]) < 0) listeners.push({ target, type, listener });
  });
  after(EventTarget.prototype, "removeEventListener", (target, args) => {
    if (placeOf(target, args) >= 0) listeners.splice(placeOf(target, args), 1);
  });
  return () => ({ glObjects: glObjects.size, observers: observers.size, listeners: listeners.length });
}

/** Call before `init`. Returns a function that gives the size of the module's memory. */
export function spyOnWasmMemory() {
  const memory = watchWasmMemory();
  return () => memory().buffer.byteLength;
}
