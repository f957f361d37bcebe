//! Removing members, and shrinking vectors, arrays and structs.

use rustc_hash::FxHashSet;
use shaderlens_ast::{ArraySize, Ast, Expr, ExprId, ExprKind, Swizzle, VariableId};
use shaderlens_types::{Storage, StructId, Type};

use super::variable::declared;
use super::{Draft, Offers, all_exprs};

/// The elements or members that are each tried as all that is left of a variable.
const PARTS: usize = 4;

/// Offers to remove the members that no expression names.
pub fn remove_members(ast: &Ast, offers: &mut Offers<'_>) {
    let used = used_members(ast);
    for (id, definition) in ast.structs.iter().filter(|(_, definition)| !definition.span.is_none()) {
        let unused = (0..).zip(ast.fields_of(id)).filter(|&(position, _)| !used.contains(&(id, position)));
        for (_, field) in unused {
            let (owner, member) =
                (definition.name.map(|name| ast[name].to_owned()), ast[field.name].to_owned());
            offers.offer_everywhere(move |draft| {
                for id in draft.structs.ids() {
                    if draft[id].name.map(|name| &draft[name]) == owner.as_deref() {
                        remove_member(draft, id, &member);
                    }
                }
            });
        }
    }
}

fn used_members(ast: &Ast) -> FxHashSet<(StructId, u32)> {
    all_exprs(ast).into_iter().filter_map(|expr| member_of(ast, expr)).collect()
}

fn member_of(ast: &Ast, expr: ExprId) -> Option<(StructId, u32)> {
    let ExprKind::Member(base, position) = ast[expr].kind else { return None };
    let (Type::Struct(id) | Type::Reference(id)) = ast[base].ty else { return None };
    Some((id, position))
}

fn remove_member(draft: &mut Draft, id: StructId, name: &str) {
    let (mut fields, exprs) = (draft.fields_of(id).to_vec(), all_exprs(draft));
    let Some(position) = fields.iter().position(|field| draft[field.name] == *name) else { return };
    if fields.len() == 1 || exprs.iter().any(|&expr| member_of(draft, expr) == Some((id, position as u32))) {
        return;
    }
    fields.remove(position);
    draft.set_fields(id, &fields);
    for expr in exprs {
        let is_later =
            member_of(draft, expr).is_some_and(|(owner, at)| owner == id && at as usize > position);
        let mut kind = draft[expr].kind;
        match &mut kind {
            ExprKind::Member(_, at) if is_later => *at -= 1,
            ExprKind::Construct(list) | ExprKind::InitializerList(list)
                if draft[expr].ty == Type::Struct(id) =>
            {
                *list = draft.without(*list, position);
            }
            _ => {}
        }
        draft[expr].kind = kind;
    }
}

/// What is left of a value.
#[derive(Clone)]
enum Part {
    /// These components of a vector.
    Lanes(Vec<u8>),
    /// This element, column or member.
    One(u32),
    /// So many of an array's first elements.
    First(u32),
}

/// Offers to keep only a part of one variable.
pub fn narrow_variables(ast: &Ast, offers: &mut Offers<'_>) {
    for (variable, _) in declared(ast).into_iter().filter(|&(variable, _)| ast.block_of(variable).is_none()) {
        let is_shared =
            matches!(ast[variable].qualifiers.storage, Storage::Input | Storage::Output | Storage::Uniform);
        for part in parts(ast, ast[variable].ty) {
            let name = ast.variable_name(variable).to_owned();
            if is_shared {
                offers.offer_everywhere(move |draft| {
                    let mut all = declared(draft).into_iter().map(|(variable, _)| variable).rev();
                    if let Some(namesake) = all.find(|&other| draft.variable_name(other) == name) {
                        narrow(draft, namesake, &part);
                    }
                });
            } else {
                offers.offer(move |draft| _ = narrow(draft, variable, &part));
            }
        }
    }
}

