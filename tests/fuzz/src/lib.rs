//! Coverage-guided fuzzing of everything that reads input. `cargo xtask fuzz` builds and runs it, and
//! `docs/testing.md` says what each target must withstand.

mod edit;
mod oracle;
mod program;
mod seeds;
mod session;

pub use session::Session;

shaderlens_base::named_enum! {
    /// A reader to fuzz.
    pub enum Target {
        Preprocessor = "preprocessor",
        Parser = "parser",
        SpirvBinary = "spirv-binary",
        SpirvText = "spirv-text",
        Links = "links",
        Recipes = "recipes",
    }
}
