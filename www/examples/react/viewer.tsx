import { type Hit, type MeshData, type Tool, Widget } from "raypick";
import { useEffect, useRef } from "react";

interface Props {
  mesh: MeshData;
  tool: Tool;
  onPick(hit: Hit | null): void;
}

/** Render it after `init`. The effects run in order, so the later ones always find a live widget. */
export function Viewer({ mesh, tool, onPick }: Props) {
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
    widget.current?.addEventListener("pick", ({ detail }) => onPick(detail.hit), { signal: listening.signal });
    return () => listening.abort();
  }, [onPick]);

  return <canvas ref={canvas} />;
}
