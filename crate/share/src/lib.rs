//! Links: the whole state of the page in a URL's fragment, as `docs/links.md` describes it.
//!
//! The page and the command line both describe their work as a [`Program`], so whatever one of them can set, the
//! other can, and a link can hold.

mod bytes;
mod codec;
mod command_line;
mod migrate;
mod request;
mod state;

pub use bytes::{is_binary, text_of};
pub use codec::{LinkError, decode, encode, holds_link, is_link, pack, url};
pub use request::{DIALECTS, from_versions};
pub use state::{File, Link, Options, Preview, PreviewTexture, PreviewValue, Program, SourceRange, View};
