//! The nearest points of two sets, by walking the trees of both.

use glam::{DAffine3, DVec3};

use super::edge::for_each_edge;
use crate::bvh::{Branch, Items, Tree};
use crate::error::Result;
use crate::geom::{Aabb, Bounds, area_vector, nearest_of_triangles};
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;
use crate::scene::{Scene, TriangleSet};

/// Some triangles in stored coordinates, numbered from 0.
enum Triangles<'a> {
    Whole(&'a Mesh, &'a Tree),
    Listed(&'a Mesh, &'a [u32]),
    /// The segments of a line, or a point, each as a triangle that has collapsed.
    Line(Vec<DVec3>),
}

impl Triangles<'_> {
    /// Not finite for a triangle that takes no part.
    fn corners(&self, item: u32) -> [DVec3; 3] {
        let (mesh, triangle) = match self {
            Self::Whole(mesh, _) => (mesh, item),
            Self::Listed(mesh, listed) => (mesh, listed[item as usize]),
            Self::Line(points) => return [0, 1, 1].map(|end| points[item as usize + end]),
        };
        if mesh.is_hidden(triangle) { [DVec3::NAN; 3] } else { mesh.corners(triangle) }
    }
}

impl Items for Triangles<'_> {
    fn count(&self) -> usize {
        match self {
            Self::Whole(mesh, _) => mesh.triangle_count(),
            Self::Listed(_, listed) => listed.len(),
            Self::Line(points) => points.len() - 1,
        }
    }

    fn boxes(&self, items: &[u32], boxes: &mut [Aabb]) {
        for (bounds, &item) in boxes.iter_mut().zip(items) {
            let corners = self.corners(item);
            let is_finite = corners.iter().all(|corner| corner.is_finite());
            *bounds = if is_finite {
                Aabb::of_triangle(corners.map(|corner| corner.as_vec3().extend(0.0)))
            } else {
                Aabb::EMPTY
            };
        }
    }
}

struct Piece<'a> {
    triangles: Triangles<'a>,
    /// Empty where the triangles have their shape's.
    tree: Tree,
    to_world: DAffine3,
    bounds: Bounds,
}

impl Piece<'_> {
    fn root(&self) -> Option<Branch<'_>> {
        if let Triangles::Whole(_, tree) = self.triangles { tree.root() } else { self.tree.root() }
    }
}

/// A point or a set, made ready for the walk.
#[derive(Default)]
pub struct Pieces<'a>(Vec<Piece<'a>>);

impl<'a> Pieces<'a> {
    pub fn of_point(point: DVec3) -> Result<Self> {
        let mut pieces = Self::default();
        pieces.add_line(vec![point; 2]).map(|()| pieces)
    }

    pub fn of_set(scene: &'a Scene, set: &'a TriangleSet) -> Result<Self> {
        let mut pieces = Self::default();
        for entry in set.entries() {
            let (object, shape) = scene.get(entry.object)?;
            let (mesh, is_whole) = (shape.mesh(), shape.mesh().is_covered_by(&entry.triangles));
            let triangles =
                if is_whole { Triangles::Whole(mesh, shape.tree()) } else { Triangles::Listed(mesh, &entry.triangles) };
            pieces.add(triangles, object.to_world(shape))?;
        }
        for_each_edge(scene, set, &mut |_, edge| pieces.add_line(edge.points))?;
        Ok(pieces)
    }

    fn add_line(&mut self, mut points: Vec<DVec3>) -> Result<()> {
        let origin = points[0];
        points.iter_mut().for_each(|point| *point -= origin);
        self.add(Triangles::Line(points), DAffine3::from_translation(origin))
    }

    fn add(&mut self, triangles: Triangles<'a>, to_world: DAffine3) -> Result<()> {
        let tree = if let Triangles::Whole(..) = triangles { Tree::default() } else { Tree::build(&triangles)? };
        let mut piece = Piece { triangles, tree, to_world, bounds: Bounds::EMPTY };
        piece.bounds = piece.root().map_or(Bounds::EMPTY, |root| root.bounds().transformed(&to_world));
        if piece.bounds.is_empty() { Ok(()) } else { self.0.try_push(piece) }
    }

    /// Along the longest side of their box, so that each half of a run is compact.
    fn sorted(&self) -> Result<Vec<&Piece<'a>>> {
        let mut bounds = Bounds::EMPTY;
        self.0.iter().for_each(|piece| bounds.merge(&piece.bounds));
        let axis = bounds.half_size().max_position();
        order::sorted(&memory::collected(self.0.iter())?, &|piece| order::float_key(piece.bounds.centre()[axis]))
    }
}

/// Several pieces, or a branch of one.
#[derive(Clone, Copy)]
struct Cluster<'a> {
    pieces: &'a [&'a Piece<'a>],
    branch: Option<Branch<'a>>,
    bounds: Bounds,
}

