//! Finds the pixels that a primitive covers, and how much each of its vertices weighs there.
//!
//! Edges are planes through the eye, in homogeneous coordinates, so no triangle has to be clipped. As in OpenGL,
//! depth runs from `-w` to `w`, counter-clockwise is the front, and flat values come from the last vertex.

use spirv::BuiltIn;

use super::{TILE, Vertices};
use crate::Output;
use crate::lanes::{self, LANES, Mask};

/// A number for each lane of a tile.
pub type Tile = [f32; LANES];

/// A function of a pixel's position: the factors of x and y, and a constant.
type Plane = [f64; 3];

/// The middle of each lane's pixel within a tile: all x, and then all y.
pub const CENTRES: [Tile; 2] = {
    let (mut centres, mut lane) = ([[0.0; LANES]; 2], 0);
    while lane < LANES {
        centres[0][lane] = lanes::position(lane)[0] as f32 + 0.5;
        centres[1][lane] = lanes::position(lane)[1] as f32 + 0.5;
        lane += 1;
    }
    centres
};

/// A triangle or a point, in pixels.
pub struct Primitive {
    /// Its position among those of the draw.
    pub number: u32,
    pub vertices: [usize; 3],
    pub is_front: bool,
    /// Whether some vertex's position is undefined.
    pub is_undefined: bool,
    /// It covers the pixels at which all of these are positive.
    bounds: Vec<Plane>,
    /// The weight of each vertex, over `w`.
    weights: [Plane; 3],
    w: [f64; 3],
    depth: Plane,
    /// `gl_PointCoord`. For a triangle it spans the picture.
    point_coordinates: [Plane; 2],
}

fn evaluate(plane: Plane, x: f64, y: f64) -> f64 {
    plane[0] * x + plane[1] * y + plane[2]
}

/// `plane` in each lane of the tile at `origin`.
fn across_tile(plane: Plane, [left, bottom]: [f64; 2]) -> [f64; LANES] {
    std::array::from_fn(|lane| {
        evaluate(plane, left + f64::from(CENTRES[0][lane]), bottom + f64::from(CENTRES[1][lane]))
    })
}

fn combine(planes: &[Plane; 3], factors: [f64; 3]) -> Plane {
    [0, 1, 2].map(|term| (0..3).map(|vertex| planes[vertex][term] * factors[vertex]).sum())
}

/// One component of a floating-point output at a vertex.
fn number(output: &Output, vertex: usize, component: usize) -> f64 {
    let word = output.words.get(vertex * output.ty.components() + component);
    word.map_or(0.0, |&word| f32::from_bits(word).into())
}

/// The primitives that `vertices` make in a picture of `size`, in order, without those that have no area.
pub fn primitives(vertices: &Vertices, size: [u32; 2]) -> Vec<Primitive> {
    let Some(positions) = vertices.builtin(BuiltIn::Position).next() else { return Vec::new() };
    let [width, height] = size.map(f64::from);
    let each = if vertices.is_points { 1 } else { 3 };
    let primitive = |index: usize| {
        let corners = [0, 1, 2].map(|corner| index * each + corner % each);
        let places = corners.map(|vertex| {
            let [x, y, z, w] = [0, 1, 2, 3].map(|axis| number(positions, vertex, axis));
            [(x + w) * width / 2.0, (y + w) * height / 2.0, w, z]
        });
        let (mut bounds, weights, is_front, point_coordinates) = if vertices.is_points {
            let side =
                vertices.builtin(BuiltIn::PointSize).next().map_or(1.0, |sizes| number(sizes, index, 0));
            let (bounds, coordinates) = square(places[0], side.max(1.0))?;
            (bounds, [[0.0, 0.0, 1.0 / places[0][2]], [0.0; 3], [0.0; 3]], true, coordinates)
        } else {
            let (edges, area) = edges(places)?;
            let coordinates = [[1.0 / width, 0.0, 0.0], [0.0, -1.0 / height, 1.0]];
            (edges.to_vec(), edges.map(|edge| edge.map(|term| term / area.abs())), area > 0.0, coordinates)
        };
        let (w, z) = (places.map(|place| place[2]), places.map(|place| place[3]));
        let distances = |output| corners.map(|vertex| number(output, vertex, 0));
        if vertices
            .builtin(BuiltIn::CullDistance)
            .any(|output| distances(output).iter().all(|&distance| distance < 0.0))
        {
            return None;
        }
        let depth_limits = [1.0, -1.0].map(|sign| [0, 1, 2].map(|corner| w[corner] + sign * z[corner]));
        let clips = vertices.builtin(BuiltIn::ClipDistance).map(distances).chain(depth_limits);
        bounds.extend(
            clips
                .filter(|clip| clip.iter().any(|&distance| distance < 0.0))
                .map(|clip| combine(&weights, clip)),
        );
        let is_undefined =
            corners.iter().any(|vertex| (0..4).any(|axis| positions.is_undefined(vertex * 4 + axis)));
        let depth = combine(&weights, z);
        Some(Primitive {
            number: index as u32,
            vertices: corners,
            is_front,
            is_undefined,
            bounds,
            weights,
            w,
            depth,
            point_coordinates,
        })
    };
    (0..vertices.count / each).filter_map(primitive).collect()
}

