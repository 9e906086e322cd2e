//! The rules about which of the daemon's modules may import which. With no circles, a module can be understood
//! from the modules below it alone.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{UseTree, visit::Visit};

/// Lowest first. Each may import only those before it.
const PAGE_LAYERS: &[&str] = &[
    "js",
    "model",
    "context",
    "events",
    "call",
    "navigation",
    "persist",
    "input",
    "inspect",
    "secrets",
    "emulation",
    "live",
];
/// Likewise for the top level. All the modules that are not listed come before these.
const TOP_LAYERS: &[&str] = &["tools", "actors", "view", "server", "lifecycle", "cli"];

/// A module's path from the crate's root, or the path of anything else.
type Name = Vec<String>;

/// The paths that one file mentions outside its tests, as written.
#[derive(Default)]
struct Mentions {
    paths: Vec<Name>,
    /// What each `use` brings in, by the name that it gets.
    uses: BTreeMap<String, Name>,
}

impl Mentions {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(step) => return self.add_use(&with(&step.ident), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.add_use(prefix, item)),
            UseTree::Name(leaf) if leaf.ident == "self" => (prefix.last().unwrap().clone(), prefix.to_vec()),
            UseTree::Name(leaf) => (leaf.ident.to_string(), with(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), with(&leaf.ident)),
            UseTree::Glob(_) => ("*".into(), prefix.to_vec()),
        };
        self.paths.push(path.clone());
        self.uses.insert(name, path);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    /// The only modules that are written inline hold tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    /// `pub(in crate::page)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

struct Crate(BTreeMap<Name, Mentions>);

impl Crate {
    fn read() -> Self {
        let mut found = Self(BTreeMap::new());
        found.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        found
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let child = [module, &[stem.into()]].concat();
            if path.is_dir() {
                self.add_folder(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let mut mentions = Mentions::default();
                mentions.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
                self.0.insert(if matches!(stem, "mod" | "lib") { module.to_vec() } else { child }, mentions);
            }
        }
    }

    /// The file that defines what `path` names in `module`, following re-exports. `None` for another crate's item.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Name> {
        let (first, rest) = path.split_first()?;
        let child = [module, std::slice::from_ref(first)].concat();
        let next = match first.as_str() {
            "crate" => Vec::new(),
            "super" => module[..module.len() - 1].to_vec(),
            "self" => module.to_vec(),
            _ if self.0.contains_key(&child) => child,
            _ => {
                let imported = self.0[module].uses.get(first).filter(|imported| imported[0] != *first)?;
                return self.resolve(module, &[imported, rest].concat());
            }
        };
        self.resolve(&next, rest).or(Some(next))
    }

    /// Every pair of a file and another file that it imports from.
    fn imports(&self) -> BTreeSet<(Name, Name)> {
        let of_file = |(module, mentions): (&Name, &Mentions)| {
            let targets = mentions.paths.iter().filter_map(|path| self.resolve(module, path));
            targets.filter(|target| target != module).map(|target| (module.clone(), target)).collect::<Vec<_>>()
        };
        self.0.iter().flat_map(of_file).collect()
    }
}

fn is_in(module: &[String], prefix: &str) -> bool {
    format!("{}::", module.join("::")).starts_with(&format!("{prefix}::"))
}

#[track_caller]
fn assert_no_import(breaks_rule: impl Fn(&Name, &Name) -> bool) {
    let found = Crate::read().imports().into_iter().filter(|(from, to)| breaks_rule(from, to));
    let found: Vec<String> = found.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn imports_are_traced_to_the_file_that_defines_the_item() {
    let name = |text: &str| text.split("::").map(String::from).collect::<Name>();
    let imports = Crate::read().imports();
    assert!(imports.contains(&(name("page::input::click"), name("page::call::page"))));
    assert!(imports.contains(&(name("actors::router"), name("page::context::browser_context"))));
}

#[test]
fn the_layers_of_page_import_only_downwards() {
    let rank = |module: &Name| {
        let layer = module.get(1).filter(|_| is_in(module, "page"))?;
        Some(PAGE_LAYERS.iter().position(|known| known == layer).unwrap_or_else(|| panic!("{layer} is not a layer")))
    };
    assert_no_import(|from, to| rank(from).is_some() && rank(from) < rank(to));
}

#[test]
fn the_top_level_modules_import_only_downwards() {
    let rank = |module: &Name| TOP_LAYERS.iter().position(|layer| is_in(module, layer));
    assert_no_import(|from, to| !from.is_empty() && rank(from) < rank(to));
}

#[test]
fn no_files_of_the_browser_core_import_each_other_in_a_circle() {
    let is_core = |module: &Name| ["page", "actors", "tools"].iter().any(|folder| is_in(module, folder));
    let mut imports = Crate::read().imports();
    // A `mod.rs` that re-exports its own files does not depend on them.
    imports.retain(|(from, to)| is_core(from) && is_core(to) && !to.starts_with(from));
    // An import can be part of a circle only if something imports its source, and its target imports something.
    loop {
        let (sources, targets): (BTreeSet<Name>, BTreeSet<Name>) = imports.iter().cloned().unzip();
        if imports.extract_if(.., |(from, to)| !targets.contains(from) || !sources.contains(to)).count() == 0 {
            break;
        }
    }
    assert_no_import(|from, to| imports.contains(&(from.clone(), to.clone())));
}

#[test]
fn the_model_does_no_input_or_output() {
    let allowed = [
        "page::model",
        "page::js",
        "cdp::ids",
        "cdp::events",
        "profiles::state",
        "profiles::database",
        "policy::hosts",
        "policy::person_text",
        "policy::secrets",
    ];
    assert_no_import(|from, to| is_in(from, "page::model") && !allowed.iter().any(|module| is_in(to, module)));
    for (module, mentions) in Crate::read().0.iter().filter(|(module, _)| is_in(module, "page::model")) {
        for path in mentions.paths.iter().filter(|path| !is_in(path, "tokio::time::Instant")) {
            let does_io = ["tokio", "std::fs", "std::io", "std::net", "std::process"].iter().any(|io| is_in(path, io));
            assert!(!does_io, "{module:?} uses {path:?}");
        }
    }
}

#[test]
fn within_page_only_the_events_layer_receives_events() {
    for (module, mentions) in Crate::read().0.iter().filter(|(module, _)| is_in(module, "page")) {
        let listens = mentions.paths.iter().any(|path| is_in(path, "crate::cdp::Event"));
        assert!(!listens || is_in(module, "page::events"), "{module:?} receives CDP events");
    }
}
