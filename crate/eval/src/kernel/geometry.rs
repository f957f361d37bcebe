//! Functions of whole vectors and matrices. No vector is empty, and a matrix is its columns, one after another.

use arrayvec::ArrayVec;

use super::Real;

/// The components of a vector or a matrix.
pub type Components<R> = ArrayVec<R, 16>;

/// The sum of the `count` products that `factors` gives, from the first to the last.
#[inline]
pub fn sum_of_products<R: Real>(count: usize, factors: impl Fn(usize) -> (R, R)) -> R {
    let product = |index| {
        let (x, y) = factors(index);
        x * y
    };
    (1..count).fold(product(0), |sum, index| sum + product(index))
}

/// `dot(x, y)`
#[inline]
pub fn dot<R: Real>(x: &[R], y: &[R]) -> R {
    sum_of_products(x.len().min(y.len()), |lane| (x[lane], y[lane]))
}

/// `length(x)`
#[inline]
pub fn length<R: Real>(x: &[R]) -> R {
    if let [scalar] = x { scalar.map(f64::abs) } else { dot(x, x).map(f64::sqrt) }
}

/// `distance(x, y)`
#[inline]
pub fn distance<R: Real>(x: &[R], y: &[R]) -> R {
    length(&combine(x, y, |x, y| x - y))
}

/// `normalize(x)`
#[inline]
pub fn normalize<R: Real>(x: &[R]) -> Components<R> {
    let length = length(x);
    combine(x, x, |x, _| x / length)
}

/// `cross(x, y)`
#[inline]
pub fn cross<R: Real>(x: &[R], y: &[R]) -> Components<R> {
    [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| x[i] * y[j] - y[i] * x[j]).collect()
}

/// `faceforward(normal, incident, reference)`
#[inline]
pub fn face_forward<R: Real>(normal: &[R], incident: &[R], reference: &[R]) -> Components<R> {
    let faces = dot(reference, incident).get() < 0.0;
    combine(normal, normal, |n, _| if faces { n } else { -n })
}

/// `reflect(incident, normal)`
#[inline]
pub fn reflect<R: Real>(incident: &[R], normal: &[R]) -> Components<R> {
    let cosine = dot(normal, incident);
    combine(incident, normal, |i, n| i - (cosine + cosine) * n)
}

/// `refract(incident, normal, eta)`
#[inline]
pub fn refract<R: Real>(incident: &[R], normal: &[R], eta: R) -> Components<R> {
    let (cosine, one) = (dot(normal, incident), eta.like(1.0));
    let k = one - eta * eta * (one - cosine * cosine);
    let bend = eta * cosine + k.map(f64::sqrt);
    combine(incident, normal, |i, n| if k.get() < 0.0 { eta.like(0.0) } else { eta * i - bend * n })
}

/// `determinant(matrix)`, for `size` columns.
pub fn determinant<R: Real>(matrix: &[R], size: usize) -> R {
    match size {
        ..=1 => matrix[0],
        _ => sum_of_products(size, |row| (matrix[row], cofactor(matrix, size, 0, row))),
    }
}

/// `inverse(matrix)`, for `size` columns.
pub fn inverse<R: Real>(matrix: &[R], size: usize) -> Components<R> {
    let determinant = determinant(matrix, size);
    (0..size * size).map(|index| cofactor(matrix, size, index % size, index / size) / determinant).collect()
}

fn cofactor<R: Real>(matrix: &[R], size: usize, column: usize, row: usize) -> R {
    let kept = (0..size * size).filter(|index| index / size != column && index % size != row);
    let minor = determinant(&kept.map(|index| matrix[index]).collect::<Components<R>>(), size - 1);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

#[inline]
fn combine<R: Real>(x: &[R], y: &[R], operation: impl Fn(R, R) -> R) -> Components<R> {
    x.iter().zip(y).map(|(&x, &y)| operation(x, y)).collect()
}
