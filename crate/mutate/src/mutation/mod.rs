//! The kinds of mutation. Each is a record in a file of its own or of its family, and a row in the table below.

mod access_chain;
mod add_function;
mod add_parameter;
mod add_synonym;
mod add_variable;
mod composites;
mod constants;
mod dead_block;
mod dead_jump;
mod flatten;
mod function_call;
mod hints;
mod inline_function;
mod load_store;
mod obscure_constant;
mod propagate_up;
mod reorder;
mod replace_id;
mod rewrite;
mod select_to_branch;
mod split_block;
mod types;
mod wrap_region;

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;

use crate::proposer::Proposer;
use crate::variant::Variant;

/// What a record does, once its precondition has found all that it needs. It returns the instruction that it is
/// about: what it added, if it added one thing.
pub(crate) type Effect<'a> = Box<dyn FnOnce(&mut Variant) -> Id + 'a>;

trait Mutate {
    /// The precondition. It cannot change the module, and the effect that it gives cannot fail.
    fn check(&self, variant: &Variant) -> Option<Effect<'_>>;

    /// Tries a record of this kind, with random choices.
    fn propose(proposer: &mut Proposer<'_>) -> Option<Id>;
}

fn effect<'a>(effect: impl FnOnce(&mut Variant) -> Id + 'a) -> Option<Effect<'a>> {
    Some(Box::new(effect))
}

