//! The page scripts, as the expressions that the browser runs.
//!
//! The sources are the ES modules in `modules/`, and `make script` bundles them into `generated/` with esbuild. The
//! bundles are committed so that building needs no Node.js, and `build.rs` fails if they are older than their sources.

use std::sync::LazyLock;

const API: &str = include_str!("generated/api.js");
const HOOKS: &str = include_str!("generated/hooks.js");
const DATABASES: &str = include_str!("generated/databases.js");

/// The name of the isolated world, and of the work tracker's binding and events. It is random, so that no page can
/// listen for it.
pub static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("_{}", uuid::Uuid::new_v4().simple()));

/// Calls a function of `api.js` by name. `this` is either the value of `LOADER`, or a window in which `PRELOAD` has
/// run. Arguments travel as data; nothing is ever spliced into this.
pub const DISPATCH: &str =
    "function (name, ...args) { return (this.hermesd.api ??= this.hermesd.load())[name](...args); }";

/// Evaluates to an object that loads `api.js` on first use, since most frames are never asked anything.
pub static LOADER: LazyLock<String> =
    LazyLock::new(|| format!("({{ hermesd: {{ load: () => {}('{}') }} }})", entry_of(API), *CHANNEL));

/// Runs in the isolated world of each new document. The property is configurable because a document may inherit the
/// window of the blank document before it, where this has run already.
pub static PRELOAD: LazyLock<String> = LazyLock::new(|| {
    format!("Object.defineProperty(window, 'hermesd', {{ configurable: true, value: {}.hermesd }})", *LOADER)
});

/// Runs `hooks.js` in a page's own world, which installs the work tracker of `work.js` there.
pub static TRACKER: LazyLock<String> = LazyLock::new(|| format!("{}('{}')", entry_of(HOOKS), *CHANNEL));

/// Calls a function of `databases.js` by name.
pub static CALL_DATABASES: LazyLock<String> =
    LazyLock::new(|| format!("(name, ...args) => {}[name](...args)", entry_of(DATABASES)));

/// An expression for the bundle's `entry` export. The function around it keeps the variable `bundle` from being global.
fn entry_of(bundle: &str) -> String {
    format!("(() => {{\n'use strict';\n{bundle}\nreturn bundle.entry;\n}})()")
}
