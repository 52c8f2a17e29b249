// Eye-dome lighting (Boucheny 2009): the share of its colour that a pixel keeps, by how steeply its neighbours rise over it.
uniform highp sampler2D depths;
uniform mat4 unprojection;
// In pixels.
uniform float reach;

out vec4 color;

float depthAt(vec2 pixel) {
  return texelFetch(depths, clamp(ivec2(pixel), ivec2(0), textureSize(depths, 0) - 1), 0).r;
}

vec3 toEye(vec2 pixel, float depth) {
  vec4 eye = unprojection * vec4(vec3(pixel / vec2(textureSize(depths, 0)), depth) * 2.0 - 1.0, 1.0);
  return eye.xyz / eye.w;
}

void main() {
  vec2 pixel = gl_FragCoord.xy, way = vec2(reach, 0.0);
  float depth = depthAt(pixel), slopes = 0.0;
  vec3 own = toEye(pixel, depth);
  float run = distance(toEye(pixel + way, depth), own);
  for (int i = 0; i < 8; i++) {
    // The margin is for the depth buffer's own steps.
    float other = depthAt(pixel + way) + 2e-7;
    if (other < depth) slopes += min(abs(toEye(pixel, other).z - own.z) / run, 6.0);
    way = vec2(way.x - way.y, way.x + way.y) * 0.7071;
  }
  color = vec4(vec3(mix(0.45, 1.0, exp(-0.17 * slopes))), 1.0);
}
