// Numbers as people read them.

export const formatNumber = (value: number): string =>
  Math.abs(value) >= 1000 ? value.toFixed(1) : String(Number(value.toPrecision(4)));

export const formatVector = (values: readonly number[]): string => values.map(formatNumber).join(", ");

export const formatTriangles = (count: number): string =>
  `${count.toLocaleString("en")} ${count === 1 ? "triangle" : "triangles"}`;
