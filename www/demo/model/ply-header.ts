/** Up to `end_header`, with one character for each byte. Undefined for a file of another format. */
export async function readPlyHeader(file: Blob): Promise<string | undefined> {
  for (let size = 1 << 12; ; size *= 8) {
    const text = new TextDecoder("latin1").decode(await file.slice(0, size).arrayBuffer());
    if (!/^\W*ply\s/i.test(text)) return undefined;
    const end = text.search(/^[ \t]*end_header/im);
    if (end >= 0) return text.slice(0, end);
    if (size >= file.size) return undefined;
  }
}
