//! What kind of program is wanted, how large, and with which features.

use shaderlens_base::named_enum;

named_enum! {
    /// The stages of a program.
    pub enum Kind {
        /// : a fragment shader alone.
        Fragment = "fragment",
        /// : a vertex and a fragment shader.
        Pair = "pair",
        /// : a compute shader.
        Compute = "compute",
    }
}

named_enum! {
    /// The GLSL that a program is written in. Each has all that the ones before it have.
    pub enum Language {
        /// , within the limits of WebGL 1.
        Es100 = "100",
        Es300 = "300es",
        Es310 = "310es",
        /// for OpenGL.
        Desktop450 = "450",
        /// : 4.50 with uniforms in blocks, and every location and binding given.
        Vulkan = "vulkan",
    }
}

named_enum! {
    /// A part of the language that a program may use.
    pub enum Feature {
        /// : `if` and `?:`.
        Branches = "branches",
        /// : `for`, `while` and `do`, all bounded.
        Loops = "loops",
        /// , with fall-through.
        Switches = "switches",
        /// : `break`, `continue` and an early `return`.
        Exits = "exits",
        Discard = "discard",
        /// , with `out` and `inout` parameters.
        Functions = "functions",
        /// that functions change.
        Globals = "globals",
        Structs = "structs",
        Arrays = "arrays",
        Matrices = "matrices",
        /// : `uint` and its vectors.
        Unsigned = "unsigned",
        /// : shifts, masks, and arithmetic that wraps.
        Bits = "bits",
        /// : `/` and `%`.
        Division = "division",
        /// : assignments, `++` and calls that write, inside expressions.
        Effects = "effects",
        /// : built-in functions whose results are exact.
        Builtins = "builtins",
        /// : those whose results are not, such as `sin`.
        Transcendentals = "transcendentals",
        /// : `mediump` and `lowp`.
        Precision = "precision",
        /// , and a compute shader's input buffer.
        Uniforms = "uniforms",
        Textures = "textures",
        /// : shared memory, barriers and atomics, in a compute shader.
        Workgroups = "workgroups",
    }
}

/// A set of [`Feature`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u32);

impl Features {
    /// Every feature.
    pub const ALL: Self = Self((1 << Feature::ALL.len()) - 1);
    /// None, which leaves assignments and arithmetic.
    pub const NONE: Self = Self(0);

    /// Whether `feature` is one of them.
    pub const fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }

    /// These and `features`.
    pub fn with(self, features: &[Feature]) -> Self {
        Self(features.iter().fold(self.0, |bits, &feature| bits | 1 << feature as u32))
    }

    /// These but for `features`.
    pub fn without(self, features: &[Feature]) -> Self {
        Self(self.0 & !Self::NONE.with(features).0)
    }
}

/// How much a stage may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// About how many statements it has, apart from declarations.
    pub statements: u32,
    /// How deeply statements nest.
    pub nesting: u32,
    /// How deeply expressions nest.
    pub depth: u32,
    /// The scalars of a function's variables that are in use at once.
    pub scalars: u32,
    /// The scalars of all uniforms.
    pub uniform_scalars: u32,
    /// The number of attributes beside the position, or of varyings.
    pub inputs: u32,
    /// The number of samplers.
    pub samplers: u32,
}

impl Budget {
    /// The usual number of statements.
    pub const USUAL_SIZE: u32 = 16;
    /// The most statements, and the most that the other fields are taken to be.
    pub const MOST: Self = Self {
        statements: 10_000,
        nesting: 8,
        depth: 6,
        scalars: 256,
        uniform_scalars: 256,
        inputs: 7,
        samplers: 4,
    };

    /// A budget for about this many statements.
    pub fn of_size(statements: u32) -> Self {
        let magnitude = statements.max(1).ilog2();
        let (nesting, depth) = (1 + magnitude / 2, 2 + magnitude / 4);
        let scalars = 8 + 6 * magnitude;
        Self { statements, nesting, depth, scalars, uniform_scalars: scalars, inputs: 4, samplers: 2 }
    }

    /// The same within [`MOST`](Self::MOST).
    pub(crate) fn limited(self) -> Self {
        Self {
            statements: self.statements.min(Self::MOST.statements),
            nesting: self.nesting.min(Self::MOST.nesting),
            depth: self.depth.min(Self::MOST.depth),
            scalars: self.scalars.min(Self::MOST.scalars),
            uniform_scalars: self.uniform_scalars.min(Self::MOST.uniform_scalars),
            inputs: self.inputs.min(Self::MOST.inputs),
            samplers: self.samplers.min(Self::MOST.samplers),
        }
    }
}

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The stages.
    pub kind: Kind,
    /// The GLSL. A compute shader is at least ES 3.10.
    pub language: Language,
    /// The size.
    pub budget: Budget,
    /// What the program may use, as far as its language has it.
    pub features: Features,
}

impl Options {
    /// Programs of this kind and the usual size, with every feature, in the oldest GLSL ES that has them all.
    pub fn new(kind: Kind) -> Self {
        let budget = Budget::of_size(Budget::USUAL_SIZE);
        let language = if kind == Kind::Compute { Language::Es310 } else { Language::Es300 };
        Self { kind, language, budget, features: Features::ALL }
    }

    /// ES 3.00 fragment shaders, all `highp`, whose only input is `gl_FragCoord`.
    pub fn self_contained() -> Self {
        let features = Features::ALL.without(&[Feature::Precision, Feature::Uniforms, Feature::Textures]);
        Self { features, ..Self::new(Kind::Fragment) }
    }
}
