// Gathers a worker's pieces in this module's memory, and adds them to the scene all at once.

import { pushChange } from "../arguments.js";
import { send } from "../block.js";
import { Field } from "../draft.js";
import { defaultColor, type Group, type Store } from "../store.js";
import { Draft } from "../wasm/core.js";
import type { Piece, Placement } from "./protocol.js";

interface Part {
  readonly draft: Draft;
  readonly groups: Group[];
  summary: number[];
  hasColors: boolean;
  /** The first object that shows it. */
  object?: number;
}

export class Assembly {
  readonly #parts: Part[] = [];
  readonly #placements: Placement[] = [];

  take(pieces: Piece[], bytes: Uint8Array): void {
    for (const piece of pieces) {
      const part = this.#parts.at(-1) as Part;
      if (piece.kind === "part")
        this.#parts.push({ draft: new Draft(), groups: piece.groups, summary: [], hasColors: false });
      else if (piece.kind === "placement") this.#placements.push(piece.placement);
      else if (piece.kind === "built") part.summary = piece.summary;
      else if (piece.kind === "slice") part.draft.append(piece.field, bytes.subarray(piece.start, piece.end));
      else {
        part.draft.begin(piece.field, piece.length);
        part.hasColors ||= piece.field === Field.colors;
      }
    }
  }

  /** `state` is that of a caller's own arrays, which have no placements. */
  commit(store: Store, state: Readonly<Record<string, unknown>> | undefined): number[] {
    const placements = state ? [{ ...state, part: 0 }] : this.#placements;
    const core = store.core();
    const ids: number[] = [];
    try {
      core.reserve(placements.length);
      for (const placement of placements as Partial<Placement>[]) {
        const part = this.#parts[placement.part as number] as Part;
        const numbers: number[] = [];
        const labels = pushChange(numbers, { ...placement, color: placement.color ?? defaultColor(part.hasColors) });
        send(part.object === undefined ? numbers.concat(part.summary) : numbers);
        const id = part.object === undefined ? core.add_built(part.draft) : core.instance(part.object);
        part.object ??= id;
        ids.push(store.record(id, { name: "", color: "", groups: part.groups, ...labels }));
      }
      return ids;
    } catch (error) {
      for (const id of ids) core.remove(store.record(id, undefined));
      throw error;
    }
  }

  free(): void {
    for (const part of this.#parts.splice(0)) part.draft.free();
  }
}
