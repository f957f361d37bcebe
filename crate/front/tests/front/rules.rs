//! The cases of `rules.txt`: what each version accepts, and the one error for what it refuses.

use shaderlens_base::Stage;

fn header(line: &str) -> (Stage, String) {
    let mut words = line.trim_matches(['[', ']']).split(' ');
    let stage = Stage::from_name(words.next().unwrap()).unwrap();
    let (extensions, version): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with("GL_"));
    let mut text = format!("#version {}\n", version.join(" "));
    text.extend(extensions.iter().map(|name| format!("#extension {name} : require\n")));
    if version.contains(&"es") || version == ["100"] {
        text += "precision mediump float;\n";
    }
    (stage, text)
}

#[test]
fn each_case_gets_its_verdict() {
    let mut language = None;
    let mut failures = Vec::new();
    for line in include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        if line.starts_with('[') {
            language = Some(header(line));
            continue;
        }
        let (stage, header) = language.as_ref().unwrap();
        let (case, expected) =
            line.split_once(" => ").map_or((line, None), |(case, text)| (case, Some(text)));
        let (declarations, body) = case.split_once('@').unwrap();
        let errors =
            crate::parse(&format!("{header}{declarations}\nvoid main() {{ {body} }}"), *stage).errors;
        let found: Vec<_> = errors.iter().map(|error| &error.message).collect();
        let is_right = match expected {
            Some(text) => found.len() == 1 && found[0].contains(text),
            None => found.is_empty(),
        };
        if !is_right {
            failures.push(format!("{line}\n    gave {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
