// A small WebGL2 renderer that knows nothing of raypick.

import type { Arrays } from "../models.js";

const VERTEX = `#version 300 es
uniform mat4 matrix;
layout(location = 0) in vec3 position;
out vec3 point;
void main() {
  point = position;
  gl_Position = matrix * vec4(position, 1);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform vec3 color;
in vec3 point;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
  pixel = vec4(color * (0.65 + 0.35 * dot(normal, normalize(vec3(1, 2, 3)))), 1);
}`;

/** All of this goes with a lost context. */
function upload(gl: WebGL2RenderingContext, { positions, indices }: Arrays): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  // biome-ignore lint/correctness/useHookAtTopLevel: it is WebGL's, and no React hook.
  gl.useProgram(program);
  for (const [target, data] of [
    [gl.ARRAY_BUFFER, positions],
    [gl.ELEMENT_ARRAY_BUFFER, indices],
  ] as const) {
    gl.bindBuffer(target, gl.createBuffer());
    gl.bufferData(target, data, gl.STATIC_DRAW);
  }
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  return program;
}

export function createRenderer(canvas: HTMLCanvasElement, mesh: Arrays) {
  const gl = canvas.getContext("webgl2") as WebGL2RenderingContext;
  if (!gl) throw new Error("this browser has no WebGL2");
  let program = upload(gl, mesh);
  let marked: number | undefined;

  /** A perspective view from (0, 0, 4), with its near and far planes at 1 and 9. The shorter side holds the model. */
  function matrix(): number[] {
    const zoom = 3 * Math.min(canvas.width, canvas.height);
    return [zoom / canvas.width, 0, 0, 0, 0, zoom / canvas.height, 0, 0, 0, 0, -1.25, -1, 0, 0, 2.75, 4];
  }

  function draw(): void {
    if (gl.isContextLost()) return;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "matrix"), false, matrix());
    gl.uniform3f(gl.getUniformLocation(program, "color"), 0.45, 0.7, 0.85);
    gl.drawElements(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0);
    if (marked === undefined) return;
    gl.uniform3f(gl.getUniformLocation(program, "color"), 1, 0, 0);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, marked * 3 * mesh.indices.BYTES_PER_ELEMENT);
  }

  function resize(): void {
    canvas.width = Math.max(Math.round(canvas.clientWidth * devicePixelRatio), 1);
    canvas.height = Math.max(Math.round(canvas.clientHeight * devicePixelRatio), 1);
    draw();
  }

  function mark(triangle: number | undefined): void {
    marked = triangle;
    draw();
  }

  // Without this the browser never gives the context back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => {
    program = upload(gl, mesh);
    draw();
  });
  return { matrix, resize, mark };
}
