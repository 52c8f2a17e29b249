// Listens to what outlives a widget: its window and its scene. These hold it only weakly, so that a widget which is
// dropped without `dispose` can still be collected.

import type { Store } from "../store.js";

export interface PageListener {
  /** The pixel ratio may have changed. */
  requestFrame(): void;
  sceneChanged(): void;
  /** The canvas may have moved under a resting pointer. */
  scrolled(): void;
  /** Escape ends a drag wherever the focus is. */
  escaped(event: Event): void;
}

/** An IntersectionObserver's options for being this near the screen. The newer margin also counts in nested scrollers. */
export const within = (pixels: number): IntersectionObserverInit => ({
  ["scrollMargin" in IntersectionObserver.prototype ? "scrollMargin" : "rootMargin"]: `${pixels}px`,
});

const orphans = new FinalizationRegistry<() => void>((stop) => stop());

/** Returns the function that stops it. */
export function watchPage(window: Window, store: Store, listener: PageListener): () => void {
  const stop = watchWeakly(window, new WeakRef(store), new WeakRef(listener));
  orphans.register(listener, stop, stop);
  return stop;
}

/** A function of its own, so that no closure here can capture the listener or the store. */
function watchWeakly(window: Window, store: WeakRef<Store>, listener: WeakRef<PageListener>): () => void {
  let ratio: MediaQueryList | undefined;
  const wake = () => listener.deref()?.requestFrame();
  const follow = () => listener.deref()?.sceneChanged();
  const watchRatio = () => {
    ratio?.removeEventListener("change", watchRatio);
    ratio = window.matchMedia(`(resolution: ${window.devicePixelRatio}dppx)`);
    ratio.addEventListener("change", watchRatio);
    wake();
  };
  const handlers = Object.entries({
    resize: wake,
    scroll: () => listener.deref()?.scrolled(),
    keydown: (event: Event) => (event as KeyboardEvent).key === "Escape" && listener.deref()?.escaped(event),
  });

  watchRatio();
  store.deref()?.watchers.add(follow);
  for (const [type, handler] of handlers) window.addEventListener(type, handler, true);
  return function stop() {
    orphans.unregister(stop);
    ratio?.removeEventListener("change", watchRatio);
    store.deref()?.watchers.delete(follow);
    for (const [type, handler] of handlers) window.removeEventListener(type, handler, true);
  };
}
