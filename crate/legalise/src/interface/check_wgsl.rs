//! Refuses what naga would write in a WGSL of its own, which browsers do not take, or would silently leave out.

use shaderlens_ir::{Id, Module, Operand, Section};
use shaderlens_opt::{Editor, Inspect, Query, Table};
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ImageFormat, Op, StorageClass};

/// Reports the first use of each thing that WGSL lacks. It changes nothing.
pub fn check_wgsl(editor: &mut Editor<'_>) {
    // For each type, the type in it that WGSL lacks.
    let mut faults = Table::<Option<Id>>::default();
    for id in editor.section(Section::Globals).filter(|&id| editor[id].op.is_type()) {
        let own = missing_type(editor, id).map(|_| id);
        faults.set(id, own.or_else(|| editor.operand_ids(id).find_map(|part| faults.get(part))));
    }
    let mut is_reported = Table::default();
    let variables = editor.section(Section::Globals).filter(|&id| editor[id].op == Op::Variable);
    for id in variables.chain(editor.descendants(Section::Functions.id())).collect::<Vec<_>>() {
        let types =
            editor[id].ty.into_iter().chain(editor.operand_ids(id).filter_map(|used| editor[used].ty));
        let fault = types.filter_map(|ty| faults.get(ty)).find(|&fault| !is_reported.set(fault, true));
        if let Some(what) =
            fault.and_then(|fault| missing_type(editor, fault)).or_else(|| missing_use(editor, id))
        {
            let span = editor[id].span;
            editor.diagnostics.error(span, format!("WGSL has no {what}"));
        }
    }
    let main = editor.entry_functions().next();
    if let Some(main) = main.filter(|_| needs_early_tests(editor)) {
        let span = editor[main].span;
        editor
            .diagnostics
            .error(span, "WGSL has no `early_fragment_tests`, and they change what this shader does");
    }
}

fn missing_type(module: &Module, ty: Id) -> Option<String> {
    match (module[ty].op, module.width(ty), module.operands(ty)) {
        (Op::TypeFloat, 64, _) => Some("64-bit floating-point numbers".into()),
        (Op::TypeInt, width @ (8 | 16 | 64), _) => Some(format!("{width}-bit integers")),
        (
            Op::TypeImage,
            _,
            &[_, Operand::Dim(dim), _, arrayed, multisampled, usage, Operand::ImageFormat(format), ..],
        ) => {
            let [is_array, is_multisampled] = [arrayed, multisampled].map(|flag| flag == Operand::Literal(1));
            let is_storage = usage == Operand::Literal(2);
            Some(match dim {
                Dim::Dim1D if is_array => "1D array textures".into(),
                _ if is_multisampled && is_array => "multisampled array textures".into(),
                Dim::DimCube if is_storage => "cube images".into(),
                Dim::Dim2D if is_storage && is_multisampled => "multisampled images".into(),
                _ if is_storage && matches!(format, ImageFormat::R64i | ImageFormat::R64ui) => {
                    "64-bit images".into()
                }
                _ => return None,
            })
        }
        _ => None,
    }
}

fn missing_use(module: &Module, id: Id) -> Option<String> {
    use BuiltIn::*;
    match module[id].op {
        Op::Variable if module.has(id, None, Decoration::PerVertexKHR) => {
            Some("inputs for each vertex".into())
        }
        Op::Variable if module.part_count(module.target_of(id)) > Some(u16::MAX.into()) => {
            Some("arrays of more than 65,535 elements outside blocks".into())
        }
        Op::Variable => match module.builtin(id, None)? {
            Position | FragCoord | FragDepth | FrontFacing | SampleId | SampleMask | PrimitiveId
            | ClipDistance => None,
            VertexIndex
            | InstanceIndex
            | SubgroupSize
            | SubgroupLocalInvocationId
            | SubgroupId
            | NumSubgroups => None,
            GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups => {
                None
            }
            other => Some(module.name(id).map_or_else(|| format!("`{other:?}`"), |name| format!("`{name}`"))),
        },
        Op::AtomicFAddEXT => Some("atomic floating-point numbers".into()),
        Op::ControlBarrier
            if module.constant_index(module.argument(id, 0)?) == Some(spirv::Scope::Subgroup as u32) =>
        {
            Some("barriers for a subgroup".into())
        }
        _ => None,
    }
}

/// Without effects, discards or a depth of its own, a shader gives the same picture whenever the tests run.
fn needs_early_tests(module: &Module) -> bool {
    let is_writable = |&id: &Id| {
        let is_image = module.operands(module.target_of(id)).get(5) == Some(&Operand::Literal(2));
        (is_image || module.is_storage_block(id)) && !module.has(id, None, Decoration::NonWritable)
    };
    let resources = [StorageClass::Uniform, StorageClass::StorageBuffer, StorageClass::UniformConstant];
    module.mode(ExecutionMode::EarlyFragmentTests).is_some()
        && (module.variables(&resources).iter().any(is_writable)
            || module.variables(&[StorageClass::Output]).iter().any(|&id| module.builtin(id, None).is_some())
            || module.descendants(Section::Functions.id()).any(|id| module[id].op == Op::Kill))
}
