//! Edits that mostly leave an input well formed, so that it gets past the first checks. libFuzzer's own edits of
//! bytes seldom do.
//!
//! An input is a row of pieces: words, runs of white space and single marks in a text, and the words of a SPIR-V
//! binary. The seeds are the dictionary: a run of pieces is replaced by one that has the same neighbours there.

use std::collections::HashMap;
use std::ops::Range;

use shaderlens_generate::Random;

type Piece<'a> = &'a [u8];

/// The most pieces that one edit takes out or puts in, unless they are whole lines.
const LONGEST_RUN: u32 = 24;

/// Numbers at which something is likely to change.
const EDGES: &str = "0 1 2 3 4 5 16 31 32 33 64 255 256 1024 65535 65536 16777216 1073741824 2147483647 \
                     2147483648 4294967295 4294967296 18446744073709551615 -1 -2147483648 0u 0xffffffffu 1e38 1e-45";

/// How an input falls into pieces and lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Text,
    /// Its lines are instructions.
    Spirv,
}

impl Syntax {
    fn pieces(self, input: &[u8]) -> Vec<Piece<'_>> {
        if self == Self::Spirv {
            return input.chunks(4).collect();
        }
        // The `n` of JSON's `\n` is no part of the word after it.
        let mut is_escaped = false;
        let belong_together = |&left: &u8, &right: &u8| {
            let ends_escape = std::mem::replace(&mut is_escaped, left == b'\\' && right == b'n');
            is_escaped || !ends_escape && (is_letter(left) && is_letter(right) || [left, right] == *b"  ")
        };
        input.chunk_by(belong_together).collect()
    }

    /// The position of each line's first piece, and last the number of pieces.
    fn line_starts(self, pieces: &[Piece<'_>]) -> Vec<usize> {
        let next = |&at: &usize| match (self, pieces.get(at)?) {
            (Self::Spirv, _) if at == 0 => Some(5),
            (Self::Spirv, [_, _, low, high]) => {
                Some(at + usize::from(u16::from_le_bytes([*low, *high]).max(1)))
            }
            _ => Some(at + 1 + pieces[at..].iter().position(|piece| matches!(*piece, b"\n" | b"\\n"))?),
        };
        let starts = std::iter::successors(Some(0), next).take_while(|&at| at < pieces.len());
        starts.chain([pieces.len()]).collect()
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The seeds, end to end, and where each piece is found in them.
pub struct Editor {
    syntax: Syntax,
    pieces: Vec<Piece<'static>>,
    line_starts: Vec<usize>,
    places: HashMap<Piece<'static>, Vec<usize>>,
}

impl Editor {
    pub fn new(syntax: Syntax, seeds: &'static [Vec<u8>]) -> Self {
        let (mut pieces, mut line_starts) = (Vec::new(), Vec::new());
        for seed in seeds {
            let own = syntax.pieces(seed);
            line_starts.extend(syntax.line_starts(&own).iter().map(|start| pieces.len() + start));
            pieces.extend(own);
        }
        line_starts.dedup();
        let mut places = HashMap::<_, Vec<_>>::new();
        pieces.iter().enumerate().for_each(|(at, &piece)| places.entry(piece).or_default().push(at));
        Self { syntax, pieces, line_starts, places }
    }

    /// `input` after one edit, unless the edit that was drawn does not apply.
    pub fn edit(&self, input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
        let pieces = self.syntax.pieces(input);
        let at = random.below(pieces.len().checked_sub(1)? as u32 + 1) as usize;
        let starts = self.syntax.line_starts(&pieces);
        let line = some_lines(&starts, random);
        let word = (at..pieces.len()).find(|&at| self.syntax == Syntax::Spirv || is_letter(pieces[at][0]));
        let (old, new) = match random.below(16) {
            0 => (line, Vec::new()),
            1 | 2 => (line.start..line.start, pieces[some_lines(&starts, random)].concat()),
            3 | 4 => (line.start..line.start, self.pieces[some_lines(&self.line_starts, random)].concat()),
            5..=7 => (word?..word? + 1, self.kin(pieces[word?], &pieces, random)?.to_vec()),
            8 | 9 => (word?..word? + 1, self.kin(pieces[word?], &self.pieces, random)?.to_vec()),
            10 => self.edge(&pieces, at, random)?,
            11 | 12 => splice(&pieces, at, &pieces, &places_in(&pieces, pieces[at]), random)?,
            _ => splice(&pieces, at, &self.pieces, self.places.get(pieces[at])?, random)?,
        };
        Some([pieces[..old.start].concat(), new, pieces[old.end..].concat()].concat())
    }

    /// Another word of `among` that could stand where `word` does: a number for a number, a type for a type.
    fn kin<'a>(&self, word: Piece<'_>, among: &[Piece<'a>], random: &mut Random) -> Option<Piece<'a>> {
        const TRIES: usize = 64;
        // How common a word is in the seeds tells keywords from names, and in a binary, ids from opcodes.
        let class = |word: Piece<'_>| match self.syntax {
            Syntax::Spirv => (true, word.get(2..).map(|count| count.to_vec())),
            Syntax::Text if word[0].is_ascii_digit() => (true, None),
            Syntax::Text => (is_letter(word[0]), Some(word.strip_prefix(b"Op").map_or(vec![], |_| vec![0]))),
        };
        let looks_alike = random.chance(40);
        let mut drawn = std::iter::repeat_with(|| random.pick(among)).take(TRIES);
        drawn.find(|&other| {
            other != word
                && class(other) == class(word)
                && (!looks_alike || other.first() == word.first() || other.last() == word.last())
        })
    }

    /// The replacement of the first number from `at` on by one at an edge.
    fn edge(&self, pieces: &[Piece<'_>], at: usize, random: &mut Random) -> Option<(Range<usize>, Vec<u8>)> {
        let edge = random.pick(&Vec::from_iter(EDGES.split(' ')));
        if self.syntax == Syntax::Spirv {
            return Some((at..at + 1, (edge.parse::<i64>().ok()? as u32).to_le_bytes().into()));
        }
        let at = (at..pieces.len()).find(|&at| pieces[at][0].is_ascii_digit())?;
        Some((at..at + 1, edge.into()))
    }
}

fn places_in(pieces: &[Piece<'_>], piece: Piece<'_>) -> Vec<usize> {
    (0..pieces.len()).filter(|&at| pieces[at] == piece).collect()
}

/// The pieces of one line, or seldom of a few.
fn some_lines(starts: &[usize], random: &mut Random) -> Range<usize> {
    let first = random.below(starts.len() as u32 - 1) as usize;
    starts[first]..starts[(first + random.pick(&[1, 1, 1, 1, 2, 3, 5])).min(starts.len() - 1)]
}

/// The replacement of what follows `pieces[at]` by what follows the same piece at one of its `places` in `donor`.
/// Both runs end before the same piece, and open as many brackets.
fn splice(
    pieces: &[Piece<'_>],
    at: usize,
    donor: &[Piece<'_>],
    places: &[usize],
    random: &mut Random,
) -> Option<(Range<usize>, Vec<u8>)> {
    const TRIES: usize = 16;
    let opened = |run: &[Piece<'_>]| -> i32 {
        run.iter()
            .map(|piece| i32::from(b"([{".contains(&piece[0])) - i32::from(b")]}".contains(&piece[0])))
            .sum()
    };
    (0..TRIES).find_map(|_| {
        let longest = random.between(1, LONGEST_RUN);
        let old = at + 1..at + 1 + random.below(longest) as usize;
        let (end, depth) = (pieces.get(old.end)?, opened(&pieces[old.clone()]));
        let rest = &donor[random.pick(places) + 1..];
        let shortest = random.below(3) as usize;
        let fits = |&length: &usize| rest[length] == *end && opened(&rest[..length]) == depth;
        let new = &rest[..(shortest..rest.len().min(LONGEST_RUN as usize)).find(fits)?];
        (*new != pieces[old.clone()]).then(|| (old, new.concat()))
    })
}
