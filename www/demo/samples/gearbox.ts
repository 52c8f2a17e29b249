// The sample assembly: a motor with a planetary gear, drawn apart along its axis.

import type { Scene, Vec3 } from "raypick";
import type { Outline } from "../model/part-tree.js";
import type { Sample } from "./sample.js";
import { type BoltRing, boltPlate, circle, type Loop, range, skin, TURN } from "./shapes.js";

const STEPS = 48;
const [MODULE, TEETH, RING_TEETH, FACE] = [1.6, 18, 54, 14];
const ORBIT = MODULE * TEETH;
const CASING = { hub: 50, rim: 64, bolts: 6, boltCircle: 57, boltHole: 2.75, steps: STEPS };
const [STEEL, DARK, BRASS, BLUE, VIOLET, GREEN] = ["#d5dae2", "#6b7482", "#e0b354", "#7fb0e6", "#a98be0", "#6fbf9a"];

/** A profile as radius, height, radius, height…, from the underside outward and up. */
const turned = (profile: readonly number[], steps = STEPS): Vec3[] =>
  skin(range(profile.length / 2).map((at) => circle(profile[2 * at] as number, profile[2 * at + 1] as number, steps)));
const tube = (bore: number, rim: number, height: number) =>
  turned([bore, 0, rim, 0, rim, height, bore, height, bore, 0], 32);
const rod = (radius: number, length: number) =>
  turned([0, 0, radius, 0, radius, length - 0.6, radius - 0.6, length, 0, length], 24);

/** `hub` goes on from the top's inner edge to the underside's. */
function flange(ring: BoltRing, height: number, hub: readonly number[] = []): Vec3[] {
  const walls = [turned([ring.rim, 0, ring.rim, height]), turned([ring.hub, height, ...hub, ring.hub, 0])];
  return [boltPlate(ring, height), ...walls].flat();
}

/** Between two outlines that have a point each at the same angles. */
function prism(inner: Loop, outer: Loop, height: number): Vec3[] {
  const raised = (loop: Loop) => loop.map(([x, , z]): Vec3 => [x, height, z]);
  return skin([inner, outer, raised(outer), raised(inner), inner]);
}

/** With a tip on the x axis. Without `rise` it is the circle that has its points at the same angles. */
const toothed = (radius: number, teeth: number, rise = 0): Loop =>
  range(teeth).flatMap((tooth) =>
    [-0.36, -0.13, 0.13, 0.36].map((share): Vec3 => {
      const [angle, reach] = [((tooth + share) / teeth) * TURN, radius + (Math.abs(share) < 0.25 ? rise : -rise)];
      return [reach * Math.cos(angle), 0, -reach * Math.sin(angle)];
    }),
  );
const gear = (bore: number) => prism(toothed(bore, TEETH), toothed(ORBIT / 2, TEETH, MODULE), FACE);

function bolt(): Vec3[] {
  const hexagon = (y: number) =>
    circle(1, 0, 24).map(([x, , z], step): Vec3 => {
      const reach = 4.2 / Math.cos((((step % 4) - 2) * TURN) / 24);
      return [x * reach, y, z * reach];
    });
  const round = (radius: number, y: number) => circle(radius, y, 24);
  return skin([round(0, 0), round(2.5, 0), round(2.5, 30), hexagon(30), hexagon(34), round(0, 34)]);
}

const ball = (radius: number) =>
  turned(
    range(9).flatMap((step) => {
      const angle = (step * TURN) / 16;
      return [step % 8 ? radius * Math.sin(angle) : 0, -radius * Math.cos(angle)];
    }),
    12,
  );

export function addGearbox(scene: Scene): Sample {
  const objects: number[] = [];

  /** Returns the function that places one more of this shape. The axis, which is y in a shape, lies along x. */
  function shape(corners: readonly Vec3[], color: string) {
    let first: number | undefined;
    return (name: string, along: number, [x, , z]: Vec3 = [0, 0, 0], spin = 0): Outline => {
      const [cos, sin] = [Math.cos(spin), Math.sin(spin)];
      const state = { name, color, transform: [0, -cos, -sin, 0, 1, 0, 0, 0, 0, -sin, cos, 0, along, -x, z, 1] };
      const object =
        first === undefined ? scene.add({ positions: corners.flat(), ...state }) : scene.instance(first, state);
      first ??= object;
      objects.push(object);
      return { name, piece: { object } };
    };
  }
  const group = (name: string, ...children: Outline[]): Outline => ({ name, children });

  const [outerRace, innerRace] = [shape(tube(8.4, 10, FACE), STEEL), shape(tube(3.5, 5.2, FACE), STEEL)];
  const [balls, planet, pin] = [shape(ball(1.6), DARK), shape(gear(10), BRASS), shape(rod(3.5, 26), DARK)];
  const [bolts, washer] = [shape(bolt(), DARK), shape(tube(2.7, 5, 1), BRASS)];
  const bearingAt = ([x, , z]: Vec3) =>
    group(
      "Bearing",
      outerRace("Outer race", 0, [x, 0, z]),
      innerRace("Inner race", 0, [x, 0, z]),
      ...circle(6.8, 0, 10, [x, 0, z]).map((centre, place) => balls(`Ball ${place + 1}`, FACE - 2, centre)),
    );
  const planets = circle(ORBIT, 0, 4);
  const ring = prism(toothed(1.5 * ORBIT, RING_TEETH, -MODULE), toothed(CASING.hub, RING_TEETH), FACE);
  const carrier = flange(
    { hub: 12, rim: 37, bolts: 4, boltCircle: ORBIT, boltHole: 3.5, steps: STEPS },
    6,
    [12, 12, 7, 12, 7, 0],
  );

  const outline = [
    group(
      "Motor",
      shape(turned([12, 0, 34, 0, 38, 4, 38, 8, 12, 8, 12, 0]), DARK)("End cap", -128),
      shape(turned([34, 0, 38, 0, 38, 66, 4, 66, 4, 62, 34, 62, 34, 0]), BLUE)("Motor case", -120),
      shape(tube(4, 30, 48), BRASS)("Rotor", -114),
      shape(rod(4, 142), STEEL)("Motor shaft", -126),
      shape(flange(CASING, 6, [6, 6, 6, 0]), STEEL)("Motor plate", -54),
    ),
    group(
      "Gear stage",
      shape(flange(CASING, FACE), BLUE)("Housing", 0),
      shape(ring, STEEL)("Ring gear", 0),
      shape(gear(4), VIOLET)("Sun gear", 0),
      ...planets.map((centre, place) =>
        group(
          `Planet ${place + 1}`,
          // Half a tooth round, so that it meshes with the sun and the ring.
          planet("Planet gear", 0, centre, TURN / TEETH / 2),
          bearingAt(centre),
          pin("Pin", 62, centre),
        ),
      ),
    ),
    group("Output", shape(carrier, GREEN)("Carrier", 82), shape(rod(7, 120), STEEL)("Output shaft", 82)),
    group(
      "Front",
      shape(flange(CASING, 6, [20, 6, 18, 16, 11, 16, 11, 0]), BLUE)("Cover", 160),
      shape(tube(7, 11, 16), BRASS)("Bush", 160),
      ...circle(CASING.boltCircle, 0, CASING.bolts).map((centre, place) =>
        group(`Fastener ${place + 1}`, washer("Washer M5", 174, centre), bolts("Bolt M5 × 30", 164, centre)),
      ),
    ),
  ];
  return { name: "Gear motor", objects, outline, direction: [0.85, 0.35, 1] };
}
