import { type Hit, type MeshData, type Tool, type TriangleSet, Widget } from "raypick";
import { useEffect, useRef } from "react";

interface Props {
  mesh: MeshData;
  tool: Tool;
  onPick?(hit: Hit | null): void;
  onSelect?(selection: TriangleSet): void;
}

/** Render it after `init`. The effects run in order, so the later ones always find a live widget. */
export function Viewer({ mesh, tool, onPick, onSelect }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const widget = useRef<Widget>(null);

  useEffect(() => {
    widget.current = new Widget(canvas.current as HTMLCanvasElement);
    return () => {
      widget.current?.dispose();
      widget.current = null;
    };
  }, []);

  useEffect(() => {
    const id = widget.current?.scene.add(mesh) as number;
    return () => widget.current?.scene.remove(id);
  }, [mesh]);

  useEffect(() => widget.current?.configure({ tool }), [tool]);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    widget.current?.addEventListener("pick", ({ detail }) => onPick?.(detail.hit), { signal });
    widget.current?.addEventListener("select", ({ detail }) => onSelect?.(detail.selection), { signal });
    return () => listening.abort();
  }, [onPick, onSelect]);

  return <canvas ref={canvas} />;
}
