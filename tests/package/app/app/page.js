"use client";

// Next.js runs these imports on the server too.
import { init, Widget } from "raypick";
import "raypick/element";
import "raypick/three";
import { useEffect, useRef } from "react";

export default function Page() {
  const canvas = useRef(null);
  useEffect(() => {
    let widget;
    let isMounted = true;
    Promise.all([import("../witness.js"), init()]).then(async ([{ tellLoaded, tellPicked }]) => {
      if (!isMounted) return;
      widget = new Widget(canvas.current);
      widget.addEventListener("pick", tellPicked);
      await widget.scene.load("model.stl");
      tellLoaded(widget.scene);
    });
    return () => {
      isMounted = false;
      widget?.dispose();
    };
  }, []);
  return <canvas ref={canvas} width={400} height={400} />;
}
