//! How variables and pointer parameters are accessed, which tells their qualifiers in GLSL.

use shaderlens_ir::{Id, Operand, Operation};
use shaderlens_opt::Inspect;
use shaderlens_types::{Direction, Flags};
use spirv::{GlslStd450Op, Op, StorageClass};

use super::{Analysis, is_transparent};
use crate::global::Decorations;

/// Accesses of one kind to a whole variable.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accesses {
    /// How many there are, saturating.
    count: u8,
    last: Option<Id>,
}

impl Accesses {
    fn add(&mut self, id: Id) {
        *self = Self { count: self.count.saturating_add(1), last: Some(id) };
    }

    fn only(self) -> Option<Id> {
        self.last.filter(|_| self.count == 1)
    }
}

/// How a variable or a parameter is used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub is_written: bool,
    /// Whether it is a texture or sampler with which depths are compared.
    pub is_compared: bool,
    /// Whether it is one that is sampled in any other way.
    pub is_sampled: bool,
    /// Whether it has any access but the whole ones that are counted here.
    is_intricate: bool,
    /// Whether its function sets it before anything else can happen to it.
    starts_with_store: bool,
    stores: Accesses,
    loads: Accesses,
    calls: Accesses,
    /// For a variable, the parameter that it was last passed as. For a parameter, the global that all calls pass.
    partner: Option<Id>,
    /// For a parameter, whether some call passes anything but that global.
    has_other_arguments: bool,
    /// For a parameter, whether some caller may read what is written to it.
    is_observed: bool,
    /// For a parameter, whether some caller may put a value there first.
    is_supplied: bool,
    /// For a parameter, the memory qualifiers of the images that it is given.
    pub memory: Flags,
}

