// Solids as lists of triangles, each three points.

export const flipped = (triangles) => triangles.map((triangle) => triangle.toReversed());

/** Its first two triangles are its side at the least x. */
export function box(min, max) {
  return [0, 1, 2].flatMap((axis) =>
    [min, max].flatMap((side) => {
      const [a, b, c, d] = [
        [min, min],
        [max, min],
        [max, max],
        [min, max],
      ].map(([u, v]) => [0, 1, 2].map((own) => [side, u, v][(own - axis + 3) % 3][own]));
      const triangles = [
        [a, b, c],
        [a, c, d],
      ];
      return side === max ? triangles : flipped(triangles);
    }),
  );
}

/** 100 by 100 by 25.4. A pocket of 20 by 20 in its middle leaves a floor of 0.5. */
export function pocketBlock() {
  const ring = (half, z) => [
    [-half, -half, z],
    [half, -half, z],
    [half, half, z],
    [-half, half, z],
  ];
  const rings = [ring(50, 0), ring(50, 25.4), ring(10, 25.4), ring(10, 0.5)];
  const walls = rings
    .slice(1)
    .flatMap((to, at) =>
      to.map((_, corner) => [rings[at][corner], rings[at][(corner + 1) % 4], to[(corner + 1) % 4], to[corner]]),
    );
  return [rings[0].toReversed(), ...walls, rings[3]].flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]);
}

/** The angles are in degrees. */
export function arc([x, y], radius, from, to, steps) {
  const angles = Array.from(
    { length: steps + 1 },
    (_, step) => ((from + ((to - from) * step) / steps) * Math.PI) / 180,
  );
  return angles.map((angle) =>
    [x + radius * Math.cos(angle), y + radius * Math.sin(angle)].map((part) => Number(part.toFixed(12))),
  );
}

/** A profile of radii and heights, turned about z. The solid is on the profile's left. */
export function turned(profile, steps) {
  const at = ([radius, height], step) => {
    const angle = ((step % steps) * 2 * Math.PI) / steps;
    return [radius * Math.cos(angle), radius * Math.sin(angle), height];
  };
  return profile.slice(1).flatMap((to, index) =>
    Array.from({ length: steps }, (_, step) => {
      const from = profile[index];
      const [a, b, c, d] = [at(from, step), at(from, step + 1), at(to, step + 1), at(to, step)];
      return [...(from[0] ? [[a, b, c]] : []), ...(to[0] ? [[a, c, d]] : [])];
    }).flat(),
  );
}

/** A convex outline round the origin, counter-clockwise, drawn out from z = -depth to 0. */
export function extruded(outline, depth) {
  return outline.flatMap((from, index) => {
    const to = outline[(index + 1) % outline.length];
    const [a, b, c, d] = [from, to].flatMap((point) => [0, -depth].map((z) => [...point, z]));
    return [
      [[0, 0, 0], a, c],
      [[0, 0, -depth], d, b],
      [a, b, d],
      [a, d, c],
    ];
  });
}

/** From -1.5 to 1.5 and from -1 to 1, with corners of radius 0.5. */
export const roundedPlate = (depth) =>
  extruded(
    [
      [1, 0.5],
      [-1, 0.5],
      [-1, -0.5],
      [1, -0.5],
    ].flatMap((centre, quarter) => arc(centre, 0.5, quarter * 90, quarter * 90 + 90, 8)),
    depth,
  );
