// Keeps the requests for a model's files within its origin.

import type { Fetch } from "../platform.js";

/** As many as `fetch` follows. */
const MOST_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const ADVICE = "which only the `fetch` option follows";

/** Also for schemes such as capacitor:, whose URLs have no `origin`. A blob: or data: URL has nothing beside it. */
export const isSameOrigin = (url: URL, base: URL | undefined): boolean =>
  url.protocol === base?.protocol && url.host === base.host && base.pathname.startsWith("/");

/** Follows a redirect only where that is known to stay within the origin. */
export const fetchWithinOrigin: Fetch = async (first, { signal }) => {
  for (let url = first, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await fetch(url, { signal, redirect: "manual" });
    // A browser hides the target, but can itself keep a request within the page's origin.
    if (response.type === "opaqueredirect") {
      return fetch(url, { signal, mode: "same-origin" }).catch(() => {
        throw `it is redirected, and may lead to another origin, ${ADVICE}`;
      });
    }
    const target = REDIRECT_STATUSES.includes(response.status) && response.headers.get("location");
    if (!target) return response;
    response.body?.cancel?.().catch(() => {});
    url = new URL(target, url);
    if (!isSameOrigin(url, first)) throw `it is redirected to another origin, ${ADVICE}`;
  }
  throw "it is redirected too often";
};
