//! What a module says, in a form that is the same however its ids are numbered and its annotations are ordered.

use std::collections::HashMap;

use shaderlens_judges::{Verdict, spirv_tools};

/// Checks that `ours` says all that `theirs` does, and nothing else.
pub fn is_same(theirs: &[u32], ours: &[u32]) -> Verdict {
    if theirs[1] != ours[1] {
        return Err("the version changed".into());
    }
    let (theirs, ours) = (content(theirs)?, content(ours)?);
    match (0..theirs.len().max(ours.len())).find(|&at| theirs.get(at) != ours.get(at)) {
        Some(at) => Err(format!("an instruction changed\nwas {:?}\nnow {:?}", theirs.get(at), ours.get(at))),
        None => Ok(()),
    }
}

/// Each instruction as spirv-dis has it, with the line that is in force. Variables and phis go before debug
/// information that stands among them.
fn content(module: &[u32]) -> Verdict<Vec<String>> {
    let text = spirv_tools::disassemble(module)?;
    let (mut annotations, mut code) = (Vec::new(), Vec::<Vec<&str>>::new());
    let (mut line, mut head) = (Vec::new(), None);
    for words in instructions(&text) {
        let opcode = words[if words.get(1) == Some(&"=") { 2 } else { 0 }];
        match opcode {
            "OpLine" => line = words,
            "OpNoLine" => line.clear(),
            _ if opcode.ends_with("Name") || opcode.contains("Decorate") => annotations.push(words),
            "OpFunctionEnd" => code.push(words),
            _ => {
                let place = head.filter(|_| matches!(opcode, "OpPhi" | "OpVariable"));
                code.insert(place.unwrap_or(code.len()), [words, line.clone()].concat());
                head = if opcode == "OpLabel" { Some(code.len()) } else { place.map(|at| at + 1).or(head) };
            }
        }
        let ends_block =
            ["OpBranch", "OpSwitch", "OpReturn", "OpKill", "OpUnreachable", "OpTerminateInv", "OpAbort"];
        if ends_block.iter().any(|start| opcode.starts_with(start)) {
            line.clear();
        }
    }
    let results = code.iter().filter(|words| words.get(1) == Some(&"=")).map(|words| words[0]);
    let names: HashMap<_, _> = results.zip((1..).map(|number| format!("%{number}"))).collect();
    let spell = |words: &Vec<&str>| {
        words.iter().map(|&word| names.get(word).map_or(word, String::as_str)).collect::<Vec<_>>().join(" ")
    };
    let mut annotations: Vec<_> = annotations.iter().map(spell).collect();
    annotations.sort();
    annotations.dedup();
    Ok(code.iter().map(spell).chain(annotations).collect())
}

/// The words of each line. A string is one word, whatever it holds.
fn instructions(text: &str) -> Vec<Vec<&str>> {
    let split = |text, separator: char| {
        let (mut is_quoted, mut is_escaped) = (false, false);
        let is_end = move |character: char| {
            is_quoted ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            character == separator && !is_quoted
        };
        str::split(text, is_end).filter(|piece| !piece.is_empty())
    };
    split(text, '\n').map(|line| split(line, ' ').collect()).collect()
}
