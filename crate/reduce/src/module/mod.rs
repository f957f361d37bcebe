//! Edits of a SPIR-V module. Each keeps types right by construction; the reader then judges dominance and structure.

pub mod code;
pub mod contents;
pub mod debug;
mod draft;
pub mod flow;
pub mod globals;
pub mod specimen;
pub mod words;

use shaderlens_driver::File;
use shaderlens_ir::spirv::{Op, StorageClass};
use shaderlens_ir::{Id, Module, Operand, Section};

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

/// What is seldom part of a fault, before the code is reduced and after. One test covers all of a list.
pub const FIRST_TIDYING: &[List] =
    &[debug::remove_information, debug::remove_annotations, globals::release_unused];
pub const LATER_TIDYING: &[List] = &[
    flow::skip_empty_constructs,
    flow::join_blocks,
    globals::remove_members,
    globals::release_unused,
    globals::remove_capabilities,
];

/// The program after every edit of each of `lists` in turn, unless a module holds words that may be ids.
pub(crate) fn print(study: &Study, lists: &[List]) -> Option<Candidate> {
    let mut files = study.candidate.request.files.clone();
    for (file, module) in &study.read {
        write(&tidied(module, lists)?, &mut files[*file]);
    }
    (!study.read.is_empty()).then(|| study.candidate.with_files(files))
}

fn tidied(module: &Module, lists: &[List]) -> Option<Module> {
    let mut module = Some(module).filter(|module| !module.is_opaque())?.clone();
    for list in lists {
        let mut offers = Offers { file: 0, edits: Vec::new() };
        list(&module, &mut offers);
        if !offers.edits.is_empty() {
            let mut draft = Draft::new(&module);
            offers.edits.iter().for_each(|(_, apply)| apply(&mut draft));
            module = draft.finish(Unused::Computed).unwrap_or(module);
        }
    }
    Some(module)
}

/// The module without the values that nothing uses, which may as well be undefined.
pub fn without_idle_values(module: &Module) -> Module {
    let (used, mut rest) = (draft::used(module), module.clone());
    let is_pointer = |id: Id| module[id].ty.is_some_and(|ty| module.pointee(ty).is_some());
    for id in code_backwards(module).into_iter().filter(|&id| !used.get(id) && module[id].has_result()) {
        if module[id].op != Op::FunctionCall && !module.operand_ids(id).any(is_pointer) {
            rest.remove(id);
        }
    }
    rest
}

/// Whether a module is left with no variable through which it could give a result.
pub fn is_mute(module: &Module) -> bool {
    use StorageClass::{Input, Private};
    let mut variables = module.section(Section::Globals).filter(|&id| module[id].op == Op::Variable);
    variables.all(|id| matches!(module.operands(id), [Operand::StorageClass(Input | Private), ..]))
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
