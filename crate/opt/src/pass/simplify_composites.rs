//! Composite simplification: parts are taken from where they were made, and not out of what they were put into.
//!
//! Each part of a result is traced back through constructions, insertions, extractions and shuffles. The result
//! is then made from those sources in one instruction, or in none.

use shaderlens_ir::{Id, Module, Operand};
use spirv::Op;

use crate::editor::{Editor, Operands, change};
use crate::support::fold::{self, fold_instruction};
use crate::support::inspect::Inspect;
use crate::support::memory::is_chain;

/// How many instructions a part is traced through.
const MOST_STEPS: usize = 32;

/// The most parts of a matrix, array or struct that is rebuilt.
const MOST_PARTS: u32 = 16;

/// Shortens chains of instructions that only move parts of composites about.
pub fn simplify_composites(editor: &mut Editor<'_>) {
    for id in editor.code() {
        editor.update_uses(id);
        let form = match editor[id].op {
            _ if editor.is_decorated(id) => None,
            Op::CompositeExtract | Op::VectorExtractDynamic => extraction(editor, id),
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => composite(editor, id),
            op if is_chain(op) => joined_chain(editor, id),
            _ => None,
        };
        match form {
            Some(Form::Value(value)) => {
                change!(editor, id, "{} gives a value that is already there", editor.describe(id));
                editor.forward(id, value);
            }
            Some(Form::Instruction(op, operands))
                if op != editor[id].op || *operands != *editor.operands(id) =>
            {
                change!(editor, id, "{} now takes its parts from their sources", editor.describe(id));
                editor.rewrite(id, op, &operands);
            }
            _ => {}
        }
    }
}

enum Form {
    Value(Id),
    Instruction(Op, Operands),
}

/// Moves `place`, which is a value and then the indices of a part of it, one instruction back.
fn step_back(module: &mut Module, place: &mut Operands) -> Option<()> {
    let (value, path) = (place[0].id()?, &place[1..]);
    let index = path.first().and_then(|index| index.word());
    let (start, consumed): (&[Operand], usize) = match (module[value].op, module.operands(value)) {
        (Op::CompositeExtract, operands) => (operands, 0),
        (Op::CompositeInsert, [part, _, at @ ..]) if path.starts_with(at) => (&[*part], at.len()),
        (Op::CompositeInsert, [_, whole, at @ ..]) if !at.starts_with(path) => (&[*whole], 0),
        (Op::CompositeConstruct, parts) if module.vector_size(value).is_some() => {
            (&component(module, parts, index?)?, 1)
        }
        (Op::CompositeConstruct, parts) => (&[*parts.get(index? as usize)?], 1),
        (Op::VectorShuffle, [left, right, lanes @ ..]) => {
            (&component(module, &[*left, *right], lanes.get(index? as usize)?.word()?)?, 1)
        }
        _ => (&[fold::part(module, value, index?)?.into()], 1),
    };
    place.drain(..=consumed);
    place.insert_from_slice(0, start);
    Some(())
}

/// The place of component `index` of the scalars and vectors `parts`, end to end.
fn component(module: &Module, parts: &[Operand], mut index: u32) -> Option<Operands> {
    for &part in parts {
        match module.vector_size(part.id()?) {
            Some(size) if index < size => {
                return Some(Operands::from_slice(&[part, Operand::Literal(index)]));
            }
            None if index == 0 => return Some(Operands::from_slice(&[part])),
            size => index -= size.unwrap_or(1),
        }
    }
    None
}

fn extraction(module: &mut Module, id: Id) -> Option<Form> {
    let mut place = Operands::from_slice(module.operands(id));
    if let [vector, Operand::Id(index)] = place[..] {
        place[1] = Operand::Literal(
            module
                .constant_index(index)
                .filter(|&index| Some(index) < module.vector_size(vector.id().unwrap_or(id)))?,
        );
    }
    let mut best = place.clone();
    for _ in 0..MOST_STEPS {
        // Going back through an extraction only makes the path longer, unless more steps follow.
        let is_gain = module[place[0].id()?].op != Op::CompositeExtract;
        if place.len() == 1 || step_back(module, &mut place).is_none() {
            break;
        } else if is_gain {
            best.clone_from(&place);
        }
    }
    Some(match best[..] {
        [value] => Form::Value(value.id()?),
        _ => Form::Instruction(Op::CompositeExtract, best),
    })
}

fn joined_chain(module: &Module, id: Id) -> Option<Form> {
    let base = module.argument(id, 0).filter(|&base| module[base].op == module[id].op)?;
    let mut operands = Operands::from_slice(module.operands(base));
    operands.extend_from_slice(&module.operands(id)[1..]);
    (module[id].marks.contains(module[base].marks) && operands.len() < 256)
        .then(|| Form::Instruction(module[id].op, operands))
}

