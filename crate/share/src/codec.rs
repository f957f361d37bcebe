//! Turns a [`Link`] into the text after `#`, and back. What comes in is untrusted.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use shaderlens_base::limits;

use crate::Link;
use crate::migrate::migrate;

/// The format that this release writes.
const FORMAT: u32 = 1;

/// Deflate's slowest level, since a link is made seldom and its length is seen.
const COMPRESSION_LEVEL: u8 = 9;

/// Why a link cannot be made or opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// The text has no fragment that starts with a format number.
    NotALink,
    /// The end is missing.
    CutShort,
    /// Some of it was changed.
    Damaged,
    /// It uses a format or an option that this release does not have.
    Newer,
    /// Its contents are past [`limits::LINK_BYTES`].
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotALink => "this is not a shaderlens link: those end in `#1.` and a long run of letters",
            Self::CutShort => {
                "the link is cut short, as chat and mail programs do to long ones; ask for all of it, or for it in a file"
            }
            Self::Damaged => "the link is damaged: some of it changed on the way; ask for it again",
            Self::Newer => "the link was made by a newer release of shaderlens; update to open it",
            Self::TooLarge => return write!(f, "a link can hold at most {} MB", limits::LINK_BYTES >> 20),
        })
    }
}

impl std::error::Error for LinkError {}

/// The fragment for `link`, without the `#`.
pub fn encode(link: &Link) -> Result<String, LinkError> {
    // JSON has no infinity and no NaN, so a link that held one would not open.
    let mut link = link.clone();
    link.preview.values.retain(|value| value.numbers.iter().all(|number| number.is_finite()));
    link.preview.time = if link.preview.time.is_finite() { link.preview.time } else { 0.0 };
    let json = serde_json::to_vec(&link).ok().filter(|json| json.len() <= limits::LINK_BYTES);
    Ok(pack(&json.ok_or(LinkError::TooLarge)?))
}

/// The address that opens `link` in the page at `site`.
pub fn url(site: &str, link: &Link) -> Result<String, LinkError> {
    let page = site.split_once('#').map_or(site, |(page, _)| page);
    Ok(format!("{page}#{}", encode(link)?))
}

/// The fragment that holds `json`, whatever that says.
pub fn pack(json: &[u8]) -> String {
    let mut fragment = format!("{FORMAT}.");
    URL_SAFE_NO_PAD.encode_string(compress_to_vec_zlib(json, COMPRESSION_LEVEL), &mut fragment);
    fragment
}

/// Whether `text` looks like a link, sound or not, more than like a file's name.
pub fn is_link(text: &str) -> bool {
    let has_fragment =
        |(before, _): (&str, &str)| before.is_empty() || before.ends_with('/') || before.ends_with(".html");
    text.contains("://")
        || text.trim_start().split_once('#').is_some_and(has_fragment) && split(text).is_some()
}

/// Whether a file starts with a link, as one does that was too long for a command line or a bug tracker.
/// No shader can start so.
pub fn holds_link(text: &str) -> bool {
    let text = text.trim_start();
    ["http://", "https://", "file://", "#1."].iter().any(|start| text.starts_with(start))
}

/// Opens a whole URL, or its fragment with or without the `#`.
pub fn decode(text: &str) -> Result<Link, LinkError> {
    let (format, payload) = split(text).ok_or(LinkError::NotALink)?;
    let mut link = match format {
        1 => parse(&unpack(payload)?)?,
        0 => return Err(LinkError::NotALink),
        _ => return Err(LinkError::Newer),
    };
    migrate(&mut link);
    Ok(link)
}

fn split(text: &str) -> Option<(u32, &str)> {
    let fragment = text.split_once('#').map_or(text, |(_, fragment)| fragment);
    let (format, payload) = fragment.trim_start().split_once('.')?;
    Some((format.parse().ok()?, payload))
}

fn unpack(payload: &str) -> Result<Vec<u8>, LinkError> {
    // Mail wraps long lines, and a link that is copied out of a sentence brings the punctuation after it.
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let mut digits: Vec<u8> =
        payload.bytes().filter(|byte| !byte.is_ascii_whitespace()).take_while(is_digit).collect();
    let deflated = URL_SAFE_NO_PAD.decode(&digits).or_else(|_| {
        // Only a cut within a group of four digits gets here. Inflating the whole groups finds that out.
        digits.truncate(digits.len() / 4 * 4);
        URL_SAFE_NO_PAD.decode(&digits).map_err(|_| LinkError::Damaged)
    })?;
    decompress_to_vec_zlib_with_limit(&deflated, limits::LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutShort,
        _ => LinkError::Damaged,
    })
}

fn parse(json: &[u8]) -> Result<Link, LinkError> {
    // The checksum has held, so an unknown field was written on purpose.
    let link: Link = serde_json::from_slice(json).map_err(|error| {
        if error.to_string().starts_with("unknown field") { LinkError::Newer } else { LinkError::Damaged }
    })?;
    if link.program.files.is_empty() { Err(LinkError::Damaged) } else { Ok(link) }
}

#[cfg(test)]
mod tests;
