//! Records that must apply, and their neighbours that must not.

use crate::replay;

const IRRELEVANT: &str = r#""kind": "add-local-variable", "type": 7, "function": 1, "initializer": 8, "irrelevant": true,
    "fresh": {"start": 40, "end": 41}"#;

const DEAD_BLOCK: &str =
    r#""kind": "add-dead-block", "before": 18, "condition": true, "fresh": {"start": 50, "end": 57}"#;

/// Checks that the last of `records` applies, and that it is skipped without a trace after each of the `changes`.
#[track_caller]
fn check(records: &[&str], changes: &[(&str, &str)]) {
    assert_eq!(replay(records).0, vec![true; records.len()]);
    let (last, earlier) = records.split_last().unwrap();
    for (old, new) in changes {
        assert!(last.contains(old), "{old}");
        let (applied, text) = replay(&[earlier, &[&last.replace(old, new)]].concat());
        assert_eq!((applied.last(), text), (Some(&false), replay(earlier).1), "{new}");
    }
}

#[test]
fn a_local_variable_needs_each_of_its_parts() {
    check(
        &[IRRELEVANT],
        &[
            (r#""start": 40, "end": 41"#, r#""start": 16, "end": 17"#),
            (r#""end": 41"#, r#""end": 4000000000"#),
            (r#""type": 7"#, r#""type": 6"#),
            (r#""type": 7"#, r#""type": 5"#),
            (r#""initializer": 8"#, r#""initializer": 13"#),
            (r#""initializer": 8"#, r#""initializer": 17"#),
            (r#""function": 1"#, r#""function": 15"#),
            (r#""function": 1"#, r#""function": 999"#),
        ],
    );
    assert_eq!(replay(&[IRRELEVANT, IRRELEVANT]).0, [true, false]);
}

#[test]
fn live_code_stores_only_to_what_is_irrelevant() {
    let store = r#""kind": "store", "before": 19, "pointer": 40, "value": 18"#;
    check(&[IRRELEVANT, store], &[("40", "16"), ("40", "2"), ("18", "19"), ("18", "13"), ("19", "16")]);
    assert_eq!(replay(&[&IRRELEVANT.replace("true", "false"), store]).0, [true, false]);
    assert_eq!(replay(&[store]).0, [false]);
}

#[test]
fn dead_code_stores_to_anything_that_can_be_written() {
    check(
        &[DEAD_BLOCK, r#""kind": "store", "before": 53, "pointer": 2, "value": 17"#],
        &[("53", "18"), ("17", "18")],
    );
}

#[test]
fn only_a_dead_block_gets_an_exit() {
    let exit = r#""kind": "replace-branch-from-dead-block-with-exit", "block": 52, "exit": "kill""#;
    check(&[DEAD_BLOCK, exit], &[("52", "50"), ("52", "15")]);
}

#[test]
fn a_synonym_must_be_equal_and_at_hand() {
    let synonym = r#""kind": "add-synonym", "before": 21, "value": 18, "identity": "multiply-by-one", "fresh": {"start": 40, "end": 42}"#;
    // Adding zero would lose the sign of a zero.
    check(&[synonym], &[("multiply-by-one", "add-zero"), ("21", "17")]);
    let replace = r#""kind": "replace-id-with-synonym", "instruction": 22, "operand": 1, "synonym": 41"#;
    check(
        &[synonym, replace],
        &[
            (r#""operand": 1"#, r#""operand": 0"#),
            (r#"22, "operand": 1"#, r#"19, "operand": 0"#),
            ("41", "17"),
        ],
    );
}

#[test]
fn a_uniform_stands_only_for_its_own_value() {
    let record = r#""kind": "replace-constant-with-uniform", "instruction": 19, "operand": 1, "uniform": 0"#;
    check(&[record], &[("19", "18"), (r#""uniform": 0"#, r#""uniform": 1"#)]);
}

#[test]
fn a_dead_break_passes_by_no_definition() {
    let wrap = r#""kind": "wrap-region-in-loop", "first": 17, "end": 28, "condition": true, "fresh": {"start": 40, "end": 60}"#;
    check(
        &[wrap, r#""kind": "add-dead-break", "before": 45, "target": 42, "condition": true"#],
        &[("45", "19"), ("42", "20")],
    );
}

#[test]
fn a_derivative_stays_where_it_is() {
    let record = r#""kind": "propagate-instruction-up", "instruction": 21"#;
    assert_eq!(replay(&[record]).0, [false]);
}

#[test]
fn a_donor_must_be_one_plain_function() {
    let base = serde_json::to_value(crate::recipe(&[])).unwrap()["base"].to_string();
    for donor in [r#""""#, r#""AAAA""#, &base] {
        assert_eq!(
            replay(&[&format!(r#""kind": "add-function", "livesafe": true, "donor": {donor}"#)]).0,
            [false]
        );
    }
}

#[test]
fn what_records_make() {
    let records = [
        IRRELEVANT,
        DEAD_BLOCK,
        r#""kind": "store", "before": 53, "pointer": 2, "value": 17"#,
        r#""kind": "mutate-pointer", "before": 17, "pointer": 16, "value": 14"#,
        r#""kind": "replace-constant-with-uniform", "instruction": 19, "operand": 1, "uniform": 0"#,
        r#""kind": "wrap-region-in-switch", "first": 22, "end": 29"#,
    ];
    insta::assert_snapshot!(replay(&records).1);
}
