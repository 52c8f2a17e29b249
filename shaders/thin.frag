in vec2 place;
in vec2 shape;
in vec4 ownColor;

out vec4 color;

void main() {
#ifdef CAPSULES
  // The long sides are the strip's own, and so are multisampled.
  if (abs(place.x) > shape.y && length(place) > shape.x) discard;
#else
  if (distance(gl_FragCoord.xy, place) > shape.x) discard;
#endif
  color = ownColor;
}