fn parts(ast: &Ast, ty: Type) -> Vec<Part> {
    let each = |count: usize| (0..count.min(PARTS) as u32).map(Part::One);
    match ty {
        Type::Vector(_, size) => {
            let prefixes = (2..size).map(|count| Part::Lanes((0..count).collect()));
            (0..size).map(|lane| Part::Lanes(vec![lane])).chain(prefixes).collect()
        }
        Type::Matrix(..) => each(1).collect(),
        Type::Struct(id) => each(ast.fields_of(id).len()).collect(),
        Type::Array(id) => {
            let count = ast[id].size.count().unwrap_or(1);
            let shorter =
                [2, count / 2, count.saturating_sub(1)].into_iter().filter(|&new| 1 < new && new < count);
            each(count as usize).chain(shorter.map(Part::First)).collect()
        }
        _ => Vec::new(),
    }
}

fn type_of_part(draft: &mut Draft, ty: Type, part: &Part) -> Option<Type> {
    match (ty, part) {
        (Type::Vector(scalar, size), Part::Lanes(lanes)) if lanes.iter().all(|&lane| lane < size) => {
            Some(Type::vector(scalar, lanes.len() as u8))
        }
        (Type::Struct(id), &Part::One(position)) => Some(draft.fields_of(id).get(position as usize)?.ty),
        (_, Part::One(_)) => Some(draft.element_of(ty)?.0),
        (Type::Array(id), &Part::First(count)) => {
            let element = draft[id].element;
            Some(draft.arrays.intern(element, ArraySize::Fixed(count)))
        }
        _ => None,
    }
}

fn narrow(draft: &mut Draft, variable: VariableId, part: &Part) -> Option<()> {
    let old = draft[variable].ty;
    let new = type_of_part(draft, old, part)?;
    draft[variable].ty = new;
    if let (Type::Struct(id), &Part::One(position)) = (old, part) {
        let precision = draft.fields_of(id)[position as usize].qualifiers.precision;
        draft[variable].qualifiers.precision = precision;
    }
    let is_it = |draft: &Draft, expr: ExprId| draft[expr].kind == ExprKind::Variable(variable);
    let mut values = Vec::from_iter(draft[variable].init);
    for expr in all_exprs(draft).into_iter().rev() {
        match draft[expr].kind {
            ExprKind::Assign(_, target, value) if is_it(draft, target) => values.push(value),
            ExprKind::Call(function, arguments) => {
                let pairs = draft[draft[function].parameters].iter().zip(&draft[arguments]);
                values
                    .extend(pairs.filter(|&(&parameter, _)| parameter == variable).map(|(_, &value)| value));
            }
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _)
                if is_it(draft, base) =>
            {
                narrow_access(draft, expr, base, new, part);
            }
            _ => {}
        }
    }
    values.retain(|&value| draft[value].ty == old);
    values.into_iter().for_each(|value| take_part(draft, value, new, part));
    Some(())
}

/// Has `access` of `base` mean what it can, now that `base` has the type `new`.
fn narrow_access(draft: &mut Draft, access: ExprId, base: ExprId, new: Type, part: &Part) {
    let Expr { kind, ty, .. } = draft[access];
    match (kind, new) {
        (ExprKind::Swizzle(_, swizzle), Type::Vector(_, size)) if matches!(part, Part::Lanes(_)) => {
            let lanes: Vec<_> = swizzle.lanes().iter().map(|lane| lane % size).collect();
            draft[access].kind = ExprKind::Swizzle(base, Swizzle::new(&lanes));
        }
        _ if ty == new => draft.replace(access, base),
        (ExprKind::Swizzle(..), _) => draft[access].kind = ExprKind::Construct(draft.expr_lists.add([base])),
        _ => {}
    }
}

