//! The tree's three forms.

use insta::assert_snapshot;

use crate::Parsed;

const SMALL: &str = "#version 300 es
precision mediump float;
layout(location = 0) out highp vec4 colour;
const vec2 half_way = vec2(1.0 / 2.0);
void main() { if (colour.x > 0.1) colour.xy += half_way; else discard; }
";

#[test]
fn indented() {
    assert_snapshot!(shaderlens_print::tree(&Parsed::valid(SMALL).ast).text);
}

#[test]
fn json() {
    let Parsed { ast, sources, .. } = Parsed::valid(SMALL);
    assert_snapshot!(shaderlens_print::tree_json(&ast, &sources).text);
}

#[test]
fn rows_have_eight_columns_and_a_mapping_each() {
    let rows = shaderlens_print::tree_rows(&Parsed::valid(SMALL).ast);
    let mapped = rows.map.iter().map(|mapping| &rows.text[mapping.start as usize..mapping.end as usize]);
    assert!(mapped.eq(rows.text.lines()));
    assert!(rows.text.lines().all(|line| line.split('\t').count() == 8));
    assert!(rows.text.contains("4\t\tBinary\t/\tfloat\tmediump\tfrom its use\t0.5\n"), "{}", rows.text);
}

#[test]
fn a_long_sum_is_flat() {
    let sum = vec!["x"; 10_000].join(" + ");
    let text = shaderlens_print::tree(&Parsed::valid(&format!("#version 330\nfloat x, y = {sum};")).ast).text;
    assert_eq!(text.matches("then: Binary +").count(), 9_999);
    assert!(text.lines().all(|line| line.len() < 50));
}
