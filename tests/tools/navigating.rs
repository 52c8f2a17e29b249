//! Where a user takes the camera.

use fastrand::Rng;
use glam::{DVec2, DVec3};
use raypick::scene::Scene;
use raypick::tools::{CanvasSize, Key, Options, Orbit, State};
use raypick::view::{Button, Camera, Device, Interval, Limits, Pointer};

use crate::PLAIN;
use crate::meshes::{Triangle, brick_cube, cube, moved, point, scene_of};

const SIZE: DVec2 = DVec2::new(300.0, 200.0);

struct User<'a> {
    scene: &'a Scene,
    state: State,
}

impl<'a> User<'a> {
    fn new(scene: &'a Scene, options: Options, camera: Camera) -> Self {
        let mut state = State::new(options, CanvasSize { css: SIZE, buffer: SIZE * 2.0, laid_out: true }).unwrap();
        state.controller.set_camera(camera, true).unwrap();
        state.refresh(scene);
        Self { scene, state }
    }

    fn camera(&self) -> Camera {
        *self.state.controller.camera()
    }

    fn place_of(&self, point: DVec3) -> DVec2 {
        self.state.controller.view().project(point).truncate() / 2.0
    }

    fn drag(&mut self, button: Button, from: DVec2, to: DVec2) {
        let (rules, at) = (self.state.options().rules(), |position| Pointer { id: 1, device: Device::Mouse, position });
        self.state.gestures.press(at(from), button, false, rules);
        self.state.gestures.release(at(to), rules);
        self.state.act(self.scene, PLAIN).unwrap();
    }

    fn key(&mut self, key: Key) {
        self.state.key(self.scene, key, PLAIN).unwrap();
        self.state.refresh(self.scene);
    }

    fn wheel(&mut self, at: DVec2, pixels: f64) {
        self.state.wheel(self.scene, at, pixels, PLAIN).unwrap();
        self.state.refresh(self.scene);
    }

    fn notches_until(&mut self, at: DVec2, pixels: f64, is_there: impl Fn(DVec3) -> bool) -> usize {
        let mut notches = 0;
        while !is_there(self.camera().position) && notches < 1000 {
            self.wheel(at, pixels);
            notches += 1;
        }
        notches
    }
}

fn place(random: &mut Rng) -> DVec2 {
    DVec2::new(random.f64(), random.f64()) * SIZE
}

/// Four rooms within a radius of 10, with thin walls that are fine on the outside and coarse inside, and one with a doorway.
fn house(place: &dyn Fn(DVec3) -> DVec3) -> Vec<Triangle> {
    let wall = |centre: [f64; 3], half: [f64; 3]| moved(cube(), &|at| DVec3::from(centre) + at * DVec3::from(half));
    let parts = [
        moved(brick_cube(12), &|at| (at / 6.0 - 1.0) * DVec3::new(6.0, 2.0, 6.0)),
        wall([0.0; 3], [5.9, 1.9, 5.9]),
        wall([0.0; 3], [0.05, 1.9, 5.9]),
        wall([-1.0, 0.0, 1.0], [4.9, 1.9, 0.001]),
    ];
    moved(parts.concat(), place)
}

#[test]
fn zooming_goes_through_a_house_and_back_along_any_line() {
    let random = &mut Rng::with_seed(1);
    for (scale, centre) in [(1.0, DVec3::ZERO), (1e-4, DVec3::ZERO), (1e3, DVec3::splat(1e6))] {
        let scene = scene_of(&house(&|at| centre + at * scale));
        for _ in 0..60 {
            // The target is anywhere from just before the camera to far beyond the house.
            let position = centre + point(random).normalize() * 25.0 * scale;
            let aim = centre + point(random) * 4.0 * scale;
            let target = position.lerp(aim, 10f64.powf(random.f64() * 4.0 - 3.0));
            let mut user = User::new(&scene, Options::default(), Camera { position, target, ..Camera::default() });
            let at = SIZE / 2.0 + (place(random) - SIZE / 2.0) * 0.3;
            let (ray, _) = user.state.controller.view().ray_at(at * 2.0).unwrap();
            let along = |point: DVec3| (point - centre).dot(ray.direction) / scale;

            let inward = user.notches_until(at, -100.0, |point| along(point) > 10.0);
            let off_line = (user.camera().position - position).reject_from(ray.direction).length() / scale;
            assert!(inward < 200 && off_line < 1e-6, "{inward} notches, {off_line} off the line");
            // Nothing is in view now, and a pan across the canvas still goes some way.
            let beyond = user.camera();
            user.drag(Button::Middle, DVec2::ONE, SIZE - 1.0);
            assert!((0.1..20.0).contains(&(user.camera().position.distance(beyond.position) / scale)));
            user.state.controller.steer(beyond);
            user.state.refresh(&scene);
            let outward = user.notches_until(at, 100.0, |point| along(point) < -25.0);
            assert!(outward < 50, "{outward} notches");
        }
    }
}

