//! Turns rspirv's grammar and `supplement.txt` into the tables of `src/grammar.rs`. Those need no search through
//! every instruction and no allocation, and leave the rest of rspirv out of the program.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

use rspirv::binary::Disassemble;
use rspirv::grammar::{self, LogicalOperand, OperandQuantifier};
use rspirv::{dr, spirv};

/// Above the number of every opcode and enumerant.
const NUMBERS: u32 = 8192;

/// The extended instruction sets, each with the name of its family.
const SETS: [(&str, &str); 9] = [
    ("GLSL.std.450", "GlslStd450"),
    ("NonSemantic.DebugPrintf", "DebugPrintf"),
    ("NonSemantic.Shader.DebugInfo.100", "ShaderDebugInfo"),
    ("NonSemantic.ClspvReflection", "ClspvReflection"),
    ("OpenCL.DebugInfo.100", "OpenClDebugInfo"),
    ("SPV_AMD_gcn_shader", "AmdGcn"),
    ("SPV_AMD_shader_ballot", "AmdBallot"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "AmdVertexParameter"),
    ("SPV_AMD_shader_trinary_minmax", "AmdMinMax"),
];

/// Operands are spelt as in the supplement.
struct Member {
    name: String,
    operands: Vec<String>,
}

#[derive(Default)]
struct Family {
    is_mask: bool,
    members: BTreeMap<u32, Member>,
    numbers: BTreeMap<String, u32>,
}

#[derive(Default)]
struct Grammar(BTreeMap<String, Family>);

impl Grammar {
    fn add(&mut self, family: &str, name: &str, number: u32, operands: Vec<String>) {
        let family = self.0.entry(family.to_owned()).or_default();
        family.members.entry(number).or_insert(Member { name: name.to_owned(), operands });
        family.numbers.insert(name.to_owned(), number);
    }

    fn add_instructions(&mut self) {
        for each in grammar::INSTRUCTION_TABLE.iter() {
            self.add("Op", each.opname, each.opcode.into(), spell(each.operands));
        }
        for (set, family) in SETS {
            for each in grammar::ext_inst_table(set).expect("a set that rspirv has").iter() {
                self.add(family, each.opname, each.opcode.into(), spell(each.operands));
            }
        }
    }

    fn add_enumerants(&mut self) {
        macro_rules! enums {
            ($($family:ident)*) => {$(
                for value in (0..NUMBERS).filter_map(spirv::$family::from_u32) {
                    let (name, operands) = (format!("{value:?}"), dr::Operand::from(value).additional_operands());
                    let name = name.strip_prefix("Dim").filter(|_| stringify!($family) == "Dim").unwrap_or(&name);
                    self.add(stringify!($family), name, value as u32, spell(&operands));
                }
            )*};
        }
        macro_rules! masks {
            ($($family:ident)*) => {$(
                for value in (0..=32).filter_map(|bit| spirv::$family::from_bits((1_u64 << bit) as u32)) {
                    let operands = dr::Operand::from(value).additional_operands();
                    self.add(stringify!($family), &value.disassemble(), value.bits(), spell(&operands));
                }
                self.0.entry(stringify!($family).to_owned()).or_default().is_mask = true;
            )*};
        }
        enums! {
            SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
            SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode FPOperationMode
            LinkageType AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn
            GroupOperation Capability PackedVectorFormat InitializationModeQualifier LoadCacheControl
            StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding
        }
        masks! {
            ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess
            RawAccessChainOperands CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
            MatrixMultiplyAccumulateOperands TensorOperands
        }
    }

    fn add_supplement(&mut self) {
        let lines = include_str!("supplement.txt").lines();
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let words: Vec<_> = line.split(' ').collect();
            let operands = words[3..].iter().map(|&kind| kind.to_owned()).collect();
            self.add(words[0], words[1], words[2].parse().expect("a number"), operands);
        }
        self.0.entry("DebugInfoFlags".to_owned()).or_default().is_mask = true;
    }

    fn to_rust(&self) -> Result<String, std::fmt::Error> {
        let mut code = String::from("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Family {");
        self.0.keys().try_for_each(|name| write!(code, "{name},"))?;
        write!(code, "}}\nstatic TABLES: [Table; {}] = [", self.0.len())?;
        for family in self.0.values() {
            write!(code, "Table {{ is_mask: {}, members: &[", family.is_mask)?;
            for (number, Member { name, operands }) in &family.members {
                let slots: String = operands.iter().map(|operand| slot(operand)).collect();
                writeln!(code, "Member {{ name: {name:?}, number: {number}, slots: &[{slots}] }},")?;
            }
            writeln!(code, "], numbers: &{:?} }},", family.numbers.iter().collect::<Vec<_>>())?;
        }
        let opcodes = &self.0["Op"].members;
        let positions: Vec<_> = (0..512).map(|opcode| opcodes.range(..opcode).count()).collect();
        writeln!(code, "];\nstatic CORE_POSITIONS: [u16; 512] = {positions:?};")?;
        let op =
            |opcode| spirv::Op::from_u32(opcode).map_or("None,".into(), |op| format!("Some(Op::{op:?}),"));
        writeln!(code, "static CORE_OPS: [Option<Op>; 512] = [{}];", (0..512).map(op).collect::<String>())?;
        write!(code, "static SETS: [(&str, Family); {}] = [", SETS.len())?;
        SETS.iter().try_for_each(|(set, family)| write!(code, "({set:?}, Family::{family}),"))?;
        Ok(code + "];\n")
    }
}

fn spell(operands: &[LogicalOperand]) -> Vec<String> {
    let spell_one = |operand: &LogicalOperand| {
        // A kind of an extended set's own is inside the name of that set.
        let kind = format!("{:?}", operand.kind);
        let kind = kind.trim_end_matches(')').rsplit('(').next().unwrap_or_default();
        match operand.quantifier {
            OperandQuantifier::One => kind.to_owned(),
            OperandQuantifier::ZeroOrOne => format!("{kind}?"),
            OperandQuantifier::ZeroOrMore => format!("{kind}*"),
        }
    };
    operands.iter().map(spell_one).collect()
}

fn slot(operand: &str) -> String {
    let count = match operand.chars().last() {
        Some('?') => "Optional",
        Some('*') => "Any",
        _ => "One",
    };
    let kind = match operand.trim_end_matches(['?', '*']) {
        "IdResultType" => "ResultType",
        "IdResult" => "Result",
        "IdRef" | "IdScope" | "IdMemorySemantics" => "Id",
        "LiteralInteger" => "Integer",
        "LiteralFloat" => "Float",
        "LiteralString" => "String",
        "LiteralContextDependentNumber" => "Number",
        "LiteralExtInstInteger" => "Extended",
        "LiteralSpecConstantOpInteger" => "Operation",
        "PairLiteralIntegerIdRef" => "Case",
        "PairIdRefLiteralInteger" => "IdAndInteger",
        "PairIdRefIdRef" => "TwoIds",
        family => &format!("Named(Family::{family})"),
    };
    format!("Slot {{ kind: Kind::{kind}, count: Count::{count} }},")
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    let mut grammar = Grammar::default();
    grammar.add_instructions();
    grammar.add_enumerants();
    grammar.add_supplement();
    let file = Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets it")).join("grammar.rs");
    std::fs::write(file, grammar.to_rust().expect("a string takes anything")).expect("a writable folder");
}
