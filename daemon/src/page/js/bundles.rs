//! The page scripts, joined into the expressions that the browser runs.

use std::sync::LazyLock;

macro_rules! modules {
    ($($name:literal),*) => { &[$(include_str!(concat!("../script/", $name, ".js"))),*] };
}

/// The name of the isolated world, and of the tracker's binding and event. It is random so that no page can listen for it.
pub static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("_{}", uuid::Uuid::new_v4().simple()));

/// Calls a function of `api.js` by name, on a `LOADER` or on a window that has one.
/// Arguments travel as data; nothing is ever spliced into this.
pub const DISPATCH: &str =
    "function (name, ...args) { return (this.hermesd.api ??= this.hermesd.load())[name](...args); }";

/// Runs in the isolated world of each new document, which may have inherited the window of a blank one.
pub static PRELOAD: LazyLock<String> = LazyLock::new(|| {
    format!("Object.defineProperty(window, 'hermesd', {{ configurable: true, value: {}.hermesd }})", *LOADER)
});

/// Most frames are never asked anything, so the modules load on first use.
pub static LOADER: LazyLock<String> = LazyLock::new(|| {
    let modules = bundle(modules![
        "globals",
        "dom",
        "registry",
        "devtools",
        "roles",
        "states",
        "names",
        "visibility",
        "generated",
        "clickables",
        "tree",
        "rows",
        "snapshot-full",
        "snapshot-short",
        "geometry",
        "timing",
        "pointer",
        "drag",
        "uploads",
        "pickers",
        "fields",
        "keyboard",
        "scrolling",
        "images",
        "markup",
        "api"
    ]);
    format!("({{ hermesd: {{ load: () => {modules} }} }})")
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
