// Gives an existing three.js app every Scene query. Only three.js's types are imported, so it uses the app's own copy.

export { type Link, type LinkOptions, link } from "./three/link.js";
export { viewOf } from "./three/view.js";
