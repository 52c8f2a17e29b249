in vec2 offset;
in vec3 shape;
in vec4 markColor;

out vec4 color;

void main() {
  float away = length(vec2(max(abs(offset.x) - shape.x, 0.0), offset.y));
  float cover = clamp(min(shape.y - away, away - shape.z) + 0.5, 0.0, 1.0);
  color = vec4(markColor.rgb, 1.0) * markColor.a * cover;
}
