uniform sampler2D layer, model;
// A CSS pixel, in pixels.
uniform int width;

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
#ifdef STRIPES
  float cover = color.a;
  if (cover > 0.0) {
    vec3 own = color.rgb / cover;
#ifdef OUTLINE
    // A grey base calms a busy texture.
    color += vec4(0.6, 0.6, 0.6, 1.0) * cover * (1.0 - cover);
#endif
    if ((pixel.x + pixel.y) / (2 * width) % 4 == 0) {
      vec4 under = texelFetch(model, pixel, 0);
      float likeness = 1.0 - smoothstep(0.2, 0.35, distance(vec4(own, 1.0), under));
      vec3 other = dot(own, vec3(0.3, 0.6, 0.1)) < 0.5 ? vec3(0.5) + own * 0.5 : own * own * own * 0.7;
      color = mix(color, vec4(other, 1.0), likeness * min(cover * 1.4, 1.0));
    }
  }
#endif
#ifdef OUTLINE
  if (cover >= 0.25) return;
  // A light line and a dark one: one of them shows on anything.
  float inner = paintAround(pixel, width);
  vec4 lines = vec4(inner) + vec4(0.0, 0.0, 0.0, 0.7 * paintAround(pixel, 2 * width) * (1.0 - inner));
  color += lines * (1.0 - color.a) * (1.0 - cover * 4.0);
#endif
}
