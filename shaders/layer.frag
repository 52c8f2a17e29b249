uniform sampler2D layer, model;
// The width in pixels of each line round paint that must stand out from textures. Otherwise 0.
uniform int outline;

out vec4 color;

float paintAround(ivec2 pixel, int reach) {
  ivec2 low = max(pixel - reach, 0), high = min(pixel + reach, textureSize(layer, 0) - 1);
  float left = max(texelFetch(layer, low, 0).a, texelFetch(layer, ivec2(low.x, high.y), 0).a);
  float right = max(texelFetch(layer, high, 0).a, texelFetch(layer, ivec2(high.x, low.y), 0).a);
  return min(max(left, right) * 1.4, 1.0);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texelFetch(layer, pixel, 0);
  if (outline == 0) return;

  float cover = color.a;
  if (cover > 0.0) {
    vec3 own = color.rgb / cover;
    // A grey undercoat calms a busy texture, and stripes tell paint from a surface of its own colour.
    color += vec4(0.6, 0.6, 0.6, 1.0) * cover * (1.0 - cover);
    float likeness = 1.0 - smoothstep(0.25, 0.45, distance(own, texelFetch(model, pixel, 0).rgb));
    vec3 stripe = vec3(dot(own, vec3(0.3, 0.6, 0.1)) < 0.5);
    if ((pixel.x + pixel.y) / outline % 8 < 2) color = mix(color, vec4(stripe, 1.0), 0.6 * likeness * cover);
  }
  // A light line and a dark one: one of them shows on anything.
  float inner = paintAround(pixel, outline);
  vec4 lines = vec4(inner) + vec4(0.0, 0.0, 0.0, 0.7 * paintAround(pixel, 2 * outline) * (1.0 - inner));
  color += lines * (1.0 - color.a) * max(1.0 - cover * 4.0, 0.0);
}
