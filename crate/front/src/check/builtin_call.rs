//! The rules that built-in functions have for their arguments, beyond their types.

use shaderlens_ast::{Constness, ExprId, ExprKind, PrecisionSource};
use shaderlens_base::{Extension, Requirement, Span, Stage};
use shaderlens_builtins::{self as builtins, ArgumentRule, ResultPrecision, Signature};
use shaderlens_types::{Direction, Flags, ImageFormat, Storage, Type};
use smallvec::SmallVec;

use super::{Checker, feature};

fn is_texel_offset(value: i128) -> bool {
    let limit = |constant: builtins::Variable| i128::from(constant.value()[0]);
    (limit(builtins::Variable::MinProgramTexelOffset)..=limit(builtins::Variable::MaxProgramTexelOffset))
        .contains(&value)
}

impl Checker<'_> {
    pub(super) fn builtin_call(
        &mut self,
        function: builtins::Function,
        signature: &Signature,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let mut passed: SmallVec<[ExprId; 8]> = arguments.into();
        let mut writes = 0;
        for (index, parameter) in signature.parameters.iter().enumerate() {
            passed[index] = self.pass(passed[index], parameter.ty, parameter.direction);
            writes |= u16::from(parameter.direction != Direction::In) << index;
            if parameter.rule != ArgumentRule::Any {
                self.check_argument(function, parameter.rule, passed[index]);
            }
        }
        for &extra in &arguments[signature.parameters.len()..] {
            self.check_printed_value(extra);
        }
        self.check_use(function, span);
        let list = self.ast.expr_lists.add(passed);
        let call = self.node(ExprKind::Builtin { function, writes, arguments: list }, signature.result, span);
        if self.has_precision {
            self.builtin_precision(call, signature.precision, list);
        }
        call
    }

    fn builtin_precision(
        &mut self,
        call: ExprId,
        rule: ResultPrecision,
        arguments: shaderlens_base::List<ExprId>,
    ) {
        let (precision, source) = match rule {
            ResultPrecision::Fixed(precision) => (Some(precision), PrecisionSource::Declaration),
            ResultPrecision::Arguments(mask) => {
                let counted = self.ast[arguments]
                    .iter()
                    .take(8)
                    .enumerate()
                    .filter(|(index, _)| mask >> index & 1 != 0);
                (
                    counted.map(|(_, &argument)| self.ast[argument].precision).max().flatten(),
                    PrecisionSource::Operands,
                )
            }
        };
        self.set_precision(call, precision, source);
        // A sampler's precision is that of its texels, and says nothing of the coordinates.
        if self.ast[arguments].first().is_some_and(|&first| self.ty(first).is_opaque()) {
            (0..arguments.len()).for_each(|index| self.settle_precision(self.ast[arguments][index]));
        } else {
            self.share_precision(call, precision);
        }
    }

    #[inline]
    fn check_use(&mut self, function: builtins::Function, span: Span) {
        if self.unwarned.extensions != self.language.extensions && !function.is_available(&self.unwarned) {
            self.warn_of_extension(&format!("`{function}`"), span);
        }
        if function == builtins::Function::Barrier && self.language.stage == Stage::TessControl {
            self.check_patch_barrier(span);
        }
    }

    fn check_printed_value(&mut self, value: ExprId) {
        self.check_value(value);
        if !matches!(self.ty(value), Type::Scalar(_) | Type::Vector(..) | Type::Reference(_) | Type::Error) {
            self.error(
                self.span(value),
                format!("`debugPrintfEXT` prints scalars and vectors, not {}", self.quoted(self.ty(value))),
            );
        }
    }

    fn check_argument(&mut self, function: builtins::Function, rule: ArgumentRule, argument: ExprId) {
        let span = self.span(argument);
        let is_runtime = self.ast[argument].constness == Constness::Runtime;
        let problem = match rule {
            ArgumentRule::Any => None,
            ArgumentRule::GatherOffset => {
                if is_runtime {
                    self.require(feature::GPU_SHADER_5, "a gather offset that is not constant", span);
                }
                None
            }
            ArgumentRule::Constant
            | ArgumentRule::TexelOffset
            | ArgumentRule::GatherComponent
            | ArgumentRule::ClusterSize
                if is_runtime =>
            {
                return self.not_constant(argument, &format!("this argument of `{function}`"));
            }
            ArgumentRule::Constant => None,
            ArgumentRule::TexelOffset => {
                self.refuse_values(argument, is_texel_offset, "a texel offset must be from -8 to 7")
            }
            ArgumentRule::GatherComponent => self.refuse_values(
                argument,
                |value| (0..4).contains(&value),
                "the component must be 0, 1, 2 or 3",
            ),
            ArgumentRule::ClusterSize => self.refuse_values(
                argument,
                |value| value.count_ones() == 1,
                "a cluster's size must be a power of two",
            ),
            ArgumentRule::AtomicMemory => {
                let storage = self.ast.root_variable(argument).map(|root| self.ast[root].qualifiers.storage);
                (!matches!(storage, None | Some(Storage::Buffer | Storage::Shared)))
                    .then_some("an atomic operation needs a `buffer` or `shared` variable")
            }
            ArgumentRule::Interpolant => self.interpolant_problem(argument),
            ArgumentRule::ImageRead | ArgumentRule::ImageWrite | ArgumentRule::ImageAtomic => {
                self.image_problem(function, rule, argument)
            }
        };
        if let Some(problem) = problem {
            self.error(span, problem);
        }
    }

    fn refuse_values(
        &self,
        argument: ExprId,
        is_valid: fn(i128) -> bool,
        problem: &'static str,
    ) -> Option<&'static str> {
        self.ast
            .constant(argument)?
            .iter()
            .filter_map(|value| value.as_integer())
            .any(|value| !is_valid(value))
            .then_some(problem)
    }

    fn interpolant_problem(&self, argument: ExprId) -> Option<&'static str> {
        let is_input = self
            .ast
            .root_variable(argument)
            .is_some_and(|root| self.ast[root].qualifiers.storage == Storage::Input);
        if !is_input {
            return Some("only an input of the shader can be interpolated");
        }
        (matches!(self.ast[argument].kind, ExprKind::Swizzle(..)) && !self.at_least(0, 440))
            .then_some("interpolate the whole input, and swizzle the result")
    }

    fn image_problem(
        &mut self,
        function: builtins::Function,
        rule: ArgumentRule,
        image: ExprId,
    ) -> Option<&'static str> {
        let flags = self.memory_qualifiers(image);
        if rule != ArgumentRule::ImageWrite && flags.contains(Flags::WRITEONLY) {
            return Some("this image is `writeonly`, so it cannot be read");
        }
        if rule != ArgumentRule::ImageRead && flags.contains(Flags::READONLY) {
            return Some("this image is `readonly`, so it cannot be written");
        }
        let qualifiers = self.ast[self.ast.root_variable(image)?].qualifiers;
        if qualifiers.storage != Storage::Uniform {
            return None;
        }
        match (rule, self.ast.layout_format(qualifiers.layout)) {
            (ArgumentRule::ImageAtomic, Some(ImageFormat::R32i | ImageFormat::R32ui)) => None,
            (ArgumentRule::ImageAtomic, Some(ImageFormat::R32f))
                if function == builtins::Function::ImageAtomicExchange =>
            {
                None
            }
            (ArgumentRule::ImageAtomic, _) => {
                Some("an atomic operation needs an image whose format is `r32i` or `r32ui`")
            }
            (ArgumentRule::ImageRead, None) => {
                let needs = Requirement::new(0, 0, &[Extension::ImageLoadFormatted]);
                self.require(needs, "reading an image that has no format in its `layout`", self.span(image));
                None
            }
            _ => None,
        }
    }
}
