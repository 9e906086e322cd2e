//! The page scripts, joined into the two expressions that the browser runs.

use std::sync::LazyLock;

macro_rules! modules {
    ($($name:literal),*) => { &[$(include_str!(concat!("script/", $name, ".js"))),*] };
}

/// The name of the tracker's binding and event. It is random so that no page can listen for it.
pub static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("_{}", uuid::Uuid::new_v4().simple()));

/// Evaluates, in a frame's isolated world, to the object in `api.js`.
pub static API: LazyLock<String> = LazyLock::new(|| {
    bundle(modules![
        "dom",
        "registry",
        "unseen",
        "roles",
        "states",
        "names",
        "sight",
        "generated",
        "clickables",
        "tree",
        "outline",
        "full",
        "short",
        "geometry",
        "motion",
        "pointer",
        "places",
        "uploads",
        "pickers",
        "fields",
        "keyboard",
        "scrolling",
        "pictures",
        "markup",
        "api"
    ])
});

/// Installs the work tracker in a page's own world.
pub static TRACKER: LazyLock<String> =
    LazyLock::new(|| format!("{}('{}')", bundle(modules!["work", "hooks"]), *CHANNEL));

/// The modules share one scope, so the build needs no JavaScript tools. In return each import is
/// one line, top-level names are unique, and a module comes after those whose constants it uses
/// while loading.
fn bundle(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).map(str::trim_start);
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with('*') || line == "/**";
    let code = lines.filter(|line| !line.is_empty() && !line.starts_with("import ") && !is_comment(line));
    let body: Vec<&str> = code.map(|line| line.trim_start_matches("export ")).collect();
    format!("(() => {{\n'use strict';\n{}\nreturn entry;\n}})()", body.join("\n"))
}
