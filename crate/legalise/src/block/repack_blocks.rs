//! Blocks get types that WGSL's rules lay out as the application fills them.
//!
//! WGSL has no offsets or strides, and naga leaves them out without a word.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderlens_base::limits;
use shaderlens_ir::{Id, Section};
use shaderlens_opt::{Editor, Inspect, Query, Table, change, is_chain, root};
use spirv::{Decoration, Op, StorageClass};

use super::access::Place;
use super::shape::{Form, Shape, Shaper};
use crate::support::builder::Builder;
use crate::support::global::{drop_decorations, redeclare};
use crate::support::reference::indices;
use crate::support::sweep::sweep;

const BLOCKS: &[StorageClass] = &[StorageClass::Uniform, StorageClass::StorageBuffer];

/// Pads and retypes the blocks that need it. No byte moves.
pub fn repack_blocks(editor: &mut Editor<'_>) {
    let mut shapers = [Shaper::for_uniform_blocks(), Shaper::for_storage_blocks(atomic_types(editor))];
    let mut repacked = FxHashMap::<Id, (Id, Rc<Shape>)>::default();
    for variable in editor.variables(BLOCKS) {
        let (ty, class) = (editor.target_of(variable), editor.class_of(variable).unwrap_or(BLOCKS[0]));
        match shapers[usize::from(editor.is_storage_block(variable))].block(editor, ty) {
            Some(shape) if matches!(shape.form, Form::Same) => {}
            Some(shape) => {
                change!(editor, variable, "repacked {}", editor.describe(ty));
                redeclare(editor, variable, class, shape.ty);
                repacked.insert(variable, (ty, shape));
            }
            None => refuse(
                editor,
                variable,
                "this block has numbers of other than 32 bits where this language cannot put them",
            ),
        }
    }
    if repacked.is_empty() {
        return;
    }
    let most = editor.bound() * 32 + limits::REPACKED_INSTRUCTIONS;
    for user in editor.code() {
        let pointer = editor.argument(user, 0).filter(|_| !is_chain(editor[user].op));
        let Some((pointer, variable)) = pointer.map(|pointer| (pointer, root(editor, pointer))) else {
            continue;
        };
        let Some((ty, shape)) = repacked.get(&variable) else { continue };
        let mut builder = Builder::before(editor, user);
        let whole = Place::whole(&mut builder, variable, *ty, shape);
        let place = indices(&builder, pointer)
            .into_iter()
            .fold(whole, |place, index| place.part(&mut builder, index));
        if redo_access(&mut builder, user, place, most).is_none() {
            return refuse(editor, user, "this language cannot make this access to a block with this layout");
        }
    }
    sweep(editor);
    forget_layouts(editor);
}

/// The composite types that atomic operations reach into.
fn atomic_types(editor: &Editor<'_>) -> Table<bool> {
    let is_atomic = |op: Op| {
        (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32)) || op == Op::AtomicFAddEXT
    };
    let atomics = editor.descendants(Section::Functions.id()).filter(|&id| is_atomic(editor[id].op));
    let mut types = Table::default();
    for pointer in atomics.filter_map(|id| editor.argument(id, 0)) {
        let mut ty = editor.target_of(root(editor, pointer));
        for index in indices(editor, pointer) {
            types.set(ty, true);
            ty = editor.part_type(ty, editor.constant_index(index).unwrap_or(0)).unwrap_or(ty);
        }
    }
    types
}

fn refuse(editor: &mut Editor<'_>, id: Id, message: &str) {
    let span = editor[id].span;
    editor.diagnostics.error(span, message);
}

fn redo_access(builder: &mut Builder<'_, '_>, user: Id, place: Place<'_>, most: usize) -> Option<()> {
    match builder[user].op {
        Op::Load => {
            let value = place.load(builder, most)?;
            builder.replace(user, value);
        }
        Op::Store => {
            place.store(builder, builder.argument(user, 1)?, most)?;
            builder.remove(user);
        }
        Op::ArrayLength => {
            let member = builder.operands(user).get(1)?.word()?;
            let member = builder.uint(member);
            let length = place.part(builder, member).length(builder)?;
            builder.replace(user, length);
        }
        _ => builder.operands_mut(user)[0] = place.pointer(builder)?.into(),
    }
    Some(())
}

/// The old types live on as those of values, and must lose the layouts that naga would refuse.
fn forget_layouts(editor: &mut Editor<'_>) {
    let mut is_in_block = Table::default();
    editor
        .variables(BLOCKS)
        .into_iter()
        .for_each(|variable| _ = is_in_block.set(editor.target_of(variable), true));
    let types: Vec<_> = editor.section(Section::Globals).filter(|&id| editor[id].op.is_type()).collect();
    for ty in types.into_iter().rev() {
        use Decoration::*;
        if is_in_block.get(ty) {
            editor.operand_ids(ty).for_each(|part| _ = is_in_block.set(part, true));
        } else {
            drop_decorations(editor, ty, &|each| {
                matches!(
                    each,
                    Offset | ArrayStride | MatrixStride | RowMajor | ColMajor | Block | BufferBlock
                )
            });
        }
    }
}
