// Runs in the test page. Draws triangle ids on the GPU with a widget's view, and compares each pixel with `pick`.

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
uniform mat4 modelView, projection;
uniform int firstId;
flat out int id;
void main() {
  id = firstId + gl_VertexID / 3;
  gl_Position = projection * (modelView * vec4(position, 1.0));
}`;
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
flat in highp int id;
out vec4 color;
void main() { color = vec4(id & 255, (id >> 8) & 255, id >> 16, 0) / 255.0; }`;
/** A few steps of a 24-bit depth buffer, for the f32 arithmetic before it. */
const DEPTH_STEP = 2 ** -21;

const AXES = [0, 1, 2, 3];
const apply = (matrix, vector) =>
  AXES.map((row) => AXES.reduce((sum, at) => sum + matrix[at * 4 + row] * vector[at], 0));
const multiply = (a, b) => AXES.flatMap((column) => apply(a, b.slice(column * 4, column * 4 + 4)));

/** Each object's corners about its first vertex, so that far-off doubles fit f32. Id 0 is the background. */
function partsOf(scene, { view }) {
  let nextId = 1;
  return scene.objects().map(({ id, transform, triangles }) => {
    const { positions, indices } = scene.geometry(id);
    const corners = Float64Array.from({ length: triangles * 9 }, (_, at) => {
      return positions[indices[Math.floor(at / 3)] * 3 + (at % 3)] - positions[at % 3];
    });
    const shift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...positions.subarray(0, 3), 1];
    nextId += triangles;
    return { id, corners, firstId: nextId - triangles, modelView: multiply(view, multiply(transform, shift)) };
  });
}

function drawIds(parts, { projection, viewport: [, , width, height] }) {
  const gl = Object.assign(document.createElement("canvas"), { width, height }).getContext("webgl2");
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  for (const [format, attachment] of [
    [gl.RGBA8, gl.COLOR_ATTACHMENT0],
    [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
  ]) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  // biome-ignore lint/correctness/useHookAtTopLevel: this is WebGL, not a React hook.
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
  gl.uniformMatrix4fv(gl.getUniformLocation(program, "projection"), false, projection);
  for (const { corners, firstId, modelView } of parts) {
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(corners), gl.STATIC_DRAW);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "modelView"), false, modelView);
    gl.uniform1i(gl.getUniformLocation(program, "firstId"), firstId);
    gl.drawArrays(gl.TRIANGLES, 0, corners.length / 3);
  }
  const ids = new Uint32Array(width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(ids.buffer));
  const step = 2 ** -gl.getParameter(gl.SUBPIXEL_BITS);
  gl.getExtension("WEBGL_lose_context").loseContext();
  return { ids, step };
}

function windowCorners(parts, id, { projection, viewport: [, , width, height] }) {
  const { corners, firstId, modelView } = parts.findLast((part) => part.firstId <= id);
  return [0, 3, 6].map((offset) => {
    const start = (id - firstId) * 9 + offset;
    const [x, y, z, w] = apply(projection, apply(modelView, [...corners.subarray(start, start + 3), 1]));
    return [((x / w + 1) * width) / 2, ((y / w + 1) * height) / 2, (z / w + 1) / 2];
  });
}

function distanceToEdge(corners, x, y) {
  const distances = corners.map(([fromX, fromY], side) => {
    const [runX, runY] = [corners[(side + 1) % 3][0] - fromX, corners[(side + 1) % 3][1] - fromY];
    const along = Math.min(1, Math.max(0, ((x - fromX) * runX + (y - fromY) * runY) / (runX ** 2 + runY ** 2)));
    return Math.hypot(fromX + runX * along - x, fromY + runY * along - y);
  });
  return Math.min(...distances);
}

/** Whether moving each triangle by the sub-pixel step could swap their order at this point. */
function isDepthTie(triangles, x, y, step) {
  const [first, second] = triangles.map(([a, b, c]) => {
    const [normalX, normalY, normalZ] = cross(subtract(b, a), subtract(c, a));
    const depth = a[2] - (normalX * (x - a[0]) + normalY * (y - a[1])) / normalZ;
    return { depth, slope: Math.hypot(normalX, normalY) / Math.abs(normalZ) };
  });
  return (
    second !== undefined && Math.abs(first.depth - second.depth) <= DEPTH_STEP + (first.slope + second.slope) * step
  );
}

