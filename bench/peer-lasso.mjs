// A lasso with three-mesh-bvh: `shapecast` with the lasso's edges narrowed down level by level, and for visibility a
// ray to each centroid.

import * as THREE from "three";
import { CONTAINED, INTERSECTED, NOT_INTERSECTED } from "three-mesh-bvh";

const side = (ax, ay, bx, by, x, y) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);

function holds(edges, x, y) {
  let inside = false;
  for (const [ax, ay, bx, by] of edges) {
    if (ay <= y !== by <= y && side(ax, ay, bx, by, x, y) > 0 === ay <= y) inside = !inside;
  }
  return inside;
}

const crosses = ([ax, ay, bx, by], p, q) =>
  side(ax, ay, bx, by, p.x, p.y) * side(ax, ay, bx, by, q.x, q.y) <= 0 &&
  side(p.x, p.y, q.x, q.y, ax, ay) * side(p.x, p.y, q.x, q.y, bx, by) <= 0;

/** The test of boxes, and the edges that it leaves at each depth. */
function lassoWalk(camera, lasso) {
  const toScreen = new THREE.Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const all = lasso.map((point, place) => [...point, ...lasso[(place + 1) % lasso.length]]);
  const [edgesAt, point] = [[], new THREE.Vector3()];

  function intersectsBounds({ min, max }, _isLeaf, _score, depth) {
    let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let corner = 0; corner < 8; corner++) {
      point
        .set(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z)
        .applyMatrix4(toScreen);
      left = Math.min(left, point.x);
      right = Math.max(right, point.x);
      low = Math.min(low, point.y);
      high = Math.max(high, point.y);
    }
    const edges = (edgesAt[depth - 1] ?? all).filter(
      (edge) => Math.max(edge[1], edge[3]) >= low && Math.min(edge[1], edge[3]) <= high,
    );
    edgesAt[depth] = edges;
    if (edges.some((edge) => Math.max(edge[0], edge[2]) >= left && Math.min(edge[0], edge[2]) <= right))
      return INTERSECTED;
    return holds(edges, left, low) ? CONTAINED : NOT_INTERSECTED;
  }

  return { toScreen, edgesAt, intersectsBounds };
}

/** As `peerLasso`, in a `PointsBVH`. */
export function peerPointLasso(tree, camera, lasso) {
  const { toScreen, edgesAt, intersectsBounds } = lassoWalk(camera, lasso);
  const [{ index, attributes }, chosen, point] = [tree.geometry, [], new THREE.Vector3()];
  tree.shapecast({
    intersectsBounds,
    intersectsRange(offset, count, contained, depth) {
      for (let place = offset; place < offset + count; place++) {
        const vertex = index.array[place];
        if (!contained) point.fromBufferAttribute(attributes.position, vertex).applyMatrix4(toScreen);
        if (contained || holds(edgesAt[depth], point.x, point.y)) chosen.push(vertex);
      }
      return false;
    },
  });
  return chosen;
}

/** `lasso` is in NDC. Returns triangles in the peer's own numbering. */
export function peerLasso(tree, camera, lasso, through) {
  const { toScreen, edgesAt, intersectsBounds } = lassoWalk(camera, lasso);
  const [chosen, ray] = [[], new THREE.Ray(camera.position)];
  const [a, b, c] = Array.from({ length: 3 }, () => new THREE.Vector3());

  function overlaps(triangle, edges) {
    a.copy(triangle.a).applyMatrix4(toScreen);
    b.copy(triangle.b).applyMatrix4(toScreen);
    c.copy(triangle.c).applyMatrix4(toScreen);
    return (
      holds(edges, a.x, a.y) || edges.some((edge) => crosses(edge, a, b) || crosses(edge, b, c) || crosses(edge, c, a))
    );
  }

  function isVisible(triangle) {
    const distance = triangle.getMidpoint(ray.direction).sub(ray.origin).length();
    ray.direction.divideScalar(distance);
    return !tree.raycastFirst(ray, THREE.DoubleSide, 0, distance * (1 - 1e-6));
  }

  const { index, attributes } = tree.geometry;
  const triangle = new THREE.Triangle();
  tree.shapecast({
    intersectsBounds,
    intersectsRange(offset, count, contained, depth) {
      for (let number = offset; number < offset + count; number++) {
        // Where all of a range is taken, its triangles need not even be fetched.
        if (!(through && contained)) {
          triangle.setFromAttributeAndIndices(
            attributes.position,
            index.getX(3 * number),
            index.getX(3 * number + 1),
            index.getX(3 * number + 2),
          );
          if (!(contained || overlaps(triangle, edgesAt[depth])) || !(through || isVisible(triangle))) continue;
        }
        chosen.push(number);
      }
      return false;
    },
  });
  return chosen;
}
