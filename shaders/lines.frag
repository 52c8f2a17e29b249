// Widens a layer of lines, which GL draws one pixel wide.
uniform sampler2D layer;
// In pixels.
uniform float width;

out vec4 color;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(layer, 0) - 1;
  int reach = int(ceil(width * 0.5 - 0.5));
  color = vec4(0.0);
  for (int y = -reach; y <= reach; y++) {
    for (int x = -reach; x <= reach; x++) {
      vec2 cover = min(width * 0.5 + 0.5 - abs(vec2(x, y)), 1.0);
      color += texelFetch(layer, clamp(pixel + ivec2(x, y), ivec2(0), last), 0) * (cover.x * cover.y);
    }
  }
  // A line crosses the square in so many pixels, and keeps its strength.
  color /= max(width, color.a);
}
