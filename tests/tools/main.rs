//! The widget's tools, from pointer input to events, with no browser.
#![cfg(not(target_arch = "wasm32"))]

mod following;
mod framing;
#[path = "../common/meshes.rs"]
mod meshes;
mod navigating;
mod tinting;

use glam::{DAffine3, DVec2, DVec3};
use meshes::{cube, members, scene_of, shape_of, sheet};
use raypick::scene::{Change, Revisions, Scene};
use raypick::tools::{CanvasSize, Event, Key, Mode, Modifiers, Options, State, Tool};
use raypick::view::{Button, Camera, Device, Pointer};

const PLAIN: Modifiers = Modifiers { shift: false, alt: false, command: false };

/// Looks down the z axis at a cube, before a strip of four squares at y = 1.25 to 1.75. One unit is 50 CSS pixels.
struct Bench {
    scene: Scene,
    state: State,
}

impl Bench {
    fn new(options: Options) -> Self {
        let mut scene = scene_of(&cube());
        let strip = sheet(4, 1, &|x, y| DVec3::new(x / 2.0 - 1.0, y / 2.0 + 1.25, -1.0));
        scene.add(shape_of(&strip), Change::default()).unwrap();
        let size = CanvasSize { css: DVec2::splat(200.0), buffer: DVec2::splat(400.0), laid_out: true };
        let mut state = State::new(options, size).unwrap();
        let camera = Camera { orthographic: true, fov: 2.0 * 0.4f64.atan().to_degrees(), ..Camera::default() };
        state.controller.set_camera(camera, true).unwrap();
        state.refresh(&scene);
        Self { scene, state }
    }

    fn with(tool: Tool) -> Self {
        Self::new(Options { tool, ..Options::default() })
    }

    /// Presses at the first point of the world, and moves through the others.
    fn hold(&mut self, points: &[[f64; 2]], keys: Modifiers) -> Pointer {
        let rules = self.state.options().rules();
        let at =
            |point: [f64; 2]| Pointer { id: 1, device: Device::Mouse, position: DVec2::from(point) * 50.0 + 100.0 };
        self.state.gestures.press(at(points[0]), Button::Primary, false, rules);
        points[1..].iter().for_each(|&point| self.state.gestures.motion(at(point), rules));
        self.state.act(&self.scene, keys).unwrap();
        self.state.settle(&self.scene).unwrap();
        at(points[points.len() - 1])
    }

    /// Returns the selection afterwards.
    fn gesture(&mut self, points: &[[f64; 2]], keys: Modifiers) -> Vec<(u32, u32)> {
        let pointer = self.hold(points, keys);
        self.state.gestures.release(pointer, self.state.options().rules());
        self.state.act(&self.scene, keys).unwrap();
        members(self.state.paints.selection())
    }

    fn painted(&self) -> usize {
        let count =
            |picture: &raypick::picture::Picture| Ok(picture.paint.iter().map(|layer| members(layer.set).len()).sum());
        self.state.with_picture(&self.scene, count).unwrap()
    }
}

#[test]
fn a_click_takes_a_triangle_a_surface_or_an_object() {
    let whole: Vec<_> = (0..12).map(|triangle| (0, triangle)).collect();
    for (tool, expected) in
        [(Tool::Triangle, &whole[8..9]), (Tool::Surface, &whole[8..10]), (Tool::Object, &whole), (Tool::None, &[])]
    {
        let mut bench = Bench::with(tool);
        assert_eq!(bench.gesture(&[[0.5, -0.5]], PLAIN), expected);
        let events = bench.state.take_events();
        assert!(events.iter().any(|event| matches!(event, Event::Pick(Some(hit), _) if hit.triangle == 8)));
        assert_eq!(events.iter().any(|event| matches!(event, Event::Select(..))), tool != Tool::None);
        assert_eq!(bench.gesture(&[[1.9, -1.9]], PLAIN), []);
    }
}

#[test]
fn shift_adds_and_alt_removes() {
    let mut bench = Bench::with(Tool::Triangle);
    bench.gesture(&[[0.5, -0.5]], PLAIN);
    assert_eq!(bench.gesture(&[[-0.6, 1.3]], Modifiers { shift: true, ..PLAIN }), [(0, 8), (1, 0)]);
    assert_eq!(bench.gesture(&[[0.5, -0.5]], Modifiers { alt: true, ..PLAIN }), [(1, 0)]);
}

