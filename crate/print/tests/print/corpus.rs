//! Every shader of the corpora, printed and read again.

use std::fmt::Debug;
use std::mem::{Discriminant, discriminant};

use shaderlens_ast::{Ast, Expr, ExprKind};
use shaderlens_base::{Listing, Stage};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, Suite, Verdict};
use shaderlens_print::Options;
use shaderlens_types::{Precision, Type, Value};

use crate::Parsed;

fn cases() -> impl Iterator<Item = Case> {
    let own = ["draw", "regressions", "compute"].into_iter().flat_map(corpus::own);
    corpus::khronos().into_iter().chain(corpus::glslang()).chain(corpus::threejs()).chain(own)
}

/// What printing must not change about an expression: its kind, type, precision and value.
type Meaning<'a> = (Option<Discriminant<ExprKind>>, Option<Type>, Option<Precision>, &'a [Value]);

fn meanings(ast: &Ast) -> Vec<Meaning<'_>> {
    let mut all = Vec::new();
    for &item in &ast.items {
        ast.walk_exprs_in(item, |id| {
            let Expr { kind, ty, value, .. } = ast[id];
            // Printing can make a conversion explicit.
            let kind =
                (!matches!(kind, ExprKind::Convert(_) | ExprKind::Construct(_))).then(|| discriminant(&kind));
            all.push((kind, ty.scalar().map(|_| ty), ast.own_precision(id), &ast[value]));
            true
        });
    }
    all
}

fn same<T: PartialEq + Debug>(
    what: &str,
    first: impl IntoIterator<Item = T>,
    second: impl IntoIterator<Item = T>,
) -> Verdict {
    let mut pairs = first.into_iter().map(Some).chain([None]).zip(second.into_iter().map(Some).chain([None]));
    // A NaN differs from itself, but not in print.
    let difference = pairs.find(|(a, b)| a != b && format!("{a:?}") != format!("{b:?}"));
    difference.map_or(Ok(()), |(a, b)| Err(format!("{what}\n{a:?}\n{b:?}")))
}

fn reads_back(parsed: &Parsed, stage: Stage, print: fn(&Parsed) -> String) -> Verdict {
    let text = print(parsed);
    let again = Parsed::new(&text, stage);
    if let Some(error) = again.first_error {
        return Err(error);
    }
    same("a second print differs", text.lines(), print(&again).lines())?;
    same("an expression changed", meanings(&parsed.ast), meanings(&again.ast))
}

fn is_well_mapped(listing: &Listing) -> Verdict {
    let is_piece = |mapping: &shaderlens_base::Mapping| {
        listing.text.get(mapping.start as usize..mapping.end as usize).is_some()
    };
    listing.map.iter().all(is_piece).then_some(()).ok_or_else(|| "a mapping is no piece of the text".into())
}

/// Prints a tree in every form, whether or not it has errors.
fn prints_every_form(Parsed { ast, sources, .. }: &Parsed) -> Verdict {
    let json = shaderlens_print::tree_json(ast, sources);
    serde_json::from_str::<serde::de::IgnoredAny>(&json.text).map_err(|error| error.to_string())?;
    let glsl = shaderlens_print::glsl(ast, sources, &Options::default());
    [glsl, json, shaderlens_print::tree(ast), shaderlens_print::tree_rows(ast)]
        .iter()
        .try_for_each(is_well_mapped)
}

fn valid_shaders_read_back(sample: usize) {
    let check = |Shader { stage, text }: &Shader| {
        let parsed = Parsed::new(text, *stage);
        if parsed.first_error.is_some() {
            return Ok(());
        }
        reads_back(&parsed, *stage, Parsed::glsl)?;
        reads_back(&parsed, *stage, Parsed::compact)
    };
    Suite::new(cases().filter(Case::is_valid))
        .sample(sample)
        .run(|case| case.shaders.iter().try_for_each(check));
}

fn shaders_with_errors_print(sample: usize) {
    let check = |shader: &Shader| prints_every_form(&Parsed::new(&shader.text, shader.stage));
    let faulty = cases().filter(|case| !case.is_valid() || case.name.starts_with("glslang."));
    Suite::new(faulty).sample(sample).run(|case| case.shaders.iter().try_for_each(check));
}

#[test]
fn samples() {
    valid_shaders_read_back(1000);
    shaders_with_errors_print(600);
}

#[test]
#[ignore = "prints every shader several times"]
fn all_shaders() {
    valid_shaders_read_back(usize::MAX);
    shaders_with_errors_print(usize::MAX);
}

#[test]
fn every_prefix_of_a_shader_prints() {
    let text = crate::glsl::COMMENTED;
    for (end, _) in text.char_indices() {
        prints_every_form(&Parsed::new(&text[..end], Stage::Fragment)).unwrap();
    }
}
