// Writes LAS files, by the specification's offsets.

const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const COLOR_AT = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

/** `pointAt` gives `{ at, intensity, classification, withheld, color }`, with `at` in steps of the scale. */
export function las(count, pointAt, { minor = 2, format = 3, extra = 0, scale = 0.001, offset = [0, 0, 0] } = {}) {
  const [start, length] = [[227, 227, 227, 235, 375][minor], RECORD_BYTES[format] + extra];
  const file = Buffer.alloc(start + count * length);
  file.write("LASF");
  [file[24], file[25], file[104]] = [1, minor, format];
  file.writeUInt16LE(start, 94);
  file.writeUInt32LE(start, 96);
  file.writeUInt16LE(length, 105);
  file.writeUInt32LE(count, format < 6 ? 107 : 247);
  for (const axis of [0, 1, 2]) {
    file.writeDoubleLE(scale, 131 + 8 * axis);
    file.writeDoubleLE(offset[axis], 155 + 8 * axis);
  }
  for (let index = 0, record = start; index < count; index++, record += length) {
    const { at, intensity = 0, classification = 0, withheld = false, color = [0, 0, 0] } = pointAt(index);
    for (let axis = 0; axis < 3; axis++) {
      file.writeInt32LE(at[axis], record + 4 * axis);
      if (COLOR_AT[format]) file.writeUInt16LE(color[axis], record + COLOR_AT[format] + 2 * axis);
    }
    file.writeUInt16LE(intensity, record + 12);
    if (format < 6) file[record + 15] = classification | (withheld ? 0x80 : 0);
    else [file[record + 15], file[record + 16]] = [withheld ? 4 : 0, classification];
  }
  return file;
}
