// Runs in the test page: renderers for `Widget.over` to lie over. Each sets `canvas`, `widget`, `scene`, `events` and
// `heard`, which lists the types of the events that reach the host's own listeners.

const HEARD =
  "pointerdown pointermove pointerup mousedown mousemove mouseup click touchstart touchmove touchend wheel keydown";

async function cover(canvas, options) {
  const heard = [];
  for (const type of HEARD.split(" ")) canvas.addEventListener(type, () => heard.push(type));
  window.pageBefore = document.body.outerHTML;
  const widget = Widget.over(canvas, { selectionColor: "red", ...options });
  const events = { pick: [], hover: [], select: [], distance: [], camera: [] };
  for (const [type, log] of Object.entries(events)) {
    widget.addEventListener(type, ({ detail }) => log.push({ ...detail, source: detail.source?.type }));
  }
  Object.assign(window, { canvas, widget, scene: widget.scene, events, heard });
  await frames();
}

export const overlay = () => window.canvas.getRootNode().querySelector("canvas[aria-hidden]");

/**
 * three.js with OrbitControls shows -2 to 2 on a canvas of 200 px. Object 0 is a green square from -1 to 1, and object 1
 * a small blue one before it, about (0.5, 0.5).
 */
export async function overThree({ controlsOnParent, ...options } = {}) {
  const [THREE, { OrbitControls }, { link, viewOf }] = await Promise.all([
    import("three"),
    import("/three/examples/jsm/controls/OrbitControls.js"),
    import("/dist/three.js"),
  ]);
  const canvas = makeCanvas("", document.body.appendChild(document.createElement("div")));
  const renderer = new THREE.WebGLRenderer({ canvas, preserveDrawingBuffer: true });
  renderer.setSize(200, 200);
  const square = (side, color) =>
    new THREE.Mesh(new THREE.PlaneGeometry(side, side), new THREE.MeshBasicMaterial({ color }));
  const world = new THREE.Scene().add(square(2, "lime"), square(0.4, "blue"));
  world.children[1].position.set(0.45, 0.45, 0.5);
  const camera = new THREE.PerspectiveCamera(FRONT.fov, 1, 0.1, 100).translateZ(5);
  const controls = new OrbitControls(camera, controlsOnParent ? canvas.parentNode : canvas);
  const linked = await link(world);
  const render = () => {
    renderer.render(world, camera);
    widget.view = viewOf(camera, renderer);
  };
  renderer.render(world, camera);
  controls.addEventListener("change", render);
  Object.assign(window, { renderer, camera, controls, world, render });
  await cover(canvas, { scene: linked.scene, view: viewOf(camera, renderer), ...options });
}

const SHADERS = {
  VERTEX_SHADER: `uniform mat4 view, projection; attribute vec3 position;
    void main() { gl_Position = projection * view * vec4(position, 1); }`,
  FRAGMENT_SHADER: "precision highp float; uniform vec3 color; void main() { gl_FragColor = vec4(color, 1); }",
};

/** The same two squares in WebGL 1, where the near one is drawn last. */
export async function overRaw({ style, parent, buffer = [200, 200], view, ...options } = {}) {
  const canvas = Object.assign(makeCanvas(style, parent), { width: buffer[0], height: buffer[1] });
  const gl = canvas.getContext("webgl", { preserveDrawingBuffer: true });
  const program = gl.createProgram();
  for (const [type, source] of Object.entries(SHADERS)) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  // biome-ignore lint/correctness/useHookAtTopLevel: it is WebGL's, and no React hook.
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);

  const square = (low, high, z) =>
    new Float32Array([low, low, z, high, low, z, high, high, z, low, low, z, high, high, z, low, high, z]);
  const [scene, squares] = [new Scene(), [square(-1, 1, 0), square(0.25, 0.65, 0.5)]];
  for (const positions of squares) scene.add({ positions });
  window.paintHost = ({ view = placement([0, 0, 0]), projection, viewport }) => {
    gl.viewport(...viewport);
    gl.clearColor(0, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "view"), false, view);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "projection"), false, projection);
    for (const [at, positions] of squares.entries()) {
      gl.uniform3f(gl.getUniformLocation(program, "color"), 0, 1 - at, at);
      gl.bufferData(gl.ARRAY_BUFFER, positions, gl.STATIC_DRAW);
      gl.drawArrays(gl.TRIANGLES, 0, 6);
    }
  };
  const front = { view: lookAt([0, 0, 5], [0, 0, 0]), projection: perspective(FRONT.fov, 1, 1, 9) };
  const shown = { ...front, viewport: [0, 0, ...buffer], ...view };
  paintHost(shown);
  await cover(canvas, { scene, view: shown, ...options });
}
