//! The whole compiler before outside judges. `docs/testing.md` says what each suite holds and how to run a part.

mod check;
mod compiler;
mod compute;
mod draw;
mod effects;
mod evaluator;
mod generated;
mod glslang;
mod interpreter;
mod judges;
mod khronos;
mod layouts;
mod lift;
mod limits;
mod lookups;
mod optimiser;
mod overloads;
mod passes;
mod read;
mod reducer;
mod reflection;
mod scene;
mod script;
mod tgsi;
mod threejs;
mod translate;
