//! The validator. It checks what the optimiser, the interpreter and the back ends rely on:
//!
//! 1. Each id is defined before it is used, in the same function or globally, and is of the kind that is needed.
//! 2. Types are well formed and within the limits, and operands have the types that their instruction takes.
//! 3. Control flow is structured, no function is recursive, and the IR's own verifier finds nothing.
//!
//! Capabilities, layout rules and what only Vulkan demands are left to spirv-val.

mod composite;
mod flow;
mod image;
mod instruction;
mod signature;
mod types;
mod want;

use shaderlens_base::{Arena, limits};
use shaderlens_ir::{Id, Module, Operand, Section, StandIn};
use spirv::{Capability, Decoration, ExecutionModel, Op};

use self::types::Shape;
use crate::Error;
use crate::decode::Decoded;

/// What is wrong with an instruction, as the rest of a sentence that starts with its opcode.
type Verdict = Result<(), String>;

#[inline]
fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

struct Validator<'a> {
    module: &'a Module,
    starts: &'a Arena<Id, u32>,
    shapes: Arena<Id, Shape>,
    has_calls: bool,
    errors: Vec<Error>,
    /// The instructions that work on types which the IR does not model.
    unmodelled: Vec<Id>,
}

/// The module, or at least one error. Each step needs the one before to have found nothing.
pub fn validate(mut decoded: Decoded) -> Result<Module, Vec<Error>> {
    let Decoded { module, starts, mentions, lines, length, .. } = &decoded;
    let shapes = Arena::filled(Shape::default(), module.bound());
    let mut validator =
        Validator { module, starts, shapes, has_calls: false, errors: Vec::new(), unmodelled: Vec::new() };
    validator.heading(lines, *length);
    mentions.iter().for_each(|&(word, target, operand)| validator.mention(word, target, operand));
    for step in [Validator::globals, Validator::functions, Validator::control_flow] {
        if validator.errors.is_empty() {
            step(&mut validator);
        }
    }
    let Validator { errors, unmodelled, .. } = validator;
    if !errors.is_empty() {
        return Err(errors);
    }
    unmodelled.into_iter().for_each(|id| wrap(&mut decoded, id));
    types::share(&mut decoded)?;
    Ok(decoded.module)
}

fn wrap(Decoded { module, spellings, .. }: &mut Decoded, id: Id) {
    let (op, ty) = (module[id].op, module[id].ty);
    let stand_in = match op {
        _ if op.is_constant() => StandIn::Constant,
        _ if module[id].is_terminator() => StandIn::Terminator,
        _ => StandIn::Other,
    };
    let operands = [&[spellings.opcode(module, op as u32)], module.operands(id)].concat();
    module.define(id, stand_in.op(), ty, &operands);
}

