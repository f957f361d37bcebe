//! The arithmetic behind each operation, on plain numbers, small enough to inline into a loop over lanes.

pub mod float;
pub mod geometry;
pub mod integer;
pub mod quick;

use std::ops::{Add, Div, Mul, Neg, Sub};

/// A floating-point type whose operators round to its width.
pub trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The exact value.
    fn get(self) -> f64;

    /// `value`, rounded to the width of `self`.
    fn like(self, value: f64) -> Self;

    /// `function` of this number, computed in double precision and then rounded.
    #[inline]
    fn map(self, function: fn(f64) -> f64) -> Self {
        self.like(function(self.get()))
    }
}

impl Real for f32 {
    #[inline]
    fn get(self) -> f64 {
        self.into()
    }

    #[inline]
    fn like(self, value: f64) -> Self {
        value as f32
    }
}
