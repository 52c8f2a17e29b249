//! What only a browser can show: the simd128 kernels, and real WebGL2. Run with `npm test -- wasm firefox`.
#![cfg(all(target_arch = "wasm32", feature = "widget"))]

mod drawing;
mod kernels;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

use raypick::mesh::{Coordinates, MeshSource};
use raypick::scene::{Change, Scene, Shape};

fn scene_of(positions: Vec<f32>, state: Change) -> Scene {
    let source = MeshSource { positions: Coordinates::Single(positions), ..MeshSource::default() };
    let mut scene = Scene::default();
    scene.add(Shape::new(source).unwrap(), state).unwrap();
    scene.prepare(1000);
    scene
}
