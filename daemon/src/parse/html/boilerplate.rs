//! Marks a page's boilerplate, going by tags, ARIA roles and the words that are common in class names.

use std::collections::HashMap;

use super::tree::{Id, Node, Role, Tree};

// A word ending in `*` matches any ending.
const BOILERPLATE_WORDS: &str = "navbar breadcrumb* masthead skip cookiebar consent gdpr modal popup* lightbox \
    ad ads advert* adsense adsbygoogle adslot dfp newsletter* headerlink editsection noprint nocontent";
/// These mark boilerplate outside the main content. Inside it, the element may hold a price, a
/// signature or the page's subject.
const EDGE_WORDS: &str = "sidebar* footer* foot cookie";
const ASIDE_WORDS: &str = "sponsor* promo promos promoted share* sharing social* subscribe* signup paywall related* \
    recommend* recirc* trending pagination pager";
const MAYBE_NAVIGATION_WORDS: &str = "nav navigation menu* submenu toolbar cookies overlay tooltip dropdown subscription login \
    popular hot";
const ANCILLARY_WORDS: &str = "comment comments commentlist respond reply disqus* byline* author* bio dateline timestamp \
    date published meta metadata postmeta tags taglist topics categories caption* credit credits copyright \
    gallery slideshow carousel teaser* widget rail aside cta follow likes rating disclaimer disclosure \
    readmore prev previous next latest more print toc btn button";
/// After one of these, the rest of a class name describes the page rather than the element:
/// `has-sidebar`, `tag-social`.
const QUALIFIERS: &[&str] =
    &["has", "with", "no", "not", "non", "is", "tag", "category", "without", "enable", "enabled", "show"];
/// A class name with one of these words is kept on pages that are not articles, whatever else the name contains:
/// `ad-description`, `promo-price`.
const CONTENT_WORDS: &[&str] = &["price", "description", "details", "specs"];
const CALLOUT_WORDS: &[&str] = &["note", "warning", "caution", "callout", "admonition", "tip", "topic"];
const SCREEN_READER_CLASSES: &[&str] = &["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"];
const LINE_NUMBER_CLASSES: &[&str] = &["linenos", "lineno", "gutter", "rouge-gutter", "line-number", "blob-num"];
/// A table row with more characters than this is assumed to be page layout rather than data.
const MAX_DATA_ROW_CHARS: u32 = 600;

pub fn mark(tree: &mut Tree) {
    let vocabularies = [Role::Boilerplate, Role::MaybeNavigation].map(Vocabulary::new);
    // The ids at which the enclosing code element, data row and content landmark end.
    let (mut code_end, mut row_end, mut landmark_end) = (0, 0, 0);
    for id in tree.subtree(0).skip(1) {
        let (node, end) = (&tree[id], tree.subtree(id).end);
        let (is_in_code, is_in_landmark) = (id < code_end, id < landmark_end);
        match node.tag() {
            "" | "body" => continue,
            "pre" | "code" => code_end = code_end.max(end),
            "tr" if node.chars < MAX_DATA_ROW_CHARS && !node.is_linked_over(80) => row_end = row_end.max(end),
            tag if node.is_main() || matches!(tag, "article" | "section" | "blockquote") => {
                landmark_end = landmark_end.max(end)
            }
            _ => {}
        }
        if (is_in_code || node.tag() == "td") && node.has_class(LINE_NUMBER_CLASSES)
            || is_in_code && node.tag() == "button"
        {
            tree.drop_node(id);
        } else if id >= code_end {
            // In code, data and sentences, names such as `comment` and `date` describe the content.
            let by_name = || match id < row_end || is_in_a_sentence(tree, id) {
                true => Role::Content,
                false => vocabularies[usize::from(is_in_landmark)].classify(node),
            };
            tree[id].role = semantic_role(tree, id, is_in_landmark).unwrap_or_else(by_name);
        }
    }
}

