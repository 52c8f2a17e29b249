use fastrand::Rng;
use glam::{DVec2, DVec3};
use raypick::geom::Bounds;
use raypick::view::{Camera, View};

const SIZE: DVec2 = DVec2::new(300.0, 200.0);

fn vector(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

fn for_random_cameras(check: impl Fn(Camera, &mut Rng)) {
    let random = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let (position, target, up) = (vector(random) * 20.0, vector(random), vector(random));
        check(Camera { position, target, up, orthographic: random.bool(), fov: 10.0 + random.f64() * 100.0 }, random);
    }
}

fn view_of(camera: Camera) -> View {
    camera.view(SIZE, [camera.distance(); 2]).unwrap()
}

fn on_screen(camera: Camera, point: DVec3) -> DVec2 {
    view_of(camera).project(point).truncate()
}

#[test]
fn both_projections_show_the_same_height_at_the_target() {
    for_random_cameras(|camera, _| {
        let top = camera.target + camera.axes().y_axis * camera.distance() * (camera.fov.to_radians() / 2.0).tan();
        assert!(on_screen(camera, top).abs_diff_eq(DVec2::new(150.0, 200.0), 1e-8));
    });
}

#[test]
fn panning_moves_the_target_by_half_heights() {
    for_random_cameras(|camera, _| {
        let moved = on_screen(camera.panned(DVec2::new(0.5, -0.25)), camera.target);
        assert!(moved.abs_diff_eq(DVec2::new(100.0, 125.0), 1e-8));
    });
}

#[test]
fn zooming_keeps_its_point_in_place() {
    for_random_cameras(|camera, random| {
        let point = camera.target + vector(random) * camera.distance() * 0.3;
        let zoomed = camera.zoomed(point, 0.4);
        assert!(on_screen(zoomed, point).abs_diff_eq(on_screen(camera, point), 1e-7));
        assert!((zoomed.distance() / camera.distance() - 0.4).abs() < 1e-12);
    });
}

#[test]
fn orbiting_keeps_the_distance_and_stops_at_the_poles() {
    for_random_cameras(|camera, random| {
        let tilt = DVec2::Y * if random.bool() { 0.7 } else { -0.7 };
        let raised = (0..10).fold(camera, |camera, _| camera.orbited(tilt));
        assert!((raised.distance() - camera.distance()).abs() < 1e-10);
        assert!(raised.looks_along_up());
        assert!(raised.axes().x_axis.abs_diff_eq(camera.axes().x_axis, 1e-6), "it went over the pole");
    });
}

#[test]
fn a_fitted_box_is_wholly_in_view() {
    for_random_cameras(|camera, random| {
        let scale = 10f64.powi(random.i32(-6..7));
        let min = vector(random) * scale * 100.0;
        let bounds = Bounds { min, max: min + vector(random).abs() * scale };
        let fitted = camera.fitted(&bounds, SIZE.x / SIZE.y);
        let view = fitted.view(SIZE, fitted.depth_range(&bounds)).unwrap();
        assert!(bounds.corners().into_iter().all(|corner| view.sees(corner).is_some()));
        assert!(fitted.axes().z_axis.abs_diff_eq(camera.axes().z_axis, 1e-9));
    });
}

#[test]
fn an_unusable_camera_is_refused() {
    let usual = Camera::default();
    assert!(usual.validated().is_ok());
    for camera in [
        Camera { position: usual.target, ..usual },
        Camera { target: DVec3::NAN, ..usual },
        Camera { up: DVec3::ZERO, ..usual },
        Camera { fov: 0.0, ..usual },
        Camera { fov: 180.0, ..usual },
    ] {
        assert!(camera.validated().is_err(), "{camera:?}");
    }
}
