// Writes 3MF files, without the libraries that read them.

import { deflateRawSync, gzipSync } from "node:zlib";
import { quad } from "./meshes.mjs";

const SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing";

/** `change` may falsify each entry's `{ flags, method, crc, size }`. */
export function zip(parts, change = () => ({})) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(parts)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const data = deflateRawSync(plain);
    const crc = gzipSync(plain, { level: 0 }).subarray(-8).readUInt32LE();
    const entry = { flags: 0, method: 8, crc, size: plain.length, ...change(path) };
    const header = [
      shorts(20, entry.flags, entry.method, 0, 0),
      longs(entry.crc, data.length, entry.size, name.length),
    ];
    body.push(Buffer.concat([longs(0x04034b50), ...header, name, data]));
    directory.push(Buffer.concat([longs(0x02014b50), shorts(20), ...header, shorts(0, 0, 0), longs(0, offset), name]));
    offset += body.at(-1).length;
  }
  const [listed, count] = [Buffer.concat(directory), directory.length];
  const end = [longs(0x06054b50, 0), shorts(count, count), longs(listed.length, offset), shorts(0)];
  return Buffer.concat([...body, listed, ...end]);
}

const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export const modelXml = (resources, build = '<item objectid="1"/>', attributes = "") =>
  `<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02" xmlns:p="${SCHEMAS}/production/2015/06" ${attributes}>
<resources>${resources}</resources>
<build>${build}</build>
</model>`;

/** `properties` has each triangle's further attributes. */
export function objectXml(id, { positions, indices }, attributes = "", properties = []) {
  const rows = (values, write) =>
    Array.from({ length: values.length / 3 }, (_, row) => write(values.slice(row * 3, row * 3 + 3), row)).join("\n");
  const vertices = rows(positions, ([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`);
  const triangles = rows(indices, ([a, b, c], t) => `<triangle v1="${a}" v2="${b}" v3="${c}" ${properties[t] ?? ""}/>`);
  return `<object id="${id}" ${attributes}><mesh><vertices>${vertices}</vertices><triangles>${triangles}</triangles></mesh></object>`;
}

export const relationshipsXml = (target) =>
  `<Relationships><Relationship Id="r" Target="${target}" Type="${SCHEMAS}/2013/01/3dmodel"/></Relationships>`;

export const packed = (model, others = {}, change = undefined) =>
  zip({ "_rels/.rels": relationshipsXml("/3D/3dmodel.model"), "3D/3dmodel.model": model, ...others }, change);

export const threeMf = (mesh) => packed(modelXml(objectXml(1, mesh)));

/**
 * The quad with an upright image. Group 3 has its coordinates, 4 is a green material, and 5 lays the one on the other.
 * `groups` has each triangle's.
 */
export function texturedThreeMf(image, { groups = [3, 3], texture = "", scale = 1 } = {}) {
  const uvs = [0, 1, 2, 3].map((at) => `<m:tex2coord u="${at % 3 ? scale : 0}" v="${at > 1 ? scale : 0}"/>`);
  const resources = `<m:texture2d id="2" path="/3D/Textures/a.png" contenttype="image/png" ${texture}/>
    <m:texture2dgroup id="3" texid="2">${uvs.join("")}</m:texture2dgroup>
    <basematerials id="4">${'<base name="PLA" displaycolor="#00FF00"/>'.repeat(4)}</basematerials>
    <m:multiproperties id="5" pids="4 3">${uvs.map((_, at) => `<m:multi pindices="0 ${at}"/>`).join("")}</m:multiproperties>`;
  const properties = groups.map((group, at) => `pid="${group}" p1="0" p2="${at + 1}" p3="${at + 2}"`);
  return packed(modelXml(resources + objectXml(1, quad(), "", properties)), { "3D/Textures/a.png": image });
}