fn semantic_role(tree: &Tree, id: Id, is_in_landmark: bool) -> Option<Role> {
    const BOILERPLATE_ROLES: &[&str] =
        &["navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "alertdialog", "toolbar"];
    let node = &tree[id];
    // `hidden md:block` is hidden only on a phone.
    let is_hidden = node.has_class(&["hidden"]) && !node.attribute("class").contains(':')
        || node.attribute("aria-hidden") == "true";
    Some(match (node.tag(), node.attribute("role")) {
        (_, "tabpanel" | "note" | "doc-footnote") => Role::Content,
        _ if node.is_main() || node.attribute("itemprop").contains("articleBody") => Role::Content,
        (tag, role) if matches!(tag, "nav" | "dialog") || BOILERPLATE_ROLES.contains(&role) => Role::Boilerplate,
        _ if is_hidden && !node.is_panel() || node.has_class(&["headerlink", "mw-editsection"]) => Role::Boilerplate,
        ("button", _) => button_role(tree, id, is_in_landmark),
        ("aside", _) if node.is_named(CALLOUT_WORDS) && is_in_landmark => Role::Content,
        ("header" | "footer" | "aside", _) if !is_in_landmark => Role::Boilerplate,
        _ if !is_in_landmark && (node.attribute("id") == "header" || node.has_class(&["site-header"])) => {
            Role::Boilerplate
        }
        ("aside", _) | (_, "complementary") => Role::MaybeNavigation,
        ("figcaption", _) if !tree.parent(id).is_some_and(|figure| tree.has(figure, &["img"])) => Role::Content,
        ("header" | "footer" | "figcaption" | "form" | "select", _) => Role::Ancillary,
        _ if node.has_class(SCREEN_READER_CLASSES) => Role::MaybeNavigation,
        _ => return None,
    })
}

/// Most buttons are only controls, but some hold content, such as an accordion's question or "Sold out".
fn button_role(tree: &Tree, id: Id, is_in_landmark: bool) -> Role {
    let node = &tree[id];
    let is_its_heading =
        |outer: Id| (tree[outer].is_heading() || tree[outer].tag() == "dt") && tree[outer].chars < node.chars + 4;
    let is_a_question = node.has_attribute("aria-expanded") && !node.has_attribute("aria-haspopup") && node.chars > 15;
    match () {
        () if tree.ancestors(id).take(3).any(is_its_heading)
            || is_in_a_sentence(tree, id) && tree.parent(id).is_some_and(|parent| tree[parent].tag() == "p") =>
        {
            Role::Content
        }
        () if is_in_landmark
            && (is_a_question || node.has_attribute("disabled") || node.attribute("role") == "radio") =>
        {
            Role::Ancillary
        }
        () => Role::Boilerplate,
    }
}

/// Whether the node is inline and directly follows text in the same paragraph or list item.
fn is_in_a_sentence(tree: &Tree, id: Id) -> bool {
    let follows_words = tree[id - 1].is_text() && tree[id - 1].chars > 1 && tree.parent(id - 1) == tree.parent(id);
    follows_words
        && !tree[id].is_block()
        && tree.parent(id).is_some_and(|parent| matches!(tree[parent].tag(), "p" | "li" | "dd"))
}

struct Vocabulary {
    whole: HashMap<&'static str, Role>,
    stems: Vec<(&'static str, Role)>,
}

impl Vocabulary {
    fn new(edge: Role) -> Self {
        let lists = [
            (BOILERPLATE_WORDS, Role::Boilerplate),
            (EDGE_WORDS, edge),
            (ASIDE_WORDS, Role::Aside),
            (MAYBE_NAVIGATION_WORDS, Role::MaybeNavigation),
            (ANCILLARY_WORDS, Role::Ancillary),
        ];
        let all = || lists.into_iter().flat_map(|(words, role)| words.split_whitespace().map(move |word| (word, role)));
        Self {
            whole: all().collect(),
            stems: all().filter_map(|(word, role)| Some((word.strip_suffix('*')?, role))).collect(),
        }
    }

    fn classify(&self, node: &Node) -> Role {
        // Ignore the id of a section, because it is generated from the heading and so describes the subject.
        let class = node.attribute("class");
        let has_own_id = matches!(node.tag(), "div" | "ul" | "ol" | "td" | "table") && class != "section";
        let names = class
            .split_ascii_whitespace()
            .chain([node.attribute("itemprop")])
            .chain(has_own_id.then(|| node.attribute("id")));
        let mut role = Role::Content;
        for words in names.filter(|name| !name.is_empty() && !name.contains([':', '['])).map(words_of) {
            let has_content_word = words.split(' ').any(|word| CONTENT_WORDS.contains(&word));
            for word in words.split(' ').take_while(|word| !QUALIFIERS.contains(word)) {
                let by_stem = || self.stems.iter().find(|(stem, _)| word.starts_with(stem)).map(|(_, role)| role);
                let Some(found) = self.whole.get(word).or_else(by_stem) else { continue };
                role = role.max(if has_content_word { Role::Ancillary } else { *found });
            }
        }
        role
    }
}

/// `postMeta_2` becomes `post meta  `.
pub fn words_of(name: &str) -> String {
    let (mut words, mut was_lower) = (String::new(), false);
    for character in name.chars() {
        if was_lower && character.is_ascii_uppercase() {
            words.push(' ');
        }
        words.push(if character.is_ascii_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
        was_lower = character.is_ascii_lowercase();
    }
    words
}
