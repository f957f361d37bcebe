//! Keeps the page's types the same as the Rust ones. `INSTA_UPDATE=always`, which updates every snapshot, rewrites
//! them too.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/src/generated");

/// The declarations of the types that were added and of all that they mention, by name.
pub struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    texts: BTreeMap<String, String>,
}

impl Default for Declarations {
    fn default() -> Self {
        Self { config: Config::new().with_large_int("number"), seen: HashSet::new(), texts: BTreeMap::new() }
    }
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

impl Declarations {
    /// Adds a type.
    pub fn with<T: TS + 'static>(mut self) -> Self {
        self.visit::<T>();
        self
    }

    /// Panics unless `file` in the page's folder of generated code holds these. The tests of `package` write it.
    pub fn assert_current(&self, file: &str, package: &str) {
        let header = format!(
            "// Written from the Rust types by `INSTA_UPDATE=always cargo test -p {package}`. Do not edit.\n"
        );
        let lines = self.texts.values().flat_map(|text| text.lines());
        let expected = lines.fold(header, |text, line| text + line.trim_end() + "\n");
        let path = format!("{FOLDER}/{file}");
        if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(&path, &expected).unwrap();
        }
        let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(committed == expected, "{path} is out of date; its first line says how to update it");
    }
}
