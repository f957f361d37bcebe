//! The page has words for every instruction that a shader can hold, and for every kind of node.

use std::collections::BTreeSet;

use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE};
use rspirv::spirv::Capability;

/// The names that a glossary explains. None may be there twice, or without a whole sentence.
fn explained(glossary: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for line in glossary.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (names, words) = line.split_once(": ").unwrap_or_else(|| panic!("no colon in {line}"));
        assert!(words.ends_with('.') && words.matches('`').count() % 2 == 0, "{line}");
        names.split(' ').for_each(|name| assert!(all.insert(name.to_owned()), "{name} is there twice"));
    }
    all
}

fn assert_same(explained: &BTreeSet<String>, existing: &BTreeSet<String>) {
    let (lacking, unknown): (Vec<_>, Vec<_>) =
        (existing.difference(explained).collect(), explained.difference(existing).collect());
    assert!(lacking.is_empty() && unknown.is_empty(), "lacking {lacking:?}; unknown {unknown:?}");
}

#[test]
fn every_opcode_for_shaders_is_explained() {
    use Capability::*;
    let not_for_shaders = [
        Kernel,
        Addresses,
        DeviceEnqueue,
        Pipes,
        PipeStorage,
        LiteralSampler,
        SubgroupDispatch,
        NamedBarrier,
        GraphARM,
    ];
    let core = INSTRUCTION_TABLE.iter().filter(|row| {
        // These two vendors' own instructions are for OpenCL and for FPGAs.
        !["INTEL", "ALTERA"].iter().any(|vendor| row.opname.ends_with(vendor))
            && (row.capabilities.is_empty()
                || row.capabilities.iter().any(|it| !not_for_shaders.contains(it)))
    });
    let library = GLSL_STD_450_INSTRUCTION_TABLE.iter().map(|row| row.opname.to_owned());
    let existing = core.map(|row| format!("Op{}", row.opname)).chain(library).collect();
    assert_same(&explained(include_str!("../../../../www/src/glossary/opcodes.txt")), &existing);
}

/// The opcodes are the strings in capitals in the back end's table.
#[test]
fn every_line_of_tgsi_is_explained() {
    let strings = include_str!("../../../tgsi/src/builder/opcode.rs").split('"').skip(1).step_by(2);
    let opcodes = strings.filter(|text| text.starts_with(char::is_uppercase) && *text == text.to_uppercase());
    let others = ["VERT", "FRAG", "PROPERTY", "DCL", "IMM", "PHI", "END"];
    let existing = opcodes.chain(others).map(str::to_owned).collect();
    assert_same(&explained(include_str!("../../../../www/src/glossary/tgsi.txt")), &existing);
}

/// The kinds are the capitalised strings in the walk that prints the tree.
#[test]
fn every_kind_of_node_is_explained() {
    let strings = include_str!("../../../print/src/tree/walk.rs").split('"').skip(1).step_by(2);
    let kinds = strings.filter(|text| text.starts_with(char::is_uppercase)).map(str::to_owned).collect();
    assert_same(&explained(include_str!("../../../../www/src/glossary/nodes.txt")), &kinds);
}

#[test]
fn the_built_in_functions_that_are_explained_exist() {
    for name in explained(include_str!("../../../../www/src/glossary/builtins.txt")) {
        let function = shaderlens_builtins::Function::from_name(&name);
        assert!(function.is_some_and(|function| function == function.canonical()), "{name}");
    }
}
