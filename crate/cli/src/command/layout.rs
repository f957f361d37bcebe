//! Lays a program's files out inside one folder.

use std::path::{Path, PathBuf};

use shaderlens_driver::included_path;

/// Paths for `files` that stay inside any folder, and lie to each other as their names do.
pub fn relative_paths(files: &[(&str, &[u8])]) -> Vec<PathBuf> {
    let names: Vec<_> = files.iter().map(|(name, _)| included_path("", name).replace(':', "_")).collect();
    let climb = |name: &String| name.split('/').take_while(|&part| part == "..").count();
    let below = "_/".repeat(names.iter().map(climb).max().unwrap_or(0));
    // A name that is empty, or that only climbs, still needs a file.
    let name_of = |name: &String| {
        if name.split('/').all(|part| matches!(part, "" | "..")) { "shader" } else { name }.to_owned()
    };
    let paths = names.iter().map(|name| included_path(&below, name_of(name).trim_start_matches('/')));
    let mut paths: Vec<_> = paths.map(PathBuf::from).collect();
    let first = paths.first().and_then(|path| path.parent()).map(Path::to_owned).unwrap_or_default();
    let is_common =
        |folder: &&Path| paths.iter().all(|path| path.parent().is_some_and(|own| own.starts_with(folder)));
    let common = first.ancestors().find(is_common).map_or(0, |folder| folder.iter().count());
    paths.iter_mut().for_each(|path| *path = path.iter().skip(common).collect());
    paths
}
