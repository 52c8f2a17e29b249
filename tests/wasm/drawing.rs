use glam::{DVec2, DVec3};
use js_sys::{Function, Promise};
use raypick::geom::Plane;
use raypick::query::{Filter, PickRadii};
use raypick::render::{self, FrameStatus, Gl};
use raypick::scene::{Change, Scene, TriangleSet};
use raypick::tools::Options;
use raypick::view::Camera;
use raypick::widget::Widget;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::HtmlCanvasElement;

const SIDE: usize = 64;
/// Which channels are lit.
type Shade = [bool; 4];
const CLEAR: Shade = [false; 4];
const RED: Shade = [true, false, false, true];
const GREEN: Shade = [false, true, false, true];

/// A green quad whose first triangle is selected in red.
struct Fixture {
    canvas: HtmlCanvasElement,
    gl: Gl,
    scene: Scene,
    widget: Widget,
}

impl Fixture {
    fn new(orthographic: bool, clip: Vec<Plane>) -> Self {
        let document = web_sys::window().unwrap().document().unwrap();
        let canvas: HtmlCanvasElement = document.create_element("canvas").unwrap().unchecked_into();
        canvas.set_attribute("style", &format!("width:{SIDE}px;height:{SIDE}px")).unwrap();
        document.document_element().unwrap().append_child(&canvas).unwrap();
        let options = Options {
            selection_color: [1.0, 0.0, 0.0, 1.0],
            hover_color: [0.0; 4],
            marker_color: [0.0; 4],
            clip,
            ..Options::default()
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let positions = corners.into_iter().flat_map(|[x, y]| [x, y, 0.0]).collect();
        let scene = crate::scene_of(positions, Change { color: Some([0, 255, 0].into()), ..Change::default() });
        let mut widget = Widget::new(&canvas, options, false).unwrap();
        let camera = Camera { position: DVec3::new(1.0, 1.5, 3.5), orthographic, ..Camera::default() };
        widget.state.controller.set_camera(camera, true).unwrap();
        widget.state.set_selection(TriangleSet::single(0, 0));
        widget.refresh(&canvas, &scene);
        Self { gl: render::create_context(&canvas).unwrap(), canvas, scene, widget }
    }

    fn draw(&mut self) -> Vec<u8> {
        assert_eq!(self.widget.draw(&self.canvas, &self.scene).unwrap(), FrameStatus::Done);
        let (mut pixels, side) = (vec![0; SIDE * SIDE * 4], SIDE as i32);
        self.gl
            .read_pixels_with_opt_u8_array(0, 0, side, side, Gl::RGBA, Gl::UNSIGNED_BYTE, Some(&mut pixels))
            .unwrap();
        pixels
    }

    fn picked_shade(&self, at: DVec2) -> Shade {
        let hit = self.widget.state.pick(&self.scene, at, PickRadii::default(), Filter::default()).unwrap();
        hit.map_or(CLEAR, |hit| if hit.triangle == 0 { RED } else { GREEN })
    }

    /// Returns how many pixels are red, green and clear, leaving out those that an edge runs through.
    fn assert_picks_equal_picture(&mut self) -> [usize; 3] {
        let mut counts = [0; 3];
        for (place, pixel) in self.draw().as_chunks::<4>().0.iter().enumerate() {
            let corner = DVec2::new((place % SIDE) as f64, (place / SIDE) as f64);
            let shades = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| self.picked_shade(corner + step));
            if shades == [shades[0]; 4] {
                assert_eq!(pixel.map(|channel| channel > 128), shades[0], "at {corner}");
                counts[[RED, GREEN, CLEAR].iter().position(|&shade| shade == shades[0]).unwrap()] += 1;
            }
        }
        assert_eq!(self.gl.get_error(), Gl::NO_ERROR);
        counts
    }
}

#[wasm_bindgen_test]
fn the_picture_shows_what_is_picked() {
    for orthographic in [false, true] {
        let counts = Fixture::new(orthographic, Vec::new()).assert_picks_equal_picture();
        assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
    }
}

#[wasm_bindgen_test]
fn a_clip_plane_cuts_both_alike() {
    let plane = Plane { normal: DVec3::NEG_X, offset: 0.0 };
    let [red, green, _] = Fixture::new(false, vec![plane]).assert_picks_equal_picture();
    assert!(red > 50 && green > red * 2, "{red} red and {green} green");
}

#[wasm_bindgen_test]
async fn picks_outlast_the_context_and_the_picture_returns_with_it() {
    let mut fixture = Fixture::new(false, Vec::new());
    let before = fixture.draw();
    let extension = fixture.gl.get_extension("WEBGL_lose_context").unwrap().unwrap();
    let call_and_wait = Function::new_with_args(
        "canvas, method, type",
        "return new Promise((done) => {
            canvas.addEventListener(type, (event) => { event.preventDefault(); setTimeout(done); });
            this[method]();
        })",
    );
    let canvas = fixture.canvas.clone();
    let change = |method: &str, event: &str| {
        Promise::from(call_and_wait.call3(&extension, &canvas, &method.into(), &event.into()).unwrap())
    };

    change("loseContext", "webglcontextlost").await.unwrap();
    assert!(fixture.draw().iter().all(|&channel| channel == 0));
    assert_eq!(fixture.picked_shade(DVec2::new(40.0, 24.0)), RED);
    change("restoreContext", "webglcontextrestored").await.unwrap();
    assert!(fixture.draw() == before && before.contains(&255));
}