/// One condition of a precondition, for `?`.
pub(crate) fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// A kind of mutation.
#[derive(Debug)]
pub struct Kind {
    /// Its name in recipes.
    pub name: &'static str,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// What a step says, with `{}` for the instruction that it is about.
    pub(crate) remark: &'static str,
    /// How often it is proposed, against the others.
    pub(crate) weight: u32,
    pub(crate) propose: fn(&mut Proposer<'_>) -> Option<Id>,
}

impl Kind {
    /// The kind that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }
}

macro_rules! mutations {
    ($($file:ident::$record:ident, $name:literal, $weight:literal, $remark:literal, $summary:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        pub(crate) enum Mutation {
            $(#[serde(rename = $name)] $record($file::$record),)*
        }

        /// Every kind of mutation.
        pub static KINDS: &[Kind] = &[$(Kind {
            name: $name,
            summary: $summary,
            remark: $remark,
            weight: $weight,
            propose: <$file::$record as Mutate>::propose,
        },)*];

        impl Mutation {
            pub fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
                match self {
                    $(Self::$record(record) => record.check(variant),)*
                }
            }

            pub fn kind(&self) -> &'static Kind {
                enum Row {
                    $($record,)*
                }
                &KINDS[match self { $(Self::$record(_) => Row::$record,)* } as usize]
            }
        }

        $(impl From<$file::$record> for Mutation {
            fn from(record: $file::$record) -> Self {
                Self::$record(record)
            }
        })*
    };
}

mutations! {
    types::AddTypeScalar, "add-type-scalar", 8, "added {}",
        "Declares `bool`, or an integer or floating-point type of 32 bits.";
    types::AddTypeComposite, "add-type-composite", 2, "added {}",
        "Declares a vector, matrix or array type.";
    types::AddTypeStruct, "add-type-struct", 1, "added {}",
        "Declares a struct type.";
    types::AddTypePointer, "add-type-pointer", 1, "added {}",
        "Declares the type of a pointer into a function's or an invocation's own memory.";
    constants::AddConstantScalar, "add-constant-scalar", 1, "added {}",
        "Declares a boolean or a number.";
    constants::AddConstantComposite, "add-constant-composite", 2, "added {}",
        "Declares a composite constant from others.";
    constants::AddConstantNull, "add-constant-null", 1, "added {}",
        "Declares the constant of a type that is all zeros.";
    add_variable::AddLocalVariable, "add-local-variable", 5, "added a variable to a function",
        "Adds an initialised variable to a function. Its contents may be irrelevant.";
    add_variable::AddGlobalVariable, "add-global-variable", 3, "added a global variable",
        "Adds an initialised `Private` variable. Its contents may be irrelevant.";

    dead_block::AddDeadBlock, "add-dead-block", 10, "added a block that never runs",
        "Adds an `if` with a constant condition, and an arm that never runs.";
    dead_jump::AddDeadBreak, "add-dead-break", 8, "added a `break` that is never taken",
        "Adds a branch out of a loop, switch or selection that is never taken.";
    dead_jump::AddDeadContinue, "add-dead-continue", 8, "added a `continue` that is never taken",
        "Adds a branch to a loop's continue target that is never taken.";
    dead_block::ReplaceBranchWithExit, "replace-branch-from-dead-block-with-exit", 3, "ended a dead block with {}",
        "Ends a dead block with a return, a discard or `OpUnreachable`.";

    split_block::SplitBlock, "split-block", 6, "split a block before {}",
        "Splits a block in two.";
    split_block::MergeBlocks, "merge-blocks", 3, "joined two blocks",
        "Joins a block with its only successor.";
    reorder::MoveBlockDown, "move-block-down", 4, "moved a block behind the next",
        "Swaps a block with the next, which it does not dominate.";
    wrap_region::WrapInSelection, "wrap-region-in-selection", 5, "put code into an `if`",
        "Puts a run of code into an `if` that is always taken.";
    wrap_region::WrapInSwitch, "wrap-region-in-switch", 2, "put code into a `switch`",
        "Puts a run of code into a `switch` that has only a default.";
    wrap_region::WrapInLoop, "wrap-region-in-loop", 4, "put code into a loop that runs once",
        "Puts a run of code into a loop that runs once.";
    flatten::FlattenConditionalBranch, "flatten-conditional-branch", 6, "ran both arms of a branch",
        "Runs both arms of an `if` and selects the results. What has an effect gets an `if` of its own.";
    select_to_branch::ReplaceSelectWithBranch, "replace-select-with-conditional-branch", 5,
        "replaced a selection of values by a branch",
        "Turns `OpSelect` into an `if` and a phi.";
    propagate_up::PropagateInstructionUp, "propagate-instruction-up", 6,
        "computed a value in the predecessors of its block",
        "Copies an instruction into the predecessors of its block, and joins the copies with a phi.";
    rewrite::SwapBranchOperands, "swap-conditional-branch-operands", 2, "negated a condition and swapped its targets",
        "Negates a branch's condition and swaps its targets.";

    add_function::AddFunction, "add-function", 2, "added a donor function",
        "Adds a function from the generator: livesafe, or else for dead blocks only.";
    function_call::FunctionCall, "function-call", 6, "added a call whose result nothing needs",
        "Calls a livesafe function from anywhere, or another function from a dead block.";
    inline_function::InlineFunction, "inline-function", 3, "inlined {}",
        "Replaces a call by the body of a function that has one return.";
    add_parameter::AddParameter, "add-parameter", 3, "gave {} another parameter",
        "Adds an irrelevant parameter to a function, and an argument to its calls.";
    add_parameter::SwapParameters, "swap-function-parameters", 2, "swapped two parameters of {}",
        "Swaps two parameters of a function, and the arguments of its calls.";

    access_chain::AccessChain, "access-chain", 6, "added a pointer to a part of a variable",
        "Makes a pointer to a part of a variable. An index that is not a constant is kept within bounds.";
    load_store::Load, "load", 5, "added a load",
        "Loads through a pointer.";
    load_store::Store, "store", 8, "added a store that changes no result",
        "Stores to irrelevant memory, or in a dead block to any.";
    load_store::MutatePointer, "mutate-pointer", 5, "overwrote {} and restored it",
        "Saves a location, overwrites it and restores it.";
    load_store::PushIdThroughVariable, "push-id-through-variable", 5, "passed a value through a variable",
        "Stores a value in a new variable, and loads a synonym.";

    add_synonym::AddSynonym, "add-synonym", 8, "added {}, which changes nothing",
        "Makes a synonym with an identity, such as adding zero or negating twice.";
    add_synonym::AddPhiSynonym, "add-phi-synonym", 3, "added a phi of equal values",
        "Makes a synonym with a phi whose values are all equal.";
    add_synonym::AddLoopSynonym, "add-loop-to-create-int-constant-synonym", 2, "computed a constant with a loop",
        "Makes a synonym of an integer constant with a loop that counts to it.";
    composites::CompositeConstruct, "composite-construct", 5, "put values into a composite",
        "Makes a composite whose parts are synonyms of existing values.";
    composites::CompositeExtract, "composite-extract", 3, "took a part out of a composite",
        "Makes a synonym of a part of a composite.";
    composites::CompositeInsert, "composite-insert", 3, "put a value into a copy of a composite",
        "Makes a copy of a composite with one part replaced.";
    composites::VectorShuffle, "vector-shuffle", 5, "shuffled vectors",
        "Makes a vector whose components are synonyms of those of two others.";

    replace_id::ReplaceIdWithSynonym, "replace-id-with-synonym", 6, "gave {} a synonym of its operand",
        "Replaces an operand by a value that is known to equal it.";
    replace_id::ReplaceIrrelevantId, "replace-irrelevant-id", 5, "gave {} another irrelevant operand",
        "Replaces an operand on which no result depends by any value of its type.";
    obscure_constant::ReplaceConstantWithUniform, "replace-constant-with-uniform", 10,
        "gave {} a uniform in place of a constant",
        "Replaces a constant by a load of a uniform that is known to have that value.";
    obscure_constant::ReplaceBooleanWithComparison, "replace-boolean-constant-with-constant-binary", 8,
        "replaced a boolean constant by {}",
        "Replaces `true` or `false` by a comparison of constants.";

    rewrite::InvertComparison, "invert-comparison-operator", 2, "replaced a comparison by the negation of its opposite",
        "Replaces a comparison by the negation of its opposite.";
    rewrite::MakeVectorOperationDynamic, "make-vector-operation-dynamic", 2, "turned an index into an operand of {}",
        "Turns a literal index into a vector into an operand, which can then be obscured.";
    rewrite::ToggleAccessChain, "toggle-access-chain-instruction", 1, "made an access chain an {}",
        "Turns `OpAccessChain` into `OpInBoundsAccessChain`, or back.";
    reorder::MoveInstructionDown, "move-instruction-down", 3, "moved {} behind the next instruction",
        "Swaps an instruction with the next, which does not depend on it.";
    reorder::SwapCommutableOperands, "swap-commutable-operands", 2, "swapped the operands of {}",
        "Swaps the operands of an operation that is commutative.";
    reorder::SwapPhiOperands, "swap-phi-operands", 1, "reordered the values of a phi",
        "Swaps two of a phi's values, with their blocks.";
    reorder::MoveFunctionDown, "move-function-down", 1, "moved {} behind the next function",
        "Swaps a function with the next.";

    hints::SetLoopControl, "set-loop-control", 2, "changed the hint on a loop",
        "Asks for a loop to be unrolled, in whole or in part, or not to be.";
    hints::SetFunctionControl, "set-function-control", 2, "changed the hint on {}",
        "Asks for a function to be inlined, or not to be.";
    hints::SetSelectionControl, "set-selection-control", 2, "changed the hint on a selection",
        "Asks for a selection to be flattened, or not to be.";
}
