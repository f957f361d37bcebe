//! Makes `docs/passes.md` from the registry, and checks that the file is current. `INSTA_UPDATE=always` rewrites it.

use std::fmt::Write;
use std::path::Path;

use shaderlens_passes::{Level, PASSES, PRESETS, Pass, Targets};

const INTRODUCTION: &str = "# Passes

<!-- Made from the registry. To update: INSTA_UPDATE=always cargo test -p shaderlens-passes reference -->

A target runs its own passes, in the order of this page. To change that:

| Option | Effect |
|---|---|
| `--passes a,b` | Adds passes, and those that they need. |
| `--preset NAME` | Adds a preset's passes. |
| `--skip a,b` | Leaves passes out. If the target or another pass needs one for your shader, that is an error. |
| `--pipeline a,b,a` | Runs these in this order. Only what they or the target cannot do without is added. |
| `--trace` | Prints each pass that ran, with its remarks and its diff. |

Below, SPIR-V also stands for the reflection and the languages that are made from SPIR-V. A pass keeps what a shader
computes unless it says otherwise.
";

fn describe(targets: Targets) -> String {
    let groups = [
        (Targets::SPIRV, "SPIR-V"),
        (Targets::VULKAN_SPIRV, "SPIR-V itself"),
        (Targets::WGSL, "WGSL"),
        (Targets::MSL, "MSL"),
        (Targets::HLSL, "HLSL"),
        (Targets::GLSL, "GLSL"),
        (Targets::VULKAN_GLSL, "Vulkan GLSL"),
        (Targets::ES_GLSL, "GLSL translated to ES"),
        (Targets::DESKTOP_GLSL, "GLSL translated to a desktop version"),
        (Targets::SAME_GLSL, "GLSL in the source's version"),
        (Targets::TGSI, "TGSI"),
        (Targets::TREE, "the tree"),
    ];
    let (mut rest, mut names) = (targets, Vec::new());
    for (group, name) in groups {
        if rest.contains(group) {
            rest -= group;
            names.push(name);
        }
    }
    names.join(", ")
}

fn links(names: &[&str]) -> String {
    names.iter().map(|name| format!("[{name}](#{name})")).collect::<Vec<_>>().join(", ")
}

fn section(pass: &Pass) -> String {
    let mut text = format!("\n### {}\n\n{} {}\n", pass.name, pass.summary, pass.reason);
    let facts = [
        ("Required for", describe(pass.required_for)),
        ("On by default for", describe(pass.default_for - pass.required_for)),
        ("Only for", if pass.targets.is_all() { String::new() } else { describe(pass.targets) }),
        ("Needs", links(pass.needs)),
        ("Changes", if pass.changes_results { "results".to_owned() } else { String::new() }),
        ("Wrong", if pass.faulty { "on purpose".to_owned() } else { String::new() }),
    ];
    for (index, (label, value)) in facts.iter().filter(|(_, value)| !value.is_empty()).enumerate() {
        writeln!(text, "{}- {label} {value}.", if index == 0 { "\n" } else { "" }).unwrap();
    }
    text
}

fn reference() -> String {
    let mut text = format!("{INTRODUCTION}\n## Presets\n");
    for preset in PRESETS {
        write!(text, "\n### {}\n\n{}\n\nPasses: {}.\n", preset.name, preset.summary, links(preset.passes))
            .unwrap();
    }
    for (level, title) in [(Level::Ast, "the tree"), (Level::Ir, "the IR")] {
        let sections: String = PASSES.iter().filter(|pass| pass.level() == level).map(section).collect();
        if !sections.is_empty() {
            write!(text, "\n## Passes on {title}\n{sections}").unwrap();
        }
    }
    text
}

#[test]
fn is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/passes.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == reference(),
        "docs/passes.md is stale; its first comment says what to run"
    );
}
