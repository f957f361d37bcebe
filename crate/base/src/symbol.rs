//! Interned text, so that names are compared and looked up as integers.

use std::hash::Hasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::{Arena, id};

id! {
    /// A name or a literal's spelling in an [`Interner`]. Symbols are dense, so they can index side tables.
    pub struct Symbol;
}

/// The text of every [`Symbol`] of one shader. It starts empty, so a compile pays only for the names it meets.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    text: String,
    ranges: Arena<Symbol, (u32, u32)>,
    table: HashTable<Symbol>,
}

#[inline]
fn hash(text: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish()
}

#[inline]
fn bytes(text: &str, (start, end): (u32, u32)) -> &[u8] {
    &text.as_bytes()[start as usize..end as usize]
}

impl Interner {
    /// An interner with room for about `symbols` names.
    pub fn with_capacity(symbols: usize) -> Self {
        let mut ranges = Arena::default();
        ranges.reserve(symbols);
        Self { text: String::with_capacity(symbols * 12), ranges, table: HashTable::with_capacity(symbols) }
    }

    /// The symbol for `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let name_hash = hash(name.as_bytes());
        self.find(name_hash, name).unwrap_or_else(|| self.insert(name_hash, name))
    }

    /// The symbol for `name`, if it has one.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(hash(name.as_bytes()), name)
    }

    /// The number of symbols.
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    #[inline]
    fn find(&self, name_hash: u64, name: &str) -> Option<Symbol> {
        self.table.find(name_hash, |&known| bytes(&self.text, self.ranges[known]) == name.as_bytes()).copied()
    }

    fn insert(&mut self, name_hash: u64, name: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(name);
        let symbol = self.ranges.push((start, self.text.len() as u32));
        self.table.insert_unique(name_hash, symbol, |&known| hash(bytes(&self.text, self.ranges[known])));
        symbol
    }
}

impl Index<Symbol> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol];
        &self.text[start as usize..end as usize]
    }
}