impl<'a> Cluster<'a> {
    fn new(pieces: &'a [&'a Piece<'a>]) -> Self {
        let mut bounds = Bounds::EMPTY;
        pieces.iter().for_each(|piece| bounds.merge(&piece.bounds));
        Self { pieces, branch: pieces[0].root().filter(|_| pieces.len() == 1), bounds }
    }

    fn is_leaf(&self) -> bool {
        self.branch.is_some_and(|branch| branch.is_leaf())
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Self)) {
        let Some(branch) = self.branch else {
            let (low, high) = self.pieces.split_at(self.pieces.len() / 2);
            return [low, high].into_iter().map(Self::new).for_each(visit);
        };
        for child in branch.children() {
            visit(Self { branch: Some(child), bounds: child.bounds().transformed(&self.pieces[0].to_world), ..*self });
        }
    }

    /// Of a leaf, in world space.
    fn triangles(&self, triangles: &mut Vec<[DVec3; 3]>) {
        let (piece, items) = (self.pieces[0], self.branch.map_or(&[][..], |branch| branch.items()));
        triangles.clear();
        for corners in items.iter().map(|&item| piece.triangles.corners(item)) {
            if corners.iter().all(|corner| corner.is_finite()) {
                triangles.push(corners.map(|corner| piece.to_world.transform_point3(corner)));
            }
        }
    }
}

#[inline]
fn squared_gap(first: &Bounds, second: &Bounds) -> f64 {
    (first.min - second.max).max(second.min - first.max).max(DVec3::ZERO).length_squared()
}

/// Whether two triangles are at least so far apart along a direction, which need not be a unit vector.
#[inline]
fn are_apart(first: &[DVec3; 3], second: &[DVec3; 3], direction: DVec3, squared: f64) -> bool {
    let along = |[a, b, c]: &[DVec3; 3]| {
        DVec3::new(direction.dot(a - first[0]), direction.dot(b - first[0]), direction.dot(c - first[0]))
    };
    let (own, other) = (along(first), along(second));
    let exceeds = |gap: f64| gap > 0.0 && gap * gap >= squared * direction.length_squared();
    exceeds(other.min_element() - own.max_element()) || exceeds(own.min_element() - other.max_element())
}

struct Walk {
    least: f64,
    nearest: Option<[DVec3; 2]>,
    leaves: [Vec<[DVec3; 3]>; 2],
}

impl Walk {
    /// Opens the larger of the two, and goes to its nearest children first.
    fn visit<'a>(&mut self, pair: [Cluster<'a>; 2]) {
        if pair[0].is_leaf() && pair[1].is_leaf() {
            return self.compare(&pair);
        }
        let size =
            |cluster: &Cluster| if cluster.is_leaf() { -1.0 } else { cluster.bounds.half_size().length_squared() };
        let opened = usize::from(size(&pair[1]) > size(&pair[0]));
        let (mut children, mut count, other) = ([(0.0, 0.0, pair[0]); 4], 0, &pair[1 - opened].bounds);
        pair[opened].for_each_child(&mut |child| {
            children[count] =
                (squared_gap(&child.bounds, other), child.bounds.centre().distance_squared(other.centre()), child);
            count += 1;
        });
        while count > 0 {
            let is_nearer = |a: usize, b: usize| (children[a].0, children[a].1) < (children[b].0, children[b].1);
            let next = (1..count).fold(0, |best, at| if is_nearer(at, best) { at } else { best });
            let (gap, _, child) = children[next];
            if gap >= self.least {
                return;
            }
            count -= 1;
            children[next] = children[count];
            self.visit(if opened == 0 { [child, pair[1]] } else { [pair[0], child] });
        }
    }

    #[inline(never)]
    fn compare(&mut self, pair: &[Cluster; 2]) {
        let [firsts, seconds] = &mut self.leaves;
        pair[0].triangles(firsts);
        pair[1].triangles(seconds);
        for first in &*firsts {
            let normal = area_vector(first);
            for second in &*seconds {
                let between = second[0] + second[1] + second[2] - first[0] - first[1] - first[2];
                if !are_apart(first, second, between, self.least) && !are_apart(first, second, normal, self.least) {
                    let points @ [from, to] = nearest_of_triangles(first, second);
                    if from.distance_squared(to) < self.least {
                        (self.least, self.nearest) = (from.distance_squared(to), Some(points));
                    }
                }
            }
        }
    }
}

/// None where either has nothing that is finite.
pub fn nearest_points(first: &Pieces, second: &Pieces) -> Result<Option<[DVec3; 2]>> {
    let mut walk = Walk { least: f64::INFINITY, nearest: None, leaves: Default::default() };
    let (first, second) = (first.sorted()?, second.sorted()?);
    if !first.is_empty() && !second.is_empty() {
        walk.visit([Cluster::new(&first), Cluster::new(&second)]);
    }
    Ok(walk.nearest)
}
