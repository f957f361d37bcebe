//! On generated blocks, every offset and stride in our modules and reflection equals glslang's.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use shaderlens_judges::corpus::Case;
use shaderlens_judges::interface::Interface;
use shaderlens_judges::{Shader, Stage, Suite, glslang};

use crate::{compiler, reflection};

const SHADERS: u8 = 8;
const STRUCTS: usize = 4;
const BLOCKS: usize = 24;

const HEADER: &str = "#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
";

struct Generator(TestRng);

impl Generator {
    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        let choices: Vec<_> = words.split('|').collect();
        choices[self.0.random_range(0..choices.len())]
    }

    /// A type that may be one of the first `structs` structs.
    fn member_type(&mut self, structs: usize) -> String {
        match self.0.random_range(0..4) {
            0 if structs > 0 => format!("S{}", self.0.random_range(0..structs)),
            0 | 1 => self.pick("float|int|uint|bool|double|float16_t|int8_t|uint16_t|int64_t").into(),
            2 => format!("{}vec{}", self.pick("||i|u|b|d|f16|u8|i16|u64"), self.pick("2|3|3|4")),
            _ => format!("{}mat{}x{}", self.pick("||d|f16"), self.pick("2|3|4"), self.pick("2|3|4")),
        }
    }

    fn members(&mut self, structs: usize, qualifiers: &str) -> String {
        let count = self.0.random_range(1..=5);
        let member = |index| {
            let (qualifier, ty) = (self.pick(qualifiers), self.member_type(structs));
            format!("    {qualifier}{ty} m{index}{};\n", self.pick("||||[1]|[2]|[3]|[2][2]"))
        };
        (0..count).map(member).collect()
    }

    fn shader(&mut self) -> String {
        let mut text = HEADER.to_owned();
        for index in 0..STRUCTS {
            text += &format!("struct S{index} {{\n{}}};\n", self.members(index, ""));
        }
        for index in 0..BLOCKS {
            let (packing, order) = (self.pick("std140|std430|scalar"), self.pick("||, row_major"));
            let members =
                self.members(STRUCTS, "||||layout(row_major) |layout(column_major) |layout(align = 32) ");
            let storage = self.pick("uniform|buffer");
            text += &format!(
                "layout({packing}{order}, binding = {index}) {storage} B{index} {{\n{members}}} b{index};\n"
            );
        }
        text + "void main() {}\n"
    }
}

#[test]
fn equal_glslangs() {
    let case = |seed: u8| {
        let text = Generator(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])).shader();
        Case::new(format!("layouts.{seed}"), vec![Shader::new(Stage::Compute, text)])
    };
    Suite::new((0..SHADERS).map(case)).run(|case| {
        let ours = Interface::of(&compiler::spirv(&case.shaders)?[0])?.resources;
        let theirs = Interface::of(&glslang::compile(&case.shaders)?[0])?.resources;
        assert_eq!((ours.len(), theirs.len()), (BLOCKS, BLOCKS));
        if let Some((ours, theirs)) = ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs) {
            let field = ours.fields().iter().zip(theirs.fields()).find(|(ours, theirs)| ours != theirs);
            return Err(format!("a block differs from glslang's\n{}: {field:?}", ours.name));
        }
        compiler::gives_valid_spirv(&case.shaders)?;
        reflection::agrees_with_modules(case)
    });
}
