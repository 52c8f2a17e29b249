// A table as a file that a spreadsheet opens.

/** What a spreadsheet would run as a formula, and what it would turn into a number or a date. */
const NOT_TEXT = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^\s*\.?\d[\d\s.,:/%e+-]*$/i;

/** It is quoted, and gets an apostrophe before it where it would not stay text. */
export const textCell = (text: string): string => `"${NOT_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

/** Without the byte order mark, Excel reads no UTF-8. */
export const writeCsv = (rows: readonly (readonly string[])[]): Blob =>
  new Blob(["\ufeff", ...rows.map((cells) => `${cells.join(",")}\r\n`)], { type: "text/csv" });
