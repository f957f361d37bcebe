//! Edits of a SPIR-V module. Each keeps types right by construction; the reader then judges dominance and structure.

pub mod code;
pub mod debug;
mod draft;
pub mod flow;
pub mod globals;
pub mod words;

use shaderlens_driver::File;
use shaderlens_ir::{Id, Module, Section};

use crate::Candidate;
use crate::strategy::{Edits, Unused};
use crate::study::Study;
use draft::Draft;

/// Offers the edits that it sees in one module.
pub type List = fn(&Module, &mut Offers);

type Edit = (usize, Box<dyn Fn(&mut Draft)>);

/// The edits so far, each with the position of its module's file, in the order of the search.
pub struct Offers {
    file: usize,
    edits: Vec<Edit>,
}

impl Offers {
    fn offer(&mut self, apply: impl Fn(&mut Draft) + 'static) {
        self.edits.push((self.file, Box::new(apply)));
    }
}

pub(crate) fn edits(study: &Study, list: List, unused: Unused) -> Edits {
    let mut offers = Offers { file: 0, edits: Vec::new() };
    for (file, module) in study.read.iter().rev() {
        offers.file = *file;
        list(module, &mut offers);
    }
    Edits::new(offers.edits, move |study, chunk| {
        let mut files = study.candidate.request.files.clone();
        for (file, module) in study.read.iter().filter(|(file, _)| chunk.iter().any(|edit| edit.0 == *file)) {
            let mut draft = Draft::new(module);
            chunk.iter().filter(|edit| edit.0 == *file).for_each(|(_, apply)| apply(&mut draft));
            write(&draft.finish(unused)?, &mut files[*file]);
        }
        Some(study.candidate.with_files(files))
    })
}

/// The program as its modules are written, unless one holds words that may be ids.
pub(crate) fn print(study: &Study) -> Option<Candidate> {
    let mut files = study.candidate.request.files.clone();
    let is_known = !study.read.is_empty() && study.read.iter().all(|(_, module)| !module.is_opaque());
    is_known.then(|| {
        study.read.iter().for_each(|(file, module)| write(module, &mut files[*file]));
        study.candidate.with_files(files)
    })
}

/// A binary stays one, and a text stays one.
fn write(module: &Module, file: &mut File) {
    match &mut file.binary {
        Some(bytes) => *bytes = module.to_bytes().into(),
        None => file.text = module.to_listing().text.into(),
    }
}

/// Every instruction, in the order that they are written.
fn all(module: &Module) -> impl Iterator<Item = Id> {
    Section::ALL.into_iter().flat_map(|section| module.descendants(section.id()))
}

/// The instructions in blocks, the last first.
fn code_backwards(module: &Module) -> Vec<Id> {
    let blocks = module.section(Section::Functions).flat_map(|function| module.blocks(function));
    let mut code: Vec<_> = blocks.flat_map(|label| module.children(label)).collect();
    code.reverse();
    code
}
