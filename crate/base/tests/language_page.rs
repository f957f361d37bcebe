//! Makes the two tables of `docs/language.md` from this crate, and checks that the page is current.
//! `INSTA_UPDATE=always` rewrites them.

use std::path::Path;

use shaderlens_base::{Extension, Version, Versions};

fn dotted(number: u16) -> String {
    format!("{}.{:02}", number / 100, number % 100)
}

fn range((first, last): (u16, u16)) -> String {
    match (first, last) {
        (0, _) => String::new(),
        _ if first == last => format!("{} only", dotted(first)),
        _ => format!("from {}", dotted(first)),
    }
}

fn row(what: &str, versions: Versions, note: &str) -> String {
    format!("| {what} | {} | {} | {note} |\n", range(versions.es), range(versions.desktop))
}

fn features() -> String {
    let all = |numbers: &[u16]| numbers.iter().map(|&number| dotted(number)).collect::<Vec<_>>().join(", ");
    let mut table = format!(
        "| | GLSL ES | Desktop GLSL | Notes |\n|---|---|---|---|\n\
         | **Versions** | {} | {} | Core and compatibility profiles |\n",
        all(Version::ES_NUMBERS),
        all(Version::DESKTOP_NUMBERS),
    );
    table += &row("Vulkan's dialect", Versions::since(310, 140), "");
    table += "| **Stages** | | | |\n";
    table += &row("Vertex, fragment", Versions::since(100, 110), "");
    table += &row("Geometry", Versions::since(320, 150), "Earlier with its extension");
    table += &row(
        "Tessellation control and evaluation",
        Versions::since(320, 400),
        "Earlier with their extension",
    );
    table += &row("Compute", Versions::since(310, 430), "Earlier with its extension");
    table += "| **Extensions** | | | |\n";
    let mut names: Vec<_> = Extension::ALL.iter().flat_map(|extension| extension.names()).collect();
    names.sort_by_key(|name| name.name);
    for name in names {
        table += &row(
            &format!("`{}`", name.name),
            name.versions,
            if name.vulkan_only { "Vulkan only" } else { "" },
        );
    }
    table
}

/// The value of `16 << 20` or `16_383`, with commas between thousands.
fn value(expression: &str) -> String {
    let number = |text: &str| text.replace('_', "").parse::<u64>().expect("a number, or a shift of two");
    let (base, shift) = expression.split_once(" << ").unwrap_or((expression, "0"));
    let digits: Vec<char> = (number(base) << number(shift)).to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// Each limit with the first sentence of its comment.
fn limits() -> String {
    let mut table = "| At most | Of |\n|---:|---|\n".to_owned();
    for item in include_str!("../src/limits.rs").split("\n\n").skip(1) {
        let comment: Vec<_> = item.lines().filter_map(|line| line.strip_prefix("/// ")).collect();
        let comment = comment.join(" ");
        let sentence = comment.split(". ").next().unwrap_or_default().trim_end_matches('.');
        let (_, expression) = item.rsplit_once(" = ").expect("a constant");
        table += &format!("| {} | {sentence} |\n", value(expression.trim_end().trim_end_matches(';')));
    }
    table
}

#[test]
fn is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/language.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut tables = [limits(), features()].into_iter();
    let with_table = |paragraph: &str| match paragraph.split_once('\n') {
        Some((marker, _)) if marker.starts_with("<!-- Made from") => {
            format!("{marker}\n{}", tables.next().expect("two tables").trim_end())
        }
        _ => paragraph.to_owned(),
    };
    let current = page.trim_end().split("\n\n").map(with_table).collect::<Vec<_>>().join("\n\n") + "\n";
    assert!(tables.next().is_none(), "docs/language.md has lost a table");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return std::fs::write(&path, current).unwrap();
    }
    assert!(page == current, "docs/language.md is stale; the comments before its tables say what to run");
}
