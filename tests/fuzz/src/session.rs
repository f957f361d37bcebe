//! One process of fuzzing. A failed check or a panic is written down and the fuzzing goes on, so that one run
//! finds many faults. Only what ends a process is left to libFuzzer: a timeout, or the end of memory or stack.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, panic};

use shaderlens_generate::Random;

use crate::Target;
use crate::edit::{Editor, Syntax};

/// The share of edits that are left to libFuzzer, in percent.
const BYTE_EDITS: u32 = 15;

thread_local! {
    /// Where the last panic was, and what it said.
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// A target, with its folder: `seeds/` and `findings/` are in there.
pub struct Session {
    target: Target,
    folder: PathBuf,
    editor: Editor,
    /// The length of the shortest input for each kind of fault.
    shortest: Mutex<HashMap<u64, usize>>,
}

impl Session {
    /// Starts in the current folder, which is named after the target. It writes the seeds if there are none.
    pub fn start() -> Self {
        let folder = std::env::current_dir().expect("a current folder");
        let target = folder.file_name().and_then(|name| Target::from_name(name.to_str()?));
        let target = target.expect("the current folder has the name of a target");
        let seeds = seeds(target, &folder.join("seeds")).expect("seeds can be written and read").leak();
        let syntax = if target == Target::SpirvBinary { Syntax::Spirv } else { Syntax::Text };
        panic::set_hook(Box::new(|panic| PANIC.set(panic.to_string())));
        Self { target, folder, editor: Editor::new(syntax, seeds), shortest: Mutex::default() }
    }

    /// Tries one input.
    pub fn run(&self, input: &[u8]) {
        let verdict = panic::catch_unwind(|| self.target.check(input)).unwrap_or_else(|_| Err(PANIC.take()));
        if let Err(fault) = verdict {
            self.keep(input, &fault).expect("a finding can be written");
        }
    }

    /// `input` after the edit that `seed` stands for, unless libFuzzer is to make one of its own.
    pub fn edit(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        const TRIES: usize = 8;
        let mut random = Random::new(seed.into());
        let tries = if random.chance(BYTE_EDITS) { 0 } else { TRIES };
        (0..tries).find_map(|_| self.editor.edit(input, &mut random))
    }

    fn keep(&self, input: &[u8], fault: &str) -> std::io::Result<()> {
        let kind = kind_of(fault);
        let mut shortest = self.shortest.lock().expect("only one thread fuzzes");
        let length = shortest.entry(kind).or_insert(usize::MAX);
        if input.len() < *length {
            *length = input.len();
            let path = self.folder.join(format!("findings/{kind:016x}"));
            fs::write(path.with_extension("txt"), fault)?;
            fs::write(path, input)?;
        }
        Ok(())
    }
}

fn seeds(target: Target, folder: &Path) -> std::io::Result<Vec<Vec<u8>>> {
    if !folder.exists() {
        let seeds = target.seeds();
        fs::create_dir(folder)?;
        seeds
            .iter()
            .enumerate()
            .try_for_each(|(index, seed)| fs::write(folder.join(index.to_string()), seed))?;
    }
    fs::read_dir(folder)?.map(|entry| fs::read(entry?.path())).collect()
}

/// Faults are of one kind if they are panics at one place, or have the same first plain words.
fn kind_of(fault: &str) -> u64 {
    const WORDS: usize = 12;
    let (line, mut hasher) = (fault.lines().next().unwrap_or_default(), DefaultHasher::new());
    let is_plain =
        |word: &&str| line.starts_with("panicked") || word.bytes().all(|it| it.is_ascii_alphabetic());
    line.split(' ').filter(is_plain).take(WORDS).for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}
