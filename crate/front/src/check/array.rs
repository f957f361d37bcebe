//! Array types, and arrays whose size is settled after their declaration: by use, by a second declaration, or by
//! the stage's layout.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Array, ArraySize, Constness, ExprId, ExprKind, VariableId};
use shaderlens_base::{Extension, Span, Stage, limits};
use shaderlens_builtins::Variable as Builtin;
use shaderlens_types::{Storage, StructId, Type};

use super::{Checker, feature};

/// `gl_MaxPatchVertices`
pub const MAX_PATCH_VERTICES: u32 = 32;

/// Something that is declared with `[]`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Variable(VariableId),
    Member(StructId, u32),
}

/// How an array without a size has been indexed.
#[derive(Clone, Copy)]
enum Use {
    /// By constants, of which this is the highest.
    UpTo(u32, Span),
    /// By anything, which leaves the size to the pipeline.
    Dynamic,
}

#[derive(Default)]
pub struct OpenArrays {
    uses: FxHashMap<Owner, Use>,
    /// Per-vertex arrays that wait for the stage's layout.
    waiting: Vec<VariableId>,
    /// The first size that is written on one of those.
    first_waiting_size: Option<(u32, Span)>,
    /// The size that each specialisation constant stands for, so that arrays sized by the same one have one type.
    specialized: FxHashMap<VariableId, ExprId>,
    /// Whether any expression may have the type that a variable had before it was sized.
    has_stale_types: bool,
}

