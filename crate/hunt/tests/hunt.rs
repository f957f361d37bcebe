//! Hunts against opponents that are made of our own compiler and interpreter, and reports.

use shaderlens_driver::{File, Format, Options, Request, compile};
use shaderlens_generate::{Features, Kind, Language};
use shaderlens_hunt::{
    Answer, Campaign, Conclusion, Finding, Hunt, Opponent, Programs, Progress, Question, Report, Symptom,
};
use shaderlens_interpret::{Inputs, Job, Settings};
use shaderlens_reduce::Stop;
use shaderlens_share::{self as share, Link, decode};

fn campaign(opponent: Opponent) -> Campaign {
    let programs = Programs { kind: Some(Kind::Fragment), language: None, size: 3, features: Features::NONE };
    Campaign { programs, opponent, ..Campaign::default() }
}

fn first_finding(campaign: &Campaign, opponent: &mut dyn FnMut(&Question) -> Answer) -> Option<Box<Finding>> {
    (0..10).find_map(|seed| match Hunt::new(campaign, seed).run(opponent) {
        Conclusion::Agreed => None,
        Conclusion::Skipped(reason) => panic!("skipped: {reason}"),
        Conclusion::Found(finding) => Some(finding),
    })
}

/// A compiler from GLSL to GLSL.
fn rewriting(rewrite: impl Fn(&str) -> String) -> impl FnMut(&Question) -> Answer {
    move |question| {
        let Question::Compile(files) = question else { panic!("a compiler cannot draw") };
        Answer::Compiled(
            files.iter().map(|(_, text)| rewrite(str::from_utf8(text).unwrap()).into_bytes()).collect(),
        )
    }
}

#[test]
fn another_compiler_is_judged_by_its_output() {
    let campaign = campaign(Opponent::Compiler);
    assert!(first_finding(&campaign, &mut rewriting(str::to_owned)).is_none());
    let wrong = first_finding(&campaign, &mut rewriting(|text| text.replace("floor(", "ceil("))).unwrap();
    assert_eq!((wrong.group().as_str(), wrong.fault.is_ours), ("wrong result with floor", false));
    assert!(wrong.lines() <= 8 && wrong.stop == Some(Stop::Minimal), "{wrong:?}");
    let invalid = first_finding(&campaign, &mut rewriting(|text| text.replace("floor(", "flour("))).unwrap();
    assert_eq!(invalid.fault.symptom, Symptom::InvalidOutput);
}

#[test]
fn a_reduction_keeps_to_the_first_message() {
    let mut refuse = |question: &Question| {
        let Question::Compile(files) = question else { panic!("a compiler cannot draw") };
        let has_fract = str::from_utf8(&files[0].1).unwrap().contains("fract(");
        Answer::Failed(
            Symptom::Refusal,
            if has_fract { "error 7: no fractions" } else { "error 8: dull" }.into(),
        )
    };
    let finding = first_finding(&campaign(Opponent::Compiler), &mut refuse).unwrap();
    assert_eq!(finding.group(), "refusal elsewhere: error no fractions");
    assert!(finding.link.program.files[0].text.contains("fract("));
}

/// A GPU that takes `wrong` for `floor`.
fn gpu(wrong: &'static str) -> impl FnMut(&Question) -> Answer {
    move |question| {
        let Question::Draw(link) = question else { panic!("a GPU only draws") };
        let file = |file: &share::File| File::new(file.name.as_str(), file.text.replace("floor", wrong));
        let options = Options { format: Some(Format::Spirv), ..Options::default() };
        let compilation =
            compile(&Request { files: link.program.files.iter().map(file).collect(), options }).unwrap();
        let inputs = Inputs { size: link.preview.size.unwrap(), ..Inputs::default() };
        let job = Job::new(&[compilation.shaders[0].module().unwrap()], &inputs, &Settings::default());
        Answer::Drawn(job.unwrap().run().unwrap().rgba8())
    }
}

#[test]
fn a_gpu_is_judged_by_its_picture() {
    let campaign = campaign(Opponent::Gpu);
    assert!(first_finding(&campaign, &mut gpu("floor")).is_none());
    let finding = first_finding(&campaign, &mut gpu("ceil")).unwrap();
    assert!(finding.group() == "wrong result with floor" && finding.lines() <= 10, "{finding:?}");
}

#[test]
fn a_halted_hunt_keeps_what_it_found() {
    let mut hunt = Hunt::new(&campaign(Opponent::Compiler), 0);
    while !matches!(hunt.advance(), Progress::Ask(_)) {}
    hunt.answer(Answer::Failed(Symptom::Crash, "signal 11".into()));
    assert!(matches!(hunt.advance(), Progress::Found(finding) if finding.stop.is_none()));
    let finding = hunt.halt(Stop::Interrupted).unwrap();
    assert!(matches!(hunt.advance(), Progress::Done(Conclusion::Found(_))));
    let url = Report::of(&finding, "https://example.org/").url().unwrap();
    assert_eq!(decode(&url).unwrap(), finding.link);
}

#[test]
fn halting_a_hunt_that_is_over_changes_nothing() {
    let mut hunt = Hunt::new(&campaign(Opponent::Passes), 0);
    while !matches!(hunt.advance(), Progress::Done(_)) {}
    assert!(hunt.halt(Stop::Budget).is_none());
    assert!(matches!(hunt.advance(), Progress::Done(Conclusion::Agreed)));
}

#[test]
fn a_pass_that_is_meant_to_change_results_is_no_finding() {
    let mut campaign = campaign(Opponent::Passes);
    campaign.options.passes = vec!["flip-y".into()];
    assert!(matches!(Hunt::new(&campaign, 1).run(&mut |_| Answer::Accepted), Conclusion::Skipped(_)));
    campaign.options.passes = vec!["flip-z".into()];
    assert!(campaign.check().is_err());
}

#[test]
fn a_campaign_makes_only_what_its_options_can_take() {
    let mut campaign = Campaign::default();
    campaign.options.to = Some("tgsi".into());
    let is_taken = |programs: Programs| {
        programs.kind != Some(Kind::Compute) && programs.language <= Some(Language::Es300)
    };
    assert!((0..50).map(|seed| campaign.programs_of(seed)).all(is_taken));
    campaign.options.constants.push("0=1".into());
    assert!(campaign.check().is_err());
}

#[test]
fn users_text_cannot_leave_its_fence() {
    let file = share::File {
        name: "a`b\n# c.frag".into(),
        text: "// ```\n// <b>@all\nvoid main() {}\n".into(),
        role: None,
    };
    let mut link = Link::default();
    link.program.files.push(file);
    let (pass, gpu) = (Some("fold-constants".into()), Some("`GPU` <i>".into()));
    let report = Report { link, site: "https://example.org/<x>".into(), pass, gpu, ..Report::default() };
    let url = report.url().unwrap();
    let markdown = report.to_string().replace(url.split_once('#').unwrap().1, "LINK");
    insta::assert_snapshot!(markdown.replace(shaderlens_driver::VERSION, "VERSION"));
}