/** Counts the pixels that show a triangle, and by its cause each one where the pick differs. `shift` spoils the picks. */
export function comparePicksWithIds({ scene, view }, shift = 0) {
  const parts = partsOf(scene, view);
  const { ids, step } = drawIds(parts, view);
  const counts = { covered: 0, onEdge: 0, tied: 0, unexplained: 0, step };
  ids.forEach((drawn, place) => {
    const [x, y] = [(place % view.viewport[2]) + 0.5, Math.floor(place / view.viewport[2]) + 0.5];
    const hit = scene.pick(x + shift, y, view);
    const picked = hit ? parts.find(({ id }) => id === hit.object).firstId + hit.triangle : 0;
    if (drawn) counts.covered++;
    if (picked === drawn) return;
    const triangles = [drawn, picked].filter(Boolean).map((id) => windowCorners(parts, id, view));
    if (triangles.some((corners) => distanceToEdge(corners, x, y) <= step)) counts.onEdge++;
    else if (isDepthTie(triangles, x, y, step)) counts.tied++;
    else counts.unexplained++;
  });
  return counts;
}

/** Paints every third triangle alike, and checks each pixel of the widget's own that lies wholly on one triangle. */
export async function comparePicksWithPaint(widget) {
  const COLORS = ["red", "blue", "yellow"];
  const { scene } = widget;
  COLORS.forEach((color, remainder) => {
    const set = scene.objects().map(({ id, triangles }) => ({
      object: id,
      triangles: [...Array(triangles).keys()].filter((triangle) => (triangle + id) % 3 === remainder),
    }));
    widget.highlight(color, set, color);
  });
  await frames();
  return comparePicksWithColors(widget, (hit) => COLORS[(hit.triangle + hit.object) % 3]);
}

/** `colorOf` names the colour that a hit should have. */
export function comparePicksWithColors({ scene, view }, colorOf) {
  const [data, [, , width, height]] = [picture(), view.viewport];
  const across = width + 1;
  const corners = Array.from({ length: across * (height + 1) }, (_, at) =>
    scene.pick(at % across, Math.floor(at / across), view),
  );
  const counts = { painted: 0, wrong: 0 };
  for (let place = 0; place < width * height; place++) {
    const [x, y] = [place % width, height - 1 - Math.floor(place / width)];
    const [hit, ...around] = [0, 1, across, across + 1].map((step) => corners[y * across + x + step]);
    if (around.some((other) => other?.object !== hit?.object || other?.triangle !== hit?.triangle)) continue;
    const shown = [...data.subarray(place * 4, place * 4 + 4)];
    if (hit) counts.painted++;
    // A sliver, or the tip of another triangle, can lie between the corners.
    const isWhole = () =>
      Array.from({ length: 64 }, (_, at) =>
        scene.pick(x + ((at % 8) + 0.5) / 8, y + ((at >> 3) + 0.5) / 8, view),
      ).every((other) => other?.object === hit?.object && other?.triangle === hit?.triangle);
    // The tip of a silhouette can reach one sample of a pixel and none of its corners.
    if ((hit ? nameOf(shown) !== colorOf(hit) : shown[3] > 128) && isWhole()) counts.wrong++;
  }
  return counts;
}

/**
 * For scenes with points and lines. Counts the pixels of each primitive, and those that show another colour than the
 * pick at their centre should. A pixel that a straight side crosses is multisampled, and so is left out. A point's
 * rim is not: only a hair's breadth is, for rounding.
 */
export function comparePicksAtCentres({ scene, view }, colorOf, filter) {
  const [data, [, , width, height], objects] = [picture(), view.viewport, scene.objects()];
  const primitives = new Map(objects.map(({ id, primitive }) => [id, primitive]));
  // A scene's picks take sizes in the buffer's pixels.
  const scaleSizes = (factor) => {
    for (const { id, size } of objects) if (size) scene.update(id, { size: size * factor });
  };
  scaleSizes(devicePixelRatio);
  const pick = (x, y) => scene.pick(x, height - y, view, filter);
  const counts = { points: 0, lines: 0, triangles: 0, wrong: 0 };
  for (let place = 0; place < width * height; place++) {
    const [x, y] = [(place % width) + 0.5, Math.floor(place / width) + 0.5];
    const [hit, shown] = [pick(x, y), [...data.subarray(place * 4, place * 4 + 4)]];
    // The tip of a triangle can reach one sample of a pixel and nothing else.
    if (hit ? nameOf(shown) === colorOf(hit) : shown[3] <= 64) {
      if (hit) counts[primitives.get(hit.object)]++;
      continue;
    }
    const hasNear = (reach, side, counts) =>
      [...Array(side * side).keys()].some((at) => {
        const [across, down] = [at % side, Math.floor(at / side)].map((step) => ((2 * step) / (side - 1) - 1) * reach);
        const other = pick(x + across, y + down);
        return (other?.object !== hit?.object || other?.triangle !== hit?.triangle) && counts(other);
      });
    const isMixed = (other) => [hit, other].some((one) => one && primitives.get(one.object) !== "points");
    if (!hasNear(0.5, 2, isMixed) && !hasNear(0.07, 3, () => true) && !hasNear(0.49, 9, isMixed)) counts.wrong++;
  }
  scaleSizes(1);
  return counts;
}
