layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexColor;
// Per instance. The pivot is the part of the object nearest the camera: taking it off first keeps far-off
// coordinates steady, since the rows were combined in f64 about it.
layout(location = 2) in vec4 rowX;
layout(location = 3) in vec4 rowY;
layout(location = 4) in vec4 rowZ;
layout(location = 5) in vec3 pivot;
layout(location = 6) in vec3 objectColor;

uniform mat4 projection;

out vec3 eyePosition;
// At a pixel's centre, a sliver's position may lie far outside the sliver, and so across a clip plane.
centroid out vec3 coveredPosition;
centroid out vec3 surfaceColor;
// Paint is drawn over the model at exactly its depth.
invariant gl_Position;

void main() {
  vec4 local = vec4(position - pivot, 1.0);
  eyePosition = vec3(dot(rowX, local), dot(rowY, local), dot(rowZ, local));
  coveredPosition = eyePosition;
  surfaceColor = vertexColor * objectColor;
  gl_Position = projection * vec4(eyePosition, 1.0);
}
