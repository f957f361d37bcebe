//! The inputs and outputs of a stage: which qualifiers and types they can have.

use shaderlens_ast::{Field, Layout, LayoutKey, Qualifiers, Variable, VariableId};
use shaderlens_base::{Extension, Requirement, Span, Stage};
use shaderlens_types::{Flags, Scalar, Storage, Type};

use super::{Checker, Specifiers, feature};
use crate::word::StorageWord;

impl Checker<'_> {
    fn is_vertex_input(&self, storage: Storage) -> bool {
        (self.language.stage, storage) == (Stage::Vertex, Storage::Input)
    }

    fn is_fragment_output(&self, storage: Storage) -> bool {
        (self.language.stage, storage) == (Stage::Fragment, Storage::Output)
    }

    /// The stage and direction in words, such as "a vertex shader's input".
    pub(super) fn describe_interface(&self, storage: Storage) -> String {
        format!(
            "a {} shader's {}",
            self.language.stage.description(),
            if storage == Storage::Input { "input" } else { "output" }
        )
    }

    /// Whether inputs or outputs with `storage` pass between two shaders, rather than to or from the API.
    pub(super) fn is_varying(&self, storage: Storage) -> bool {
        !self.is_vertex_input(storage)
            && !self.is_fragment_output(storage)
            && self.language.stage != Stage::Compute
    }

    /// Whether what has `qualifiers` must be an array with an element for each vertex.
    pub(super) fn counts_vertices(&self, qualifiers: Qualifiers) -> bool {
        qualifiers.counts_vertices(self.language.stage)
    }

    /// Checks the keywords on an input or an output, a block of them, or a member of one.
    pub(super) fn check_interface_qualifiers(&mut self, specifiers: &Specifiers, storage: Storage) {
        if specifiers.flags.is_empty() {
            return;
        }
        let mut allowed = Flags::PRECISE | Flags::INVARIANT | Flags::NONUNIFORM;
        if self.is_varying(storage) {
            allowed |= Flags::SMOOTH | Flags::FLAT | Flags::NOPERSPECTIVE | Flags::CENTROID | Flags::SAMPLE;
        }
        match (self.language.stage, storage) {
            (Stage::TessControl, Storage::Output) | (Stage::TessEvaluation, Storage::Input) => {
                allowed |= Flags::PATCH
            }
            (Stage::Fragment, Storage::Input) => allowed |= Flags::PER_VERTEX,
            _ => {}
        }
        if !allowed.contains(specifiers.flags) {
            self.allow_keywords(specifiers, allowed, StorageWord::ALL, &self.describe_interface(storage));
        }
        if specifiers.flags.contains(Flags::INVARIANT) {
            self.check_invariant(storage, specifiers.span);
        }
    }

    pub(super) fn check_invariant(&mut self, storage: Storage, span: Span) {
        let is_allowed = match storage {
            Storage::Output => true,
            Storage::Input => self.is_varying(storage) && !self.at_least(300, 420),
            _ => false,
        };
        if !is_allowed {
            self.error(span, "only an output can be `invariant`");
        }
    }

    /// Checks an input or output variable, or a block of them.
    pub(super) fn check_interface_variable(&mut self, id: VariableId) {
        let Variable { mut ty, mut qualifiers, span, .. } = self.ast[id];
        let storage = qualifiers.storage;
        if self.language.stage == Stage::Compute {
            self.error(span, "a compute shader has no inputs or outputs of its own");
            return;
        }
        if self.counts_vertices(qualifiers) {
            let Type::Array(array) = ty else {
                self.error(
                    span,
                    format!(
                        "{} must be an array, with an element for each vertex",
                        self.describe_interface(storage)
                    ),
                )
                .fix("add `[]`", Span::at(span.end), "[]");
                return;
            };
            ty = self.ast[array].element;
            self.size_per_vertex_array(id);
        }
        let fields = match self.ast.innermost(ty) {
            Type::Struct(block) if self.ast[block].block.is_some() => self.ast.fields_of(block),
            _ => &[],
        };
        let is_captured = |layout| self.ast.layout_has(layout, LayoutKey::XfbOffset);
        let is_captured =
            is_captured(qualifiers.layout) || fields.iter().any(|field| is_captured(field.qualifiers.layout));
        if fields.is_empty() {
            self.check_interface_type(ty, qualifiers, span);
            self.check_component(qualifiers.layout, ty, false, span);
        }
        if storage == Storage::Output {
            self.inherit_output_defaults(&mut qualifiers.layout, is_captured, span);
            self.ast[id].qualifiers = qualifiers;
        }
    }

    /// Checks a member of a block of inputs or outputs that has the qualifiers `block`.
    pub(super) fn check_interface_member(&mut self, field: &Field, block: Qualifiers) {
        if let Some(problem) = self
            .content_problem(field.ty, Qualifiers { flags: field.qualifiers.flags | block.flags, ..block })
        {
            self.error(field.span, format!("{} {problem}", self.describe_interface(block.storage)));
        }
        self.check_component(
            field.qualifiers.layout,
            field.ty,
            self.ast.layout_has(block.layout, LayoutKey::Location),
            field.span,
        );
    }

    /// What is wrong with the components of `ty` for an input or output.
    fn content_problem(&self, ty: Type, qualifiers: Qualifiers) -> Option<&'static str> {
        let facts = self.ast.facts(ty);
        let is_interpolated = match (self.language.stage, qualifiers.storage) {
            (Stage::Fragment, Storage::Input) => true,
            (Stage::Vertex, Storage::Output) => self.language.version.number == 300,
            _ => false,
        };
        if facts.has_scalar(|scalar| scalar == Scalar::Bool) {
            Some("cannot hold a `bool`")
        } else if facts.has_scalar(Scalar::is_integer) && !self.language.meets(feature::INTEGER_OPERATORS) {
            Some("can only hold floating-point values in this version")
        } else if is_interpolated
            && (facts.has_reference
                || facts.has_scalar(|scalar| scalar.is_integer() || scalar == Scalar::Double))
            && !qualifiers.flags.intersects(Flags::FLAT | Flags::PER_VERTEX)
        {
            Some("must be `flat` if it holds integers or doubles, which cannot be interpolated")
        } else {
            None
        }
    }

    fn check_interface_type(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) {
        let (storage, element, dimensions) =
            (qualifiers.storage, self.ast.innermost(ty), self.ast.dimensions(ty).count());
        let is_struct = matches!(element, Type::Struct(_));
        let problem = self.content_problem(ty, qualifiers).or(match element {
            Type::Struct(_) if !self.is_varying(storage) => Some("cannot be a struct"),
            Type::Matrix(..) if self.is_fragment_output(storage) => Some("cannot be a matrix"),
            _ if self.is_fragment_output(storage)
                && element.scalar().is_none_or(|scalar| scalar.bits() == 64) =>
            {
                Some("cannot hold 64-bit values")
            }
            _ if self.is_vertex_input(storage) && dimensions > 0 && !self.at_least(0, 150) => {
                Some("cannot be an array in this version")
            }
            _ if !self.is_es() => None,
            _ if dimensions > 1 => Some("cannot be an array of arrays in GLSL ES"),
            Type::Struct(_) if dimensions > 0 => Some("cannot be an array of structs in GLSL ES"),
            Type::Struct(id) if self.ast[id].facts.depth > 1 => {
                Some("cannot be a struct that holds an array or a struct in GLSL ES")
            }
            _ => None,
        });
        if let Some(problem) = problem {
            self.error(span, format!("{} {problem}", self.describe_interface(storage)));
        } else if is_struct {
            self.require(Requirement::new(300, 150, &[]), "a struct as an input or output", span);
        } else if self.is_vertex_input(storage) && element.scalar() == Some(Scalar::Double) {
            self.require(
                Requirement::new(0, 410, &[Extension::VertexAttrib64]),
                "a double as a vertex input",
                span,
            );
        }
        let has_builtin_key = |key| (LayoutKey::OriginUpperLeft..=LayoutKey::DepthUnchanged).contains(&key);
        if let Some(entry) =
            self.ast[qualifiers.layout].iter().copied().find(|entry| has_builtin_key(entry.key))
        {
            self.error(span, format!("`{entry}` is only for `gl_FragCoord` or `gl_FragDepth`"));
        }
    }

    /// Checks `component` and `index`, which refine a location.
    fn check_component(&mut self, layout: Layout, ty: Type, inherits_location: bool, span: Span) {
        let value = |key| self.ast.layout_value(layout, key);
        let component = value(LayoutKey::Component);
        let element = self.ast.innermost(ty);
        let width = element.scalar().map_or(1, |scalar| scalar.bits().div_ceil(32));
        let problem = match component {
            _ if component.or(value(LayoutKey::Index)).is_some()
                && value(LayoutKey::Location).is_none()
                && !inherits_location =>
            {
                "`component` and `index` need a `location`"
            }
            _ if value(LayoutKey::Index) > Some(1) => "an output's `index` must be 0 or 1",
            Some(_) if !matches!(element, Type::Scalar(_) | Type::Vector(..) | Type::Error) => {
                "`component` is for scalars and vectors"
            }
            Some(first) if first + width * element.components() as u32 > 4 || first % width != 0 => {
                "this does not fit in its location from that `component` on"
            }
            _ => return,
        };
        self.error(span, problem);
    }
}
