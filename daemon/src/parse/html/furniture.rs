//! Telling a page's furniture by its tags, its roles and the words that authors commonly use in class names.

use std::collections::HashMap;

use super::tree::{Id, Node, Role, Tree};

// A word ending in `*` matches any ending.
const CHROME_WORDS: &str = "navbar breadcrumb* masthead skip cookie cookiebar consent gdpr modal popup* lightbox \
    ad ads advert* adsense adsbygoogle adslot dfp newsletter* headerlink editsection noprint nocontent";
/// Chrome at the page's edge, but inside the content they may hold a price or a signature.
const EDGE_WORDS: &str = "sidebar* footer*";
const SUSPECT_WORDS: &str = "nav navigation menu* submenu toolbar cookies overlay tooltip dropdown sponsor* promo promos \
    promoted share* sharing social* subscribe* subscription signup login paywall related* recommend* recirc* trending \
    popular pagination pager";
const TRIMMING_WORDS: &str = "comment comments commentlist respond reply disqus* byline* author* bio dateline timestamp \
    date published meta metadata postmeta tags taglist topics categories caption* credit credits copyright \
    gallery slideshow carousel teaser* widget rail aside cta follow likes rating disclaimer disclosure \
    readmore prev previous next latest more print toc btn button";
/// These turn the next word into a remark on the page: `has-sidebar`, `tag-social`.
const QUALIFIERS: &[&str] =
    &["has", "with", "no", "not", "non", "is", "tag", "category", "without", "enable", "enabled", "show"];
const SPOKEN_ONLY_CLASSES: &[&str] = &["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"];
const LINE_NUMBER_CLASSES: &[&str] = &["linenos", "lineno", "gutter", "rouge-gutter", "line-number", "blob-num"];
/// A longer row lays a page out.
const LONGEST_DATA_ROW: u32 = 600;

pub fn mark(tree: &mut Tree) {
    let vocabularies = [Role::Chrome, Role::Suspect].map(Vocabulary::new);
    // Where the code, the table row and the content landmark that we are in end.
    let (mut code_end, mut row_end, mut landmark_end) = (0, 0, 0);
    for id in tree.all(0).skip(1) {
        let (node, end) = (&tree[id], tree.all(id).end);
        let is_in_landmark = id < landmark_end;
        match node.tag() {
            "" | "body" => continue,
            "pre" | "code" => code_end = code_end.max(end),
            "tr" if node.chars < LONGEST_DATA_ROW && !node.is_linked_over(80) => row_end = row_end.max(end),
            "article" | "main" | "section" | "blockquote" => landmark_end = landmark_end.max(end),
            _ if node.attribute("role") == "main" => landmark_end = landmark_end.max(end),
            _ => {}
        }
        let is_line_number = (id < code_end || node.tag() == "td") && node.has_class(LINE_NUMBER_CLASSES);
        if is_line_number {
            tree.drop_node(id);
        } else if id >= code_end {
            // In code and in data, names such as `comment` and `date` describe the content.
            let by_name =
                || if id < row_end { Role::Content } else { vocabularies[usize::from(is_in_landmark)].judge(node) };
            tree[id].role = by_meaning(tree, id, is_in_landmark).unwrap_or_else(by_name);
        }
    }
}

fn by_meaning(tree: &Tree, id: Id, is_in_landmark: bool) -> Option<Role> {
    let node = &tree[id];
    // `hidden md:block` is hidden only on a phone.
    let is_hidden = node.has_class(&["hidden"]) && !node.attribute("class").contains(':')
        || node.attribute("aria-hidden") == "true";
    let is_its_heading =
        |outer: Id| (tree[outer].is_heading() || tree[outer].tag() == "dt") && tree[outer].chars < node.chars + 4;
    Some(match (node.tag(), node.attribute("role")) {
        ("main", _) | (_, "main" | "tabpanel" | "note" | "doc-footnote") => Role::Content,
        _ if node.attribute("itemprop").contains("articleBody") => Role::Content,
        ("nav" | "dialog", _)
        | (
            _,
            "navigation" | "banner" | "contentinfo" | "search" | "menu" | "menubar" | "dialog" | "alertdialog"
            | "toolbar",
        ) => Role::Chrome,
        _ if is_hidden => Role::Chrome,
        // An accordion's heading is a button.
        ("button", _) if !tree.line(id).take(3).any(is_its_heading) => Role::Chrome,
        ("header" | "footer" | "aside", _) if !is_in_landmark => Role::Chrome,
        ("aside", _) | (_, "complementary") => Role::Suspect,
        ("header" | "footer" | "figcaption" | "form", _) => Role::Trimming,
        _ if node.has_class(SPOKEN_ONLY_CLASSES) => Role::Suspect,
        _ => return None,
    })
}

struct Vocabulary {
    whole: HashMap<&'static str, Role>,
    stems: Vec<(&'static str, Role)>,
}

impl Vocabulary {
    fn new(edge: Role) -> Self {
        let listed = |words: &'static str, role| words.split_whitespace().map(move |word| (word, role));
        let lists = [
            (CHROME_WORDS, Role::Chrome),
            (EDGE_WORDS, edge),
            (SUSPECT_WORDS, Role::Suspect),
            (TRIMMING_WORDS, Role::Trimming),
        ];
        let all = || lists.into_iter().flat_map(|(words, role)| listed(words, role));
        Self {
            whole: all().collect(),
            stems: all().filter_map(|(word, role)| Some((word.strip_suffix('*')?, role))).collect(),
        }
    }

    fn judge(&self, node: &Node) -> Role {
        // A section's id is made from its heading, and so speaks of its subject.
        let class = node.attribute("class");
        let id = if matches!(node.tag(), "div" | "ul" | "ol" | "td" | "table") && class != "section" {
            node.attribute("id")
        } else {
            ""
        };
        let names =
            class.split_ascii_whitespace().chain([id, node.attribute("itemprop")]).filter(|name| !name.is_empty());
        let mut role = Role::Content;
        for name in names.filter(|name| !name.contains([':', '['])) {
            let words = words_of(name);
            for word in words.split(' ').take_while(|word| !QUALIFIERS.contains(word)) {
                let by_stem = || self.stems.iter().find(|(stem, _)| word.starts_with(stem)).map(|(_, role)| role);
                role = self.whole.get(word).or_else(by_stem).copied().filter(|found| *found > role).unwrap_or(role);
            }
        }
        role
    }
}

/// `postMeta_2` becomes `post meta  `.
fn words_of(name: &str) -> String {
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
