use glam::DVec2;
use raypick::view::Action::*;
use raypick::view::Device::{Mouse, Pen, Touch};
use raypick::view::{Action, Button, Controls, Device, Gestures, Pointer, Rules};

const ORBITING: Rules = Rules { controls: Controls::On, strokes: false };
const DRAWING: Rules = Rules { controls: Controls::On, strokes: true };

fn at(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

fn pointer(id: i32, device: Device, x: f64, y: f64) -> Pointer {
    Pointer { id, device, position: at(x, y) }
}

/// Presses at the origin, moves through the points and releases at the last.
fn drag(gestures: &mut Gestures, device: Device, button: Button, rules: Rules, path: &[DVec2]) -> Vec<Action> {
    let mut last = pointer(1, device, 0.0, 0.0);
    gestures.press(last, button, false, rules);
    for &position in path {
        last.position = position;
        gestures.motion(last, rules);
    }
    gestures.release(last, rules);
    gestures.take_actions()
}

fn primary_drag(device: Device, rules: Rules, path: &[DVec2]) -> Vec<Action> {
    drag(&mut Gestures::default(), device, Button::Primary, rules, path)
}

#[test]
fn a_click_may_wobble_as_far_as_its_device_allows() {
    for (device, slop) in [(Mouse, 4.0), (Pen, 6.0), (Touch, 10.0)] {
        let (within, beyond) = (at(slop, 0.0), at(slop + 0.5, 0.0));
        assert_eq!(primary_drag(device, ORBITING, &[within]), [Click(device, within)]);
        assert_eq!(
            primary_drag(device, ORBITING, &[within, beyond]),
            [BeginNavigation, Grab(DVec2::ZERO), Orbit(beyond)]
        );
    }
}

#[test]
fn a_drag_that_comes_back_is_no_click() {
    let actions = primary_drag(Mouse, ORBITING, &[at(40.0, 0.0), DVec2::ZERO]);
    assert_eq!(actions, [BeginNavigation, Grab(DVec2::ZERO), Orbit(at(40.0, 0.0)), Orbit(at(-40.0, 0.0))]);
}

#[test]
fn the_other_buttons_navigate_and_never_click() {
    let step = at(20.0, 0.0);
    for (button, rules, action) in [
        (Button::Secondary, ORBITING, Pan(step)),
        (Button::Middle, ORBITING, Pan(step)),
        (Button::Secondary, DRAWING, Orbit(step)),
        (Button::Middle, DRAWING, Pan(step)),
    ] {
        assert_eq!(
            drag(&mut Gestures::default(), Mouse, button, rules, &[step]),
            [BeginNavigation, Grab(DVec2::ZERO), action]
        );
        assert_eq!(drag(&mut Gestures::default(), Mouse, button, rules, &[]), []);
    }
}

#[test]
fn a_stroke_that_stays_in_place_is_also_a_click() {
    let (start, end) = (DVec2::ZERO, at(20.0, 0.0));
    assert_eq!(primary_drag(Mouse, DRAWING, &[]), [BeginStroke(start), EndStroke(Some((Mouse, start)))]);
    assert_eq!(primary_drag(Mouse, DRAWING, &[end]), [BeginStroke(start), ExtendStroke(end), EndStroke(None)]);
}

#[test]
fn cooperative_controls_leave_only_a_vertical_swipe_alone() {
    let rules = Rules { controls: Controls::Cooperative, strokes: false };
    let (up, sideways) = (at(5.0, 20.0), at(20.0, 5.0));
    assert_eq!(primary_drag(Touch, rules, &[up, at(90.0, 20.0)]), []);
    assert_eq!(primary_drag(Touch, rules, &[sideways]), [BeginNavigation, Grab(DVec2::ZERO), Orbit(sideways)]);
    assert_eq!(primary_drag(Mouse, rules, &[up]), [BeginNavigation, Grab(DVec2::ZERO), Orbit(up)]);
}

#[test]
fn two_fingers_pan_and_zoom_about_their_middle() {
    let mut gestures = Gestures::default();
    gestures.press(pointer(1, Touch, 0.0, 0.0), Button::Primary, false, ORBITING);
    gestures.press(pointer(2, Touch, 40.0, 0.0), Button::Primary, false, ORBITING);
    gestures.release(pointer(2, Touch, 80.0, 0.0), ORBITING);
    gestures.release(pointer(1, Touch, 0.0, 0.0), ORBITING);
    assert_eq!(
        gestures.take_actions(),
        [BeginNavigation, Grab(at(20.0, 0.0)), Pan(at(20.0, 0.0)), Zoom(at(40.0, 0.0), 0.5)]
    );
}

#[test]
fn a_pen_takes_over_from_a_palm_and_fingers_then_navigate() {
    let mut gestures = Gestures::default();
    gestures.press(pointer(7, Touch, 50.0, 50.0), Button::Primary, false, DRAWING);
    let actions = drag(&mut gestures, Pen, Button::Primary, DRAWING, &[]);
    assert_eq!(actions[1..], [DropStroke, BeginStroke(DVec2::ZERO), EndStroke(Some((Pen, DVec2::ZERO)))]);
    let step = at(20.0, 0.0);
    assert_eq!(
        drag(&mut gestures, Touch, Button::Primary, DRAWING, &[step]),
        [BeginNavigation, Grab(DVec2::ZERO), Orbit(step)]
    );
}

#[test]
fn any_input_keeps_strokes_paired_and_leaves_the_next_click_working() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let controls = [Controls::Off, Controls::On, Controls::Cooperative][random.usize(..3)];
        let (rules, mut gestures) = (Rules { controls, strokes: random.bool() }, Gestures::default());
        for _ in 0..30 {
            let id = random.usize(..5);
            let device = [Mouse, Pen, Touch, Touch, Touch][id];
            let it = pointer(id as i32, device, random.u8(..30).into(), random.u8(..30).into());
            let button = [Button::Primary, Button::Primary, Button::Secondary][random.usize(..3)];
            match random.u8(..10) {
                0..3 => gestures.press(it, button, random.bool(), rules),
                3..6 => gestures.motion(it, rules),
                6..8 => gestures.release(it, rules),
                8 => gestures.cancel(it.id),
                _ => gestures.abort(),
            }
        }
        (0..5).for_each(|id| gestures.cancel(id));

        let mut in_stroke = false;
        for action in gestures.take_actions() {
            assert_eq!(in_stroke, matches!(action, ExtendStroke(_) | EndStroke(_) | DropStroke), "{action:?}");
            assert!(controls != Controls::Off || !matches!(action, Orbit(_) | Pan(_) | Zoom(..)));
            in_stroke = matches!(action, BeginStroke(_) | ExtendStroke(_));
        }
        assert!(!in_stroke);
        assert_eq!(drag(&mut gestures, Mouse, Button::Primary, ORBITING, &[]), [Click(Mouse, DVec2::ZERO)]);
    }
}
