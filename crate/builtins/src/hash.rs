//! The hash that the build script and the searches by name agree on.

/// The size of a table of names.
pub const BUCKETS: usize = 1024;

/// The buckets in which `name` may be, in order.
pub fn probes(name: &str) -> impl Iterator<Item = usize> {
    let hash = name.bytes().fold(0u32, |hash, byte| hash.rotate_left(5) ^ u32::from(byte));
    let first = (hash.wrapping_mul(0x9e37_79b9) >> (32 - BUCKETS.ilog2())) as usize;
    (first..first + BUCKETS).map(|bucket| bucket % BUCKETS)
}
