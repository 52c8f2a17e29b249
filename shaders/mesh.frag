in vec3 eyePosition;
centroid in vec3 coveredPosition;
centroid in vec3 surfaceColor;

// Straight alpha. A negative alpha stands for the surface's own colour.
uniform vec4 paint;
// How much the light counts, from 0 to 1.
uniform float shading;
uniform vec4 clipPlanes[6];

out vec4 color;

const vec3 KEY = vec3(-0.45, 0.66, 0.60);

#ifdef FINISHED
in vec4 uvs;
centroid in vec4 coveredUvs;
centroid in vec3 smoothNormal;
centroid in vec4 tint;
centroid in vec4 glow;
centroid in vec4 finish;
centroid in float winding;

uniform float stage;
uniform sampler2D colorMap, alphaMap, glowMap;
// Three for each of those: the rows that take both sets of coordinates to it, then their shifts and whether it is there.
uniform vec4 maps[9];
// The depths between which translucent surfaces are drawn, and whether each of the two counts.
uniform highp sampler2D nearer, farther;
uniform bvec2 slab;

vec2 placeIn(int map, vec4 sets) {
  return vec2(dot(maps[map], sets), dot(maps[map + 1], sets)) + maps[map + 2].xy;
}

// Masks and paint are cut at full size, where a pick is. Mipmaps would also thin distant leaves away.
vec4 alphaOf(sampler2D image, int map, vec4 filtered) {
  return finish.z < -0.5 && stage <= TRANSLUCENT ? filtered : textureLod(image, placeIn(map, coveredUvs), 0.0);
}

vec3 toLinear(vec3 srgb) {
  return mix(srgb / 12.92, pow((abs(srgb) + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 toSrgb(vec3 linear) {
  linear = clamp(linear, 0.0, 1.0);
  return mix(linear * 12.92, pow(linear, vec3(1.0 / 2.4)) * 1.055 - 0.055, step(0.0031308, linear));
}

vec3 lit(vec3 base, vec3 normal, float light) {
  // Nothing is so black that the light shows no shape on it.
  base += max(0.03 - max(base.r, max(base.g, base.b)), 0.0);
  // An image has much of its shading in it already.
  light = mix(light, 1.0, 0.25 * maps[2].z);
  float gloss = 1.0 - finish.y;
  float shine = pow(max(dot(normal, normalize(KEY + vec3(0.0, 0.0, 1.0))), 0.0), 6.0 + 90.0 * gloss * gloss);
  vec3 highlight = mix(vec3(0.3), base * 0.8 + 0.1, finish.x) * shine * gloss * gloss;
  return base * pow(light, 2.2 + 0.6 * finish.x * gloss) + highlight;
}
#endif

void main() {
  // WebGL2 has no primitive id and flat varyings are costly on Metal, so the facet's normal comes from derivatives.
  vec3 normal = cross(dFdx(eyePosition) * 1024.0, dFdy(eyePosition) * 1024.0);
  float size = length(normal);
  normal = size > 0.0 ? normal / size : vec3(0.0, 0.0, 1.0);
  vec4 base = paint.a < 0.0 ? vec4(surfaceColor, 1.0) : paint;

#ifdef FINISHED
  // It is turned to the side that is seen, whatever the winding or a mirror has made of it.
  size = length(smoothNormal);
  if (size > 0.01 && size < 2.0) normal = smoothNormal / (dot(smoothNormal, normal) < 0.0 ? -size : size);
  vec4 texel = vec4(1.0);
  vec3 emitted = glow.rgb;
  if (maps[2].z > 0.0) texel = texture(colorMap, placeIn(0, uvs));
  if (maps[8].z > 0.0) emitted *= texture(glowMap, placeIn(6, uvs)).rgb;
#endif

#ifdef SIEVED
  float alpha = tint.a;
  if (maps[5].z > 0.0) alpha *= alphaOf(alphaMap, 3, texture(alphaMap, placeIn(3, uvs))).r;
  else if (maps[2].z > 0.0) alpha *= alphaOf(colorMap, 0, texel).a;
  // A triangle that misses the pixel's centre stays in the slab of its neighbour that has it.
  float depth = gl_FragCoord.z - 0.5 * fwidth(gl_FragCoord.z) - 3e-7;
  bool isBlended = finish.z < -0.5;
  if (alpha < (isBlended ? 1.0 / 510.0 : finish.z) || (gl_FrontFacing ? winding : -winding) < -0.5) discard;
  alpha = finish.w * (isBlended ? alpha : 1.0);
  if (stage == SOLIDS && alpha < SOLID) discard;
  if (stage == TRANSLUCENT) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (alpha >= SOLID || alpha <= 0.0) discard;
    if (slab.x && depth <= texelFetch(nearer, pixel, 0).r) discard;
    if (slab.y && depth > texelFetch(farther, pixel, 0).r) discard;
    base.a = alpha;
  }
#endif

#ifdef CLIPPED
  for (int i = 0; i < 6; i++) {
    if (dot(clipPlanes[i], vec4(coveredPosition, 1.0)) < 0.0) discard;
  }
#endif

  float key = max(dot(normal, KEY), 0.0);
  float fill = max(dot(normal, vec3(0.80, -0.25, 0.55)), 0.0);
  float light = 0.43 + 0.42 * key + 0.11 * fill + 0.21 * max(normal.z, 0.0);
  color = vec4(base.rgb * mix(1.0, light, shading), 1.0) * base.a;

#ifdef FINISHED
  if (paint.a < 0.0 && glow.w > 0.5) {
    vec3 own = toLinear(surfaceColor) * tint.rgb * texel.rgb;
    color.rgb = toSrgb(glow.w > 1.5 ? own : lit(own, normal, light) + emitted) * base.a;
  }
#endif
}
