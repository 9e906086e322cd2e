//! A page's main content as Markdown.
//!
//! `head` reads the page's metadata, `tree` flattens its visible nodes, and `boilerplate` marks what surrounds the
//! content. `rules` makes a first choice of the content, `classifier` revises it, and `markdown` writes it.
//! `placeholder` detects when something else was sent instead of the real page.

mod boilerplate;
mod classifier;
mod code;
mod head;
mod inline;
mod markdown;
mod placeholder;
mod rules;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use scraper::Html;
use url::Url;

use super::Parsed;
use head::Head;
use rules::Rules;
use tree::{Role, Tree};

/// Less text than this is not worth a note.
const MIN_NOTED_CHARS: u32 = 300;
/// A larger tree is not copied, since that could take the worker over its memory. The rules alone then choose.
const MAX_COPIED_NODES: usize = 500_000;

/// A document and what the rules make of it.
struct Page<'a> {
    head: Head,
    /// Everything that is visible, unless that is too large to copy.
    whole: Option<Tree<'a>>,
    /// How much of that is not in menus.
    readable_chars: u32,
    /// What is left of that after `rules`.
    chosen: Tree<'a>,
    rules: Rules,
}

/// With `is_whole`, the text is everything that is visible, and not only the main content.
pub fn read(html: &str, url: &Url, is_whole: bool) -> Parsed {
    with_page(html, url, |page, parsed| page.write(parsed, is_whole))
}

/// The blocks of a page and their features as JSON, for training the classifier. `None` if it does not apply there.
pub fn training_examples(html: &str, url: &Url) -> Option<serde_json::Value> {
    with_page(html, url, |page, _| classifier::examples(&page.whole?, &page.head, &page.rules))
}

/// Some sites send the whole page a second time, for clients that run no scripts. `work` is then given that one.
fn with_page<T>(html: &str, url: &Url, work: impl FnOnce(Page, Parsed) -> T) -> T {
    let document = Html::parse_document(html);
    let (page, parsed) = Page::of(&document, url);
    if !parsed.is_shell {
        return work(page, parsed);
    }
    let document = Html::parse_document(&page.head.noscript_html);
    let (other, other_parsed) = Page::of(&document, url);
    let is_longer = other.chosen_chars() > page.chosen_chars() + placeholder::SHORT_PAGE_CHARS * 3 / 2;
    match is_longer
        && !other_parsed.is_placeholder
        && !placeholder::is_script_notice(&other.chosen.text(other.rules.root))
    {
        true => work(other, Parsed { title: parsed.title, is_shell: false, ..other_parsed }),
        false => work(page, parsed),
    }
}

impl<'a> Page<'a> {
    /// The `Parsed` has no text yet.
    fn of(document: &'a Html, url: &Url) -> (Self, Parsed) {
        let mut head = Head::of(document, url);
        let (mut chosen, was_hidden) = Tree::of(document, head.has_scripts);
        head.has_waiting_parts |= was_hidden;
        boilerplate::mark(&mut chosen);
        let whole = (chosen.subtree(0).len() <= MAX_COPIED_NODES).then(|| chosen.clone());
        let readable_chars = chosen[0].chars.saturating_sub(menu_chars(&chosen));
        let rules = Rules::apply(&mut chosen, &head);
        let headline = rules.headline_text.clone().filter(|_| rules.is_article);
        let first_heading = || chosen.subtree(0).find(|id| chosen[*id].tag() == "h1").map(|id| chosen.text(id));
        let title = headline.or(Some(head.title.clone()).filter(|title| !title.is_empty())).or_else(first_heading);
        let parsed = placeholder::classify(&chosen, rules.root, &head, rules.is_article);
        (Self { head, whole, readable_chars, chosen, rules }, Parsed { title: title.unwrap_or_default(), ..parsed })
    }

    fn chosen_chars(&self) -> u32 {
        self.chosen.kept_chars(self.rules.root)
    }

    fn write(self, mut parsed: Parsed, is_whole: bool) -> Parsed {
        let Self { head, whole, readable_chars, mut chosen, rules } = self;
        if !is_whole {
            let mut root = rules.root;
            if !parsed.is_placeholder
                && let Some(whole) = &whole
                && let Some(mut revised) = classifier::select(whole, &head, &rules)
            {
                let headline = rules.headline.filter(|id| rules.is_article && !revised[*id].is_dropped);
                headline.into_iter().for_each(|id| revised.drop_node(id));
                (root, chosen) = (0, revised);
            }
            parsed.text = markdown::write(&chosen, root, &head.base);
            parsed
                .notes
                .extend(describe_loss(readable_chars, chosen.kept_chars(root)).filter(|_| !parsed.text.is_empty()));
        }
        // If everything was dropped as boilerplate, give the whole page, unless its scripts may add content.
        if is_whole || parsed.text.is_empty() && !parsed.is_shell {
            parsed.text = markdown::write(&whole.unwrap_or_else(|| chosen.restored()), 0, &head.base);
            parsed.is_placeholder = parsed.text.is_empty() || parsed.is_placeholder && parsed.is_shell;
        }
        parsed
    }
}

fn menu_chars(whole: &Tree) -> u32 {
    let (mut menu_end, mut menu_chars) = (0, 0);
    for id in whole.subtree(0).filter(|id| whole[*id].role == Role::Boilerplate && whole[*id].is_linked_over(50)) {
        if id >= menu_end && (whole[id].tag() == "nav" || !rules::has_a_price(whole, id)) {
            (menu_end, menu_chars) = (whole.subtree(id).end, menu_chars + whole[id].chars);
        }
    }
    menu_chars
}

/// A note if what was left out could be half of the content.
fn describe_loss(readable_chars: u32, kept: u32) -> Option<String> {
    let left_out = readable_chars.saturating_sub(kept);
    (left_out >= MIN_NOTED_CHARS.max(kept / 3 * 2)).then(|| {
        let percent = u64::from(left_out) * 100 / u64::from(left_out + kept);
        format!("{percent}% of the page's text was left out as not its main content. For all of it, pass whole_page.")
    })
}
