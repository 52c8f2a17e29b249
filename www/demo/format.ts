// Numbers as people read them, never with an exponent.

/** What a model's lengths are written by. */
export interface Scale {
  /** The diagonal of its largest object's box. */
  readonly size: number;
  /** Such as "mm", where its file has one. */
  readonly unit?: string;
}

const plain = (value: number, digits: Intl.NumberFormatOptions): string =>
  value.toLocaleString("en", { useGrouping: false, ...digits }).replace(/^-(?=[0.]*$)/, "");
const exponentOf = (value: number) => Math.floor(Math.log10(Math.abs(value)));

export const formatDecimals = (value: number, most: number): string => plain(value, { maximumFractionDigits: most });

const formatNumber = (value: number): string =>
  Math.abs(value) >= 1000 ? value.toFixed(1) : plain(value, { maximumSignificantDigits: 4 });

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Three decimals, or five digits of a small length, but none that are only the rounding of the model's vertices. */
export function formatFigure(value: number, { size }: Scale): string {
  const decimals = Math.min(20, Math.max(3, Math.min(4 - exponentOf(value), 5 - exponentOf(size))));
  return plain(value, { minimumFractionDigits: 2, maximumFractionDigits: decimals || 3 });
}

export const isZero = (length: number, scale: Scale): boolean => Number(formatFigure(length, scale)) === 0;

const withUnit = (figure: string, { unit }: Scale, power = "") => (unit ? `${figure} ${unit}${power}` : figure);

export const formatLength = (value: number, scale: Scale): string => withUnit(formatFigure(value, scale), scale);
export const formatArea = (value: number, scale: Scale): string => withUnit(formatNumber(value), scale, "²");
export const formatVolume = (value: number, scale: Scale): string => withUnit(formatNumber(value), scale, "³");
export const formatAngle = (degrees: number): string => `${formatDecimals(degrees, 2)}°`;

export const formatPoint = (point: readonly number[], scale: Scale): string =>
  withUnit(point.map((value) => formatFigure(value, scale)).join(", "), scale);

/** Of a set: the area of its triangles, the length of its edges, or both. */
export function formatExtent({ area, length }: { area: number; length: number }, scale: Scale): string {
  const words = [`area ${formatArea(area, scale)}`, `length ${formatLength(length, scale)}`];
  return words.slice(length && !area ? 1 : 0, length ? 2 : 1).join(", ");
}
