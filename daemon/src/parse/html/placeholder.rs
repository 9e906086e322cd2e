//! Detects what a site may send instead of the real page: a script shell, a loading message, a bot check or a redirect.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    super::Parsed,
    head::Head,
    tree::{Id, Tree},
};

/// With less content than this, a page that has scripts is probably waiting for them.
pub const SHORT_PAGE_CHARS: u32 = 200;
/// A page with at least this much content is treated as real, even if it also has a loading message or the like.
const LONG_PAGE_CHARS: u32 = 1000;
/// A notice about scripts names them within this many bytes of its start.
const NOTICE_OPENING_BYTES: usize = 300;
/// A longer text counts as a notice only if it names scripts throughout.
const MAX_NOTICE_BYTES: usize = 4000;
/// The ids of the elements that JavaScript frameworks render into.
const MOUNT_IDS: &[&str] = &["root", "app", "__next", "__nuxt", "react-root", "app-root"];
const CHALLENGE_TITLES: &[&str] = &[
    "just a moment",
    "attention required",
    "checking your browser",
    "are you a robot",
    "robot check",
    "verify you are human",
    "access to this page has been denied",
    "pardon our interruption",
];

static WAITING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)^((loading|please wait|redirecting|one moment)([ ,][\w ]{1,25}(…|\.\.\.)|\W*)|\S{1,8} ?(…|\.\.\.))$",
    )
    .unwrap()
});
static NEEDS_SCRIPTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)(enable|turn on|requires) javascript|javascript (is|must be) (required|disabled|enabled|not available)",
    )
    .unwrap()
});

/// Whether the text of a page's `noscript` elements only asks for scripts, however many words it takes.
pub fn is_script_notice(text: &str) -> bool {
    static SCRIPTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)java ?script|\bscript(s|ing)\b|脚本|スクリプト|скрипт").unwrap());
    let opens_with_them = SCRIPTS.find(text).is_some_and(|first| first.start() < NOTICE_OPENING_BYTES);
    opens_with_them && text.len() < MAX_NOTICE_BYTES
        || SCRIPTS.find_iter(text).count() * NOTICE_OPENING_BYTES > text.len()
}

/// Returns a `Parsed` with its flags and notes filled in, but no text yet.
pub fn classify(tree: &Tree, root: Id, head: &Head, is_article: bool) -> Parsed {
    let chars = tree.kept_chars(root);
    let may_be_stale = chars < if is_article { SHORT_PAGE_CHARS } else { LONG_PAGE_CHARS };
    let says = |pattern: &Regex| {
        may_be_stale && tree.kept(root).any(|id| tree[id].is_text() && pattern.is_match(tree[id].own_text().trim()))
    };
    let is_empty_mount =
        |id: Id| tree[id].chars == 0 && MOUNT_IDS.contains(&tree[id].attribute("id")) && !tree.has(id, &["img"]);
    let is_unfilled = head.has_scripts && may_be_stale && (says(&WAITING) || tree.subtree(0).any(is_empty_mount));
    let needs_scripts = says(&NEEDS_SCRIPTS);
    let title = head.title.to_lowercase();
    let frames = Some(&head.frames).filter(|frames| chars < SHORT_PAGE_CHARS && !frames.is_empty());
    let frames = frames
        .map(|frames| format!("The page's frames were not read. Extract them by their URLs: {}", frames.join(" ")));
    Parsed {
        is_shell: head.has_scripts
            && (chars < SHORT_PAGE_CHARS || is_unfilled || needs_scripts || head.has_waiting_parts),
        is_placeholder: chars == 0
            || is_unfilled && chars < SHORT_PAGE_CHARS / 2
            || needs_scripts && chars < SHORT_PAGE_CHARS * 2,
        is_unfinished: is_unfilled,
        is_challenge: tree[0].chars < LONG_PAGE_CHARS
            && CHALLENGE_TITLES.contains(&title.split(['|', '!', '.', '?', '…']).next().unwrap_or_default().trim()),
        refresh: head.refresh.clone().filter(|_| chars < SHORT_PAGE_CHARS * 2),
        notes: frames.into_iter().collect(),
        ..Parsed::default()
    }
}
