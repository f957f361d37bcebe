//! Finds the uniforms and buffers that stages share, and checks that their declarations agree.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Layout, LayoutKey, StmtKind, VariableId};
use shaderlens_base::{Arena, Diagnostics, Dialect, Severity};
use shaderlens_types::{Flags, Storage};
use smallvec::SmallVec;

use crate::compare::{Comparison, Outcome, Rules, differ, matrix_order, same, same_layout};
use crate::declared::{Declared, Uses};

/// One uniform, uniform block or storage block of a program: the index of each shader that declares it, with
/// its variable there.
type SharedUniform = SmallVec<[(usize, VariableId); 2]>;

/// Every uniform, uniform block and storage block of the user's, in order of first declaration. Declarations of one
/// kind and name are one entry; in Vulkan their written sets and bindings may still differ.
fn match_uniforms<'a>(shaders: impl IntoIterator<Item = &'a Ast>) -> Vec<SharedUniform> {
    let mut shared: Vec<SharedUniform> = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, shader) in shaders.into_iter().enumerate() {
        for uniform in Declared::all(shader, &[Storage::Uniform, Storage::Buffer]) {
            let key = (uniform.name(), uniform.block().is_some(), uniform.qualifiers().storage);
            let position = *positions.entry(key).or_insert(shared.len());
            shared.resize_with(shared.len().max(position + 1), SharedUniform::new);
            shared[position].push((index, uniform.id));
        }
    }
    shared
}

