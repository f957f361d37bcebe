//! The faces of a cube: which one a direction meets, and what lies beyond its edges.

/// For each face, the axis and the sign of its `s` and of its `t`. Face `n` is across axis `n / 2`.
const FRAMES: [[(usize, f32); 2]; 6] = [
    [(2, -1.0), (1, -1.0)],
    [(2, 1.0), (1, -1.0)],
    [(0, 1.0), (2, 1.0)],
    [(0, 1.0), (2, -1.0)],
    [(0, 1.0), (1, -1.0)],
    [(0, -1.0), (1, -1.0)],
];

/// The face that `direction` meets.
pub fn face(direction: [f32; 3]) -> usize {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    axis * 2 + usize::from(direction[axis] < 0.0)
}

/// `vector` along the `s` and `t` of `face`, and outwards through it.
fn in_frame(face: usize, vector: [f32; 3]) -> [f32; 3] {
    let [s, t] = FRAMES[face].map(|(axis, sign)| vector[axis] * sign);
    [s, t, vector[face / 2] * outwards(face)]
}

fn outwards(face: usize) -> f32 {
    if face.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Where `direction` meets `face`, from 0 to 1.
pub fn project(face: usize, direction: [f32; 3]) -> [f32; 3] {
    let [s, t, out] = in_frame(face, direction);
    [0.5 * s / out + 0.5, 0.5 * t / out + 0.5, 0.0]
}

/// How that place moves when `direction` moves by `gradient`.
pub fn project_gradient(face: usize, direction: [f32; 3], gradient: [f32; 3]) -> [f32; 3] {
    let ([s, t, out], [ds, dt, d_out]) = (in_frame(face, direction), in_frame(face, gradient));
    let scale = 0.5 / (out * out);
    [(ds * out - s * d_out) * scale, (dt * out - t * d_out) * scale, 0.0]
}

/// The texel and the face that stand for a texel that may be just off `face`. Beyond a corner there is none.
pub fn neighbour(face: usize, texel: [i32; 2], side: u32) -> Option<[u32; 3]> {
    match texel.map(|index| (index as u32) < side) {
        [true, true] => return Some([texel[0] as u32, texel[1] as u32, face as u32]),
        [false, false] => return None,
        _ => {}
    }
    // Folded over the edge, the texel's middle is on the cube again, half a texel away from the plane of `face`.
    let width = side as f32;
    let mut point = [0.0; 3];
    point[face / 2] = (width - 1.0) * outwards(face);
    for ((axis, sign), index) in FRAMES[face].into_iter().zip(texel) {
        point[axis] = (2.0 * index as f32 + 1.0 - width).clamp(-width, width) * sign;
    }
    let face = self::face(point);
    let [x, y, _] = project(face, point).map(|place| ((place * width) as u32).min(side - 1));
    Some([x, y, face as u32])
}
