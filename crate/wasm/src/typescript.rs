//! Keeps the page's types the same as the Rust ones. `INSTA_UPDATE=always`, which updates every snapshot, rewrites
//! them too.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::{env, fs};

use shaderlens_driver::Reflection;
use shaderlens_share::Link;
use ts_rs::{Config, TS, TypeVisitor};

use crate::Listing;
use crate::catalog::Catalog;
use crate::summary::Summary;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/src/generated/compiler.ts");
const HEADER: &str =
    "// Written from the Rust types by `INSTA_UPDATE=always cargo test -p shaderlens-wasm`. Do not edit.\n";

/// The declarations of the types visited and of all that they mention, by name.
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    texts: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            // A value that is absent crosses as `undefined`.
            let text = text.replace(" | null", "");
            let name = T::ident(&self.config);
            assert!(self.texts.insert(name.clone(), text).is_none(), "two types are called {name}");
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, seen: HashSet::new(), texts: BTreeMap::new() };
    declarations.visit::<Catalog>();
    declarations.visit::<Link>();
    declarations.visit::<Listing<'_>>();
    declarations.visit::<Reflection>();
    declarations.visit::<Summary<'_>>();
    let lines = declarations.texts.values().flat_map(|text| text.lines());
    let expected = lines.fold(HEADER.to_owned(), |text, line| text + line.trim_end() + "\n");
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(PATH, &expected).unwrap();
    }
    let committed = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(committed == expected, "{PATH} is out of date; its first line says how to update it");
}
