//! Why a reduction stops, and what it promises of the candidates that it offers.

use std::collections::HashSet;

use shaderlens_interpret::Job;

use super::*;

fn reducer(settings: Settings) -> Reducer {
    Reducer::new(program(&[("a.frag", SHADER)]), settings)
}

fn has_sqrt(candidate: &Candidate) -> bool {
    text(candidate).contains("sqrt")
}

#[test]
fn says_when_the_test_does_not_hold() {
    let mut reducer = reducer(Settings::default());
    assert_eq!(reducer.run(&mut |_| false), Stop::DoesNotHold);
    assert_eq!(text(reducer.best()), SHADER);
}

#[test]
fn finds_a_flaky_test_at_the_start_and_at_the_end() {
    for first in [false, true] {
        let mut verdict = !first;
        let mut alternating = |_: &Candidate| {
            verdict = !verdict;
            verdict
        };
        assert_eq!(reducer(Settings::default()).run(&mut alternating), Stop::Flaky);
    }
    let mut calls = 0;
    let mut tiring = |candidate: &Candidate| {
        calls += 1;
        calls < 10 && has_sqrt(candidate)
    };
    assert_eq!(reducer(Settings::default()).run(&mut tiring), Stop::Flaky);
}

#[test]
fn keeps_the_best_when_it_is_stopped() {
    let mut limited = reducer(Settings { budget: Some(12), ..Settings::default() });
    assert_eq!((limited.run(&mut has_sqrt), limited.tests()), (Stop::Budget, 12));
    assert!(has_sqrt(limited.best()) && limited.best().bytes() < SHADER.len());
    limited.halt(Stop::Interrupted);
    assert_eq!(limited.stop(), Some(Stop::Budget));

    let mut interrupted = reducer(Settings::default());
    interrupted.halt(Stop::Interrupted);
    assert!(interrupted.candidate().is_none() && !interrupted.tell(true));
    assert_eq!((interrupted.stop(), interrupted.tests()), (Some(Stop::Interrupted), 0));
}

#[test]
fn never_offers_a_candidate_again_once_it_failed() {
    let mut failed = HashSet::new();
    let reducer = reduce(program(&[("a.frag", SHADER)]), defined(), |candidate| {
        assert!(has_sqrt(candidate) || failed.insert(text(candidate)));
        has_sqrt(candidate)
    });
    assert!(reducer.tests() < 100, "{} tests", reducer.tests());
}

#[test]
fn testing_several_at_once_changes_nothing() {
    let holds = |candidate: &Candidate| has_sqrt(candidate) && text(candidate).contains("while");
    let serial = reduce(program(&[("a.frag", SHADER)]), defined(), holds);
    for count in [2, 7] {
        let parallel = at_once(program(&[("a.frag", SHADER)]), count, holds);
        assert_eq!((text(parallel.best()), parallel.tests()), (text(serial.best()), serial.tests()));
    }
}

/// Whether the program ends, and meets no undefined behaviour.
fn is_defined(candidate: &Candidate) -> bool {
    let compilation = compile(&candidate.request).unwrap();
    let tree = compilation.shaders[0].ast().unwrap();
    let module = shaderlens_lower::lower(tree, &Default::default(), &mut Default::default()).unwrap();
    let settings = shaderlens_interpret::Settings { checks: true, budget: 100_000, ..Default::default() };
    Job::new(&[&module], &inputs(), &settings).unwrap().run().is_ok_and(|outcome| outcome.findings.is_empty())
}

#[test]
fn candidates_are_defined_when_the_test_is_about_results() {
    let undefined_candidates = |settings| {
        let mut count = 0;
        reduce(program(&[("a.frag", SHADER)]), settings, |candidate| {
            count += usize::from(!is_defined(candidate));
            ["while", "sum +=", "color =", "lights["].iter().all(|word| text(candidate).contains(word))
        });
        count
    };
    assert_eq!(undefined_candidates(defined()), 0);
    assert!(undefined_candidates(Settings::default()) > 0);
}

#[test]
fn a_loop_that_no_run_reaches_still_ends() {
    let shader = "void main() { if (gl_FragCoord.x < -5.0) { int i = 0; while (i < 9) { i++; } } }";
    let reduced = keeping(&[("a.frag", shader)], &["while (i <", "< -"], Settings::default());
    assert!(reduced.contains("i++"), "{reduced}");
}
