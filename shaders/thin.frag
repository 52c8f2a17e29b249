in vec2 place;
in float radius;
in vec4 ownColor;

out vec4 color;

void main() {
#ifdef CAPSULES
  // The long sides are the strip's own, and so are multisampled.
  if (abs(place.x) > 1e-3 && length(place) > radius) discard;
#else
  if (distance(gl_FragCoord.xy, place) > radius) discard;
#endif
  color = ownColor;
}
