//! The dependency rules between the crate's modules.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

/// Each top-level module, and the others that it may import.
const ALLOWED_IMPORTS: [(&str, &[&str]); 5] = [
    ("word", &[]),
    ("counters", &[]),
    ("container", &["word", "counters"]),
    ("icd", &["word"]),
    ("table", &["word", "counters", "container", "icd"]),
];

/// A source file, without its comments.
struct Module {
    /// The module path below the crate root, such as `["container", "text"]`.
    path: Vec<String>,
    code: String,
}

impl Module {
    /// Returns the absolute path of each `crate::` or `super::` reference, up to any `{`.
    fn find_imports(&self) -> Vec<Vec<String>> {
        let pattern = Regex::new(r"\b(crate|super)(::\w*)+").unwrap();
        let resolve = |reference: &str| {
            let mut path = self.path.clone();
            for segment in reference.split("::") {
                match segment {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    name => path.push(name.to_owned()),
                }
            }
            path
        };
        pattern.find_iter(&self.code).map(|reference| resolve(reference.as_str())).collect()
    }

    fn is_inside(&self, parent: &[&str]) -> bool {
        starts_with(&self.path, parent)
    }
}

fn starts_with(path: &[String], prefix: &[&str]) -> bool {
    path.get(..prefix.len()).is_some_and(|start| start == prefix)
}

/// Returns every module except the crate root.
fn read_modules() -> Vec<Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let comments = Regex::new("//.*").unwrap();
    let read_module = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let segments = relative.iter().map(|segment| segment.to_str().unwrap().to_owned());
        let source = std::fs::read_to_string(&file).unwrap();
        Module {
            path: segments.filter(|segment| segment != "mod").collect(),
            code: comments.replace_all(&source, "").into_owned(),
        }
    };
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    files
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
        .map(read_module)
        .filter(|module| module.path != ["lib"])
        .collect()
}

#[test]
fn modules_import_only_from_lower_layers() {
    let mut cross_layer_import_count = 0;
    for module in read_modules() {
        let (layer, allowed) = ALLOWED_IMPORTS
            .iter()
            .find(|(layer, _)| module.is_inside(&[layer]))
            .unwrap_or_else(|| panic!("{:?} is not in ALLOWED_IMPORTS", module.path));
        for import in module.find_imports().iter().filter(|path| !starts_with(path, &[layer])) {
            let is_allowed = allowed.iter().any(|name| starts_with(import, &[name]));
            assert!(is_allowed, "{:?} must not import {import:?}", module.path);
            cross_layer_import_count += 1;
        }
    }
    assert!(cross_layer_import_count > 0);
}

#[test]
fn chapter10_packets_time_and_tmats_are_independent_of_arinc429() {
    let mut modules = read_modules();
    modules.retain(|module| {
        let is_generic = module.is_inside(&["container", "chapter10"])
            && module.path.get(2).is_some_and(|name| name != "arinc429");
        is_generic
            || ["year", "time_zone"].iter().any(|name| module.is_inside(&["container", name]))
    });
    let allowed: Vec<_> = modules.iter().map(|module| &module.path).collect();
    for name in ["packet", "clock", "time_packet", "tmats"] {
        assert!(allowed.iter().any(|path| path.last().unwrap() == name), "{name} is not checked");
    }
    for module in &modules {
        assert!(!module.code.to_lowercase().contains("arinc"), "{:?} names ARINC", module.path);
        for import in module.find_imports() {
            let is_allowed = allowed.iter().any(|path| import.starts_with(path));
            assert!(is_allowed, "{:?} must not import {import:?}", module.path);
        }
    }
}
