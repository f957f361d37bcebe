//! The version of SPIR-V that a text is in, which its syntax has no place for.

use shaderlens_base::{Arena, Span};
use shaderlens_ir::{Id, Module, Operand, Section, Version};
use spirv::{Decoration, Op, StorageClass};

/// The header's word for the `; Version: 1.3` among the comments that `text` starts with, and that comment.
pub fn stated(text: &str, start: u32) -> Option<(u32, Span)> {
    let mut end = start;
    for line in text.split_inclusive(['\n', '\r']) {
        let span = Span::new(end, end + line.trim_end().len() as u32);
        end += line.len() as u32;
        let line = line.trim_start_matches('\u{feff}').trim();
        let comment = line.strip_prefix(';').or(line.is_empty().then_some(line))?;
        let numbers = comment.trim_start().strip_prefix("Version:").and_then(|it| it.trim().split_once('.'));
        if let Some((Ok(major), Ok(minor))) = numbers.map(|(major, minor)| (major.parse(), minor.parse())) {
            return Some((u32::from_be_bytes([0, major, minor, 0]), span));
        }
    }
    None
}

/// Text that does not say is of the newest version, as in spirv-as, unless it breaks a rule that came with 1.4.
pub fn choose_version(module: &mut Module) {
    let mut is_listed = Arena::filled(false, module.bound());
    module
        .section(Section::EntryPoints)
        .flat_map(|entry| module.operand_ids(entry))
        .for_each(|id| is_listed[id] = true);
    let is_unlisted = |id: Id| {
        module[id].op == Op::Variable
            && module.operands(id).first() != Some(&Operand::StorageClass(StorageClass::Function))
            && !is_listed[id]
    };
    let is_buffer_block = |id: Id| module.decoration(id, None, Decoration::BufferBlock).is_some();
    let is_old = module.section(Section::Globals).any(is_buffer_block)
        || module.first(Section::EntryPoints.id()).is_some()
            && module.descendants(Section::Functions.id()).any(|id| module.operand_ids(id).any(is_unlisted));
    if is_old {
        module.version = Version(3);
    }
}