/// Where one part of a composite comes from.
#[derive(Clone, Copy, Default)]
struct Source {
    /// A value that is the part.
    value: Option<Id>,
    /// The earliest composite of the same kind that holds the part, and its index there.
    holder: Option<(Id, u32)>,
    /// Whether the part was made by itself, and not taken out of anything.
    is_original: bool,
}

fn source(module: &mut Module, whole: Id, index: u32) -> Source {
    let kind = |module: &Module, value: Id| module[value].ty.map(|ty| module[ty].op);
    let (mut source, mut place) =
        (Source::default(), Operands::from_slice(&[whole.into(), Operand::Literal(index)]));
    for _ in 0..MOST_STEPS {
        if step_back(module, &mut place).is_none() {
            break;
        }
        match place[..] {
            [Operand::Id(value)] => source.value = Some(value),
            [Operand::Id(holder), Operand::Literal(index)] if kind(module, holder) == kind(module, whole) => {
                source.holder = Some((holder, index));
            }
            _ => {}
        }
        source.is_original = place.len() == 1;
    }
    source
}

fn composite(module: &mut Module, id: Id) -> Option<Form> {
    if let Some(constant) = fold_instruction(module, id, &|used| used) {
        return Some(Form::Value(constant));
    }
    let ty = module[id].ty?;
    let count = module.part_count(ty).filter(|&count| count <= MOST_PARTS)?;
    let sources: Vec<_> = (0..count).map(|index| source(module, id, index)).collect();
    let whole = sources.first()?.holder.filter(|&(whole, _)| module[whole].ty == Some(ty));
    if let Some((whole, _)) = whole.filter(|&(whole, _)| is_run(&sources, whole, count)) {
        return Some(Form::Value(whole));
    }
    let values = || sources.iter().map(|source| source.value.map(Operand::Id)).collect::<Option<Operands>>();
    if let Some(parts) =
        values().filter(|parts| parts.iter().all(|part| part.id().is_some_and(|part| module.is_known(part))))
    {
        return Some(Form::Value(module.intern(Op::ConstantComposite, Some(ty), &parts)));
    }
    if module[ty].op != Op::TypeVector {
        return Some(Form::Instruction(Op::CompositeConstruct, values()?));
    }
    // A shuffle is better than a construction just when it makes extractions needless.
    construction(module, &sources, true)
        .or_else(|| shuffle(module, ty, &sources))
        .or_else(|| construction(module, &sources, false))
}

/// Whether `sources` starts with all `count` parts of `whole`, in order.
fn is_run(sources: &[Source], whole: Id, count: u32) -> bool {
    (0..count)
        .all(|index| sources.get(index as usize).is_some_and(|source| source.holder == Some((whole, index))))
}

/// A vector made of scalars and whole vectors.
fn construction(module: &Module, mut sources: &[Source], only_originals: bool) -> Option<Form> {
    let mut parts = Operands::new();
    while let Some(first) = sources.first() {
        let run = first.holder.and_then(|(whole, _)| Some((whole, module.vector_size(whole)?)));
        let run = run.filter(|&(whole, size)| is_run(sources, whole, size));
        let scalar = first.value.filter(|_| first.is_original || !only_originals).map(|value| (value, 1));
        let (part, size) = run.or(scalar)?;
        parts.push(part.into());
        sources = &sources[size as usize..];
    }
    Some(Form::Instruction(Op::CompositeConstruct, parts))
}

/// A vector picked from two. All its constant components count as one.
fn shuffle(module: &mut Module, ty: Id, sources: &[Source]) -> Option<Form> {
    let known = |source: &Source| source.value.filter(|&value| module.is_known(value));
    let mut picks: Vec<_> = sources.iter().map(|source| source.holder).collect();
    if let Some(filler) = sources.iter().find_map(known) {
        let parts: Operands = sources.iter().map(|source| known(source).unwrap_or(filler).into()).collect();
        let constant_lanes: Vec<_> =
            (0..).zip(sources).filter(|(_, source)| known(source).is_some()).collect();
        let constants = module.intern(Op::ConstantComposite, Some(ty), &parts);
        constant_lanes.into_iter().for_each(|(lane, _)| picks[lane as usize] = Some((constants, lane)));
    }
    let left = picks[0]?.0;
    let right = picks.iter().flatten().map(|pick| pick.0).find(|&vector| vector != left).unwrap_or(left);
    let mut operands = Operands::from_slice(&[left.into(), right.into()]);
    for pick in picks {
        let (vector, lane) = pick.filter(|&(vector, _)| vector == left || vector == right)?;
        operands.push(Operand::Literal(if vector == left {
            lane
        } else {
            lane + module.vector_size(left)?
        }));
    }
    Some(Form::Instruction(Op::VectorShuffle, operands))
}
