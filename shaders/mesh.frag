in vec3 eyePosition;
centroid in vec3 coveredPosition;
centroid in vec3 surfaceColor;

// Straight alpha. A negative alpha stands for the surface's own colour.
uniform vec4 paint;
// How much the light counts, from 0 to 1.
uniform float shading;
uniform vec4 clipPlanes[6];

out vec4 color;

void main() {
  // WebGL2 has no primitive id and flat varyings are costly on Metal, so the facet's normal comes from derivatives.
  vec3 normal = cross(dFdx(eyePosition) * 1024.0, dFdy(eyePosition) * 1024.0);
  float size = length(normal);
  normal = size > 0.0 ? normal / size : vec3(0.0, 0.0, 1.0);

#ifdef CLIPPED
  for (int i = 0; i < 6; i++) {
    if (dot(clipPlanes[i], vec4(coveredPosition, 1.0)) < 0.0) discard;
  }
#endif

  float key = max(dot(normal, vec3(-0.45, 0.66, 0.60)), 0.0);
  float fill = max(dot(normal, vec3(0.80, -0.25, 0.55)), 0.0);
  float light = 0.43 + 0.42 * key + 0.11 * fill + 0.21 * max(normal.z, 0.0);
  vec4 base = paint.a < 0.0 ? vec4(surfaceColor, 1.0) : paint;
  color = vec4(base.rgb * mix(1.0, light, shading), 1.0) * base.a;
}