impl Analysis<'_> {
    pub(super) fn find_usage(&mut self) {
        let (module, mut passed) = (self.module, Vec::new());
        for index in 0..self.code.len() {
            let id = self.code[index];
            match module[id].op {
                Op::FunctionCall => self.note_call(id, &mut passed),
                op => self.note_accesses(id, op),
            }
        }
        passed.iter().for_each(|&(call, argument, parameter)| self.note_argument(call, argument, parameter));
        // A texture and the parameters that it is passed as must have one type.
        passed.retain(|&(_, argument, _)| !self.is_local(self.root(argument)));
        while passed.iter().fold(false, |changed, &(_, argument, to)| self.agree(argument, to) | changed) {}
    }

    #[inline]
    fn note_accesses(&mut self, id: Id, op: Op) {
        let module = self.module;
        if let Some(compares) = compares_depths(op) {
            return module.argument(id, 0).into_iter().for_each(|image| self.note_lookup(image, compares));
        }
        for (position, operand) in module.operand_ids(id).enumerate() {
            let is_whole = match module[operand].op {
                Op::Variable | Op::FunctionParameter => true,
                Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => false,
                _ => continue,
            };
            let is_written = match op {
                Op::ExtInst => {
                    matches!(
                        module.operation(id).0,
                        Operation::Glsl(GlslStd450Op::Modf | GlslStd450Op::Frexp)
                    )
                }
                Op::Store | Op::CopyMemory => position == 0,
                _ => op != Op::Load && !is_transparent(module, id),
            };
            let is_in_entry =
                || self.flow.block_of(module, id).is_some_and(|at| self.flow[at].dominator.is_none());
            let root = self.root(operand);
            let usage = self.usage[root];
            let is_first = || !usage.is_intricate && usage.loads.count == 0 && usage.calls.count == 0;
            let starts_with_store =
                op == Op::Store && is_whole && position == 0 && is_first() && is_in_entry();
            let usage = &mut self.usage[root];
            usage.is_written |= is_written;
            usage.starts_with_store |= starts_with_store;
            match op {
                Op::Store if is_whole && position == 0 => usage.stores.add(id),
                Op::Load if is_whole => usage.loads.add(id),
                _ => usage.is_intricate = true,
            }
        }
    }

    fn note_lookup(&mut self, image: Id, compares: bool) {
        let is_combined_here = self.module[image].op == Op::SampledImage;
        let handle = if is_combined_here { self.module.argument(image, 1).unwrap_or(image) } else { image };
        let root = self.root(handle);
        let usage = &mut self.usage[root];
        *(if compares { &mut usage.is_compared } else { &mut usage.is_sampled }) = true;
    }

    /// The callee comes earlier in the code, so what it writes is known.
    fn note_call(&mut self, call: Id, passed: &mut Vec<(Id, Id, Id)>) {
        let module = self.module;
        let Some(callee) = module.argument(call, 0) else { return };
        for (argument, parameter) in module.operand_ids(call).skip(1).zip(module.parameters(callee)) {
            let root = self.root(argument);
            if matches!(module[root].op, Op::Variable | Op::FunctionParameter) {
                let is_written = self.usage[parameter].is_written;
                let usage = &mut self.usage[root];
                usage.is_written |= is_written;
                usage.is_intricate |= root != argument;
                usage.calls.add(call);
                if module[root].op == Op::Variable {
                    usage.partner = Some(parameter);
                }
            }
            passed.push((call, argument, parameter));
        }
    }

    fn note_argument(&mut self, call: Id, argument: Id, parameter: Id) {
        let (module, own) = (self.module, self.usage[argument]);
        let is_fresh = self.is_plain_local(argument) && own.calls.count == 1;
        let is_in_loop = (self.flow.block_of(module, call).map(|block| self.flow[block]))
            .is_some_and(|block| block.enclosing_loop.or(block.continue_target).is_some());
        let is_renewed = own.stores.only().is_some_and(|store| self.precedes(store, call));
        let whole = match module[argument].op {
            Op::Load if is_transparent(module, argument) => module.argument(argument, 0).unwrap_or(argument),
            _ => argument,
        };
        let global = match module[whole].op {
            Op::Variable if !self.is_local(whole) => Some(whole),
            _ => None,
        };
        let usage = &mut self.usage[parameter];
        usage.is_observed |= !(is_fresh && own.loads.count == 0 && (is_renewed || !is_in_loop));
        usage.is_supplied |= !(is_fresh && own.stores.count == 0 && !is_in_loop);
        usage.has_other_arguments |= global.is_none() || usage.partner.or(global) != global;
        usage.partner = global;
    }

    fn agree(&mut self, argument: Id, parameter: Id) -> bool {
        let root = self.root(argument);
        let (given, taken) = (self.usage[root], self.usage[parameter]);
        let memory = taken.memory | given.memory | Decorations::of(self.module, root).flags & Flags::MEMORY;
        for id in [root, parameter] {
            self.usage[id].is_compared = given.is_compared || taken.is_compared;
            self.usage[id].is_sampled = given.is_sampled || taken.is_sampled;
        }
        self.usage[parameter].memory = memory;
        (given.is_compared, given.is_sampled, memory) != (taken.is_compared, taken.is_sampled, taken.memory)
    }

    /// Whether `id` is a variable of a function.
    pub fn is_local(&self, id: Id) -> bool {
        self.module[id].op == Op::Variable
            && self.module.operands(id).first() == Some(&Operand::StorageClass(StorageClass::Function))
    }

    /// Whether `id` is a variable of a function that has no initialiser and is only ever accessed whole.
    fn is_plain_local(&self, id: Id) -> bool {
        self.is_local(id) && self.module.operands(id).len() == 1 && !self.usage[id].is_intricate
    }

    /// Whether `id` is such a variable, and one that a compiler made. glslang calls those for arguments `param`.
    fn is_scratch(&self, id: Id) -> bool {
        self.is_plain_local(id) && matches!(self.module.name(id), None | Some("" | "param"))
    }

    /// Whether `first` comes before `second` in one block.
    fn precedes(&self, first: Id, second: Id) -> bool {
        self.module.parent(first) == self.module.parent(second)
            && self.facts[first].position < self.facts[second].position
    }

    /// How GLSL must pass what the pointer `parameter` points to.
    pub fn direction(&self, parameter: Id) -> Direction {
        let usage = self.usage[parameter];
        match (usage.is_written && usage.is_observed, usage.is_supplied && !usage.starts_with_store) {
            (false, _) => Direction::In,
            (true, false) => Direction::Out,
            (true, true) => Direction::InOut,
        }
    }

    /// The global variable that every call passes as `parameter`.
    pub fn only_argument(&self, parameter: Id) -> Option<Id> {
        self.usage[parameter].partner.filter(|_| !self.usage[parameter].has_other_arguments)
    }

    /// If `variable` only carries a value from its stores to one later instruction, that instruction.
    pub fn reader(&self, variable: Id) -> Option<Id> {
        let usage = self.usage[variable];
        let reader = match (usage.loads.count, usage.calls.count) {
            (1, 0) => usage.loads.last,
            (0, 1) => {
                usage.calls.last.filter(|_| usage.partner.map(|to| self.direction(to)) == Some(Direction::In))
            }
            _ => None,
        };
        let (reader, store) = (reader?, usage.stores.last?);
        (self.facts[store].position < self.facts[reader].position && self.is_scratch(variable))
            .then_some(reader)
    }

    /// Whether `variable` only carries the value of one store to a reader in the same block.
    pub fn is_relay(&self, variable: Id) -> bool {
        let store = self.usage[variable].stores.only();
        store.is_some_and(|store| self.reader(variable).is_some_and(|reader| self.precedes(store, reader)))
    }

    /// If `variable` only stands in for an `out` or `inout` argument: the call, and whether it is set before that.
    pub fn stand_in(&self, variable: Id) -> Option<(Id, bool)> {
        let usage = self.usage[variable];
        let call = usage
            .calls
            .only()
            .filter(|&call| usage.loads.only().is_some_and(|load| self.precedes(call, load)))?;
        let is_set = usage.stores.only().is_some_and(|store| self.precedes(store, call));
        (self.is_scratch(variable) && (is_set || usage.stores.count == 0)).then_some((call, is_set))
    }
}

/// Whether `op` compares depths, if it is an instruction that uses a sampler's filter.
#[inline]
fn compares_depths(op: Op) -> Option<bool> {
    use Op::*;
    match op {
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageDrefGather => Some(true),
        ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => Some(true),
        ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod | ImageSparseDrefGather => {
            Some(true)
        }
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageGather => Some(false),
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => Some(false),
        ImageSparseSampleImplicitLod | ImageSparseSampleExplicitLod | ImageSparseGather => Some(false),
        _ => None,
    }
}