/// Makes `value` the part of itself, which has the type `new`.
fn take_part(draft: &mut Draft, value: ExprId, new: Type, part: &Part) {
    let Expr { kind, ty, .. } = draft[value];
    let operands = match kind {
        ExprKind::Construct(list) | ExprKind::InitializerList(list) => draft[list].to_vec(),
        _ => Vec::new(),
    };
    let is_splat = matches!(*operands, [only] if draft[only].ty.components() == 1);
    let is_spelt_out =
        ty.scalar().is_none() || matches!(ty, Type::Vector(_, size) if operands.len() == usize::from(size));
    let operand = |at: u32| operands.get(if is_splat && ty.scalar().is_some() { 0 } else { at as usize });
    let positions: Vec<u32> = match *part {
        Part::Lanes(ref lanes) => {
            lanes.iter().map(|&lane| lane.into()).take(if is_splat { 1 } else { 4 }).collect()
        }
        Part::One(position) => vec![position],
        Part::First(count) => (0..count).collect(),
    };
    let picked: Option<Vec<_>> = positions.into_iter().map(|at| operand(at).copied()).collect();
    draft.replace_expr(value, |build, whole| {
        match (picked.as_deref().filter(|_| is_splat || is_spelt_out), part) {
            (Some(&[only]), _) => build.convert(new, only),
            (Some(picked), _) => build.construct(new, picked),
            (None, Part::Lanes(lanes)) => build.swizzle(whole, lanes),
            (None, &Part::One(position)) if matches!(ty, Type::Struct(_)) => build.member(whole, position),
            (None, &Part::One(position)) => build.index(whole, build.int(position)),
            (None, Part::First(_)) => whole,
        }
    });
}

/// Offers to shrink one type wherever it is written: a vector to a shorter one, a struct to its only member.
pub fn narrow_everywhere(ast: &Ast, offers: &mut Offers<'_>) {
    let mut seen = FxHashSet::default();
    let written = declared(ast).into_iter().map(|(variable, _)| ast.innermost(ast[variable].ty));
    for ty in written.chain(ast.structs.ids().map(Type::Struct)).filter(|&ty| seen.insert(ty)) {
        match ty {
            Type::Vector(_, size) => (1..size).for_each(|count| {
                offers
                    .offer_everywhere(move |draft| _ = retype(draft, ty, &Part::Lanes((0..count).collect())));
            }),
            Type::Struct(id) if ast[id].block.is_none() && ast[id].fields.len() == 1 => {
                offers.offer(move |draft| _ = retype(draft, ty, &Part::One(0)));
            }
            _ => {}
        }
    }
}

fn retype(draft: &mut Draft, old: Type, part: &Part) -> Option<()> {
    let new = type_of_part(draft, old, part)?;
    for expr in all_exprs(draft).into_iter().rev() {
        match draft[expr].kind {
            ExprKind::Construct(_) if draft[expr].ty == old => take_part(draft, expr, new, part),
            ExprKind::Construct(_) => {
                let ty = draft[expr].ty;
                draft[expr].ty = replaced(draft, ty, old, new);
            }
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _)
                if [old, new].contains(&draft[base].ty) =>
            {
                let is_narrowed = draft[base].ty == old || matches!(draft[base].kind, ExprKind::Construct(_));
                if is_narrowed || matches!(old, Type::Struct(_)) && member_of(draft, expr).is_none() {
                    narrow_access(draft, expr, base, new, part);
                }
            }
            _ => {}
        }
    }
    for variable in draft.variables.ids() {
        let ty = draft[variable].ty;
        draft[variable].ty = replaced(draft, ty, old, new);
    }
    for function in draft.functions.ids() {
        let ty = draft[function].result;
        draft[function].result = replaced(draft, ty, old, new);
    }
    for id in draft.structs.ids() {
        let mut fields = draft.fields_of(id).to_vec();
        fields.iter_mut().for_each(|field| field.ty = replaced(draft, field.ty, old, new));
        draft.set_fields(id, &fields);
    }
    Some(())
}

/// `ty` with `new` in the place of `old`, also as the element of an array.
fn replaced(ast: &mut Ast, ty: Type, old: Type, new: Type) -> Type {
    match ty {
        Type::Array(id) => {
            let array = ast[id];
            let element = replaced(ast, array.element, old, new);
            ast.arrays.intern(element, array.size)
        }
        _ if ty == old => new,
        _ => ty,
    }
}
