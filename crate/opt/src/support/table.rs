//! Side tables that grow with the module.

use shaderlens_base::Id as _;
use shaderlens_ir::Id;

/// A value for every id, which is the default until it is set.
#[derive(Default)]
pub struct Table<T>(Vec<T>);

impl<T: Copy + Default> Table<T> {
    /// The value for `id`.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        self.0.get(id.index()).copied().unwrap_or_default()
    }

    /// Sets the value for `id`, and returns the one before.
    #[inline]
    pub fn set(&mut self, id: Id, value: T) -> T {
        if id.index() >= self.0.len() {
            self.grow(id);
        }
        std::mem::replace(&mut self.0[id.index()], value)
    }

    #[cold]
    fn grow(&mut self, id: Id) {
        self.0.resize(id.index() * 2 + 128, T::default());
    }

    /// Whether nothing was ever set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A list of ids for every id.
#[derive(Default)]
pub struct Lists {
    /// The position of each list's newest entry, counted from 1.
    newest: Table<u32>,
    entries: Vec<(Id, u32)>,
}

impl Lists {
    /// Adds `item` to the list of `owner`.
    #[inline]
    pub fn add(&mut self, owner: Id, item: Id) {
        let older = self.newest.set(owner, self.entries.len() as u32 + 1);
        self.entries.push((item, older));
    }

    /// The list of `owner`, newest first.
    #[inline]
    pub fn of(&self, owner: Id) -> impl Iterator<Item = Id> {
        let entry = |position: u32| self.entries.get((position as usize).wrapping_sub(1));
        std::iter::successors(entry(self.newest.get(owner)), move |last| entry(last.1)).map(|entry| entry.0)
    }
}
