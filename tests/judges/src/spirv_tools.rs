//! spirv-val and spirv-as. They run in this process where SPIRV-Tools has a shared library, as conda-forge's does.
//! Debian's has only the programs, which cost a process for each module.

#![allow(unsafe_code, reason = "calls SPIRV-Tools' C interface")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::LazyLock;
use std::{fs, ptr};

use crate::{Verdict, c_functions, tools};

/// A target environment: its name on the command line, and its `spv_target_env`.
#[derive(Clone, Copy)]
pub(crate) struct Environment(&'static str, pub c_int);

impl Environment {
    /// The oldest Vulkan that takes a SPIR-V version, as a module's header gives it.
    pub fn for_version(version: u32) -> Self {
        match version >> 8 & 0xff {
            0 => Self("vulkan1.0", 1),
            1..=3 => Self("vulkan1.1", 18),
            4 => Self("vulkan1.1spv1.4", 21),
            5 => Self("vulkan1.2", 23),
            _ => Self("vulkan1.3", 25),
        }
    }
}

/// Asks spirv-val whether a module is valid for the oldest Vulkan that takes its SPIR-V version.
pub fn validate(module: &[u32]) -> Verdict {
    validate_with(module, false)
}

/// Like [`validate`], on a device with scalar block layout.
pub fn validate_with_scalar_layout(module: &[u32]) -> Verdict {
    validate_with(module, true)
}

fn validate_with(module: &[u32], scalar_layout: bool) -> Verdict {
    let environment = Environment::for_version(module.get(1).copied().unwrap_or(0));
    match &*LIBRARY {
        Some(library) => library.validate(module, environment, scalar_layout),
        None => {
            let options: &[&str] = if scalar_layout { &["--scalar-block-layout"] } else { &[] };
            run_program("spirv-val", environment, options, &tools::bytes(module)).map(drop)
        }
    }
    .map_err(|message| format!("spirv-val: {message}"))
}

/// Assembles SPIR-V text with spirv-as. `version` is the second word of a module's header.
pub fn assemble(text: &str, version: u32) -> Verdict<Vec<u32>> {
    let environment = Environment::for_version(version);
    match &*LIBRARY {
        Some(library) => library.assemble(text, environment),
        None => run_program("spirv-as", environment, &["-o", "-"], text.as_bytes())
            .map(|file| tools::words(&file)),
    }
    .map_err(|message| format!("spirv-as: {message}"))
}

/// A module as spirv-dis prints it, with numbers for ids and no header.
pub fn disassemble(module: &[u32]) -> Verdict<String> {
    const NO_HEADER: u32 = 1 << 5;
    disassemble_with(module, NO_HEADER, &["--raw-id", "--no-header", "--no-indent"])
}

/// A module as spirv-dis prints it for people, with its header and with names for ids.
pub fn friendly_text(module: &[u32]) -> Verdict<String> {
    const INDENT_AND_NAMES: u32 = 1 << 3 | 1 << 6;
    disassemble_with(module, INDENT_AND_NAMES, &[])
}

fn disassemble_with(module: &[u32], options: u32, flags: &[&str]) -> Verdict<String> {
    let environment = Environment::for_version(module.get(1).copied().unwrap_or(0));
    match &*LIBRARY {
        Some(library) => library.disassemble(module, environment, options),
        None => with_file(&tools::bytes(module), |file| {
            tools::run(tools::program("spirv-dis").args(flags).arg(file))
        })
        .map(|text| String::from_utf8_lossy(&text).into_owned()),
    }
    .map_err(|message| format!("spirv-dis: {message}"))
}

/// Checks that spirv-as turns `text` into `module`, up to the numbers of its ids.
pub fn round_trips(text: &str, module: &[u32]) -> Verdict {
    // Assembling numbers ids in order of first mention, so doing it to both sides makes them comparable.
    let theirs = assemble(&disassemble(module)?, module[1])?;
    let ours = assemble(text, module[1])?;
    if ours == theirs {
        return Ok(());
    }
    let (ours, theirs) = (disassemble(&ours)?, disassemble(&theirs)?);
    let (ours, theirs) =
        ours.lines().zip(theirs.lines()).find(|(a, b)| a != b).unwrap_or(("(its end)", "(its end)"));
    Err(format!("the text and the binary differ\n  text: {ours}\nbinary: {theirs}"))
}

pub(crate) fn run_program(
    name: &str,
    environment: Environment,
    options: &[&str],
    input: &[u8],
) -> Verdict<Vec<u8>> {
    with_file(input, |file| {
        tools::run(tools::program(name).args(["--target-env", environment.0]).args(options).arg(file))
    })
}

fn with_file<T>(contents: &[u8], work: impl FnOnce(&std::path::Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    fs::write(&file, contents).expect("a temporary file");
    work(file.path())
}

static LIBRARY: LazyLock<Option<SpirvTools>> = LazyLock::new(|| {
    let library =
        tools::library(tools::installed("lib", libloading::library_filename("SPIRV-Tools-shared"))?);
    // SAFETY: the signatures are those of libspirv.h.
    Some(unsafe { SpirvTools::load(|name| tools::address(library, name)) })
});

/// `spv_binary_t` and `spv_text_t`.
#[repr(C)]
pub(crate) struct Slice<T> {
    pub start: *const T,
    pub length: usize,
}

/// The start of `spv_diagnostic_t`.
#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    message: *const c_char,
}

pub(crate) type Handle = *mut c_void;

c_functions! {
    struct SpirvTools {
        fn spvContextCreate(c_int) -> Handle;
        fn spvContextDestroy(Handle);
        fn spvDiagnosticDestroy(*mut Diagnostic);
        fn spvValidatorOptionsCreate() -> Handle;
        fn spvValidatorOptionsDestroy(Handle);
        fn spvValidatorOptionsSetScalarBlockLayout(Handle, bool);
        fn spvValidateWithOptions(Handle, Handle, *const Slice<u32>, *mut *mut Diagnostic) -> c_int;
        fn spvTextToBinary(Handle, *const u8, usize, *mut *mut Slice<u32>, *mut *mut Diagnostic) -> c_int;
        fn spvBinaryDestroy(*mut Slice<u32>);
        fn spvBinaryToText(Handle, *const u32, usize, u32, *mut *mut Slice<u8>, *mut *mut Diagnostic) -> c_int;
        fn spvTextDestroy(*mut Slice<u8>);
    }
}

// SAFETY, throughout: each pointer is to a live value of this frame, or is one that the library has just returned
// with success, and is freed once, after its last use.
impl SpirvTools {
    /// Makes one call in a new context, and turns a failure's diagnostic into text.
    fn call(
        &self,
        environment: Environment,
        call: impl FnOnce(Handle, *mut *mut Diagnostic) -> c_int,
    ) -> Verdict {
        unsafe {
            let context = (self.spvContextCreate)(environment.1);
            let mut diagnostic = ptr::null_mut();
            let status = call(context, &mut diagnostic);
            let message =
                diagnostic.as_ref().map(|found| CStr::from_ptr(found.message).to_string_lossy().into_owned());
            (self.spvDiagnosticDestroy)(diagnostic);
            (self.spvContextDestroy)(context);
            if status == 0 { Ok(()) } else { Err(message.unwrap_or_else(|| format!("status {status}"))) }
        }
    }

    fn validate(&self, module: &[u32], environment: Environment, scalar_layout: bool) -> Verdict {
        let binary = Slice { start: module.as_ptr(), length: module.len() };
        self.call(environment, |context, diagnostic| unsafe {
            let options = (self.spvValidatorOptionsCreate)();
            (self.spvValidatorOptionsSetScalarBlockLayout)(options, scalar_layout);
            let status = (self.spvValidateWithOptions)(context, options, &binary, diagnostic);
            (self.spvValidatorOptionsDestroy)(options);
            status
        })
    }

    fn assemble(&self, text: &str, environment: Environment) -> Verdict<Vec<u32>> {
        let mut binary = ptr::null_mut();
        self.call(environment, |context, diagnostic| unsafe {
            (self.spvTextToBinary)(context, text.as_ptr(), text.len(), &mut binary, diagnostic)
        })?;
        unsafe {
            let module = std::slice::from_raw_parts((*binary).start, (*binary).length).to_vec();
            (self.spvBinaryDestroy)(binary);
            Ok(module)
        }
    }

    fn disassemble(&self, module: &[u32], environment: Environment, options: u32) -> Verdict<String> {
        let mut text = ptr::null_mut();
        self.call(environment, |context, diagnostic| unsafe {
            (self.spvBinaryToText)(context, module.as_ptr(), module.len(), options, &mut text, diagnostic)
        })?;
        unsafe {
            let copy = String::from_utf8_lossy(std::slice::from_raw_parts((*text).start, (*text).length))
                .into_owned();
            (self.spvTextDestroy)(text);
            Ok(copy)
        }
    }
}
