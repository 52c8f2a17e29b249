//! Hover tints what a click would take, and long work is spread over frames.

use glam::{DVec2, DVec3};
use raypick::geom::Plane;
use raypick::picture::Edges;
use raypick::scene::Change;
use raypick::tools::{Options, Tool};

use crate::meshes::{brick_cube, coordinates, members, moved, shape_of, sheet};
use crate::{Bench, PLAIN};

impl Bench {
    /// One frame with the pointer at a point of the world. Returns what is tinted.
    fn hover(&mut self, point: [f64; 2]) -> Vec<(u32, u32)> {
        self.state.cursor = Some(DVec2::from(point) * 50.0 + 100.0);
        self.state.refresh(&self.scene);
        self.state.settle(&self.scene).unwrap();
        self.state.with_picture(&self.scene, |picture| Ok(members(picture.hover.set))).unwrap()
    }
}

#[test]
fn the_tint_is_what_a_click_selects() {
    let mut bench = Bench::with(Tool::Triangle);
    for (tool, counts) in
        [(Tool::Triangle, [1, 1]), (Tool::Face, [2, 8]), (Tool::Object, [12, 8]), (Tool::Surface, [2, 8])]
    {
        bench.state.configure(&bench.scene, Options { tool, ..Options::default() }).unwrap();
        for (point, count) in [[0.3, 0.1], [0.3, 1.4]].into_iter().zip(counts) {
            let tint = bench.hover(point);
            assert_eq!(tint.len(), count, "{tool:?}");
            assert_eq!(tint, bench.gesture(&[point], PLAIN), "{tool:?}");
        }
    }
    assert_eq!(bench.hover([0.3, 0.1]).len(), 2);
    bench.state.configure(&bench.scene, Options { tool: Tool::Surface, angle: 100.0, ..Options::default() }).unwrap();
    assert_eq!(bench.hover([0.3, 0.1]).len(), 12);
    assert_eq!(bench.hover([1.8, -1.8]), []);
}

#[test]
fn a_huge_tint_comes_over_several_frames_while_the_pointer_moves() {
    let plate = sheet(400, 300, &|x, y| DVec3::new(x / 200.0 - 1.0, y / 150.0 - 1.0, 2.0));
    for tool in [Tool::Face, Tool::Surface] {
        let mut bench = Bench::with(tool);
        bench.scene.add(shape_of(&plate), Change::default()).unwrap();
        let mut sizes = Vec::new();
        while sizes.is_empty() || bench.state.tint.is_unfinished() {
            sizes.push(bench.hover([0.013 * sizes.len() as f64, 0.101]).len());
        }
        assert_eq!(sizes.pop(), Some(plate.len()));
        assert!((4..60).contains(&sizes.len()) && sizes.iter().all(|&size| size == 1), "{tool:?}: {sizes:?}");
    }
}

#[test]
fn creases_and_caps_of_a_huge_mesh_come_after_several_frames_unless_it_moves() {
    let block = moved(brick_cube(40), &|corner| corner / 20.0 - 1.0);
    for moves in [false, true] {
        let clip = vec![Plane { normal: DVec3::NEG_Z, offset: 0.3 }];
        let mut bench = Bench::new(Options { edges: Edges::Creases, cap: true, clip, ..Options::default() });
        let (id, mut shown) = (bench.scene.add(shape_of(&block), Change::default()).unwrap(), Vec::new());
        while shown.is_empty() || bench.state.has_work() {
            bench.scene.update(id, Change::default(), moves.then(|| coordinates(&block))).unwrap();
            bench.hover([0.3, 0.1]);
            shown.push(bench.state.with_picture(&bench.scene, |it| Ok([it.cap, it.edges == Edges::Creases])).unwrap());
        }
        assert_eq!(shown.pop(), Some([true; 2]));
        assert!(shown.iter().all(|&both| both == [false; 2]) && shown.is_empty() == moves, "{shown:?}");
    }
}
