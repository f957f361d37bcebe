//! What is left of SPIR-V. The suite `reducer` puts the candidates before spirv-val.

use insta::assert_snapshot;
use shaderlens_driver::{Format, Options};
use shaderlens_reduce::Test;

use super::*;

fn module() -> Vec<u8> {
    let options = Options { format: Some(Format::Spirv), debug: true, ..Options::default() };
    compile(&Request { options, ..program(&[("a.frag", SHADER)]) }).unwrap().shaders[0].spirv_bytes().unwrap()
}

fn binary(bytes: Vec<u8>) -> Request {
    Request { files: vec![File::spirv("a.spv", bytes)], ..Request::default() }
}

fn listing(candidate: &Candidate) -> String {
    shaderlens_read::disassemble(candidate.shaders()[0].1).unwrap()
}

#[test]
fn a_binary_stays_one_and_loses_its_names() {
    let reducer = reduce(binary(module()), defined(), |it| listing(it).contains("Sqrt"));
    assert_snapshot!(listing(reducer.best()), @r#"
    ; SPIR-V
    ; Version: 1.0
    ; Generator: shaderlens
                   OpCapability Shader
    %GLSL_std_450 = OpExtInstImport "GLSL.std.450"
                   OpMemoryModel Logical GLSL450
                   OpEntryPoint Fragment %2 "main"
                   OpExecutionMode %2 OriginUpperLeft
           %void = OpTypeVoid
        %fn_void = OpTypeFunction %void
          %float = OpTypeFloat 32
     %float_null = OpConstantNull %float

              %2 = OpFunction %void None %fn_void
              %7 = OpLabel
              %8 = OpExtInst %float %GLSL_std_450 Sqrt %float_null
                   OpReturn
                   OpFunctionEnd
    "#);
    assert_eq!(reducer.private_words(), [""; 0]);
}

#[test]
fn a_text_stays_one() {
    let original = shaderlens_read::disassemble(&module()).unwrap();
    assert_snapshot!(keeping(&[("a.spvasm", &original)], &["OpLoopMerge", "OpAccessChain", "Uniform"], defined()), @r#"
    ; SPIR-V
    ; Version: 1.0
    ; Generator: shaderlens
                   OpCapability Shader
                   OpMemoryModel Logical GLSL450
                   OpEntryPoint Fragment %113 "main"
                   OpExecutionMode %113 OriginUpperLeft
                   OpDecorate %struct Block
                   OpMemberDecorate %struct 0 Offset 128
                   OpDecorate %128 DescriptorSet 0
                   OpDecorate %128 Binding 0
           %void = OpTypeVoid
        %fn_void = OpTypeFunction %void
          %float = OpTypeFloat 32
         %struct = OpTypeStruct %float
    %ptr_Uniform_struct = OpTypePointer Uniform %struct
            %128 = OpVariable %ptr_Uniform_struct Uniform
            %int = OpTypeInt 32 1
    %ptr_Uniform_float = OpTypePointer Uniform %float
          %int_0 = OpConstant %int 0

            %113 = OpFunction %void None %fn_void
             %46 = OpLabel
                   OpBranch %49
             %49 = OpLabel
                   OpLoopMerge %50 %51 None
                   OpBranch %50
             %51 = OpLabel
                   OpBranch %49
             %50 = OpLabel
             %89 = OpAccessChain %ptr_Uniform_float %128 %int_0
                   OpReturn
                   OpFunctionEnd
    "#);
}

#[test]
fn a_binary_that_cannot_be_read_loses_instructions() {
    // An `OpIAdd` of one word.
    const DAMAGE: [u8; 4] = [128, 0, 1, 0];
    let original = [&module()[..], &DAMAGE].concat();
    let reducer = reduce(binary(original.clone()), defined(), |it| it.shaders()[0].1.ends_with(&DAMAGE));
    assert_eq!(reducer.best().shaders()[0].1, [&original[..20], &DAMAGE].concat());
}

/// Whether the optimiser leaves `word` in the module.
fn survives(candidate: &Candidate, word: &str) -> bool {
    let options = Options { format: Some(Format::Spirv), optimize: true, ..Options::default() };
    Test::Output(word.into()).holds(&Request { options, ..candidate.request.clone() })
}

#[test]
fn a_few_instructions_take_few_tests() {
    for (words, most) in
        [(&["Sqrt"][..], 10), (&["OpFDiv", "OpSwitch"], 18), (&["OpLoopMerge", "OpFunctionCall"], 18)]
    {
        let holds = |it: &Candidate| words.iter().all(|word| listing(it).contains(word));
        let reducer = reduce(binary(module()), defined(), holds);
        assert!(reducer.tests() <= most && reducer.best().bytes() <= 300, "{words:?}: {}", reducer.tests());
    }
}

#[test]
fn an_instruction_that_must_be_live_gets_an_input_and_an_output() {
    let compute = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { vec4 values[4]; };
        #define STEP for (int i = 1; i < 4; i++) values[i].x += values[i - 1].y * values[0].z;
        void main() { STEP STEP STEP values[0].y = cos(values[3].x); STEP STEP }";
    let options = Options { format: Some(Format::Spirv), ..Options::default() };
    let compiled = compile(&Request { options, ..program(&[("a.comp", compute)]) }).unwrap();
    for (module, word, bytes) in
        [(module(), "FAbs", 350), (compiled.shaders[0].spirv_bytes().unwrap(), "Cos", 550)]
    {
        let reducer = reduce(binary(module), defined(), |it| survives(it, word));
        let (best, tests) = (reducer.best(), reducer.tests());
        assert!(tests <= 35 && best.bytes() <= bytes, "{tests} tests\n{}", listing(best));
    }
}

#[test]
fn a_name_that_the_test_needs_stays() {
    let reducer = reduce(binary(module()), defined(), |it| listing(it).contains("\"color\""));
    assert_eq!(reducer.private_words(), ["color"]);
}

#[test]
fn testing_several_at_once_changes_nothing() {
    let holds = |it: &Candidate| listing(it).contains("OpSwitch") && listing(it).contains("Sqrt");
    let (serial, parallel) =
        (reduce(binary(module()), defined(), holds), at_once(binary(module()), 3, holds));
    assert_eq!((listing(parallel.best()), parallel.tests()), (listing(serial.best()), serial.tests()));
}

#[test]
fn names_that_stay_in_an_unreadable_binary_are_listed() {
    let damaged = [module(), vec![0xff; 4]].concat();
    let request = Request { files: vec![File::spirv("a.spv", damaged)], ..Request::default() };
    let reducer = reduce(request, Settings { strips_names: true, ..Settings::default() }, |it| {
        let bytes = it.shaders()[0].1;
        bytes.ends_with(&[0xff; 4]) && bytes.windows(10).any(|run| run == b"brightness")
    });
    assert!(reducer.private_words().iter().any(|word| word.contains("brightness")));
}