/// The edge across from each corner, and a multiple of the area. Neighbours get exactly opposite edges.
fn edges(places: [[f64; 4]; 3]) -> Option<([Plane; 3], f64)> {
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
        [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| places[from][i] * places[to][j] - places[from][j] * places[to][i])
    });
    let area: f64 = (0..3).map(|term| edges[0][term] * places[0][term]).sum();
    area.is_normal().then(|| (edges.map(|edge| edge.map(|term| term * area.signum())), area))
}

/// The edges of a point, and its coordinates.
fn square([x, y, w, _]: [f64; 4], side: f64) -> Option<(Vec<Plane>, [Plane; 2])> {
    let (left, top) = (x / w - side / 2.0, y / w + side / 2.0);
    let bounds = vec![[1.0, 0.0, -left], [-1.0, 0.0, left + side], [0.0, 1.0, side - top], [0.0, -1.0, top]];
    (w > 0.0).then_some((bounds, [[1.0 / side, 0.0, -left / side], [0.0, -1.0 / side, top / side]]))
}

impl Primitive {
    /// The lanes that it covers in the tile at `origin`. A pixel on an edge belongs to just one side.
    pub fn coverage(&self, origin: [f64; 2]) -> Mask {
        let reach = f64::from(TILE) / 2.0;
        let middle = |plane: &Plane| evaluate(*plane, origin[0] + reach, origin[1] + reach);
        let spread = |plane: &Plane| (plane[0].abs() + plane[1].abs()) * reach;
        if self.bounds.iter().any(|plane| middle(plane) < -spread(plane)) {
            return 0;
        }
        let inside = |&plane: &Plane| {
            let owns_edge = plane[0] > 0.0 || plane[0] == 0.0 && plane[1] > 0.0;
            let is_inside = |value: f64| value > 0.0 || value == 0.0 && owns_edge;
            across_tile(plane, origin)
                .iter()
                .rfold(0, |mask, &value| mask << 1 | Mask::from(is_inside(value)))
        };
        let is_clear = |plane: &&Plane| middle(plane) > spread(plane);
        self.bounds
            .iter()
            .filter(|plane| !is_clear(plane))
            .map(inside)
            .fold(Mask::MAX, |all, next| all & next)
    }

    fn inverse_w(&self) -> Plane {
        combine(&self.weights, [1.0; 3])
    }

    /// The weights of the second and third vertex.
    pub fn weights(&self, origin: [f64; 2], has_perspective: bool) -> [Tile; 2] {
        let total = across_tile(self.inverse_w(), origin);
        [1, 2].map(|corner| {
            let own = across_tile(self.weights[corner], origin);
            std::array::from_fn(|lane| if has_perspective { own[lane] / total[lane] } else { own[lane] * self.w[corner] } as f32)
        })
    }

    /// `gl_FragCoord.zw`
    pub fn depths(&self, origin: [f64; 2]) -> [Tile; 2] {
        let [x, y, constant] = self.depth.map(|term| term / 2.0);
        [[x, y, constant + 0.5], self.inverse_w()]
            .map(|plane| across_tile(plane, origin).map(|value| value as f32))
    }

    /// `gl_PointCoord`
    pub fn point_coordinates(&self, origin: [f64; 2]) -> [Tile; 2] {
        self.point_coordinates.map(|plane| across_tile(plane, origin).map(|value| value as f32))
    }
}
