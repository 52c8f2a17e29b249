/** Where the browser has no `Symbol.dispose`, compilers that lower `using` look for this one. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
