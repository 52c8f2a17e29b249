//! Where the camera goes by itself.

use glam::{DAffine3, DVec2, DVec3};
use raypick::scene::{Change, Scene};
use raypick::tools::{CanvasSize, Modifiers, Options, State};
use raypick::view::Camera;

use crate::meshes::{Triangle, cube, scene_of, shape_of, sheet};

fn state_on(scene: &Scene, presents: bool) -> State {
    let size = CanvasSize { css: DVec2::splat(200.0), buffer: DVec2::splat(200.0), laid_out: true };
    let mut state = State::new(Options::default(), size).unwrap();
    if presents {
        state.controller.present(None);
    }
    state.refresh(scene);
    state
}

fn moved(triangles: Vec<Triangle>, scale: f64, to: DVec3) -> Vec<Triangle> {
    triangles.into_iter().map(|triangle| triangle.map(|corner| corner * scale + to)).collect()
}

#[test]
fn the_first_view_leaves_out_far_specks_and_nothing_else() {
    let centre = DVec3::new(2000.0, 1000.0, 0.0);
    let with = |more: Vec<Triangle>| [moved(cube(), 5.0, centre), more].concat();
    let mut two_objects = scene_of(&with(Vec::new()));
    let far = Change { transform: Some(DAffine3::from_translation(DVec3::Z * 1e7)), ..Change::default() };
    two_objects.add(shape_of(&moved(cube(), 0.1, DVec3::ZERO)), far).unwrap();
    for scene in [scene_of(&with(moved(cube(), 0.05, DVec3::ZERO)[..1].to_vec())), two_objects] {
        let mut state = state_on(&scene, false);
        let camera = *state.controller.camera();
        assert!(camera.target.abs_diff_eq(centre, 0.01) && camera.distance() < 25.0, "{camera:?}");
        state.controller.fit(None, None);
        assert!(state.controller.camera().distance() > 1000.0);
    }
    // A second part that is as large, and a small one that is near.
    for (scale, to) in [(5.0, DVec3::ZERO), (0.05, centre + DVec3::X * 30.0)] {
        let scene = scene_of(&with(moved(cube(), scale, to)));
        assert_eq!(state_on(&scene, false).controller.camera().target, scene.bounds().centre());
    }
}

#[test]
fn a_presented_model_is_seen_face_on_only_if_it_is_flat() {
    let direction = |triangles: Vec<Triangle>| state_on(&scene_of(&triangles), true).controller.camera().axes().z_axis;
    assert!(direction(cube()).min_element() > 0.4);
    assert!(direction(sheet(3, 3, &|x, y| DVec3::new(x, 0.01 * (x % 2.0), y))).abs_diff_eq(DVec3::Y, 1e-9));
    assert!(
        direction(sheet(40, 40, &|x, y| DVec3::new(x, y, -x))).abs_diff_eq(DVec3::new(1.0, 0.0, 1.0).normalize(), 1e-6)
    );
    let needle = cube().into_iter().map(|triangle| triangle.map(|corner| corner * DVec3::new(1.0, 1.0, 500.0)));
    assert!(direction(needle.collect()).min_element() > 0.4);
}

#[test]
fn the_wheel_passes_through_one_wall_after_another_and_keeps_its_pace() {
    let wall = |z: f64| sheet(1, 1, &|x, y| DVec3::new(x * 4.0 - 2.1, y * 4.0 - 1.7, z));
    let scene = scene_of(&[wall(0.0), wall(-6.0)].concat());
    let mut state = state_on(&scene, false);
    state.controller.set_camera(Camera::default(), true).unwrap();
    let notches_to_pass = [0.0, -6.0].map(|z| {
        let mut notches = 0;
        while state.controller.camera().position.z > z && notches < 100 {
            state.refresh(&scene);
            state.wheel(&scene, DVec2::splat(100.0), -100.0, Modifiers::default()).unwrap();
            notches += 1;
        }
        assert!(state.controller.camera().distance() > 1.0);
        notches
    });
    assert!(notches_to_pass.iter().all(|notches| (20..45).contains(notches)), "{notches_to_pass:?}");
}
