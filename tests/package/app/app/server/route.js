import { init, Scene } from "raypick";

export const dynamic = "force-dynamic";

export async function GET() {
  await init();
  const scene = new Scene();
  await scene.load("model.stl");
  return Response.json(scene.raycast({ origin: [-0.5, 0.5, 5], direction: [0, 0, -1] }).triangle);
}
