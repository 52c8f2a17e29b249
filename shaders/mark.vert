// Each instance is a rectangle around a line with round ends, in window coordinates.
layout(location = 0) in vec2 corner;
layout(location = 2) in vec4 ends;
layout(location = 3) in vec2 radii;
layout(location = 4) in vec4 paint;

uniform vec2 viewport;

// From the middle of the line: along it, then across it.
out vec2 offset;
// Half the length, the outer radius and the inner radius.
out vec3 shape;
out vec4 markColor;

void main() {
  vec2 run = (ends.zw - ends.xy) * 0.5;
  float halfLength = length(run);
  vec2 along = halfLength > 0.0 ? run / halfLength : vec2(1.0, 0.0);
  offset = corner * (vec2(halfLength, 0.0) + radii.x + 1.0);
  shape = vec3(halfLength, radii);
  markColor = paint;
  vec2 window = ends.xy + run + along * offset.x + vec2(-along.y, along.x) * offset.y;
  gl_Position = vec4(window / viewport * 2.0 - 1.0, 0.0, 1.0);
}
