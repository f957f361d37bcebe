//! The state of one lowering, and emitting instructions.

use shaderlens_ast::{Ast, FunctionId};
use shaderlens_base::{Span, Stage, limits};
use shaderlens_ir::{Id, Marks, Module, Operand};
use shaderlens_types::{Precision, Type};
use smallvec::SmallVec;
use spirv::{GlslStd450Op, Op};

use crate::Target;
use crate::constant::Constants;
use crate::finish::Pending;
use crate::function::{Frame, Functions};
use crate::types::Types;
use crate::variable::Variables;

pub(crate) type Operands = SmallVec<[Operand; 8]>;

/// The longest name that is kept whole, so that any name fits into an instruction.
const NAME_BYTES: usize = 1024;

/// What the expression or statement in hand passes on to the instructions that are emitted for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site {
    pub span: Span,
    /// Whether results may have relaxed precision.
    pub relaxed: bool,
    /// Whether operations become specialisation constants where they can.
    pub specializing: bool,
}

pub(crate) struct Lowerer<'a> {
    pub ast: &'a Ast,
    pub module: Module,
    pub target: Target,
    pub site: Site,
    pub types: Types,
    pub constants: Constants,
    pub variables: Variables,
    pub functions: Functions,
    pub frame: Frame,
    pub pending: Pending,
    /// What is left of [`limits::EXPANDED_PARTS`].
    pub parts_left: usize,
    /// The first thing that cannot be expressed.
    pub error: Option<(Span, String)>,
    /// The newest target that something needs, if that is newer than `target`.
    pub newer_target: Option<(Target, Span)>,
    /// Whether each expression gets an instruction that shows its value.
    pub is_watched: bool,
    glsl_set: Option<Id>,
}

pub(crate) fn is_relaxed(precision: Option<Precision>) -> bool {
    matches!(precision, Some(Precision::Low | Precision::Medium))
}

impl<'a> Lowerer<'a> {
    pub fn new(ast: &'a Ast, target: Target) -> Self {
        let module = Module::new(target.spirv_version(), 96 + ast.exprs.len() / 2 + ast.variables.len());
        Self {
            ast,
            module,
            target,
            site: Site::default(),
            types: Types::new(ast),
            constants: Constants::default(),
            variables: Variables::new(ast),
            functions: Functions::new(ast),
            frame: Frame::outside(),
            pending: Pending::default(),
            parts_left: limits::EXPANDED_PARTS,
            error: None,
            newer_target: None,
            is_watched: false,
            glsl_set: None,
        }
    }

    pub fn shader(&mut self, main: FunctionId) {
        self.module.add_capability(spirv::Capability::Shader);
        let entry = self.all_functions(main);
        self.site = Site::default();
        self.entry_point(entry);
        self.finish();
    }

    pub fn stage(&self) -> Stage {
        self.ast.language.stage
    }

    /// Reports what SPIR-V cannot express, and returns a value to go on with.
    #[cold]
    pub fn unsupported(&mut self, span: Span, message: impl Into<String>) -> Id {
        self.error.get_or_insert_with(|| (span, message.into()));
        self.int(0)
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.module.set_name(id, &name[..name.floor_char_boundary(NAME_BYTES)]);
    }

    pub fn name_member(&mut self, id: Id, member: u32, name: &str) {
        self.module.name_member(id, member, &name[..name.floor_char_boundary(NAME_BYTES)]);
    }

    pub fn mark_relaxed(&mut self, id: Id, relaxed: bool) {
        self.module[id].marks.set(Marks::RELAXED, relaxed);
    }

    /// Adds an instruction without marks to the current block.
    #[inline]
    pub fn append(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        self.module.push(self.frame.block, op, ty, operands, self.site.span)
    }

    /// Emits an instruction that has no result.
    pub fn effect(&mut self, op: Op, operands: &[Operand]) -> Id {
        self.append(op, None, operands)
    }

    /// Emits an operation whose result has the SPIR-V type `ty`.
    pub fn emit(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        if self.site.specializing
            && let Some(constant) = self.specialized(op, ty, operands)
        {
            return constant;
        }
        let id = self.append(op, Some(ty), operands);
        self.mark_relaxed(id, self.site.relaxed);
        id
    }

    /// Emits an operation on values.
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.ty(ty);
        match *operands {
            [only] => self.emit(op, ty, &[only.into()]),
            [left, right] => self.emit(op, ty, &[left.into(), right.into()]),
            _ => self.emit(op, ty, &with_ids(&[], operands)),
        }
    }

    /// Emits an operation of the `GLSL.std.450` set.
    pub fn glsl(&mut self, op: GlslStd450Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.ty(ty);
        self.glsl_as(op, ty, operands)
    }

    /// The same, with a result of the SPIR-V type `ty`.
    pub fn glsl_as(&mut self, op: GlslStd450Op, ty: Id, operands: &[Id]) -> Id {
        let set = *self.glsl_set.get_or_insert_with(|| self.module.import("GLSL.std.450"));
        self.emit(Op::ExtInst, ty, &with_ids(&[set.into(), op.into()], operands))
    }
}

/// The operands `first`, followed by `ids`.
pub(crate) fn with_ids(first: &[Operand], ids: &[Id]) -> Operands {
    let mut operands = Operands::from_slice(first);
    ids.iter().for_each(|&id| operands.push(id.into()));
    operands
}
