//! Reading, keeping and shrinking recipes.

use std::path::Path;

use shaderlens_mutate::{KINDS, KnownUniform, Options, Recipe, Replay, mutate, shrink};

use crate::{base, recipe};

/// It was written by the first release that had recipes, and has every kind of record of that release.
const FORMAT_1: &str = include_str!("format-1.json");

/// Neither file may ever change: users keep recipes like it.
#[test]
fn a_recipe_of_format_1_gives_what_it_gave() {
    let recipe = Recipe::from_json(FORMAT_1).unwrap();
    let (variant, skipped) = Replay::new(&recipe, recipe.base().unwrap()).unwrap().finish();
    let expected = shaderlens_read::binary(include_bytes!("format-1.spv")).unwrap();
    assert_eq!((skipped, variant.to_words()), (0, expected.to_words()));
    let kinds = std::collections::BTreeSet::from_iter(recipe.records.iter().map(|record| record.kind().name));
    assert_eq!(kinds.len(), 54);
}

#[test]
fn a_seed_stands_for_one_recipe() {
    let make = |seed| mutate(&base(), seed, 50, &Options::default());
    assert_eq!(make(1).records.len(), 50);
    assert_eq!(Recipe::from_json(&make(1).to_json()), Ok(make(1)));
    assert_ne!(make(1), make(2));
}

#[test]
fn what_is_no_recipe_is_refused_in_words() {
    let good = recipe(&[r#""kind": "split-block", "before": 18"#]).to_json();
    let error = |text: &str| Recipe::from_json(text).unwrap_err().0;
    assert_eq!(error(""), "this is not a recipe: EOF while parsing a value at line 1 column 0");
    assert_eq!(
        error(r#"{"format": 2, "records": 7}"#),
        "the recipe has format 2, and this release of shaderlens reads format 1"
    );
    assert!(error(&good.replace("before", "after")).contains("missing field `before` at line"));
    assert!(error(&good.replace("split-block", "split")).contains("unknown variant `split`"));
    assert!(error(&good.replace(r#""base": ""#, r#""base": "?"#)).contains("a module is not base64"));
}

#[test]
fn another_module_is_refused() {
    let other = Recipe::from_json(FORMAT_1).unwrap().base().unwrap();
    assert_eq!(Replay::new(&recipe(&[]), other).err().unwrap().0, "the recipe was made for another module");
}

#[test]
fn known_uniforms_go_by_their_full_names() {
    let checked = |name: &str, values: &[f64]| {
        let known = KnownUniform { name: name.into(), values: values.into() };
        known.checked(&base()).map_or_else(|error| error.0, |known| known.name)
    };
    assert_eq!(checked("gain", &[1.0]), "Settings.gain");
    assert_eq!(checked("Settings.gain", &[1.0]), "Settings.gain");
    assert_eq!(checked("gain[0]", &[1.0]), "the shader has no uniform `gain[0]`");
    assert_eq!(checked("gain", &[1.0, 2.0]), "2 numbers do not make a value for `gain`");
    assert_eq!(checked("gain", &[f64::NAN]), "the known uniform `gain` must be finite");
}

#[test]
fn shrinking_keeps_a_record_and_those_that_it_needs() {
    let kills = |recipe: &Recipe| {
        Replay::new(recipe, base()).unwrap().finish().0.to_listing().text.contains("OpKill")
    };
    let whole = (0..).map(|seed| mutate(&base(), seed, 200, &Options::default())).find(kills).unwrap();
    let least = shrink(&whole, &mut |recipe| Some(kills(recipe)));
    assert!(kills(&least) && least.records.len() < 10, "{}", least.to_json());
    for position in 0..least.records.len() {
        let mut less = least.clone();
        less.records.remove(position);
        assert!(!kills(&less));
    }
    assert_eq!(shrink(&whole, &mut |_| None), whole);
}

/// `INSTA_UPDATE=always` rewrites the table.
#[test]
fn the_manual_lists_every_kind() {
    const START: &str = "| Kind | What it does |\n|---|---|\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/mutations.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let rows =
        String::from_iter(KINDS.iter().map(|kind| format!("| `{}` | {} |\n", kind.name, kind.summary)));
    let current = [page.split_once(START).unwrap().0, START, &rows].concat();
    if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        std::fs::write(path, current).unwrap();
    } else {
        assert_eq!(page, current);
    }
}
