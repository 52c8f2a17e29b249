// A bundler must keep this import, which only has a side effect.
import "raypick/element";
import "./tag.js";
