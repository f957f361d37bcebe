//! Finds different uniforms, in different stages, that claim one name, location, counter or binding.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, LayoutKey};
use shaderlens_base::{Diagnostics, Dialect, Span};
use shaderlens_interface::uniform_location_count;
use shaderlens_types::{Dim, ImageKind, Storage, Type};

use crate::declared::{Declared, Uses};

pub(crate) fn check(pipeline: &[&Ast], dialect: Dialect, diagnostics: &mut Diagnostics) {
    let declared = |shader| Declared::all(shader, &[Storage::Uniform, Storage::Buffer]);
    let uniforms: Vec<_> = pipeline.iter().copied().flat_map(declared).collect();
    match dialect {
        Dialect::Vulkan => check_descriptors(pipeline, &uniforms, diagnostics),
        Dialect::Gl => {
            check_names(&uniforms, diagnostics);
            check_ranges(&uniforms, diagnostics);
        }
    }
}

/// The members of blocks without an instance name share one space of names with the loose uniforms.
fn check_names(uniforms: &[Declared<'_>], diagnostics: &mut Diagnostics) {
    if uniforms.iter().all(|uniform| uniform.ast[uniform.id].name.is_some()) {
        return;
    }
    let mut owners = FxHashMap::default();
    let mut claim = |name, span: Span, uniform: Declared<'_>| {
        let home = match uniform.block() {
            Some(_) => format!("a member of `{}`", uniform.name()),
            None => "outside any block".to_owned(),
        };
        let key: (&str, _) = (name, uniform.qualifiers().storage);
        let (first_home, first_stage, first_span) =
            owners.entry(key).or_insert_with(|| (home.clone(), uniform.stage(), span));
        if *first_home != home {
            let message = format!(
                "`{name}` is {home} in the {} shader, but {first_home} in the {first_stage} shader",
                uniform.stage()
            );
            diagnostics
                .error(span, message)
                .note_at(*first_span, format!("the {first_stage} shader declares it here"));
        }
    };
    for &uniform in uniforms {
        let ast = uniform.ast;
        match (uniform.block(), ast[uniform.id].name) {
            (None, _) => claim(uniform.name(), uniform.span(), uniform),
            (Some(block), None) => {
                ast.fields_of(block).iter().for_each(|field| claim(&ast[field.name], field.span, uniform))
            }
            (Some(_), Some(_)) => {}
        }
    }
}

/// The locations of a loose uniform, or the bytes of atomic counters in their buffer.
#[derive(Clone, Copy)]
struct Range<'a> {
    /// The binding of the counters' buffer, or `None` for locations.
    buffer: Option<u32>,
    start: u64,
    end: u64,
    owner: Declared<'a>,
}

impl<'a> Range<'a> {
    fn of(owner: Declared<'a>) -> Option<Self> {
        let (buffer, start, unit) = match owner.ast.innermost(owner.ty()) {
            Type::AtomicCounter => {
                (Some(owner.layout(LayoutKey::Binding)?), owner.layout(LayoutKey::Offset)?, 4)
            }
            _ => (None, owner.layout(LayoutKey::Location)?, 1),
        };
        let (start, count) = (u64::from(start), u64::from(uniform_location_count(owner.ast, owner.ty())));
        Some(Self { buffer, start, end: start + count * unit, owner })
    }
}

fn check_ranges(uniforms: &[Declared<'_>], diagnostics: &mut Diagnostics) {
    let mut ranges: Vec<_> = uniforms.iter().copied().filter_map(Range::of).collect();
    ranges.sort_by_key(|range| (range.buffer, range.start));
    let mut furthest: Option<Range<'_>> = None;
    for range in ranges {
        let earlier = furthest.filter(|earlier| earlier.buffer == range.buffer && range.start < earlier.end);
        if let Some(earlier) = earlier.filter(|earlier| earlier.owner.name() != range.owner.name()) {
            let place = match range.buffer {
                Some(binding) => format!("offset {} of binding {binding}", range.start),
                None => format!("location {}", range.start),
            };
            report_clash([earlier.owner, range.owner], &format!("both take {place}"), diagnostics);
        }
        furthest = earlier.filter(|earlier| earlier.end >= range.end).or(Some(range));
    }
}

/// Variables may alias a descriptor, but a pipeline has one kind of descriptor at each binding.
fn check_descriptors(pipeline: &[&Ast], uniforms: &[Declared<'_>], diagnostics: &mut Diagnostics) {
    let mut uses: Vec<_> = pipeline.iter().map(|shader| (shader.language.stage, Uses::new(shader))).collect();
    let mut is_used = |uniform: &Declared<'_>| {
        uses.iter_mut()
            .any(|(stage, uses)| *stage == uniform.ast.language.stage && uses.first(uniform.id).is_some())
    };
    let mut owners = FxHashMap::default();
    for &uniform in uniforms {
        let Some(binding) = uniform.layout(LayoutKey::Binding) else { continue };
        let set = uniform.layout(LayoutKey::Set).unwrap_or(0);
        let pair = [*owners.entry((set, binding)).or_insert(uniform), uniform];
        let [first, second] = pair.map(descriptor_kind);
        if first != second && pair[0].stage() != uniform.stage() && pair.iter().all(&mut is_used) {
            let clash = format!("both take binding {binding} of set {set}, as {second} and as {first}");
            report_clash(pair, &clash, diagnostics);
        }
    }
}

/// A combined sampler's descriptor also serves a separate texture or sampler, so those are one kind.
fn descriptor_kind(uniform: Declared<'_>) -> &'static str {
    match uniform.ast.innermost(uniform.ty()) {
        Type::Image(image) if image.kind == ImageKind::Storage => "a storage image",
        Type::Image(image) if image.kind == ImageKind::Subpass => "an input attachment",
        Type::Image(image) if image.dim == Dim::Buffer => "a texel buffer",
        Type::Image(_) | Type::Sampler { .. } => "a texture",
        Type::AccelerationStructure => "an acceleration structure",
        _ if uniform.qualifiers().storage == Storage::Buffer => "a storage buffer",
        _ => "a uniform buffer",
    }
}

fn report_clash([first, second]: [Declared<'_>; 2], clash: &str, diagnostics: &mut Diagnostics) {
    let [earlier, later] =
        [first, second].map(|uniform| format!("the {} shader's `{}`", uniform.stage(), uniform.name()));
    diagnostics
        .error(second.span(), format!("{later} and {earlier} {clash}"))
        .note_at(first.span(), "the other is here");
}
