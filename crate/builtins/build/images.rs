//! The opaque types in the tables, and the operand types that follow from them.

/// A sampler, texture, image or subpass input, as a row names it.
pub struct Image {
    /// Whether its texels have the row's type `T`, rather than `float`.
    pub generic: bool,
    kind: &'static str,
    /// What follows the stem in its keyword, such as `2DArrayShadow`.
    pub shape: String,
}

const KINDS: [(&str, &str); 4] =
    [("sampler", "Combined"), ("texture", "Texture"), ("image", "Storage"), ("subpassInput", "Subpass")];

/// The start of a shape, its variant of `Dim`, and its number of coordinates.
const DIMS: [(&str, &str, u8); 7] = [
    ("1D", "D1", 1),
    ("2DRect", "Rect", 2),
    ("3D", "D3", 3),
    ("Cube", "Cube", 3),
    ("Buffer", "Buffer", 1),
    ("ExternalOES", "External", 2),
    ("", "D2", 2),
];

impl Image {
    /// Reads a keyword such as `gsampler2D`. Shadow samplers are never generic.
    pub fn parse(keyword: &str) -> Option<Self> {
        let stem = keyword.strip_prefix('g').unwrap_or(keyword);
        let (shape, kind) = KINDS.iter().find_map(|(name, kind)| Some((stem.strip_prefix(name)?, *kind)))?;
        Some(Self { generic: stem != keyword && !shape.ends_with("Shadow"), kind, shape: shape.to_owned() })
    }

    /// Whether `word`, such as `Shadow`, is part of the shape.
    pub fn is(&self, word: &str) -> bool {
        self.shape.contains(word)
    }

    fn dim(&self) -> (&'static str, u8) {
        let row = DIMS.iter().find(|row| self.shape.starts_with(row.0)).expect("the last row always matches");
        (row.1, row.2)
    }

    /// The `Pattern` for this type.
    pub fn pattern(&self) -> String {
        let image = format!(
            "Image {{ kind: ImageKind::{}, scalar: Scalar::Float, dim: Dim::{}, arrayed: {}, multisampled: {}, \
             shadow: {} }}",
            self.kind,
            self.dim().0,
            self.is("Array"),
            self.is("MS"),
            self.is("Shadow")
        );
        if self.generic {
            format!("Pattern::Image({image})")
        } else {
            format!("Pattern::Fixed(Type::Image({image}))")
        }
    }

    /// What `operand` stands for with this image: one text for each overload, where an empty one is no operand.
    ///
    /// - `location`: coordinates and layer. `P`: those and the depth to compare with, where it fits.
    /// - `projectedP`: coordinates and divisor, in each form that exists.
    /// - `direction`: coordinates alone. `offset`: the same in texels.
    /// - `position`: whole coordinates and layer. `sample`: the sample's number, if there are several.
    /// - `size` and `texel`: what queries and lookups give.
    pub fn expand(&self, operand: &str) -> Vec<String> {
        let floats = |size| if size == 1 { "float".to_owned() } else { format!("vec{size}") };
        let ints = |size| if size == 1 { "int".to_owned() } else { format!("ivec{size}") };
        let (axes, layer) = (self.dim().1, u8::from(self.is("Array")));
        let (modifiers, word) = operand.split_at(operand.rfind(' ').map_or(0, |space| space + 1));
        let ty = match word {
            "P" if self.is("Shadow") => floats((axes + layer + 1).clamp(3, 4)),
            "P" | "location" => floats(axes + layer),
            "projectedP" if self.is("Shadow") || axes == 3 => floats(4),
            "projectedP" => return vec![floats(axes + 1), floats(4)],
            "direction" => floats(axes),
            "offset" => format!("TexelOffset {}", ints(axes)),
            "position" => ints((axes + layer).min(3)),
            "sample" => if self.is("MS") { "int" } else { "" }.to_owned(),
            "size" => ints(if self.is("Cube") { 2 } else { axes } + layer),
            "texel" if self.is("Shadow") => floats(1),
            "texel" | "vec4<T>" => if self.generic { "vec4<T>" } else { "vec4" }.to_owned(),
            other => other.to_owned(),
        };
        vec![format!("{modifiers}{ty}")]
    }
}