#[test]
fn toggle_flips_each_triangle_of_a_gesture_once() {
    let mut bench =
        Bench::new(Options { tool: Tool::Brush, mode: Mode::Toggle, brush_radius: 3.0, ..Options::default() });
    assert_eq!(bench.gesture(&[[-0.6, 1.3]], PLAIN), [(1, 0)]);
    assert_eq!(bench.gesture(&[[1.9, -1.9]], PLAIN), [(1, 0)]);
    let to_and_fro = [[-0.9, 1.5], [-0.1, 1.5], [-0.9, 1.5]];
    let pointer = bench.hold(&to_and_fro, PLAIN);
    assert_eq!(bench.painted(), 3);
    bench.state.gestures.release(pointer, bench.state.options().rules());
    bench.state.act(&bench.scene, PLAIN).unwrap();
    assert_eq!(members(bench.state.paints.selection()), [(1, 1), (1, 2), (1, 3)]);
    assert_eq!(bench.gesture(&to_and_fro, Modifiers { shift: true, ..PLAIN }).len(), 4);
    assert_eq!(bench.gesture(&to_and_fro, PLAIN), []);
}

#[test]
fn the_dragging_tools_take_what_is_seen_and_with_through_what_is_behind() {
    let corner = [[0.4, -0.8], [0.8, -0.8], [0.8, -0.4]];
    for tool in [Tool::Box, Tool::Lasso, Tool::Brush] {
        let options = Options { tool, brush_radius: 3.0, ..Options::default() };
        assert_eq!(Bench::new(options.clone()).gesture(&corner, PLAIN), [(0, 8)], "{tool:?}");
        let through = Bench::new(Options { through: true, ..options }).gesture(&corner, PLAIN);
        assert!(through.len() > 1 && through.iter().all(|&(_, triangle)| (8..12).contains(&triangle)), "{tool:?}");
    }
}

#[test]
fn a_brush_paints_as_it_goes_and_escape_takes_that_back() {
    let mut bench = Bench::with(Tool::Brush);
    bench.hold(&[[-0.9, 1.5], [0.9, 1.5]], PLAIN);
    assert_eq!((bench.painted(), bench.state.paints.selection().is_empty()), (8, true));
    assert!(bench.state.key(&bench.scene, Key::Escape, PLAIN).unwrap());
    assert_eq!(bench.painted(), 0);
    assert!(!bench.state.take_events().iter().any(|event| matches!(event, Event::Select(..))));
}

#[test]
fn the_distance_tool_snaps_to_corners() {
    let mut bench = Bench::with(Tool::Distance);
    bench.gesture(&[[-0.93, 1.3]], PLAIN);
    bench.gesture(&[[0.95, 1.7]], PLAIN);
    let ends = bench
        .state
        .take_events()
        .into_iter()
        .find_map(|event| if let Event::Distance(ends, _) = event { Some(ends) } else { None });
    assert_eq!(ends, Some([DVec3::new(-1.0, 1.25, -1.0), DVec3::new(1.0, 1.75, -1.0)]));
}

#[test]
fn a_drag_orbits_and_picks_nothing() {
    let mut bench = Bench::with(Tool::Triangle);
    assert_eq!(bench.gesture(&[[0.0, 0.0], [2.0, 0.0]], PLAIN), []);
    assert!(bench.state.controller.camera().position.abs_diff_eq(DVec3::new(-4.0, 0.0, 1.0), 1e-9));
}

#[test]
fn a_removed_object_leaves_the_selection() {
    let mut bench = Bench::with(Tool::Box);
    assert_eq!(bench.gesture(&[[-1.9, -0.5], [1.9, 1.9]], PLAIN).len(), 10);
    bench.scene.remove(0).unwrap();
    bench.state.refresh(&bench.scene);
    assert_eq!(bench.painted(), 8);
}

#[test]
fn each_change_raises_only_its_own_revision() {
    let mut scene = scene_of(&cube());
    let mut raised = |change: Change| {
        let before = scene.revisions();
        scene.update(0, change, None).unwrap();
        let Revisions { structure, transforms, vertices, looks, .. } = scene.revisions();
        [
            structure != before.structure,
            transforms != before.transforms,
            vertices != before.vertices,
            looks != before.looks,
        ]
    };
    let scaled =
        |factor: f64| Change { transform: Some(DAffine3::from_scale(DVec3::splat(factor))), ..Change::default() };
    assert_eq!(raised(scaled(2.0)), [false, true, false, false]);
    assert_eq!(raised(Change { color: Some([1, 2, 3].into()), ..Change::default() }), [false, false, false, true]);
    assert_eq!(raised(Change { name: Some("lid".into()), visible: Some(true), ..Change::default() }), [false; 4]);
    assert_eq!(raised(scaled(0.0)), [true, true, false, false]);
    assert_eq!(raised(Change { visible: Some(false), ..Change::default() }), [true, false, false, false]);
}
