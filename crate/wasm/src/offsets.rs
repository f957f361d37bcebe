//! Turns the compiler's byte offsets into JavaScript's UTF-16 ones.

use shaderlens_base::{Listing, Sources, Span};
use shaderlens_driver::Request;
use shaderlens_share::SourceRange;

/// The UTF-16 offsets of one text.
struct Offsets {
    /// For each character outside ASCII, the byte after it and how far UTF-16 has fallen behind by then.
    lags: Vec<(u32, u32)>,
}

impl Offsets {
    fn new(text: &str) -> Self {
        let mut lags = Vec::new();
        if !text.is_ascii() {
            let mut lag = 0;
            for (start, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                lag += (character.len_utf8() - character.len_utf16()) as u32;
                lags.push(((start + character.len_utf8()) as u32, lag));
            }
        }
        Self { lags }
    }

    #[inline]
    fn utf16(&self, byte: u32) -> u32 {
        let passed = self.lags.partition_point(|&(end, _)| end <= byte);
        byte - passed.checked_sub(1).map_or(0, |last| self.lags[last].1)
    }
}

/// Places spans in the files of a request.
pub struct SourceOffsets {
    /// The range of each source that is a file of the request, in order, with that file's position.
    sources: Vec<(Span, u32)>,
    /// The offsets of each file of the request.
    files: Vec<Offsets>,
}

impl SourceOffsets {
    /// The offsets of a compile of `request` that read `sources`.
    pub fn new(request: &Request, sources: &Sources) -> Self {
        let sources = sources.files().filter_map(|(_, source)| {
            let position = request.files.iter().position(|file| file.name == source.name)?;
            Some((source.span(), position as u32))
        });
        let files = request.files.iter().map(|file| Offsets::new(&file.text));
        Self { sources: sources.collect(), files: files.collect() }
    }

    /// Where `span` is, unless the user did not write it.
    pub fn range(&self, span: Span) -> Option<SourceRange> {
        let index = self.sources.partition_point(|(source, _)| source.start <= span.start).checked_sub(1)?;
        let (source, file) = self.sources[index];
        let place =
            |at: u32| self.files[file as usize].utf16(at.clamp(span.start, source.end) - source.start);
        (span.start <= source.end).then(|| SourceRange { file, from: place(span.start), to: place(span.end) })
    }

    /// A listing's map as five numbers for each piece that has a place in the source.
    pub fn map(&self, listing: &Listing) -> Vec<u32> {
        let text = Offsets::new(&listing.text);
        let mut map = Vec::with_capacity(listing.map.len() * 5);
        for piece in &listing.map {
            if let Some(SourceRange { file, from, to }) = self.range(piece.source) {
                map.extend([text.utf16(piece.start), text.utf16(piece.end), file, from, to]);
            }
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use shaderlens_driver::File;

    use super::*;

    #[test]
    fn every_boundary_agrees_with_utf16() {
        let text = "\u{feff}aé€😀b\r\n😀";
        let offsets = Offsets::new(text);
        for byte in (0..=text.len()).filter(|&byte| text.is_char_boundary(byte)) {
            assert_eq!(offsets.utf16(byte as u32) as usize, text[..byte].encode_utf16().count());
        }
    }

    #[test]
    fn spans_are_placed_in_the_requests_files() {
        let file = |name: &str, text: &str| File::new(name, text);
        let request =
            Request { files: vec![file("a.glsl", "é x"), file("b.frag", "y")], ..Request::default() };
        let mut sources = Sources::default();
        let ids = [sources.add("b.frag", "y"), sources.add("<defines>", "N=1"), sources.add("a.glsl", "é x")];
        let [b, defines, a] = ids.map(|id| sources[id].span());
        let offsets = SourceOffsets::new(&request, &sources);
        assert_eq!(
            offsets.range(Span::new(a.start + 3, a.end)),
            Some(SourceRange { file: 0, from: 2, to: 3 })
        );
        assert_eq!(offsets.range(b.to(a)), Some(SourceRange { file: 1, from: 0, to: 1 }));
        assert_eq!(offsets.range(defines), None);
        assert_eq!(offsets.range(Span::NONE), None);
    }
}