impl Validator<'_> {
    #[inline]
    fn report(&mut self, id: Id, verdict: Verdict) {
        if let Err(fault) = verdict {
            self.refuse(id, &fault);
        }
    }

    #[cold]
    fn refuse(&mut self, id: Id, fault: &str) {
        if self.errors.len() <= limits::DIAGNOSTICS {
            let message = format!("`{}` {fault}", self.module.op_name(id));
            self.errors.push(Error::at_word(self.starts[id] as usize, message));
        }
    }

    /// How messages call `id`.
    fn show(&self, id: Id) -> String {
        match self.module.origin(id).label {
            Some(label) => format!("`%{}`", &self.module[label]),
            None => format!("`%{}`", self.module.shown_number(id)),
        }
    }

    fn is_global(&self, id: Id) -> bool {
        self.module.parent(id) == Some(Section::Globals.id())
    }

    /// The sections before the globals. What they lack is reported at `end`.
    fn heading(&mut self, lines: &[Id], end: usize) {
        let module = self.module;
        let models =
            module.section(Section::MemoryModel).filter(|&id| module[id].op == Op::MemoryModel).count();
        if models != 1 {
            self.errors.push(Error::at_word(
                end,
                format!("a module needs one `OpMemoryModel`, and this has {models}"),
            ));
        } else if module.first(Section::EntryPoints.id()).is_none()
            && !module.has_capability(Capability::Linkage)
        {
            self.errors.push(Error::at_word(end, "the module has no `OpEntryPoint`"));
        }
        for section in [Section::Capabilities, Section::Extensions, Section::Imports, Section::EntryPoints] {
            if let Some(id) = module.section(section).nth(limits::SPIRV_DECLARATIONS) {
                self.report(
                    id,
                    Err(format!("comes more often than the limit of {}", limits::SPIRV_DECLARATIONS)),
                );
            }
        }
        for id in module.section(Section::EntryPoints).filter(|&id| module[id].op == Op::EntryPoint) {
            module.operand_ids(id).take(1).for_each(|function| self.shapes[function].is_entry = true);
            self.report(id, self.entry_point(id));
        }
        for id in module.section(Section::ExecutionModes) {
            let mut ids = module.operand_ids(id);
            self.report(
                id,
                require(
                    ids.next().is_none_or(|it| self.shapes[it].is_entry),
                    "needs the function of an entry point",
                ),
            );
            self.report(
                id,
                require(ids.all(|it| self.is_global(it) && module[it].has_result()), "needs constants"),
            );
        }
        // An instruction that is not modelled can stand in any of them.
        for section in Section::ALL.into_iter().take_while(|&section| section < Section::Globals) {
            for id in module.section(section).filter(|&id| module[id].op == StandIn::Other.op()) {
                let is_there = |used| module.contains(used) && module[used].has_result();
                self.report(
                    id,
                    require(
                        module.operand_ids(id).chain(module[id].ty).all(is_there),
                        "uses what is no value",
                    ),
                );
            }
        }
        for id in module.section(Section::Debug).chain(lines.iter().copied()) {
            let names_file = module.operand_ids(id).all(|file| module[file].op == Op::String);
            self.report(id, require(names_file, "needs an `OpString` as its file"));
        }
    }

    fn entry_point(&self, id: Id) -> Verdict {
        let module = self.module;
        let [model, Operand::Id(function), _, ref interface @ ..] = *module.operands(id) else {
            return Ok(());
        };
        require(model != ExecutionModel::Kernel.into(), "is an OpenCL kernel, and only shaders can be read")?;
        let is_plain = module[function].op == Op::Function
            && module[function].ty.is_some_and(|ty| module[ty].op == Op::TypeVoid)
            && module.first(function).is_some_and(|first| module[first].op == Op::Label);
        require(is_plain, "needs a function with a body, no parameters and no result")?;
        let is_variable =
            |id: Id| self.is_global(id) && matches!(module[id].op, Op::Variable | Op::UntypedVariableKHR);
        match interface.iter().filter_map(|operand| operand.id()).find(|&id| !is_variable(id)) {
            Some(other) => Err(format!("lists {}, which is no global variable", self.show(other))),
            None => Ok(()),
        }
    }

    /// A member or an id that the annotation of `target` at `word` speaks of.
    fn mention(&mut self, word: usize, target: Id, operand: Operand) {
        let module = self.module;
        let message = match operand {
            Operand::Id(id) if self.is_global(id) || module[id].op == Op::String => return,
            Operand::Id(id) => format!("a decoration uses {}, which is not global", self.show(id)),
            _ if module[target].op != Op::TypeStruct => {
                format!("{} has no members: it is no struct", self.show(target))
            }
            Operand::Literal(member) if member as usize >= module.operands(target).len() => {
                format!("{} has no member {member}", self.show(target))
            }
            _ => return,
        };
        self.errors.push(Error::at_word(word, message));
    }

    fn globals(&mut self) {
        for id in self.module.section(Section::Globals) {
            if self.module[id].op.is_type() {
                let verdict = self.declare_type(id);
                self.report(id, verdict);
            } else {
                self.instruction(id, None);
            }
            // All that uses a broken type would be reported too.
            if !self.errors.is_empty() && self.module[id].op.is_type() {
                return;
            }
        }
    }

    fn functions(&mut self) {
        let module = self.module;
        for function in module.section(Section::Functions) {
            self.report(function, self.function(function));
        }
        let are_declared_well = self.errors.is_empty();
        for function in module.section(Section::Functions).filter(|_| are_declared_well) {
            for label in module.blocks(function) {
                module.children(label).for_each(|id| self.instruction(id, Some(function)));
            }
        }
    }

    fn function(&self, id: Id) -> Verdict {
        let module = self.module;
        let ty = module.operand_ids(id).next().filter(|&ty| module[ty].op == Op::TypeFunction);
        let ty = ty.ok_or("needs an `OpTypeFunction`")?;
        let own = std::iter::once(id).chain(module.parameters(id)).map(|id| module[id].ty);
        require(
            own.eq(module.operand_ids(ty).map(Some)),
            "has a result or parameters that differ from its type's",
        )?;
        let is_linked = || module.decoration(id, None, Decoration::LinkageAttributes).is_some();
        require(module.blocks(id).next().is_some() || is_linked(), "has no body, and is not imported")
    }
}
