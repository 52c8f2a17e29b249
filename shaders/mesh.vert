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
// Paint is drawn over the model at exactly its depth.
invariant gl_Position;

void main() {
  ivec2 at = ivec2((int(record) & 511) * 4, int(record) >> 9);
  vec4 last = texelFetch(records, at + ivec2(3, 0), 0);
  // The pivot is the part of the object nearest the camera: taking it off first keeps far-off coordinates steady,
  // since the rows were combined in f64 about it.
  vec4 local = vec4(position - last.xyz, 1.0);
  eyePosition = vec3(
    dot(texelFetch(records, at, 0), local),
    dot(texelFetch(records, at + ivec2(1, 0), 0), local),
    dot(texelFetch(records, at + ivec2(2, 0), 0), local));
  coveredPosition = eyePosition;
  int color = int(abs(last.w)) - 1;
  // A negative colour has been replaced by the mesh's own, which a cap does not have.
  surfaceColor = vertexColor * (last.w < 0.0 && !isCap ? vec3(1.0) : vec3(ivec3(color, color >> 8, color >> 16) & 255) / 255.0);
  // An object without a colour is hidden, removed or out of view.
  gl_Position = color < 0 ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(eyePosition, 1.0);
}
