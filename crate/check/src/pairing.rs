//! Finds the inputs and outputs after a pass that stand for those before it.

use std::collections::{BTreeMap, VecDeque};

use shaderlens_types::Type;

/// An input or an output, as far as pairing needs it.
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    pub block: Option<&'a str>,
    pub ty: Type,
    /// Entries of different kinds never pair.
    pub kind: &'static str,
}

impl Entry<'_> {
    /// Its name without its block, its `gl_` and its punctuation, which is what renaming tends to leave.
    fn stem(&self) -> String {
        let inside = self.block.and_then(|block| self.name.strip_prefix(block)?.strip_prefix('.'));
        let name = inside.unwrap_or(self.name);
        name.trim_start_matches("gl_").chars().filter(char::is_ascii_alphanumeric).collect()
    }

    /// Its type as far as passes keep it: a `bool` may become a `uint`, a rectangle a 2D texture, and a colour of
    /// any size `gl_FragColor`.
    fn shape(&self) -> String {
        let components = if self.kind == "pixel" { 0 } else { self.ty.components() };
        format!("{} {components} {}", self.kind, self.ty.scalar().is_some_and(|scalar| scalar.is_float()))
    }
}

/// For each of `before`, its position in `after`. Those of the same name and shape pair first, then those of like
/// names, and then the rest of each shape in order.
pub(crate) fn pair(before: &[Entry<'_>], after: &[Entry<'_>]) -> Vec<Option<usize>> {
    let is_same = |(old, new): (&Entry<'_>, &Entry<'_>)| old.name == new.name && old.ty == new.ty;
    if before.len() == after.len() && before.iter().zip(after).all(is_same) {
        return (0..before.len()).map(Some).collect();
    }
    let keys: [fn(&Entry<'_>) -> String; 3] =
        [|entry| entry.name.into(), |entry| entry.stem(), |_| String::new()];
    let (mut pairs, mut is_taken) = (vec![None; before.len()], vec![false; after.len()]);
    for key in keys {
        let mut free = BTreeMap::<_, VecDeque<_>>::new();
        for (position, entry) in after.iter().enumerate().filter(|&(position, _)| !is_taken[position]) {
            free.entry((key(entry), entry.shape())).or_default().push_back(position);
        }
        for (entry, pair) in before.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = free.get_mut(&(key(entry), entry.shape())).and_then(VecDeque::pop_front);
            pair.iter().for_each(|&position| is_taken[position] = true);
        }
    }
    pairs
}

#[test]
fn names_pair_before_likeness_and_order() {
    let entries = |list: &[(&'static str, Type)]| {
        list.iter().map(|&(name, ty)| Entry { name, block: None, ty, kind: "uniform" }).collect::<Vec<_>>()
    };
    let (float, vec4) = (Type::FLOAT, Type::VEC4);
    let before = entries(&[("gone", vec4), ("long", float), ("gl_Fog.end", float), ("on", Type::BOOL)]);
    let after = entries(&[("on", Type::UINT), ("Fog_end", float), ("a", float)]);
    assert_eq!(pair(&before, &after), [None, Some(2), Some(1), Some(0)]);
}