pub(crate) fn check(pipeline: &[&Ast], dialect: Dialect, diagnostics: &mut Diagnostics) {
    let mut uses: Vec<_> = pipeline.iter().map(|shader| Uses::new(shader)).collect();
    let styles: Vec<_> = pipeline.iter().map(|shader| block_styles(shader)).collect();
    for shared in match_uniforms(pipeline.iter().copied()) {
        let pairs = (1..shared.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let mut pairs = pairs.map(|pair| pair.map(|at| shared[at]));
        let disagreement = pairs.find_map(|ids| {
            let pair = ids.map(|(shader, id)| Declared { ast: pipeline[shader], id });
            let styles = ids.map(|(shader, id)| styles[shader][id]);
            let mut both_used = || ids.iter().all(|&(shader, id)| uses[shader].first(id).is_some());
            let (severity, outcome) = judge(pair, styles, dialect, &mut both_used);
            Some((severity, pair, outcome.err()?))
        });
        if let Some((severity, pair, difference)) = disagreement {
            difference.report(severity, kind(pair[0]), pair, diagnostics);
        }
    }
}

fn kind(uniform: Declared<'_>) -> &'static str {
    match (uniform.block(), uniform.qualifiers().storage) {
        (None, _) => "the uniform",
        (_, Storage::Buffer) => "the storage block",
        _ => "the uniform block",
    }
}

/// How two declarations of one name differ, and how much that matters.
fn judge(
    pair: [Declared<'_>; 2],
    styles: [Style; 2],
    dialect: Dialect,
    both_used: &mut dyn FnMut() -> bool,
) -> (Severity, Outcome) {
    let both_have = |key| pair.iter().all(|uniform| uniform.layout(key).is_some());
    if both_have(LayoutKey::PushConstant) {
        // Each stage may declare its own part of the push constants.
        return (Severity::Error, Ok(()));
    }
    let version = pair[1].ast.language.version;
    let is_gl_es = dialect == Dialect::Gl && version.is_es();
    let rules = Rules {
        struct_names: true,
        member_names: true,
        precision: false,
        matrix_order: true,
        flags: if is_gl_es { Flags::MEMORY } else { Flags::empty() },
        layout: &[LayoutKey::Offset, LayoutKey::Align, LayoutKey::Format],
    };
    let compare = |rules| {
        let mut comparison = Comparison::new(pair.map(|uniform| uniform.ast), rules);
        comparison.declarations(pair.map(Declared::ty), pair.map(Declared::qualifiers))
    };
    if dialect == Dialect::Vulkan && both_have(LayoutKey::Binding) {
        // Names mean nothing to Vulkan: at one binding two views of a buffer are legal, but seldom meant.
        let is_one = same_bindings(pair).is_ok();
        return (Severity::Warning, if is_one { compare(rules) } else { Ok(()) });
    }
    let outcome = compare(rules).and_then(|()| same_bindings(pair)).and_then(|()| match pair[0].block() {
        Some(_) => same_block_style(pair, styles, dialect),
        None => same_initializer(pair),
    });
    if outcome.is_err() || !is_gl_es || (pair[0].block().is_some() && version.number > 300) {
        return (Severity::Error, outcome);
    }
    // Drivers overlook the precision of a block's members, and in ES 1.00 that of a uniform that one stage ignores.
    let outcome = compare(Rules { precision: true, ..Rules::default() });
    let is_overlooked =
        outcome.is_err() && (pair[0].block().is_some() || (version.number == 100 && !both_used()));
    (if is_overlooked { Severity::Warning } else { Severity::Error }, outcome)
}

/// One stage may leave out a location or binding that another gives.
fn same_bindings(pair: [Declared<'_>; 2]) -> Outcome {
    for key in [LayoutKey::Location, LayoutKey::Binding] {
        if let values @ [Some(_), Some(_)] = pair.map(|uniform| uniform.layout(key)) {
            same_layout(key, values)?;
        }
    }
    let is_placed = |uniform: &Declared<'_>| {
        uniform.layout(LayoutKey::Set).or(uniform.layout(LayoutKey::Binding)).is_some()
    };
    if pair.iter().all(is_placed) {
        same_layout(LayoutKey::Set, pair.map(|uniform| uniform.layout(LayoutKey::Set).or(Some(0))))?;
    }
    Ok(())
}

fn same_initializer(pair: [Declared<'_>; 2]) -> Outcome {
    match pair.map(|Declared { ast, id }| ast.constant(ast[id].init?)) {
        [Some(first), Some(second)] if first != second => {
            differ(["another".into(), "has one initial value".into()])
        }
        _ => Ok(()),
    }
}

fn same_block_style(pair: [Declared<'_>; 2], styles: [Style; 2], dialect: Dialect) -> Outcome {
    if dialect == Dialect::Vulkan {
        let packings =
            pair.map(|Declared { ast, id }| ast.block_of(id).map_or("", |block| block.packing.name()));
        return same(packings, |packing| format!("is `{packing}`"));
    }
    let is_named = pair.map(|Declared { ast, id }| ast[id].name.is_some());
    same(is_named, |is_named| format!("has {} instance name", if is_named { "an" } else { "no" }))?;
    same(styles.map(|style| style.packing), |packing| format!("is `{packing}`"))?;
    if pair[0].ast.language.version.is_es() {
        same(styles.map(|style| style.row_major), matrix_order)?;
    }
    Ok(())
}

/// A block's layout as GL sees it, which tells `shared` and `packed` from the packing that we give them.
#[derive(Clone, Copy)]
struct Style {
    packing: LayoutKey,
    row_major: bool,
}

impl Style {
    const DEFAULT: Self = Self { packing: LayoutKey::Shared, row_major: false };

    fn with(mut self, ast: &Ast, layout: Layout) -> Self {
        use LayoutKey::*;
        for entry in &ast[layout] {
            match entry.key {
                Shared | Packed | Std140 | Std430 | Scalar => self.packing = entry.key,
                RowMajor | ColumnMajor => self.row_major = entry.key == RowMajor,
                _ => {}
            }
        }
        self
    }
}

fn block_styles(ast: &Ast) -> Arena<VariableId, Style> {
    let mut styles = Arena::filled(Style::DEFAULT, ast.variables.len());
    let mut defaults = [Style::DEFAULT; 2];
    for &item in &ast.items {
        match ast[item].kind {
            StmtKind::Defaults(storage @ (Storage::Uniform | Storage::Buffer), layout) => {
                let default = &mut defaults[usize::from(storage == Storage::Buffer)];
                *default = default.with(ast, layout);
            }
            StmtKind::Declare { defines: Some(_), variables } => {
                for &id in &ast[variables] {
                    let qualifiers = ast[id].qualifiers;
                    styles[id] = defaults[usize::from(qualifiers.storage == Storage::Buffer)]
                        .with(ast, qualifiers.layout);
                }
            }
            _ => {}
        }
    }
    styles
}
