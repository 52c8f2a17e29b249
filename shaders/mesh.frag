in vec3 eyePosition;
centroid in vec3 coveredPosition;
centroid in vec3 surfaceColor;

// Straight alpha. A negative alpha stands for the surface's own colour.
uniform vec4 paint;
// How much the light counts, from 0 to 1.
uniform float shading;
uniform vec4 clipPlanes[6];
// On a cap, the pixels to a CSS pixel. Otherwise 0.
uniform float hatching;

out vec4 color;

const vec3 KEY = vec3(-0.45, 0.66, 0.60);

#ifdef MATERIAL
centroid in vec3 smoothNormal;
centroid in vec3 emissive;
centroid in vec2 metalGloss;

vec3 toSrgb(vec3 linear) {
  linear = clamp(linear, 0.0, 1.0);
  return mix(linear * 12.92, pow(linear, vec3(1.0 / 2.4)) * 1.055 - 0.055, step(0.0031308, linear));
}

// Fractions stand in for powers, which are slow where WebGL runs on the CPU.
vec3 lit(vec3 base, vec3 normal, float light) {
  // Nothing is so black that the light shows no shape on it.
  base += max(0.03 - max(base.r, max(base.g, base.b)), 0.0);
  float metallic = metalGloss.x, gloss = metalGloss.y * metalGloss.y;
  float shine = max(dot(normal, normalize(KEY + vec3(0.0, 0.0, 1.0))), 0.0);
  shine /= mix(1.5 + 26.0 * gloss, 1.0, shine);
  shine *= shine;
  vec3 highlight = mix(vec3(0.3), base * 0.8 + 0.1, metallic) * (shine * shine * gloss);
  // `light` is for sRGB values. Polished metal falls off faster.
  return base * (light * light * mix(1.0, light, 0.25 + 0.55 * metallic * metalGloss.y)) + highlight;
}
#endif

#ifdef TEXTURED
in vec4 uvs;
centroid in vec4 coveredUvs;

uniform sampler2D colorMap, alphaMap, emissiveMap;
// Three for each of those: the rows that take both sets of coordinates to it, then their shifts and whether it is there.
uniform vec4 maps[9];

vec2 placeIn(int map, vec4 sets) {
  return vec2(dot(maps[map], sets), dot(maps[map + 1], sets)) + maps[map + 2].xy;
}
#endif

#ifdef DISCARD
centroid in vec4 alphaTest;

uniform float stage;
// The depths between which translucent surfaces are drawn, and whether each of the two counts.
uniform highp sampler2D nearer, farther;
uniform bvec2 slab;
#endif

#ifdef OWN_PLANES
centroid in vec4 firstHeights, secondHeights, thirdHeights;
centroid in float planeRule;
#endif

#ifdef LABELS
centroid in vec4 labelColor;

// Another renderer draws the model.
uniform bool onlyLabels;
#endif

void main() {
  // WebGL2 has no primitive id and flat varyings are costly on Metal, so the facet's normal comes from derivatives.
  vec3 normal = cross(dFdx(eyePosition) * 1024.0, dFdy(eyePosition) * 1024.0);
  float size = length(normal);
  normal = size > 0.0 ? normal / size : vec3(0.0, 0.0, 1.0);
  vec4 base = paint.a < 0.0 ? vec4(surfaceColor, 1.0) : paint;

#ifdef MATERIAL
  // It is turned to the side that is seen, whatever the winding or a mirror has made of it.
  size = length(smoothNormal);
  if (size > 0.01 && size < 2.0) normal = smoothNormal / (dot(smoothNormal, normal) < 0.0 ? -size : size);
  vec4 texel = vec4(1.0);
  vec3 emitted = emissive;
#endif

#ifdef TEXTURED
  if (maps[2].z > 0.0) texel = texture(colorMap, placeIn(0, uvs));
  if (maps[8].z > 0.0) emitted *= texture(emissiveMap, placeIn(6, uvs)).rgb;
#endif

#ifdef DISCARD
  float alpha = alphaTest.x;
  bool isBlended = alphaTest.y < -0.5;
#ifdef TEXTURED
  if (maps[5].z > 0.0) texel.a = texture(alphaMap, placeIn(3, uvs)).r;
  // Masks and paint are cut at full size, where a pick is. Mipmaps would also thin distant leaves away.
  if (isBlended && stage <= TRANSLUCENT) alpha *= texel.a;
  else if (isBlended || alphaTest.y > 0.0) {
    if (maps[5].z > 0.0) alpha *= textureLod(alphaMap, placeIn(3, coveredUvs), 0.0).r;
    else if (maps[2].z > 0.0) alpha *= textureLod(colorMap, placeIn(0, coveredUvs), 0.0).a;
  }
#endif
  // A triangle that misses the pixel's centre stays in the slab of its neighbour that has it.
  float depth = gl_FragCoord.z - 0.5 * fwidth(gl_FragCoord.z) - 3e-7;
  if (alpha < (isBlended ? 1.0 / 510.0 : alphaTest.y) || (gl_FrontFacing ? alphaTest.w : -alphaTest.w) < -0.5) discard;
  alpha = alphaTest.z * (isBlended ? alpha : 1.0);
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

#ifdef OWN_PLANES
  // The least height, or by the other rule the greatest.
  vec4 deciding = min(min(firstHeights * planeRule, secondHeights * planeRule), thirdHeights * planeRule);
  if (min(min(deciding.x, deciding.y), min(deciding.z, deciding.w)) * planeRule < 0.0) discard;
#endif

  float key = max(dot(normal, KEY), 0.0);
  float fill = max(dot(normal, vec3(0.80, -0.25, 0.55)), 0.0);
  float light = 0.43 + 0.42 * key + 0.11 * fill + 0.21 * max(normal.z, 0.0);
  color = vec4(base.rgb * mix(1.0, light, shading), 1.0) * base.a;

#ifdef TEXTURED
  // An image has much of its shading in it already.
  light = mix(light, 1.0, 0.25 * maps[2].z);
#endif
#ifdef MATERIAL
  if (paint.a < 0.0 && metalGloss.x > NO_MATERIAL + 0.5) {
    vec3 own = surfaceColor * texel.rgb;
    color.rgb = toSrgb(metalGloss.x < UNLIT + 0.5 ? own : lit(own, normal, light) + emitted) * base.a;
  }
#endif

#ifdef LABELS
  if (paint.a < 0.0) color = mix(onlyLabels ? vec4(0.0) : color, vec4(labelColor.rgb * light, 1.0) * base.a, labelColor.a);
#endif

  if (hatching > 0.0) {
    // Diagonal lines, as in a drawing's section.
    float away = abs(mod(gl_FragCoord.x - gl_FragCoord.y, 10.0 * hatching) - 5.0 * hatching);
    color.rgb *= mix(0.9, 0.62, clamp(0.7 * hatching + 0.5 - away, 0.0, 1.0));
  }
}