#[test]
fn no_input_takes_the_camera_further_outside_its_limits() {
    let (scene, random) = (scene_of(&house(&|at| at)), &mut Rng::with_seed(2));
    let limits = Limits { distance: Interval { min: 6.0, max: 20.0 }, polar: Interval { min: 0.5, max: 1.4 } };
    let outside = |camera: Camera| {
        let beyond = |Interval { min, max }, value: f64| (min - value).max(value - max).max(0.0);
        let away = camera.position - camera.target;
        DVec2::new(beyond(limits.distance, away.length()), beyond(limits.polar, away.angle_between(DVec3::Y)))
    };
    for _ in 0..100 {
        let options =
            Options { limits, orbit: [Orbit::Turntable, Orbit::Free][random.usize(..2)], ..Options::default() };
        let start = Camera { position: point(random) * 20.0, orthographic: random.bool(), ..Camera::default() };
        let mut user = User::new(&scene, options, start);
        assert_eq!(user.camera(), start);
        for _ in 0..40 {
            let before = outside(user.camera());
            match random.u8(..20) {
                0..6 => user.wheel(place(random), random.f64() * 1000.0 - 500.0),
                6..12 => user.drag(Button::Primary, place(random), place(random)),
                12 => user.drag(Button::Middle, place(random), place(random)),
                13..18 => user.key([Key::ZoomIn, Key::ZoomOut, Key::Arrow(DVec2::Y)][random.usize(..3)]),
                18 => user.state.navigator(&scene).look_from(DVec3::AXES[random.usize(..3)]).unwrap(),
                _ => {
                    user.key(Key::Home);
                    assert!(outside(user.camera()).max_element() < 1e-9);
                }
            }
            user.state.refresh(&scene);
            assert!((outside(user.camera()) - before).max_element() < 1e-9);
        }
    }
}

#[test]
fn a_drag_beside_the_model_turns_about_its_middle_wherever_that_has_gone() {
    let scene = scene_of(&cube());
    let mut user = User::new(&scene, Options::default(), Camera { position: DVec3::Z * 12.0, ..Camera::default() });
    user.drag(Button::Primary, SIZE / 2.0 + 15.0, SIZE / 2.0 + 60.0);
    user.drag(Button::Middle, DVec2::splat(5.0), DVec2::new(45.0, 5.0));
    let middle = user.place_of(DVec3::ZERO);
    assert!(middle.distance(SIZE / 2.0) > 10.0);
    user.drag(Button::Primary, DVec2::splat(5.0), DVec2::splat(70.0));
    user.state.navigator(&scene).look_from(DVec3::X).unwrap();
    user.state.refresh(&scene);
    assert!(user.place_of(DVec3::ZERO).abs_diff_eq(middle, 1e-9));
}

#[test]
fn a_drag_beside_a_detail_keeps_that_in_view() {
    let (scene, corner) = (scene_of(&cube()), DVec3::ONE);
    let position = corner + DVec3::new(0.0, 0.0, 0.05);
    let camera = Camera { position, target: corner, ..Camera::default() };
    let mut user = User::new(&scene, Options::default(), Camera::default());
    user.state.controller.steer(camera);
    user.state.refresh(&scene);
    user.drag(Button::Primary, SIZE - 5.0, SIZE - 60.0);
    assert!(user.camera().position != position && user.place_of(corner).distance(SIZE / 2.0) < 1.0);
}

#[test]
fn a_run_of_arrow_keys_goes_all_the_way_round_one_point() {
    let scene = scene_of(&cube());
    let mut user = User::new(&scene, Options::default(), Camera::default());
    for _ in 0..48 {
        user.key(Key::Arrow(DVec2::X));
        assert!(user.place_of(DVec3::Z).abs_diff_eq(SIZE / 2.0, 1e-9));
    }
    assert!(user.camera().position.abs_diff_eq(Camera::default().position, 1e-9));
}
