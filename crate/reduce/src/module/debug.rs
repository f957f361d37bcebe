//! Removing names, debug information, and the decorations that no rule asks for.

use shaderlens_ir::spirv::{Decoration, Op};
use shaderlens_ir::{Annotation, Id, Marks, Module, Operand, Origin, Section};

use super::{Offers, all};

/// Offers to remove the debug instructions, which refer to all else and so keep it, and then each line of the source.
pub fn remove_information(module: &Module, offers: &mut Offers) {
    offers.offer(|draft| {
        for id in all(draft).collect::<Vec<_>>() {
            let origin = draft.origin(id);
            draft.set_origin(id, Origin { line: None, label: None, ..origin });
            if draft.is_debug_info(id) {
                draft.remove(id);
            }
        }
    });
    for id in module.section(Section::Debug) {
        offers.offer(move |draft| draft.release(id));
    }
}

fn is_optional(annotation: Annotation<'_>) -> bool {
    use Decoration::*;
    let is_listed = |operand: &Operand| {
        matches!(
            operand,
            Operand::Decoration(RelaxedPrecision | Invariant | Centroid | NoPerspective | Sample)
        ) || matches!(operand, Operand::Decoration(Coherent | NonReadable | SpecId))
    };
    annotation.is_name() || annotation.operands.iter().any(is_listed)
}

pub fn remove_annotations(module: &Module, offers: &mut Offers) {
    for id in all(module) {
        if module.name(id).is_some() || module.annotations(id).any(Annotation::is_name) {
            offers.offer(move |draft| {
                let others = kept_annotations(draft, id, &mut |op, _| op != Op::MemberName);
                draft.clear_annotations(id);
                others.iter().for_each(|(op, operands)| draft.annotate(id, *op, operands));
            });
        }
        let is_hint = |annotation: Annotation<'_>| is_optional(annotation) && !annotation.is_name();
        if !(module[id].marks - Marks::NON_UNIFORM).is_empty() || module.annotations(id).any(is_hint) {
            offers.offer(move |draft| {
                draft[id].marks &= Marks::NON_UNIFORM;
                edit_annotations(draft, id, &mut |op, operands| !is_hint(Annotation { op, operands }));
            });
        }
    }
}

/// May change an annotation's operands, and says whether it stays.
type Filter<'a> = dyn FnMut(Op, &mut [Operand]) -> bool + 'a;

fn kept_annotations(module: &Module, id: Id, filter: &mut Filter<'_>) -> Vec<(Op, Vec<Operand>)> {
    let mut kept: Vec<_> = module.annotations(id).map(|each| (each.op, each.operands.to_vec())).collect();
    kept.retain_mut(|(op, operands)| filter(*op, operands));
    kept
}

/// Puts the annotations of `id` through `filter`. Its name stays.
pub fn edit_annotations(module: &mut Module, id: Id, filter: &mut Filter<'_>) {
    let (name, kept) = (module.name(id).map(str::to_owned), kept_annotations(module, id, filter));
    module.clear_annotations(id);
    name.into_iter().for_each(|name| module.set_name(id, &name));
    kept.iter().for_each(|(op, operands)| module.annotate(id, *op, operands));
}

/// Offers to call the only entry point `main`.
pub fn rename_entry_point(module: &Module, offers: &mut Offers) {
    if let [entry] = module.section(Section::EntryPoints).collect::<Vec<_>>()[..]
        && let Some(&Operand::Text(name)) = module.operands(entry).get(2)
        && module[name] != *"main"
    {
        offers.offer(move |draft| draft.operands_mut(entry)[2] = Operand::Text(draft.add_text("main")));
    }
}

/// The names and strings in a module that are not SPIR-V's own.
pub fn private_words(module: &Module) -> Vec<String> {
    let mut words = Vec::new();
    for id in all(module).filter(|&id| !matches!(module[id].op, Op::Extension | Op::ExtInstImport)) {
        let operands =
            module.operands(id).iter().chain(module.annotations(id).flat_map(|each| each.operands));
        let texts =
            operands.filter_map(|&operand| if let Operand::Text(text) = operand { Some(text) } else { None });
        let texts = texts.chain(module.origin(id).label).map(|text| &module[text]).chain(module.name(id));
        words.extend(texts.filter(|text| !matches!(*text, "" | "main")).map(str::to_owned));
    }
    words
}
