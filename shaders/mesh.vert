layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexColor;
// Per vertex in a pool, and otherwise per instance.
layout(location = 2) in float record;

// Four texels for each object: three rows of its matrix, then its pivot and colour.
uniform highp sampler2D records;
uniform mat4 projection;
uniform bool isCap;

out vec3 eyePosition;
// At a pixel's centre, a sliver's position may lie far outside the sliver, and so across a clip plane.
centroid out vec3 coveredPosition;
centroid out vec3 surfaceColor;

#ifdef FINISHED
layout(location = 5) in vec3 vertexNormal;
layout(location = 6) in vec2 uv;
layout(location = 7) in vec2 secondUv;
layout(location = 8) in float vertexAlpha;
layout(location = 9) in float material;

// Laid out as `records`. `finish.rs` says what the texels hold.
uniform highp sampler2D finishes;
// Three texels in place of the object's, then the least and the greatest material to draw, and whether any of it counts.
uniform vec4 given[4];
uniform float stage;

out vec4 uvs;
// Beyond a triangle's side an image may wrap round, and would line a cut-out with specks.
centroid out vec4 coveredUvs;
centroid out vec3 smoothNormal;
centroid out vec4 tint;
centroid out vec4 glow;
centroid out vec4 finish;
// The winding that is drawn, or 0 for both.
centroid out float winding;

// Returns whether the vertex is drawn in this stage.
bool dress(ivec2 at, mat3 turn, bool isReplaced) {
  bool isGiven = given[3].z > 0.0;
  tint = isGiven ? given[0] : texelFetch(finishes, at, 0);
  glow = isGiven ? given[1] : texelFetch(finishes, at + ivec2(1, 0), 0);
  finish = isGiven ? given[2] : texelFetch(finishes, at + ivec2(2, 0), 0);
  vec2 state = texelFetch(finishes, at + ivec2(3, 0), 0).xy;
  if (isCap) {
    state = vec2(0.0, 1.0);
    finish.zw = vec2(-0.1, 1.0);
    glow.rgb = vec3(0.0);
  }
  if (isReplaced) glow.w = 0.0;
  finish.w *= state.y;

  vec3 sizes = abs(turn[0]) + abs(turn[1]) + abs(turn[2]);
  turn /= sizes.x + sizes.y + sizes.z;
  vec3 normal = vertexNormal * mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
  smoothNormal = dot(normal, normal) > 0.0 ? normalize(normal) : vec3(0.0);
  winding = stage == LINES ? 0.0 : state.x * sign(determinant(turn));
  uvs = vec4(uv, secondUv);
  coveredUvs = uvs;

  bool isBlended = finish.z < -0.5;
  bool mayBeSolid = finish.w * (isBlended ? tint.a : 1.0) >= SOLID;
  tint.a *= vertexAlpha;
  if (isGiven && (material < given[3].x || material > given[3].y)) return false;
  return stage == SOLIDS ? mayBeSolid : stage != TRANSLUCENT || isBlended || !mayBeSolid;
}
#endif

// Paint is drawn over the model at exactly its depth.
invariant gl_Position;

void main() {
  ivec2 at = ivec2((int(record) & 511) * 4, int(record) >> 9);
  vec4 last = texelFetch(records, at + ivec2(3, 0), 0);
  // The pivot is the part of the object nearest the camera: taking it off first keeps far-off coordinates steady,
  // since the rows were combined in f64 about it.
  vec4 local = vec4(position - last.xyz, 1.0);
  vec4 x = texelFetch(records, at, 0);
  vec4 y = texelFetch(records, at + ivec2(1, 0), 0);
  vec4 z = texelFetch(records, at + ivec2(2, 0), 0);
  eyePosition = vec3(dot(x, local), dot(y, local), dot(z, local));
  coveredPosition = eyePosition;
  int color = int(abs(last.w)) - 1;
  // A negative colour has been replaced by the mesh's own, which a cap does not have.
  surfaceColor = vertexColor * (last.w < 0.0 && !isCap ? vec3(1.0) : vec3(ivec3(color, color >> 8, color >> 16) & 255) / 255.0);
#ifdef FINISHED
  if (!dress(at, mat3(x.xyz, y.xyz, z.xyz), last.w < 0.0 && !isCap)) color = -1;
#endif
  // An object without a colour is hidden, removed or out of view.
  gl_Position = color < 0 ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(eyePosition, 1.0);
}
