layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexColor;
// Per vertex in a pool, and otherwise per instance.
layout(location = 2) in float record;

// Four texels for each object: three rows of its matrix, then its pivot and colour.
uniform highp sampler2D records;
// The records lead to the eye space of a recent camera, the anchor.
uniform mat4 eyeFromAnchor, projection;
uniform bool isCap;

out vec3 eyePosition;
// At a pixel's centre, a sliver's position may lie far outside the sliver, and so across a clip plane.
centroid out vec3 coveredPosition;
centroid out vec3 surfaceColor;

ivec2 placeOf(float record) {
  return ivec2((int(record) & 511) * 4, int(record) >> 9);
}

#ifdef TEXTURED
layout(location = 6) in vec2 uv;
layout(location = 7) in vec2 secondUv;

out vec4 uvs;
// Beyond a triangle's side an image may wrap round, and would line a cut-out with specks.
centroid out vec4 coveredUvs;
#endif

#ifdef MATERIAL
layout(location = 5) in vec3 vertexNormal;
layout(location = 8) in float vertexAlpha;
layout(location = 9) in float material;

// Laid out as `records`. `materials.rs` says what the texels hold.
uniform highp sampler2D materials;
// Three texels in place of the object's. Then a range, and which it is of: the materials to draw with those texels, or
// the records of the object's list of materials.
uniform vec4 given[4];
uniform float stage;

centroid out vec3 smoothNormal;
centroid out vec3 emissive;
// How metallic it is, or UNLIT or NO_MATERIAL; and how glossy. With a material, `surfaceColor` is linear.
centroid out vec2 metalGloss;
#ifdef DISCARD
// The alpha, the cutoff, the opacity, and the winding that is drawn or 0 for both.
centroid out vec4 alphaTest;
#endif

