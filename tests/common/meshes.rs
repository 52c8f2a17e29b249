//! Seeded meshes, ordinary and awkward.

#![allow(dead_code, reason = "each suite uses some")]

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::DVec3;
use raypick::geom::{Ray, Span};
use raypick::mesh::{Coordinates, MeshSource};
use raypick::query::{Filter, Hit, raycast_all_into};
use raypick::scene::{Change, Scene, Shape, TriangleSet};

pub type Triangle = [DVec3; 3];

/// In the cube from -1 to 1.
pub fn point(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

/// Rounded to f32, so that the reference sees what the mesh stores.
fn stored(triangle: Triangle) -> Triangle {
    triangle.map(|corner| corner.as_vec3().as_dvec3())
}

pub fn scattered(rng: &mut Rng, count: usize, size: f64) -> Vec<Triangle> {
    let triangle = |_| {
        let centre = point(rng);
        stored([0; 3].map(|_| centre + point(rng) * size))
    };
    (0..count).map(triangle).collect()
}

pub fn coordinates(triangles: &[Triangle]) -> Coordinates {
    Coordinates::Single(triangles.iter().flatten().flat_map(|corner| corner.as_vec3().to_array()).collect())
}

pub fn shape_of(triangles: &[Triangle]) -> Shape {
    Shape::new(MeshSource { positions: coordinates(triangles), ..MeshSource::default() }).unwrap()
}

pub fn scene_of(triangles: &[Triangle]) -> Scene {
    let mut scene = Scene::default();
    scene.add(shape_of(triangles), Change::default()).unwrap();
    scene
}

/// A closed surface around the origin, which every ray from there crosses once.
pub fn blob(rng: &mut Rng, rings: usize, bumpiness: f64, place: &dyn Fn(DVec3) -> DVec3) -> Vec<Triangle> {
    let mut vertex = |ring: usize, step: usize| {
        let (polar, around) = (PI * ring as f64 / rings as f64, TAU * step as f64 / rings as f64);
        let direction = DVec3::new(polar.sin() * around.cos(), polar.sin() * around.sin(), polar.cos());
        place(direction * (1.0 + bumpiness * rng.f64()))
    };
    let mut grid: Vec<Vec<DVec3>> =
        (0..=rings).map(|ring| (0..rings).map(|step| vertex(ring, step)).collect()).collect();
    for pole in [0, rings] {
        grid[pole] = vec![grid[pole][0]; rings];
    }
    let mut triangles = Vec::new();
    for (upper, lower) in grid.iter().zip(&grid[1..]) {
        for (step, next) in (0..rings).map(|step| (step, (step + 1) % rings)) {
            triangles
                .extend([[upper[step], lower[step], lower[next]], [upper[step], lower[next], upper[next]]].map(stored));
        }
    }
    triangles
}

/// Each kind of input that has broken some tree.
pub fn awkward(rng: &mut Rng) -> Vec<(&'static str, Vec<Triangle>)> {
    let with = |mut triangles: Vec<Triangle>, more: &[Triangle]| {
        triangles.extend_from_slice(more);
        triangles
    };
    let stray = |distance: f64| stored([DVec3::X, DVec3::Y, DVec3::Z].map(|corner| (corner + 1.0) * distance));
    let mut broken = scattered(rng, 500, 0.2);
    for triangle in broken.iter_mut().step_by(3) {
        triangle[rng.usize(..3)][rng.usize(..3)] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY][rng.usize(..3)];
    }
    // Each is half the size and distance of the last, so that no Morton grid can tell most of them apart.
    let halving = (0..6000)
        .map(|step| stored(scattered(rng, 1, 0.3)[0].map(|corner| (corner + 2.0) * 2f64.powi(100 - step / 30))));
    let halving = halving.collect();
    let slivers = scattered(rng, 800, 1.0).into_iter().map(|[a, b, _]| stored([a, b, b + 1e-3])).collect();
    vec![
        ("empty", Vec::new()),
        ("one", scattered(rng, 1, 1.0)),
        ("nine", scattered(rng, 9, 1.0)),
        ("small", scattered(rng, 3000, 0.05)),
        ("large", scattered(rng, 300, 1.0)),
        ("slivers", slivers),
        (
            "flat",
            scattered(rng, 1000, 0.1).into_iter().map(|triangle| triangle.map(|corner| corner.with_z(0.25))).collect(),
        ),
        ("strays", with(scattered(rng, 2000, 0.05), &[stray(1e6), stray(-1e12), stray(1e30)])),
        ("copies", with(vec![scattered(rng, 1, 1.0)[0]; 2000], &scattered(rng, 50, 0.3))),
        ("points", with(vec![[DVec3::ZERO; 3]; 2000], &scattered(rng, 50, 0.3))),
        ("not finite", broken),
        ("all NaN", vec![[DVec3::NAN; 3]; 100]),
        ("halving", halving),
    ]
}

/// From -1 to 1, unwelded, with two triangles for each of +x, -x, +y, -y, +z and -z.
pub fn cube() -> Vec<Triangle> {
    let face = |face: usize| {
        let sign = [1.0, -1.0][face % 2];
        let [out, across, up] = [0, 1, 2].map(|step| DVec3::AXES[(face / 2 + step) % 3]);
        let [a, b, c, d] =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(u, v)| (out + across * u) * sign + up * v);
        [[a, b, c], [a, c, d]]
    };
    (0..6).flat_map(face).collect()
}

/// Two triangles for each cell, row by row.
pub fn sheet(columns: usize, rows: usize, point_at: &dyn Fn(f64, f64) -> DVec3) -> Vec<Triangle> {
    let cell = |cell: usize| {
        let (x, y) = ((cell % columns) as f64, (cell / columns) as f64);
        let [a, b, c, d] = [point_at(x, y), point_at(x + 1.0, y), point_at(x + 1.0, y + 1.0), point_at(x, y + 1.0)];
        [stored([a, b, c]), stored([a, c, d])]
    };
    (0..columns * rows).flat_map(cell).collect()
}

/// From 0 to `side`, and laid like bricks, so that the rows meet at T-junctions.
pub fn brick_cube(side: usize) -> Vec<Triangle> {
    let (size, mut triangles) = (side as f64, Vec::new());
    for (face, row) in (0..6).flat_map(|face| (0..side).map(move |row| (face, row))) {
        let [out, across, up] = [0, 1, 2].map(|step| DVec3::AXES[(face / 2 + step) % 3]);
        let (base, across, up) = if face % 2 == 0 { (out * size, across, up) } else { (DVec3::ZERO, up, across) };
        let at = |x: f64, y: f64| base + across * (x - (row % 2) as f64 / 2.0).clamp(0.0, size) + up * (row as f64 + y);
        triangles.extend(sheet(side + row % 2, 1, &at));
    }
    triangles
}

pub fn reversed(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub fn moved(triangles: Vec<Triangle>, place: &dyn Fn(DVec3) -> DVec3) -> Vec<Triangle> {
    triangles.into_iter().map(|triangle| stored(triangle.map(place))).collect()
}

/// Each as its object and its triangle.
pub fn members(set: &TriangleSet) -> Vec<(u32, u32)> {
    set.entries().iter().flat_map(|entry| entry.triangles.iter().map(|&triangle| (entry.object, triangle))).collect()
}

pub fn raycast_all(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> raypick::error::Result<Vec<Hit>> {
    let mut hits = Vec::new();
    raycast_all_into(scene, ray, span, filter, &mut hits).map(|()| hits)
}
