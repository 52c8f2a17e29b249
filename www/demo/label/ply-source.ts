// What only a model's PLY file can tell: its colours and normals.

import { Scene } from "raypick";
import type { Column } from "./ply-writer.js";

const LOOKS = /^([ \t]*property[ \t]+(\w+)[ \t]+)((?:diffuse_)?(?:red|green|blue)|[rgb]|alpha|n[xyz])(?=[ \t]*$)/gim;

/** Whether it has any beside a colour of three bytes for each vertex, which `Scene.geometry` gives. */
export function hasMoreLooks(header: string): boolean {
  return header.split(/^[ \t]*element[ \t]+/im).some((element) => {
    const looks = [...element.matchAll(LOOKS)];
    const areBytes = looks.every(([, , type = "", name = ""]) => /^u(char|int8)$/i.test(type) && /^[drgb]/i.test(name));
    return looks.length > 0 && !(/^vertex\s/i.test(element) && looks.length === 3 && areBytes);
  });
}

/** A scene draws normals, alpha and face colours but does not give them back. Under other names, it reads them as properties. */
export async function readLooks(file: Blob, header: string): Promise<Column[]> {
  const looks: { name: string; type?: "float" }[] = [];
  const renamed = header.replace(/^\W+/, "").replace(LOOKS, (_, start: string, type: string, name: string) => {
    // A colour's type says whether 1 is full or nearly black.
    looks.push({ name, type: /float|double|half/i.test(type) ? "float" : undefined });
    return `${start}look_${looks.length - 1}`;
  });
  if (looks.length === 0) return [];
  const scene = new Scene();
  try {
    const source = new Blob([renamed, file.slice(header.length)]);
    const [object = 0] = await scene.load(source, { textures: false, onWarning() {} });
    const { properties } = scene.object(object);
    return looks.flatMap((look, place) =>
      properties.includes(`look_${place}`) ? [{ ...look, ...scene.property(object, `look_${place}`) }] : [],
    );
  } finally {
    scene.dispose();
  }
}
