//! SPIR-V's universal limits, as far as the limits on the source do not already keep to them.

use shaderlens_ir::{Id, Section};
use spirv::Op;

use crate::Lowerer;

/// What an instruction's 16-bit length leaves beside its opcode, type and result.
const OPERAND_WORDS: usize = u16::MAX as usize - 3;

/// Less the words of `OpEntryPoint` that come before its list of them.
const GLOBAL_VARIABLES: usize = u16::MAX as usize - 5;
const LOCAL_VARIABLES: usize = 524_287;
const IDS: usize = 4_194_302;

impl Lowerer<'_> {
    /// Refuses an instruction with `words` words of operands if that is too many.
    #[inline]
    pub(crate) fn check_length(&mut self, words: usize) {
        if words > OPERAND_WORDS {
            self.refuse(format!("this needs {words} operands in one instruction"), OPERAND_WORDS);
        }
    }

    /// Refuses the module if it has outgrown SPIR-V with its last function.
    pub(crate) fn check_size(&mut self) {
        let module = &self.module;
        let globals = self.variables.globals.len();
        let is_variable = |&id: &Id| module[id].op == Op::Variable;
        let is_large = module.bound() > LOCAL_VARIABLES;
        let locals =
            if is_large { module.children(self.frame.entry).take_while(is_variable).count() } else { 0 };
        self.site.span = module.last(Section::Functions.id()).map_or(self.ast.span, |last| module[last].span);
        if globals > GLOBAL_VARIABLES {
            self.refuse(format!("the shader has {globals} global variables"), GLOBAL_VARIABLES);
        } else if locals > LOCAL_VARIABLES {
            self.refuse(format!("this function has {locals} variables"), LOCAL_VARIABLES);
        } else if module.bound() > IDS {
            self.refuse(format!("the shader has {} instructions", module.bound()), IDS);
        }
    }

    #[cold]
    fn refuse(&mut self, what: String, limit: usize) {
        self.unsupported(self.site.span, format!("{what}, but the limit for SPIR-V is {limit}"));
    }
}
