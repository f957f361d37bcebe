//! `spirv-opt -O`, the optimiser's peer. It runs in this process where SPIRV-Tools has shared libraries.

#![allow(unsafe_code, reason = "calls SPIRV-Tools' C interface")]

use std::ffi::c_int;
use std::ptr;
use std::sync::LazyLock;

use crate::spirv_tools::{Environment, Handle, Slice, run_program};
use crate::{Verdict, c_functions, tools};

/// What `spirv-opt -O` makes of a module. It does not validate its input first.
pub fn optimize(module: &[u32]) -> Verdict<Vec<u32>> {
    let environment = Environment::for_version(module.get(1).copied().unwrap_or(0));
    match &*LIBRARY {
        Some(library) => library.optimize(module, environment).ok_or_else(|| "spirv-opt gave up".into()),
        None => run_program(
            "spirv-opt",
            environment,
            &["-O", "--skip-validation", "-o", "-"],
            &tools::bytes(module),
        )
        .map(|file| tools::words(&file)),
    }
}

/// Whether [`optimize`] starts no process.
pub fn is_in_process() -> bool {
    LIBRARY.is_some()
}

/// How many instructions a module has in its functions, and how many in all.
pub fn count_instructions(module: &[u32]) -> [usize; 2] {
    [tools::code(module).len(), tools::instructions(module).count()]
}

static LIBRARY: LazyLock<Option<SpirvOpt>> = LazyLock::new(|| {
    let library = tools::library(tools::installed("lib", libloading::library_filename("SPIRV-Tools-opt"))?);
    // SAFETY: the signatures are those of libspirv.h.
    Some(unsafe { SpirvOpt::load(|name| tools::address(library, name)) })
});

c_functions! {
    struct SpirvOpt {
        fn spvOptimizerCreate(c_int) -> Handle;
        fn spvOptimizerDestroy(Handle);
        fn spvOptimizerRegisterPerformancePasses(Handle);
        fn spvOptimizerOptionsCreate() -> Handle;
        fn spvOptimizerOptionsDestroy(Handle);
        fn spvOptimizerOptionsSetRunValidator(Handle, bool);
        fn spvOptimizerRun(Handle, *const u32, usize, *mut *mut Slice<u32>, Handle) -> c_int;
        fn spvBinaryDestroy(*mut Slice<u32>);
    }
}

impl SpirvOpt {
    fn optimize(&self, module: &[u32], environment: Environment) -> Option<Vec<u32>> {
        // SAFETY: each pointer is to a live value of this frame, or is one that the library has just returned, and
        // is freed once, after its last use.
        unsafe {
            let (optimizer, options) =
                ((self.spvOptimizerCreate)(environment.1), (self.spvOptimizerOptionsCreate)());
            (self.spvOptimizerRegisterPerformancePasses)(optimizer);
            (self.spvOptimizerOptionsSetRunValidator)(options, false);
            let mut binary = ptr::null_mut();
            let status =
                (self.spvOptimizerRun)(optimizer, module.as_ptr(), module.len(), &mut binary, options);
            let result =
                (status == 0).then(|| std::slice::from_raw_parts((*binary).start, (*binary).length).to_vec());
            (self.spvBinaryDestroy)(binary);
            (self.spvOptimizerOptionsDestroy)(options);
            (self.spvOptimizerDestroy)(optimizer);
            result
        }
    }
}
