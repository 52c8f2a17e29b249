uniform sampler2D layer;

out vec4 color;

#ifdef CONTRAST
// What lies under the paint, and 1 for each of the two that is on the screen.
uniform sampler2D model, highlights;
uniform vec2 areShown;
// 1 where another renderer draws the model, in colours that are not known here.
uniform float isHosted;
// A CSS pixel, in pixels; and 1 or -1 for the way that the stripes lean.
uniform vec2 stripes;

const vec4 GREY = vec4(0.6, 0.6, 0.6, 1.0);

float chromaOf(vec3 rgb) {
  return max(rgb.r, max(rgb.g, rgb.b)) - min(rgb.r, min(rgb.g, rgb.b));
}

// How much the paint could be taken for the surface under it in another light, from 0 to 1.
float likenessOf(vec3 own, vec4 under) {
  vec3 surface = under.rgb / max(under.a, 1e-3);
  float light = clamp(dot(own, surface) / max(dot(surface, surface), 1e-3), 0.6, 1.8);
  // A pale tint shows on grey, where a strong colour would hide so small a change.
  float enough = max(0.55 * chromaOf(own), min(0.1 + chromaOf(surface), 0.4));
  return smoothstep(0.0, 0.3, 1.0 - distance(own, surface * light) / enough) * min(under.a * 2.0, 1.0);
}

ivec2 inPicture(ivec2 pixel) {
  return clamp(pixel, ivec2(0), textureSize(layer, 0) - 1);
}

float paintAround(ivec2 pixel, int reach) {
  ivec2 low = inPicture(pixel - reach), high = inPicture(pixel + reach);
  float left = max(texelFetch(layer, low, 0).a, texelFetch(layer, ivec2(low.x, high.y), 0).a);
  float right = max(texelFetch(layer, high, 0).a, texelFetch(layer, ivec2(high.x, low.y), 0).a);
  return min(max(left, right) * 1.4, 1.0);
}

// Moves `paint` and its `place` to a neighbour that has more of it.
void tryNeighbour(ivec2 neighbour, inout vec4 paint, inout ivec2 place) {
  neighbour = inPicture(neighbour);
  vec4 there = texelFetch(layer, neighbour, 0);
  if (there.a > paint.a) {
    paint = there;
    place = neighbour;
  }
}
#endif

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = texelFetch(layer, pixel, 0);
#ifdef CONTRAST
  int width = int(stripes.x);
  float cover = color.a;
  vec4 paint = color;
  ivec2 place = pixel;
#ifndef OUTLINE
  tryNeighbour(pixel + ivec2(width, 0), paint, place);
  tryNeighbour(pixel - ivec2(width, 0), paint, place);
  tryNeighbour(pixel + ivec2(0, width), paint, place);
  tryNeighbour(pixel - ivec2(0, width), paint, place);
#endif
  if (paint.a > 0.0) {
    vec4 under = texelFetch(highlights, place, 0) * areShown.y;
    under += texelFetch(model, place, 0) * areShown.x * (1.0 - under.a);
    vec3 own = paint.rgb / paint.a;
    vec4 other = vec4(dot(own, vec3(0.3, 0.6, 0.1)) < 0.5 ? mix(own, vec3(1.0), 0.65) : own * own * own * 0.7, 1.0);
    float likeness = likenessOf(own, under), unknown = isHosted * (1.0 - under.a);
#ifdef OUTLINE
    // A grey base calms a busy texture.
    color += GREY * cover * (1.0 - cover);
#endif
    int band = (pixel.x + int(stripes.y) * pixel.y + 65536) / (2 * width);
    if (band % 4 == 0) {
      float strength = min(cover * 1.4, 1.0);
      // Stripes of a grey base hardly show on a host that is grey itself.
      color += GREY * (1.0 - color.a) * unknown * strength;
      color = mix(color, other, likeness * strength);
    }
    // Beside points and lines the background shows, which may be light or dark.
    if (band % 2 == 1) other.rgb = mix(own * 0.2, other.rgb, max(texelFetch(model, pixel, 0).a, isHosted));
    // A rim shows what is too small for stripes. Either it or the paint differs from whatever a host has drawn.
    color = mix(color, other, max(likeness, unknown) * min(paint.a * 1.4, 1.0) * (1.0 - cover / paint.a));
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
