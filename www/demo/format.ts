// Numbers as people read them.

export const formatNumber = (value: number): string =>
  Math.abs(value) >= 1000 ? value.toFixed(1) : String(Number(value.toPrecision(4)));

export const formatVector = (values: readonly number[]): string => values.map(formatNumber).join(", ");

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Two decimals as on a drawing, and three digits of what is smaller than one. */
export const formatLength = (value: number): string =>
  value >= 1 || value < 1e-9 ? value.toFixed(2) : value.toPrecision(3);
