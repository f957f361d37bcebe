//! Built-in functions: finding one by name, and its overload for a call.

use std::fmt;

use arrayvec::ArrayVec;
use shaderlens_base::{Dialect, Extension, Language, Requirement, Stage, StageSet, Versions};
use shaderlens_types::{Dim, Direction, Image, ImageKind, Precision, Scalar, Type};

use crate::availability::{self, Gate, has_type};
use crate::names::Names;
use crate::pattern::{Binding, Pattern, ScalarSet, Shape, Unknowns};
use crate::{ArgumentRule, Lookup, Parameter, ResultPrecision, Signature};

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

/// What holds for all overloads of a function.
struct Facts {
    /// Where its rows start and end in `ROWS`.
    rows: (u16, u16),
    canonical: Function,
    lookup: Option<Lookup>,
    has_side_effects: bool,
}

/// The overloads that differ only in their [`Binding`].
struct Row {
    /// Where the indices of its parameters' slots start in `LISTS`.
    first: u16,
    count: u8,
    /// An index into `SLOTS`.
    result: u8,
    /// An index into `GATES`.
    gate: u8,
    scalars: ScalarSet,
    precision: ResultPrecision,
}

/// A [`Parameter`] whose type may be generic.
struct Slot {
    pattern: Pattern,
    direction: Direction,
    array_len: u8,
    rule: ArgumentRule,
}

impl Function {
    /// How it is spelt.
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize)
    }

    /// The function that is spelt `name`, in any language.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.find(name).map(|index| Self::ALL[index])
    }

    /// The function that this one is an older or a vendor's spelling of, or else itself: `textureLod` for
    /// `texture2DLodEXT`. Both take the same arguments and give the same type, except that desktop GLSL's `shadow2D`
    /// and its kin give a `vec4` in place of a `float`.
    #[inline]
    pub fn canonical(self) -> Self {
        FACTS[self as usize].canonical
    }

    /// The spelling of this function that `language` has for these arguments: `texture2D` for `texture` in ES 1.00.
    pub fn spelling_in(self, language: &Language, arguments: &[Type]) -> Option<Self> {
        let others = Self::ALL.iter().copied().filter(|other| other.canonical() == self.canonical());
        [self].into_iter().chain(others).find(|spelling| spelling.exact(language, arguments).is_some())
    }

    /// Which variant of a texture lookup this is, if it is one. Queries and image functions are not.
    #[inline]
    pub fn lookup(self) -> Option<Lookup> {
        FACTS[self as usize].lookup
    }

    /// Whether a call does more than give a result: it writes an argument or memory, waits, emits or prints.
    #[inline]
    pub fn has_side_effects(self) -> bool {
        FACTS[self as usize].has_side_effects
    }

    /// Whether `language` has any overload.
    pub fn is_available(self, language: &Language) -> bool {
        self.rows().iter().any(|row| row.gate().is_open(language) && row.scalars(language).next().is_some())
    }

    /// The ways to get some overload: each is a requirement, and the stages in which meeting it is enough.
    pub fn requirements(self) -> impl Iterator<Item = (Requirement, StageSet)> {
        availability::requirements(self.rows().iter().map(Row::gate))
    }

    /// The dialect that has this function, when the other does not.
    pub fn dialect(self) -> Option<Dialect> {
        availability::common_dialect(self.rows().iter().map(Row::gate))
    }

    /// The overload whose parameters have exactly the types of `arguments`. An array is given by its element type.
    pub fn exact(self, language: &Language, arguments: &[Type]) -> Option<Signature> {
        let (row, binding) = self.rows().iter().find_map(|row| {
            let binding = row.unify(arguments)?;
            (row.gate().is_open(language) && row.gate().admits(language, binding.scalar))
                .then_some((row, binding))
        })?;
        row.signature(language, binding, arguments)
    }

    /// Appends every overload that `language` has. An array parameter is given by its element type.
    pub fn overloads(self, language: &Language, out: &mut Vec<Signature>) {
        let start = out.len();
        for row in self.rows().iter().filter(|row| row.gate().is_open(language)) {
            // A version and an extension can both bring an overload, but one row never repeats itself.
            let earlier = start..out.len();
            for binding in row.bindings(language) {
                let instantiate =
                    |slot: &Slot| slot.pattern.instantiate(binding).filter(|&ty| has_type(language, ty));
                let types: ArrayVec<Type, 8> = row.slots().map_while(instantiate).collect();
                let is_same = |known: &Signature| known.parameters.iter().map(|it| &it.ty).eq(&types);
                if types.len() == row.count.into() && !out[earlier.clone()].iter().any(is_same) {
                    out.extend(row.signature(language, binding, &types));
                }
            }
        }
    }

    fn rows(self) -> &'static [Row] {
        let (start, end) = FACTS[self as usize].rows;
        &ROWS[start.into()..end.into()]
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Row {
    fn gate(&self) -> &'static Gate {
        &GATES[usize::from(self.gate)]
    }

    fn slots(&self) -> impl Iterator<Item = &'static Slot> {
        LISTS[self.first.into()..][..self.count.into()].iter().map(|&slot| &SLOTS[usize::from(slot)])
    }

    /// The binding under which the parameters have the types of `arguments`.
    #[inline]
    fn unify(&self, arguments: &[Type]) -> Option<Binding> {
        let mut known = Unknowns::default();
        let matches = usize::from(self.count) == arguments.len()
            && self.slots().zip(arguments).all(|(slot, ty)| slot.pattern.matches(ty, &mut known));
        matches.then(|| known.finish()).filter(|binding| self.scalars.contains(binding.scalar))
    }

    fn scalars(&self, language: &Language) -> impl Iterator<Item = Scalar> {
        self.scalars.iter().filter(|&scalar| self.gate().admits(language, scalar))
    }

    fn bindings(&self, language: &Language) -> impl Iterator<Item = Binding> {
        let (sizes, rows) = self.slots().map(|slot| slot.pattern.extent()).max().unwrap_or((1, 1));
        self.scalars(language).flat_map(move |scalar| {
            (0..sizes * rows).map(move |index| Binding {
                scalar,
                size: index / rows + 1,
                rows: index % rows + 1,
            })
        })
    }

    /// The overload for `binding`, whose parameters have `types`.
    #[inline]
    fn signature(&self, language: &Language, binding: Binding, types: &[Type]) -> Option<Signature> {
        let result = SLOTS[usize::from(self.result)].pattern.instantiate(binding)?;
        let precision = match self.precision {
            // Only ES lowers the precision of a result; Vulkan's desktop GLSL must not inherit that.
            ResultPrecision::Fixed(_) if !language.version.is_es() => ResultPrecision::Fixed(Precision::High),
            precision => precision,
        };
        let mut signature = Signature { result, parameters: ArrayVec::new(), precision };
        for (&Slot { direction, array_len, rule, .. }, &ty) in self.slots().zip(types) {
            signature.parameters.push(Parameter { ty, direction, array_len, rule });
        }
        Some(signature)
    }
}
