//! The call graph, and what the entry points allow.

use rustc_hash::FxHashSet;
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_opt::Inspect;
use spirv::{Capability, ExecutionModel, Op};

use super::{Fact, Variant};

/// The most instructions that are read to learn what a call does.
const MOST_READ: usize = 4096;

impl Variant {
    /// What a lone entry point already uses suits its stage and its interface, wherever else it is used.
    pub(super) fn find_what_entry_points_use(&mut self) {
        let Self { module, facts, .. } = self;
        let outside =
            Section::ALL[..Section::ALL.len() - 1].iter().flat_map(|&section| module.section(section));
        let named = outside.flat_map(|id| module.operand_ids(id)).filter(|&id| module[id].op == Op::Function);
        named.for_each(|function| facts.add(function, Fact::PINNED));
        for id in module.descendants(Section::Functions.id()).filter(|&id| module[id].op != Op::FunctionCall)
        {
            let named = module.operand_ids(id).filter(|&used| module[used].op == Op::Function);
            named.for_each(|function| facts.add(function, Fact::PINNED));
        }
        let mut pending = Vec::from_iter(module.entry_functions());
        if pending.len() > 1 {
            return;
        }
        while let Some(function) = pending.pop() {
            // Debug information speaks of variables that nothing uses.
            let code = module.descendants(function).filter(|&id| !module.is_debug_info(id));
            for used in code.flat_map(|id| module.operand_ids(id)) {
                if matches!(module[used].op, Op::Function | Op::Variable) && !facts.has(used, Fact::USABLE) {
                    facts.add(used, Fact::USABLE);
                    pending.extend(Some(used).filter(|&used| module[used].op == Op::Function));
                }
            }
        }
    }

    pub fn is_fragment_shader(&self) -> bool {
        let models = || self.section(Section::EntryPoints).map(|entry| self.operands(entry).first());
        models().next().is_some()
            && models().all(|model| model == Some(&Operand::from(ExecutionModel::Fragment)))
    }

    /// Whether the module has a capability for subgroup operations, of SPIR-V 1.3 or of the extensions before it.
    pub fn has_subgroup_operations(&self) -> bool {
        use Capability::*;
        let of_version_1_3 = GroupNonUniform as u32..=GroupNonUniformQuad as u32;
        let others = [
            Groups,
            SubgroupBallotKHR,
            SubgroupVoteKHR,
            GroupNonUniformPartitionedEXT,
            GroupNonUniformRotateKHR,
        ];
        let mut declared =
            self.section(Section::Capabilities).filter_map(|id| self.operands(id).first()?.word());
        declared
            .any(|word| of_version_1_3.contains(&word) || others.map(|other| other as u32).contains(&word))
    }

    /// Whether the module's own calls are all that depends on the signature of `function`.
    pub fn has_free_signature(&self, function: Id) -> bool {
        !self.facts.has(function, Fact::PINNED)
            && self.blocks(function).next().is_some()
            && self.annotations(function).all(|each| each.is_name())
    }

    pub fn calls_to(&self, function: Id) -> Vec<Id> {
        self.all(Op::FunctionCall).filter(|&call| self.argument(call, 0) == Some(function)).collect()
    }

    /// Gives `function` the type that its parameters now make.
    pub fn update_signature(&mut self, function: Id) {
        let types = std::iter::once(function).chain(self.parameters(function)).filter_map(|id| self[id].ty);
        let types = Vec::from_iter(types.map(Operand::Id));
        let ty = self.declare(Op::TypeFunction, None, &types);
        if let [_, signature] = self.operands_mut(function) {
            *signature = ty.into();
        }
    }

    /// Whether a call from `caller` to `callee` makes no recursion, and leads to nothing that invocations must
    /// reach together.
    pub fn can_call(&self, caller: Id, callee: Id) -> bool {
        let (mut pending, mut seen, mut read) = (vec![callee], FxHashSet::default(), 0);
        while let Some(function) = pending.pop() {
            if function == caller {
                return false;
            }
            for id in self.descendants(function) {
                read += 1;
                if read > MOST_READ || !self.is_solitary(id) {
                    return false;
                }
                let called = self.argument(id, 0).filter(|_| self[id].op == Op::FunctionCall);
                pending.extend(called.filter(|&called| seen.insert(called)));
            }
        }
        true
    }

    /// Whether `id` is known to need no other invocation.
    pub fn is_solitary(&self, id: Id) -> bool {
        use Op::*;
        let op = self[id].op;
        matches!(
            op,
            Label | FunctionParameter | FunctionCall | Variable | Load | Store | AccessChain | Phi | Undef
        ) || matches!(
            op,
            SelectionMerge | LoopMerge | SampledImage | Image | ImageFetch | ImageSampleExplicitLod
        ) || matches!(op, Line | NoLine | InBoundsAccessChain | VectorExtractDynamic | VectorInsertDynamic)
            || self[id].is_terminator()
            || self.is_pure(id)
            || shaderlens_ir::Meaning::of(self.operation(id).0).is_some()
    }
}
