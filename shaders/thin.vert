// A point as a sprite or, with CAPSULES, a segment as an instance of a strip with a square at each end.
#ifdef CAPSULES
// x is 1 or -1 at an end and twice that beyond it, and y is the side.
layout(location = 0) in vec2 corner;
layout(location = 2) in vec3 start;
layout(location = 3) in vec3 startColor;
layout(location = 4) in vec3 end;
layout(location = 5) in vec3 endColor;
#define NUMBER gl_InstanceID
#else
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 startColor;
#define end start
#define endColor startColor
#define NUMBER gl_VertexID
#endif

uniform mat4 projection;
// The least and the greatest x and y that are in view, from -1 to 1.
uniform vec4 sides;
uniform vec4 clipPlanes[6], ownPlanes[12];
// The object's record, as in `mesh.vert`. Then its material's linear colour, or the paint.
uniform vec4 object[5];
// Half the viewport's size and the radius, in pixels; and 1 where another renderer draws the model.
uniform vec4 screen;
// How many clip planes and own planes there are. Where any own plane keeps a point, a segment may fall in two: then 1
// or 2 for the piece to draw. Last, the first texel of the labels, 0 for an object without any, or -1 for a scene.
uniform ivec4 counts;
// The first element and the step to the next; 1 for paint, and what leads from an element to its bit in `painted`.
uniform ivec4 run;
uniform highp usampler2D labels, painted;

// A sprite's centre. In a capsule, the way from the nearest point of its axis.
out vec2 place;
// The radius, and how far beyond an end the outline begins to be round.
out vec2 shape;
out vec4 ownColor;

// Paint is drawn over the model at exactly its depth.
invariant gl_Position;

// Eight steps of the depth buffer, so that what lies in a surface wins the tie.
const float BIAS = 1.0 / 1048576.0;

uint wordAt(highp usampler2D words, int at) {
  return texelFetch(words, ivec2(at >> 2 & 2047, at >> 13), 0)[at & 3];
}

vec4 toEye(vec3 position) {
  vec4 local = vec4(position - object[3].xyz, 1.0);
  return vec4(dot(object[0], local), dot(object[1], local), dot(object[2], local), 1.0);
}

// Narrows a span of the way from `a` to `b` to what a plane keeps.
void cut(inout vec2 span, vec4 plane, vec4 a, vec4 b) {
  float from = dot(plane, a), to = dot(plane, b);
  if (from < 0.0) span.x = max(span.x, to < 0.0 ? 2.0 : from / (from - to));
  else if (to < 0.0) span.y = min(span.y, from / (from - to));
}

void main() {
  int element = run.x + NUMBER * run.y;
  // What takes no part has the greatest float for its x.
  bool isDrawn = start.x < 3.4e38;
  vec4 label = vec4(0.0);
  if (counts.w >= 0) {
    uint number = counts.w > 0 ? wordAt(labels, counts.w * 4 + element / 2) >> (element % 2 * 16) & 65535u : 0u;
    uint word = wordAt(labels, int(number));
    label = vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / vec4(255.0, 255.0, 255.0, 254.0);
    isDrawn = isDrawn && word >> 24 < 255u;
  }
  if (run.z > 0) isDrawn = isDrawn && (wordAt(painted, (element >> 5) + run.w) >> (element & 31) & 1u) > 0u;

  vec2 span = vec2(0.0, 1.0);
  for (int i = 0; i < counts.y; i++) {
    cut(span, counts.z > 0 ? -ownPlanes[i] : ownPlanes[i], vec4(start, 1.0), vec4(end, 1.0));
  }
  if (counts.z > 0) {
    // So far, the span is what all of them remove.
    if (span.x > span.y) span = vec2(counts.z == 1 ? 0.0 : 2.0, 1.0);
    else span = counts.z == 1 ? vec2(0.0, span.x) : vec2(span.y, 1.0);
    isDrawn = isDrawn && span.x < span.y;
  }
  vec4 a = toEye(start), b = toEye(end);
  for (int i = 0; i < counts.x; i++) cut(span, clipPlanes[i], a, b);
  a = projection * a;
  b = projection * b;
  cut(span, vec4(0.0, 0.0, 1.0, 1.0), a, b);
  cut(span, vec4(0.0, 0.0, -1.0, 1.0), a, b);
  cut(span, vec4(1.0, 0.0, 0.0, -sides.x), a, b);
  cut(span, vec4(0.0, 1.0, 0.0, -sides.y), a, b);
  cut(span, vec4(-1.0, 0.0, 0.0, sides.z), a, b);
  cut(span, vec4(0.0, -1.0, 0.0, sides.w), a, b);

  float radius = screen.z;
  shape = vec2(radius, -1.0);
#ifdef CAPSULES
  vec4 first = a + (b - a) * span.x, last = b + (a - b) * (1.0 - span.y);
  first /= first.w;
  last /= last.w;
  vec2 way = (last.xy - first.xy) * screen.xy;
  // A segment that is seen end on shows its nearer end.
  bool isDot = dot(way, way) < 1e-8;
  if (isDot) first.z = last.z = min(first.z, last.z);
  else shape.y = 1e-3;
  way = isDot ? vec2(1.0, 0.0) : normalize(way);
  place = vec2((corner.x - sign(corner.x)) * (radius + 1.0), corner.y * (radius + float(isDot)));
  vec3 position = corner.x < 0.0 ? first.xyz : last.xyz;
  position.xy += (way * place.x + vec2(-way.y, way.x) * place.y) / screen.xy;
  vec3 color = mix(startColor, endColor, corner.x < 0.0 ? span.x : span.y);
#else
  vec3 position = a.xyz / a.w, color = startColor;
  place = (position.xy + 1.0) * screen.xy;
  // It holds all samples of the pixels whose centres are in the disc.
  gl_PointSize = 2.0 * radius + 1.0;
#endif
  position.z = max(position.z - BIAS, -1.0);
  gl_Position = isDrawn && span.x <= span.y ? vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);

  // A negative colour has been replaced by the mesh's own.
  int rgb = int(object[3].w) - 1;
  if (rgb >= 0) color *= vec3(ivec3(rgb, rgb >> 8, rgb >> 16) & 255) / 255.0;
  vec3 tint = object[4].rgb;
  color *= mix(tint * 12.92, pow(tint, vec3(1.0 / 2.4)) * 1.055 - 0.055, step(0.0031308, tint));
  ownColor = mix(vec4(color, 1.0) * (1.0 - screen.w), vec4(label.rgb, 1.0), label.a);
  ownColor = (run.z > 0 ? vec4(tint, 1.0) : ownColor) * object[4].a;
}
