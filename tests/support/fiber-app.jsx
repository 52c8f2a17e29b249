// Runs in the test page: a React Three Fiber app with the manual's recipe.

import { Canvas, useFrame, useThree } from "@react-three/fiber";
import { StrictMode, Suspense, use, useEffect, useMemo, useRef } from "react";
import { createRoot } from "react-dom/client";
import { useRaypick } from "recipe";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";

/** Connected and updated as drei's are. */
function Controls() {
  const { camera, gl, events, invalidate } = useThree();
  const controls = useMemo(() => new OrbitControls(camera), [camera]);
  const element = events.connected ?? gl.domElement;
  useFrame(() => controls.update(), -1);
  useEffect(() => {
    const redraw = () => invalidate();
    controls.connect(element);
    controls.addEventListener("change", redraw);
    return () => {
      controls.removeEventListener("change", redraw);
      controls.dispose();
    };
  }, [controls, element, invalidate]);
  return null;
}

function Model({ arrival }) {
  use(arrival);
  const near = useRef(null);
  useFrame(() => {
    near.current.position.x += window.drift ?? 0;
  });
  const onClick = (event) => {
    event.stopPropagation();
    theirs.push([event.object.name, event.faceIndex]);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it is three.js's, and no element.
    <group onClick={onClick}>
      <mesh name="far">
        <planeGeometry args={[2, 2, 5, 5]} />
        <meshBasicMaterial color="lime" />
      </mesh>
      <mesh name="near" ref={near} position={[0.45, 0.45, 0.5]}>
        <sphereGeometry args={[0.3, 12, 8]} />
        <meshBasicMaterial color="blue" />
      </mesh>
    </group>
  );
}

function Picker({ tool }) {
  const picker = useRaypick();
  const state = useThree();
  useEffect(() => {
    window.mountings++;
  }, []);
  useEffect(() => {
    if (!picker) return;
    const { widget, linked } = picker;
    const onPick = ({ detail: { hit } }) => ours.push(hit && [linked.source(hit.object).mesh.name, hit.triangle]);
    widget.configure({ tool, selectionColor: "red", hoverColor: "transparent" });
    widget.addEventListener("pick", onPick);
    Object.assign(window, { widget, linked, camera: state.camera, canvas: state.gl.domElement, tool });
    return () => widget.removeEventListener("pick", onPick);
  }, [picker, tool, state]);
  return null;
}

/** The canvas shows -2 to 2 on 200 px, at the top left of a larger box. A caption lies over its lower part. */
function App({ arrival, hasSource, frameloop, tool = "triangle", isPicking = true }) {
  const source = useRef(null);
  return (
    <div ref={source} style={{ position: "relative", width: 300, height: 260, background: "black" }}>
      <Canvas
        style={{ width: 200, height: 200 }}
        camera={{ position: [0, 0, 5], fov: FRONT.fov }}
        gl={{ preserveDrawingBuffer: true }}
        flat
        frameloop={frameloop}
        {...(hasSource && { eventSource: source, eventPrefix: "client" })}
      >
        {isPicking && <Picker tool={tool} />}
        <Suspense>
          <Model arrival={arrival} />
        </Suspense>
        <Controls />
      </Canvas>
      {hasSource && <div style={{ position: "absolute", inset: "120px 0 0" }} />}
    </div>
  );
}

export function startFiber(first) {
  const { promise: arrival, resolve: arrive } = Promise.withResolvers();
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  const render = (props) =>
    root.render(
      <StrictMode>
        <App arrival={arrival} {...first} {...props} />
      </StrictMode>,
    );
  Object.assign(window, { ours: [], theirs: [], mountings: 0, arrive, render, unmount: () => root.unmount() });
  render();
}
