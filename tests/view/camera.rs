use std::f64::consts::PI;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use raypick::geom::Bounds;
use raypick::view::{Camera, Interval, Limits, View};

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

/// In front of the camera, and mostly off the middle of the view.
fn point_in_front(camera: Camera, random: &mut Rng) -> DVec3 {
    camera.target + vector(random) * camera.distance() * 0.3
}

/// In half-heights of the view from its middle.
fn place_of(camera: Camera, point: DVec3) -> DVec2 {
    (on_screen(camera, point) - SIZE / 2.0) / (SIZE.y / 2.0)
}

fn turn(random: &mut Rng) -> DVec2 {
    vector(random).truncate() * 2.0
}

#[test]
fn panning_moves_what_is_at_its_depth_by_half_heights() {
    for_random_cameras(|camera, random| {
        let point = point_in_front(camera, random);
        let panned = camera.shifted(camera.across(DVec2::new(0.5, -0.25), camera.depth_of(point)));
        assert!((on_screen(panned, point) - on_screen(camera, point)).abs_diff_eq(DVec2::new(-50.0, 25.0), 1e-8));
    });
}

#[test]
fn zooming_keeps_its_point_in_place() {
    for_random_cameras(|camera, random| {
        let point = point_in_front(camera, random);
        let zoomed = camera.zoomed(place_of(camera, point), camera.depth_of(point), 0.4);
        assert!(on_screen(zoomed, point).abs_diff_eq(on_screen(camera, point), 1e-7));
        assert!((zoomed.distance() / camera.distance() - 0.4).abs() < 1e-12);
        assert!((zoomed.depth_of(point) / camera.depth_of(point) - 0.4).abs() < 1e-12);
    });
}

#[test]
fn turning_keeps_the_pivot_in_place_and_the_distance() {
    for_random_cameras(|camera, random| {
        // Half of them start right over a pole.
        let camera = if random.bool() { camera } else { camera.turned_to(camera.up.normalize()) };
        let (pivot, polar) = (point_in_front(camera, random), Limits::NONE.polar);
        let (mut orbited, mut tumbled) = (camera, camera);
        for _ in 0..20 {
            orbited = orbited.orbited(pivot, turn(random), polar);
            tumbled = tumbled.tumbled(pivot, turn(random), camera.up, polar);
            for turned in [orbited, tumbled] {
                assert!(on_screen(turned, pivot).abs_diff_eq(on_screen(camera, pivot), 1e-6));
                assert!((turned.distance() - camera.distance()).abs() < 1e-10);
            }
            assert_eq!(orbited.up, camera.up);
        }
    });
}

#[test]
fn orbiting_stops_at_the_poles_and_rests_there() {
    for_random_cameras(|camera, random| {
        let (pivot, tilt) = (point_in_front(camera, random), DVec2::Y * if random.bool() { 0.7 } else { -0.7 });
        let raise = |camera: Camera, by| camera.orbited(pivot, by, Limits::NONE.polar);
        let raised = (0..10).fold(camera, |camera, _| raise(camera, tilt));
        assert!(raised.looks_along_up());
        assert!(raised.axes().x_axis.abs_diff_eq(camera.axes().x_axis, 1e-6), "it went over the pole");
        assert!(raise(raised, tilt * 3.0).position.abs_diff_eq(raised.position, 1e-9));
    });
}

#[test]
fn tumbling_follows_the_screen_and_goes_over_the_poles() {
    for_random_cameras(|camera, random| {
        let (pivot, axes) = (point_in_front(camera, random), camera.axes());
        let tumble = |from: Camera, by| from.tumbled(pivot, by, camera.up, Limits::NONE.polar);
        assert!(tumble(camera, DVec2::X * PI / 2.0).axes().z_axis.abs_diff_eq(axes.x_axis, 1e-9));
        assert!(tumble(camera, DVec2::Y * PI / 2.0).axes().z_axis.abs_diff_eq(axes.y_axis, 1e-9));
        let round = (0..16).fold(camera, |camera, _| tumble(camera, DVec2::Y * PI / 8.0));
        assert!(round.position.abs_diff_eq(camera.position, 1e-8) && round.axes().abs_diff_eq(axes, 1e-9));
    });
}

#[test]
fn turning_never_leaves_the_polar_limits_nor_jumps_into_them() {
    let polar = Interval { min: 1.0, max: 1.6 };
    for_random_cameras(|start, random| {
        let outside = |camera: Camera| {
            let angle = (camera.position - camera.target).angle_between(start.up);
            (polar.min - angle).max(angle - polar.max).max(0.0)
        };
        let (pivot, is_free, mut camera) = (point_in_front(start, random), random.bool(), start);
        for _ in 0..20 {
            let by = turn(random) * 0.2;
            let next =
                if is_free { camera.tumbled(pivot, by, start.up, polar) } else { camera.orbited(pivot, by, polar) };
            assert!((outside(camera) - by.length() - 1e-9..=outside(camera) + 1e-9).contains(&outside(next)));
            assert!(on_screen(next, pivot).abs_diff_eq(on_screen(start, pivot), 1e-6));
            camera = next;
        }
        assert!(outside(start.tilted_into(polar)) < 1e-9);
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