impl Checker<'_> {
    /// The size that `expr` gives between square brackets.
    pub fn array_size(&mut self, expr: ExprId) -> Option<ArraySize> {
        let value = self.ast[self.ast[expr].value].first().and_then(|value| value.as_integer());
        let Some(value) = value.filter(|_| matches!(self.ty(expr), Type::Scalar(_))) else {
            self.not_constant_integer(expr, "an array's size");
            return None;
        };
        if value <= 0 {
            self.error(self.span(expr), format!("an array's size must be greater than zero, not {value}"));
            return None;
        }
        let count = u32::try_from(value).unwrap_or(u32::MAX);
        Some(match (self.ast[expr].constness, self.ast[expr].kind) {
            (Constness::Constant, _) => ArraySize::Fixed(count),
            (_, ExprKind::Variable(constant)) => {
                ArraySize::Specialized(*self.open_arrays.specialized.entry(constant).or_insert(expr), count)
            }
            _ => ArraySize::Specialized(expr, count),
        })
    }

    pub fn array_of(&mut self, element: Type, size: ArraySize, span: Span) -> Type {
        let is_valid = match element {
            Type::Error => false,
            Type::Void => {
                self.error(span, "there are no arrays of `void`");
                false
            }
            Type::Array(_) => self.require(feature::ARRAYS_OF_ARRAYS, "an array of arrays", span),
            _ => true,
        };
        let ty = self.ast.arrays.intern(element, size);
        if is_valid && self.check_type_size(ty, span) { ty } else { Type::Error }
    }

    pub(super) fn check_type_size(&mut self, ty: Type, span: Span) -> bool {
        let facts = self.ast.facts(ty);
        let message = if facts.scalars > limits::TYPE_SCALARS {
            format!("this type holds more than {} numbers, which is the limit", limits::TYPE_SCALARS)
        } else if usize::from(facts.depth) > limits::TYPE_NESTING {
            format!(
                "this type has more than {} levels of arrays and structs, which is the limit",
                limits::TYPE_NESTING
            )
        } else {
            return true;
        };
        self.give_up(span, message);
        false
    }

    /// Checks a type that is written with its brackets, as in `float[3]`.
    pub fn array_type_specifier(&mut self, span: Span) {
        self.require(feature::ARRAY_VALUES, "a type with `[]` after its name", span);
    }

    /// `declared` with each missing size taken from `actual`, if the two have the same dimensions.
    pub(super) fn fill_sizes(&self, declared: Type, actual: Type) -> Option<Type> {
        match (declared, actual) {
            _ if declared == actual => Some(actual),
            (Type::Array(outer), Type::Array(other)) => {
                let (outer, other) = (self.ast[outer], self.ast[other]);
                let sizes_agree = outer.size == ArraySize::Unsized || outer.size == other.size;
                (sizes_agree && self.fill_sizes(outer.element, other.element).is_some()).then_some(actual)
            }
            _ => None,
        }
    }

    /// `declared` with the sizes that it lacks taken from `value`. Reports a value that cannot give them.
    pub(super) fn sized_like(&mut self, declared: Type, value: ExprId) -> Option<Type> {
        if !self.ast.dimensions(declared).any(|size| size == ArraySize::Unsized) {
            return Some(declared);
        }
        let sized = self.fill_sizes(declared, self.ty(value));
        if sized.is_none() {
            self.coerce(value, declared, &|_| "what it initialises".to_owned());
        }
        sized
    }

    /// Whether `ty` lacks the size of its outermost dimension.
    pub(super) fn is_unsized(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(id) if self.ast[id].size == ArraySize::Unsized)
    }

    /// Reports the dimensions of `ty` that lack a size, from dimension `first` on.
    #[inline]
    pub(super) fn check_sized(&mut self, ty: Type, first: usize, span: Span) -> Type {
        if self.ast.dimensions(ty).skip(first).any(|size| size == ArraySize::Unsized) {
            self.error(
                span,
                if first == 0 {
                    "this array needs a size"
                } else {
                    "only the outermost size of an array can be left out"
                },
            );
            return Type::Error;
        }
        ty
    }

    fn owner(&self, array: ExprId) -> Option<Owner> {
        match self.ast[array].kind {
            ExprKind::Variable(variable) => Some(Owner::Variable(variable)),
            ExprKind::Member(base, index) => match self.ty(base) {
                Type::Struct(id) | Type::Reference(id) => Some(Owner::Member(id, index)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether `owner` is the last member of a storage block, and so as long as its buffer allows.
    fn is_runtime_sized(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Member(id, index) if index as usize + 1 == self.ast[id].fields.len()
            && self.ast[id].block.is_some_and(|block| block.qualifiers.storage == Storage::Buffer))
    }

    /// Records a constant index into an array that has no size yet.
    pub(super) fn note_index(&mut self, array: ExprId, index: u32, span: Span) {
        if let Some(owner) = self.owner(array) {
            let known = self.open_arrays.uses.entry(owner).or_insert(Use::UpTo(index, span));
            if matches!(*known, Use::UpTo(highest, _) if highest < index) {
                *known = Use::UpTo(index, span);
            }
        }
    }

    pub(super) fn note_dynamic_index(&mut self, array: ExprId, span: Span) {
        let Some(owner) = self.owner(array).filter(|&owner| !self.is_runtime_sized(owner)) else { return };
        if let Owner::Variable(variable) = owner {
            // A sample mask has one element for up to 32 samples, which is all that there can be.
            let is_mask =
                matches!(self.ast[variable].builtin, Some(Builtin::SampleMask | Builtin::SampleMaskIn));
            if is_mask || self.ast.is_per_vertex(variable) {
                return;
            }
            let is_resource =
                self.ast.block_of(variable).is_some() || self.ast.innermost(self.ty(array)).is_opaque();
            let is_bound =
                matches!(self.ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer);
            if is_resource && is_bound {
                let needs = shaderlens_base::Requirement::new(0, 0, &[Extension::NonUniformQualifier]);
                self.require(needs, "an index that is not constant, into an array without a size,", span);
                self.open_arrays.uses.insert(owner, Use::Dynamic);
                return;
            }
        }
        self.error(span, "this array has no size, so its index must be a constant expression")
            .note("declare the array with a size");
    }

    /// Checks that `.length()` has an answer for `array`.
    pub(super) fn check_has_length(&mut self, array: ExprId, span: Span) -> bool {
        let problem = match self.ast[array].kind {
            _ if !self.is_unsized(self.ty(array)) => return true,
            ExprKind::Member(base, _) if matches!(self.ty(base), Type::Reference(_)) => {
                "a reference does not know where its buffer ends, so this array has no `.length()`"
            }
            _ if self.owner(array).is_some_and(|owner| self.is_runtime_sized(owner)) => return true,
            _ => "this array has no size yet, so it has no `.length()`",
        };
        self.error(span, problem);
        false
    }

    /// Gives `variable` the type `ty`, which is its own or has the size that it lacked.
    pub(super) fn resize_variable(&mut self, variable: VariableId, ty: Type, span: Span) {
        if ty == self.ast[variable].ty || ty == Type::Error {
            return;
        }
        let count = self.ast.element_of(ty).and_then(|(_, count)| count);
        if let (Some(&Use::UpTo(highest, used)), Some(count)) =
            (self.open_arrays.uses.get(&Owner::Variable(variable)), count)
            && highest >= count
        {
            self.error(used, format!("the index {highest} is out of range for {}", self.quoted(ty)))
                .note_at(span, "the size is set here");
        }
        self.ast[variable].ty = ty;
        self.open_arrays.has_stale_types = true;
    }

    fn with_count(&mut self, array: Type, count: u32) -> Type {
        let Type::Array(id) = array else { return array };
        let Array { element, .. } = self.ast[id];
        self.ast.arrays.intern(element, ArraySize::Fixed(count))
    }

    /// If `variable` has an element for each vertex, gives it that size or checks that it has it.
    pub(super) fn size_per_vertex_array(&mut self, variable: VariableId) {
        if !self.ast.is_per_vertex(variable) {
            return;
        }
        let (ty, span) = (self.ast[variable].ty, self.ast[variable].span);
        let (count, reason) = match (self.language.stage, self.ast[variable].qualifiers.storage) {
            (Stage::Fragment, _) => (Some(3), "a triangle has"),
            (Stage::Geometry, _) => (self.input_primitive_vertices(), "the input primitive has"),
            (_, Storage::Input) => (Some(MAX_PATCH_VERTICES), "a patch can have `gl_MaxPatchVertices`, or"),
            _ => (self.output_patch_vertices(), "the output patch has"),
        };
        let Some(count) = count else { return self.await_layout(variable) };
        let sized = self.with_count(ty, count);
        let is_part_of_triangle = self.language.stage == Stage::Fragment
            && self.ast.element_of(ty).is_some_and(|(_, own)| own <= Some(3));
        if self.is_unsized(ty) {
            self.resize_variable(variable, sized, span);
        } else if sized != ty && !is_part_of_triangle {
            let message = format!(
                "`{}` is {}, but {reason} {count} vertices",
                self.ast.variable_name(variable),
                self.quoted(ty)
            );
            self.error(span, message).note("leave the size out, and it is set for you");
        }
    }

    /// Keeps `variable` until the stage's layout is known. Sizes that are written must agree even before then.
    fn await_layout(&mut self, variable: VariableId) {
        self.open_arrays.waiting.push(variable);
        let Some((_, Some(count))) = self.ast.element_of(self.ast[variable].ty) else { return };
        let span = self.ast[variable].span;
        let (first_count, first) = *self.open_arrays.first_waiting_size.get_or_insert((count, span));
        if count != first_count {
            self.error(
                span,
                format!("this array has {count} vertices, but an earlier one has {first_count}"),
            )
            .note_at(first, "that is here");
        }
    }

    /// Sizes the per-vertex arrays that were declared before the stage's layout.
    pub(super) fn size_waiting_arrays(&mut self) {
        if self.input_primitive_vertices().or(self.output_patch_vertices()).is_none() {
            return;
        }
        for variable in std::mem::take(&mut self.open_arrays.waiting) {
            self.size_per_vertex_array(variable);
        }
    }

    /// The type of `owner` at the end of the shader, if it still needs a size: one more than its highest index.
    fn final_type(&mut self, owner: Owner, ty: Type) -> Option<Type> {
        if !self.is_unsized(ty) || self.is_runtime_sized(owner) {
            return None;
        }
        let (count, span) = match self.open_arrays.uses.get(&owner) {
            Some(Use::Dynamic) => return None,
            Some(&Use::UpTo(highest, span)) => (highest + 1, span),
            None => (1, Span::NONE),
        };
        self.open_arrays.has_stale_types = true;
        let ty = self.with_count(ty, count);
        self.check_type_size(ty, span);
        Some(ty)
    }

    /// Sizes the arrays that are still open, and brings the types of expressions up to date.
    pub(super) fn close_arrays(&mut self) {
        if !self.ast.arrays.iter().any(|(_, array)| array.size == ArraySize::Unsized) {
            return;
        }
        for id in self.ast.variables.ids() {
            if let Some(ty) = self.final_type(Owner::Variable(id), self.ast[id].ty) {
                self.ast[id].ty = ty;
            }
        }
        for id in self.ast.structs.ids() {
            if !self.ast[id].facts.has_open_size {
                continue;
            }
            let mut fields = self.ast.fields_of(id).to_vec();
            for (index, field) in fields.iter_mut().enumerate() {
                field.ty = self.final_type(Owner::Member(id, index as u32), field.ty).unwrap_or(field.ty);
            }
            self.ast.set_fields(id, &fields);
        }
        if self.open_arrays.has_stale_types {
            for expr in self.ast.exprs.ids() {
                self.refresh_type(expr);
            }
        }
    }

    fn refresh_type(&mut self, expr: ExprId) {
        if self.is_unsized(self.ty(expr)) {
            self.ast[expr].ty = match self.owner(expr) {
                Some(Owner::Variable(variable)) => self.ast[variable].ty,
                Some(Owner::Member(id, index)) => self.ast.fields_of(id)[index as usize].ty,
                None => return,
            };
        }
    }
}
