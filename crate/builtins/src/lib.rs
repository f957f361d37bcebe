//! Static tables of GLSL's built-in functions, variables and constants.

shaderlens_base::named_enum! {
    /// A built-in function, with all its overloads.
    pub enum Function {
        Abs = "abs",
    }
}

shaderlens_base::named_enum! {
    /// A built-in variable or constant.
    pub enum Variable {
        Position = "gl_Position",
    }
}
