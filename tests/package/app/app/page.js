"use client";

// Next.js runs these imports on the server too.
import { init, Scene, Widget } from "raypick";
import "raypick/element";
import "raypick/three";
import { useEffect, useRef } from "react";

export default function Page() {
  const canvas = useRef(null);
  useEffect(() => {
    let widget;
    let isMounted = true;
    Promise.all([import("../witness.js"), init()]).then(async ([{ tellLoaded, tellPicked, tryReaders }]) => {
      if (!isMounted) return;
      widget = new Widget(canvas.current);
      widget.addEventListener("pick", tellPicked);
      await tryReaders(new Scene());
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