vec3 toLinear(vec3 srgb) {
  return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

// Returns whether the vertex is drawn in this stage.
bool applyMaterial(ivec2 own, mat3 linear, bool isReplaced) {
  ivec2 at = given[3].w > 0.0 ? placeOf(min(given[3].x + material, given[3].y)) : own;
  bool isGiven = given[3].z > 0.0;
  vec4 tint = isGiven ? given[0] : texelFetch(materials, at, 0);
  vec4 light = isGiven ? given[1] : texelFetch(materials, at + ivec2(1, 0), 0);
  emissive = isCap ? vec3(0.0) : light.rgb;
  metalGloss = vec2(isReplaced ? NO_MATERIAL : tint.w, light.w);
  if (metalGloss.x != NO_MATERIAL) surfaceColor = toLinear(surfaceColor) * tint.rgb;

  vec3 sizes = abs(linear[0]) + abs(linear[1]) + abs(linear[2]);
  linear /= sizes.x + sizes.y + sizes.z;
  vec3 normal = vertexNormal * mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
  smoothNormal = dot(normal, normal) > 0.0 ? normalize(normal) : vec3(0.0);
#ifdef TEXTURED
  uvs = vec4(uv, secondUv);
  coveredUvs = uvs;
#endif
  bool isDrawn = !isGiven || (material >= given[3].x && material <= given[3].y);

#ifdef DISCARD
  alphaTest = isGiven ? given[2] : texelFetch(materials, at + ivec2(2, 0), 0);
  vec2 state = texelFetch(materials, own + ivec2(3, 0), 0).xy;
  alphaTest.zw = vec2(alphaTest.z * state.y, stage == LINES ? 0.0 : state.x * sign(determinant(linear)));
  if (isCap) alphaTest = vec4(1.0, 0.0, 1.0, 0.0);
  bool isBlended = alphaTest.y < -0.5;
  bool mayBeSolid = alphaTest.z * (isBlended ? alphaTest.x : 1.0) >= SOLID;
  alphaTest.x *= vertexAlpha;
  isDrawn = isDrawn && (stage == SOLIDS ? mayBeSolid : stage != TRANSLUCENT || isBlended || !mayBeSolid);
#endif
  return isDrawn;
}
#endif

#ifdef OWN_PLANES
// Over each of the object's own planes. A plane that it lacks decides nothing.
centroid out vec4 firstHeights, secondHeights, thirdHeights;
// 1 where all of them must keep a point, and -1 where any one will do.
centroid out float planeRule;

void applyOwnPlanes(ivec2 own) {
  vec2 place = texelFetch(materials, own + ivec2(3, 0), 0).zw;
  planeRule = place.y < 0.0 ? -1.0 : 1.0;
  mat3x4 heights = mat3x4(vec4(planeRule), vec4(planeRule), vec4(planeRule));
  for (int i = 0; i < 12; i++) {
    if (float(i) >= abs(place.y)) break;
    vec4 plane = texelFetch(materials, placeOf(place.x + float(i / 4)) + ivec2(i % 4, 0), 0);
    heights[i / 4][i % 4] = dot(plane, vec4(position, 1.0));
  }
  firstHeights = heights[0];
  secondHeights = heights[1];
  thirdHeights = heights[2];
}
#endif

#ifdef LABELS
// `labels.rs` says what it holds.
uniform highp usampler2D labels;
uniform bool areCopies;
uniform float shading;

centroid out vec4 labelColor;

uvec4 labelTexel(uint at) {
  return texelFetch(labels, ivec2(at & 2047u, at >> 11), 0);
}

// Returns whether the vertex is drawn.
bool applyLabel() {
  uvec4 own = labelTexel(16384u + uint(record));
  uint label = 0u, triangle = (uint(gl_VertexID) - own.y) / 3u;
  if (own.x > 0u) label = labelTexel(own.x + triangle / 8u)[triangle / 2u % 4u] >> (triangle % 2u * 16u) & 65535u;
  uint word = isCap || (areCopies && own.x > 0u) ? 0u : labelTexel(label / 4u)[label % 4u];
  labelColor = vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / vec4(255.0, 255.0, 255.0, 254.0);
  return word >> 24 < 255u;
}
#endif

// Paint is drawn over the model at exactly its depth.
invariant gl_Position;

void main() {
  ivec2 at = placeOf(record);
  vec4 last = texelFetch(records, at + ivec2(3, 0), 0);
  // The pivot is the part of the object nearest the anchor: taking it off first keeps far-off coordinates steady,
  // since the rows were combined in f64 about it.
  vec4 local = vec4(position - last.xyz, 1.0);
  vec4 x = texelFetch(records, at, 0);
  vec4 y = texelFetch(records, at + ivec2(1, 0), 0);
  vec4 z = texelFetch(records, at + ivec2(2, 0), 0);
  eyePosition = (eyeFromAnchor * vec4(dot(x, local), dot(y, local), dot(z, local), 1.0)).xyz;
  coveredPosition = eyePosition;
  int color = int(abs(last.w)) - 1;
  // A negative colour has been replaced by the mesh's own, which a cap does not have.
  surfaceColor = vertexColor * (last.w < 0.0 && !isCap ? vec3(1.0) : vec3(ivec3(color, color >> 8, color >> 16) & 255) / 255.0);
#ifdef MATERIAL
  mat3 linear = mat3(x.xyz, y.xyz, z.xyz) * transpose(mat3(eyeFromAnchor));
  if (!applyMaterial(at, linear, last.w < 0.0 && !isCap)) color = -1;
#endif
#ifdef LABELS
  bool isShown = applyLabel();
  if (!isShown) color = -1;
#endif
#ifdef OWN_PLANES
  applyOwnPlanes(at);
#endif
  // An object without a colour is hidden or removed.
  gl_Position = color < 0 ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(eyePosition, 1.0);
#ifdef LABELS
  // A line along a seam has its ends on two triangles. This shrinks it to the end that is shown.
  if (!isShown && shading == 0.0) gl_Position = vec4(0.0);
#endif
}
