//! Where each instruction goes: its section, function or block.

use shaderlens_ir::{Id, Origin, Section, StandIn};
use spirv::Op;

use super::Decoder;
use super::scan::is_annotation;
use crate::Error;

/// The parts of a module, in the order that it must have them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    #[default]
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Functions,
}

impl Part {
    /// The part that `op` must be in, unless it can be in a function's body.
    #[inline]
    fn of(op: Op) -> Option<Self> {
        use Op::*;
        Some(match op {
            Capability => Self::Capabilities,
            Extension => Self::Extensions,
            ExtInstImport => Self::Imports,
            MemoryModel | SamplerImageAddressingModeNV => Self::MemoryModel,
            EntryPoint => Self::EntryPoints,
            ExecutionMode | ExecutionModeId => Self::ExecutionModes,
            String | Source | SourceContinued | SourceExtension => Self::Sources,
            Name | MemberName => Self::Names,
            ModuleProcessed => Self::Processes,
            DecorationGroup => Self::Decorations,
            Function => Self::Functions,
            _ if is_annotation(op) => Self::Decorations,
            _ if op.is_type() || op.is_constant() => Self::Globals,
            _ => return None,
        })
    }

    fn section(self) -> Section {
        match self {
            Self::Capabilities => Section::Capabilities,
            Self::Extensions => Section::Extensions,
            Self::Imports => Section::Imports,
            Self::MemoryModel => Section::MemoryModel,
            Self::EntryPoints => Section::EntryPoints,
            Self::ExecutionModes => Section::ExecutionModes,
            Self::Sources | Self::Names | Self::Processes => Section::Debug,
            Self::Decorations | Self::Globals | Self::Functions => Section::Globals,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports",
            Self::MemoryModel => "the memory model",
            Self::EntryPoints => "the entry points",
            Self::ExecutionModes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "`OpModuleProcessed`",
            Self::Decorations => "the decorations",
            Self::Globals => "the types, constants and global variables",
            Self::Functions => "the functions",
        }
    }
}

/// How far the module has come.
#[derive(Default)]
pub struct Layout {
    part: Part,
    function: Option<Id>,
    /// The block that has no terminator yet.
    block: Option<Id>,
    /// The last of the phis or variables at its start, and whether any code has come since.
    head: (Option<Id>, bool),
    line: Option<Id>,
}

impl Layout {
    pub fn is_in_function(&self) -> bool {
        self.function.is_some()
    }
}

impl Decoder<'_> {
    #[cold]
    fn misplaced(&self, message: &str) -> Result<(), Error> {
        Err(self.fault(self.current.start, message))
    }

    /// Goes on to the part of the module that `op` is in.
    #[inline]
    pub(super) fn enter_part(&mut self, op: Op) -> Result<(), Error> {
        let part = match (Part::of(op), self.layout.function) {
            (None, Some(_)) => return Ok(()),
            (Some(_), Some(_)) => return self.misplaced("cannot be inside a function"),
            (Some(part), None) => part,
            (None, None) => match op {
                Op::Variable | Op::UntypedVariableKHR | Op::Undef => Part::Globals,
                Op::Line | Op::NoLine | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                    self.layout.part.max(Part::Globals)
                }
                _ if op == StandIn::Other.op() => self.layout.part,
                _ => return self.misplaced("must be inside a function"),
            },
        };
        if part < self.layout.part {
            return self.misplaced(&format!("must come before {}", self.layout.part.description()));
        }
        self.layout.part = part;
        Ok(())
    }

    pub(super) fn end_function(&mut self) -> Result<(), Error> {
        (self.layout.function, self.layout.line) = (None, None);
        self.check_block_is_ended()
    }

    fn check_block_is_ended(&self) -> Result<(), Error> {
        match self.layout.block {
            Some(_) => self.misplaced("comes before the block above has ended with a branch or a return"),
            None => Ok(()),
        }
    }

    /// Puts `id`, which is the instruction at hand, into its place.
    #[inline]
    pub(super) fn place(&mut self, id: Id, op: Op, origin: Origin) -> Result<(), Error> {
        let (module, layout) = (&mut self.out.module, &mut self.layout);
        let is_trailing = layout.part == Part::Functions && layout.function.is_none() && op != Op::Function;
        module.set_origin(id, Origin { line: layout.line, is_trailing, ..origin });
        match (op, layout.function, layout.block) {
            (Op::Line | Op::NoLine, ..) => {
                layout.line = Some(id);
                self.out.lines.extend((op == Op::Line).then_some(id));
            }
            (Op::DecorationGroup, ..) => {}
            (Op::Function, ..) => {
                module.append(Section::Functions.id(), id);
                layout.function = Some(id);
            }
            (_, None, _) => module.append(layout.part.section().id(), id),
            (Op::Label, Some(function), _) => {
                module.append(function, id);
                self.check_block_is_ended()?;
                (self.layout.block, self.layout.head) = (Some(id), (None, false));
            }
            (Op::FunctionParameter, Some(function), _) => {
                if module.last(function).is_some_and(|last| module[last].op == Op::Label) {
                    return self.misplaced("must come before the function's first block");
                }
                module.append(function, id);
            }
            (_, _, None) => return self.misplaced("is in no block: an `OpLabel` must come before it"),
            // Debug information may stand among these, but in the IR they are the first of their block.
            (Op::Phi | Op::Variable, _, Some(block)) if !layout.head.1 => {
                module.insert(block, layout.head.0.replace(id), id);
            }
            (_, _, Some(block)) => {
                module.append(block, id);
                layout.head.1 = layout.head.1 || !module.is_debug_info(id) && op != Op::UntypedVariableKHR;
                if module[id].is_terminator() {
                    (layout.block, layout.line) = (None, None);
                }
            }
        }
        Ok(())
    }
}
