//! Finds the first difference between the declarations of one thing in two shaders.

use rustc_hash::FxHashSet;
use shaderlens_ast::{Ast, Field, LayoutEntry, LayoutKey, Qualifiers};
use shaderlens_base::{Diagnostics, Severity, Span};
use shaderlens_types::{Flags, StructId, Type};

use crate::declared::Declared;

/// What must be equal besides the types themselves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rules {
    pub struct_names: bool,
    pub member_names: bool,
    pub precision: bool,
    /// Whether matrices must be stored in the same order.
    pub matrix_order: bool,
    pub flags: Flags,
    /// Layout qualifiers that both declarations must have with one value, or both lack.
    pub layout: &'static [LayoutKey],
}

/// How two declarations differ.
pub(crate) struct Difference {
    /// The members that lead to it, such as `.light.color`.
    path: String,
    /// What each shader says, as a verb and what follows it.
    claims: [String; 2],
    /// The innermost members that differ.
    members: Option<[Span; 2]>,
}

pub(crate) type Outcome = Result<(), Box<Difference>>;

/// Compares two values, and says how they differ with `claim`.
pub(crate) fn same<T: PartialEq + Copy>(values: [T; 2], claim: impl Fn(T) -> String) -> Outcome {
    if values[0] == values[1] { Ok(()) } else { differ(values.map(claim)) }
}

#[cold]
pub(crate) fn differ(claims: [String; 2]) -> Outcome {
    Err(Box::new(Difference { path: String::new(), claims, members: None }))
}

/// Compares the values that two declarations give for `key`.
pub(crate) fn same_layout(key: LayoutKey, values: [Option<u32>; 2]) -> Outcome {
    same(values, |value| match value {
        Some(value) => format!("has `{}`", LayoutEntry { key, value }),
        None => format!("has no `{key}`"),
    })
}

pub(crate) struct Comparison<'a> {
    shaders: [&'a Ast; 2],
    rules: Rules,
    /// Nesting can make a type exponentially larger than its source, so no pair is compared twice.
    equal: FxHashSet<[StructId; 2]>,
}

impl<'a> Comparison<'a> {
    pub fn new(shaders: [&'a Ast; 2], rules: Rules) -> Self {
        Self { shaders, rules, equal: FxHashSet::default() }
    }

    /// Compares two variables or members.
    pub fn declarations(&mut self, types: [Type; 2], qualifiers: [Qualifiers; 2]) -> Outcome {
        let inherited = qualifiers.map(|qualifiers| qualifiers.flags);
        self.types(types, inherited)?;
        let is_block = matches!(self.shaders[0].innermost(types[0]), Type::Struct(id) if self.shaders[0][id].block.is_some());
        // What is written before a block is compared at each of its members.
        if !is_block {
            self.flags(inherited)?;
        }
        if self.rules.precision
            && let [Some(first), Some(second)] = qualifiers.map(|qualifiers| qualifiers.precision)
        {
            same([first, second], |precision| format!("is `{precision}`"))?;
        }
        self.rules.layout.iter().try_for_each(|&key| {
            same_layout(key, [0, 1].map(|side| self.shaders[side].layout_value(qualifiers[side].layout, key)))
        })
    }

    fn flags(&self, flags: [Flags; 2]) -> Outcome {
        let Some(flag) = ((flags[0] ^ flags[1]) & self.rules.flags).iter().next() else { return Ok(()) };
        let keyword = flag.keywords().collect::<String>();
        differ(flags.map(|flags| format!("is {}`{keyword}`", if flags.contains(flag) { "" } else { "not " })))
    }

    fn types(&mut self, types: [Type; 2], inherited: [Flags; 2]) -> Outcome {
        let [first, second] = self.shaders;
        let same_shape = first
            .dimensions(types[0])
            .map(|size| size.count())
            .eq(second.dimensions(types[1]).map(|size| size.count()));
        match [first.innermost(types[0]), second.innermost(types[1])] {
            _ if !same_shape => {}
            [Type::Struct(left), Type::Struct(right)]
                if !self.rules.struct_names || self.struct_name(0, left) == self.struct_name(1, right) =>
            {
                return self.structs([left, right], inherited);
            }
            [Type::Reference(_), Type::Reference(_)] => return Ok(()),
            [Type::Struct(_), _] => {}
            [left, right] if left == right => return Ok(()),
            _ => {}
        }
        differ([0, 1].map(|side| format!("has the type `{}`", self.shaders[side].type_name(types[side]))))
    }

    fn struct_name(&self, side: usize, id: StructId) -> Option<&str> {
        self.shaders[side][id].name.map(|name| &self.shaders[side][name])
    }

    fn structs(&mut self, ids: [StructId; 2], inherited: [Flags; 2]) -> Outcome {
        let is_block = self.shaders[0][ids[0]].block.is_some();
        if !is_block && !self.equal.insert(ids) {
            return Ok(());
        }
        let fields = [0, 1].map(|side| self.shaders[side].fields_of(ids[side]));
        same(fields.map(<[Field]>::len), |count| {
            format!("has {count} member{}", if count == 1 { "" } else { "s" })
        })?;
        let inherited = if is_block { inherited } else { [Flags::empty(); 2] };
        fields[0].iter().zip(fields[1]).try_for_each(|(&first, &second)| {
            self.members([first, second], inherited).map_err(|mut difference| {
                difference.members.get_or_insert([first.span, second.span]);
                difference
            })
        })
    }

    fn members(&mut self, fields: [Field; 2], inherited: [Flags; 2]) -> Outcome {
        let names = [0, 1].map(|side| &self.shaders[side][fields[side].name]);
        if self.rules.member_names {
            same(names, |name| format!("has the member `{name}` in this place"))?;
        }
        let qualifiers = [0, 1].map(|side| {
            let own = fields[side].qualifiers;
            let overridden = if own.flags.intersects(Flags::INTERPOLATION) {
                Flags::INTERPOLATION
            } else {
                Flags::empty()
            };
            Qualifiers { flags: own.flags | (inherited[side] - overridden), ..own }
        });
        let mut outcome = self.declarations(fields.map(|field| field.ty), qualifiers);
        if outcome.is_ok() && self.rules.matrix_order && self.shaders[0].facts(fields[0].ty).has_matrix {
            outcome = same(fields.map(|field| field.row_major), matrix_order);
        }
        outcome.map_err(|mut difference| {
            difference.path.insert_str(0, &format!(".{}", names[1]));
            difference
        })
    }
}

pub(crate) fn matrix_order(row_major: bool) -> String {
    format!("is `{}`", if row_major { LayoutKey::RowMajor } else { LayoutKey::ColumnMajor })
}

impl Difference {
    /// Reports the difference at the second declaration. `subject` is such as "the uniform".
    pub fn report(
        &self,
        severity: Severity,
        subject: &str,
        pair: [Declared<'_>; 2],
        diagnostics: &mut Diagnostics,
    ) {
        let Self { path, claims: [first, second], members } = self;
        let (name, [first_stage, second_stage]) = (pair[1].name(), pair.map(|declared| declared.stage()));
        let spans = members.unwrap_or(pair.map(|declared| declared.span()));
        let message = format!(
            "{subject} `{name}{path}` {second} in the {second_stage} shader, but {first} in the {first_stage} shader"
        );
        diagnostics
            .report(severity, spans[1], message)
            .note_at(spans[0], format!("the {first_stage} shader declares it here"));
    }
}
