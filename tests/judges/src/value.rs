//! Numbers, vectors and matrices, and where they lie in a buffer. Every scalar travels as an `f64`.

/// What a scalar is. A `bool` is a `Uint`, as it is in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A floating-point number.
    Float,
    /// A signed integer.
    Int,
    /// An unsigned integer.
    Uint,
}

impl Kind {
    /// The 32 bits that hold `value`.
    pub fn bits(self, value: f64) -> u32 {
        match self {
            Self::Float => (value as f32).to_bits(),
            Self::Int | Self::Uint => value as i64 as u32,
        }
    }
}

/// A scalar, vector or matrix type. A vector is one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The kind of each scalar.
    pub kind: Kind,
    /// The size of each scalar.
    pub bytes: usize,
    /// The number of columns.
    pub columns: usize,
    /// The number of scalars in a column.
    pub rows: usize,
}

impl Shape {
    /// A shape of 32-bit scalars.
    pub fn new(kind: Kind, columns: usize, rows: usize) -> Self {
        Self { kind, bytes: 4, columns, rows }
    }

    fn encode(self, value: f64) -> u64 {
        match (self.kind, self.bytes) {
            (Kind::Float, 8) => value.to_bits(),
            (Kind::Float, 4) => self.kind.bits(value).into(),
            (Kind::Float, _) => panic!("16-bit floats are not fed; store them as integers"),
            _ => value as i64 as u64,
        }
    }

    fn decode(self, bits: u64) -> f64 {
        let unused = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (Kind::Float, 8) => f64::from_bits(bits),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => panic!("16-bit floats are not read; store them as integers"),
            (Kind::Int, _) => ((bits << unused) as i64 >> unused) as f64,
            (Kind::Uint, _) => bits as f64,
        }
    }
}

/// One scalar, vector or matrix of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its path inside the block, such as `lights[1].color`.
    pub name: String,
    /// Its type.
    pub shape: Shape,
    /// Where it starts.
    pub offset: usize,
    /// For a matrix, the distance between its columns, or between its rows if it is row-major; otherwise 0.
    pub matrix_stride: usize,
    /// Whether it is a matrix that is stored row by row.
    pub row_major: bool,
}

impl Field {
    /// Where each scalar lies, column by column.
    fn scalars(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let Shape { bytes, columns, rows, .. } = self.shape;
        (0..columns * rows).map(move |index| {
            let (major, minor) =
                if self.row_major { (index % rows, index / rows) } else { (index / rows, index % rows) };
            let start = self.offset + major * self.matrix_stride + minor * bytes;
            start..start + bytes
        })
    }

    /// The offset just past its last scalar.
    pub fn end(&self) -> usize {
        self.scalars().last().map_or(self.offset, |last| last.end)
    }

    /// Stores `values`, column by column, in a block's bytes.
    pub fn write(&self, block: &mut [u8], values: &[f64]) {
        for (place, &value) in self.scalars().zip(values) {
            block[place].copy_from_slice(&self.shape.encode(value).to_le_bytes()[..self.shape.bytes]);
        }
    }

    /// Its values in a block's bytes, column by column.
    pub fn read(&self, block: &[u8]) -> Vec<f64> {
        let bits = |place: std::ops::Range<usize>| {
            block[place].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        self.scalars().map(|place| self.shape.decode(bits(place))).collect()
    }
}
