// Groups, and how two changes to one list of them are put together.

import type { TriangleSet } from "raypick";

export interface Group {
  /** The same in every tab, through changes of name and colour. Its set never changes. */
  readonly id: string;
  readonly name: string;
  /** As #rrggbb. */
  readonly color: string;
  readonly set: TriangleSet;
}

export const newId = (): string => Math.random().toString(36).slice(2, 12);

const isSame = (a: Group, b?: Group) => a.id === b?.id && a.name === b.name && a.color === b.color;
const byId = (groups: readonly Group[]) => new Map(groups.map((group) => [group.id, group]));

export const areSameGroups = (a: readonly Group[], b: readonly Group[]): boolean =>
  a.length === b.length && a.every((group, place) => isSame(group, b[place]));

/**
 * Makes the change from `before` to `after` in `current`, which another tab may have changed since `before`.
 * Where both changed a field, `current` stays. A group that one deleted and the other edited is kept.
 */
export function applyChange(before: readonly Group[], after: readonly Group[], current: readonly Group[]): Group[] {
  const [was, wanted, present] = [byId(before), byId(after), byId(current)];
  const result = current.flatMap((group) => {
    const [from, to] = [was.get(group.id), wanted.get(group.id)];
    if (!from) return [group];
    if (!to) return isSame(group, from) ? [] : [group];
    const field = (key: "name" | "color") => (group[key] === from[key] ? to[key] : group[key]);
    return [{ ...to, name: field("name"), color: field("color") }];
  });
  after.forEach((group, place) => {
    if (!present.has(group.id) && !isSame(group, was.get(group.id))) result.splice(place, 0, group);
  });
  return result;
}
