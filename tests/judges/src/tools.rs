//! Finds the judges: in the project's `.tools/judges`, or else among the system's programs and libraries.

use std::path::{Path, PathBuf};
use std::process::Command;

use libloading::Library;
use spirv::Op;

use crate::Verdict;

const HOW_TO_INSTALL: &str = "`cargo xtask judges` installs it";

/// The project's root folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is two folders below the root")
}

/// The file `name` in one of the folders of `.tools/judges`, if it is there.
pub fn installed(folder: &str, name: impl AsRef<Path>) -> Option<PathBuf> {
    Some(root().join(".tools/judges").join(folder).join(name)).filter(|path| path.exists())
}

/// A command for the judge called `name`.
pub fn program(name: &str) -> Command {
    Command::new(installed("bin", name).unwrap_or_else(|| name.into()))
}

/// Runs a judge. Gives its standard output, or all that it printed if it refuses.
pub fn run(command: &mut Command) -> Verdict<Vec<u8>> {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {:?} ({HOW_TO_INSTALL}): {error}", command.get_program()));
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).trim().to_owned())
}

/// Loads the shared library with this file name, for the rest of the process's life.
#[allow(unsafe_code, reason = "loading a library runs its initialisers")]
pub fn library(file: impl AsRef<Path>) -> &'static Library {
    let path = installed("lib", &file).unwrap_or_else(|| file.as_ref().into());
    // SAFETY: the judges are ordinary libraries, whose initialisers ask nothing of the caller.
    let library = unsafe { Library::new(&path) };
    Box::leak(Box::new(
        library.unwrap_or_else(|error| panic!("cannot load {path:?} ({HOW_TO_INSTALL}): {error:?}")),
    ))
}

/// Loads a library that leads to the system's Mesa.
pub fn mesa_library(file: &str) -> &'static Library {
    // A process holds one copy of the C++ runtime and of xcb. Mesa would bring the system's, which may be too old
    // for conda-forge's judges, so lavapipe brings its own first.
    if let Some(lavapipe) = installed("lib", libloading::library_filename("vulkan_lvp")) {
        library(lavapipe);
    }
    library(file)
}

/// Declares a struct of C function pointers, with a `load` that asks a closure for the address of each name.
#[macro_export]
macro_rules! c_functions {
    ($visibility:vis struct $table:ident { $(fn $name:ident($($parameter:ty),*) $(-> $result:ty)?;)* }) => {
        #[allow(non_snake_case, reason = "the C names")]
        $visibility struct $table {
            $($visibility $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        impl $table {
            /// # Safety
            /// Each address that `find` gives must be that of a function with the declared signature.
            $visibility unsafe fn load(find: impl Fn(&::std::ffi::CStr) -> *const ::std::ffi::c_void) -> Self {
                Self {
                    $($name: {
                        let address = find(&::std::ffi::CString::new(stringify!($name)).expect("a name"));
                        assert!(!address.is_null(), "the library lacks {}", stringify!($name));
                        unsafe {
                            ::std::mem::transmute::<*const ::std::ffi::c_void, unsafe extern "C" fn($($parameter),*) $(-> $result)?>(address)
                        }
                    },)*
                }
            }
        }
    };
}

/// The address of `name` in `library`, or null.
#[allow(unsafe_code, reason = "libloading cannot know that the symbol is only taken as an address")]
pub fn address(library: &Library, name: &std::ffi::CStr) -> *const std::ffi::c_void {
    // SAFETY: any symbol can be read as an untyped address.
    unsafe { library.get::<*const std::ffi::c_void>(name) }.map_or(std::ptr::null(), |symbol| *symbol)
}

/// The words of a SPIR-V file.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The opcode and the operands of each instruction of a well-formed module.
pub fn instructions(module: &[u32]) -> impl Iterator<Item = (Option<Op>, &[u32])> {
    const HEADER_WORDS: usize = 5;
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let instruction = rest.split_off(..first as usize >> 16)?;
        Some((Op::from_u32(first & 0xffff), &instruction[1..]))
    })
}

/// The opcodes of a well-formed module, from its first function on.
pub fn code(module: &[u32]) -> Vec<Option<Op>> {
    instructions(module).map(|(op, _)| op).skip_while(|&op| op != Some(Op::Function)).collect()
}

/// The SPIR-V file of `words`.
pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
