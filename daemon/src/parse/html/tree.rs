//! The visible part of a document as one list in reading order, in which a subtree is a range.

use std::ops::{Index, IndexMut, Range};

use scraper::{ElementRef, Html, node::Element};

/// Elements deeper than this are flattened into their text, which bounds every recursion over the tree.
const MAX_DEPTH: usize = 200;
/// An element's names are read again for each block inside it, so only their start counts.
const MAX_NAME_BYTES: usize = 1000;
const MIN_HIDDEN_PAGE_CHARS: u32 = 1000;

pub type Id = usize;

#[derive(Clone)]
pub struct Tree<'a>(Vec<Node<'a>>);

#[derive(Clone)]
pub struct Node<'a> {
    source: &'a scraper::Node,
    parent: u32,
    end: u32,
    /// The number of non-space characters in the subtree. CJK characters count double, since those scripts need fewer.
    pub chars: u32,
    pub link_chars: u32,
    pub role: Role,
    pub is_dropped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Content,
    /// Dropped from an article, but content on other pages: comments, bylines, captions.
    Ancillary,
    /// Named like navigation, and treated as such if it consists of links. A restaurant's menu, for example, is kept.
    MaybeNavigation,
    /// Named as something offered beside the content: sharing, promotions, related pages.
    Aside,
    /// Never content: navigation and banner landmarks, adverts, consent banners.
    Boilerplate,
}

impl<'a> Tree<'a> {
    /// Node 0 is the root element. Some pages hide their content until a script has run. If one hidden element is
    /// clearly the page, it is included, and the second value is true.
    pub fn of(document: &'a Html, has_scripts: bool) -> (Self, bool) {
        let mut hidden = Vec::new();
        let tree = Self::under(document.root_element(), None, &mut hidden);
        let is_the_page = |element: &ElementRef| {
            let inner = Tree::under(*element, None, &mut Vec::new());
            inner[0].chars > MIN_HIDDEN_PAGE_CHARS.max(tree[0].chars * 4) && inner.has(0, &["h1", "main", "article"])
        };
        match hidden.into_iter().filter(|_| has_scripts || tree[0].chars == 0).find(is_the_page) {
            Some(page) => (Self::under(document.root_element(), Some(page), &mut Vec::new()), true),
            None => (tree, false),
        }
    }

    /// Adds to `hidden` each `div` that it leaves out.
    fn under(root: ElementRef<'a>, revealed: Option<ElementRef>, hidden: &mut Vec<ElementRef<'a>>) -> Self {
        let (mut nodes, mut pending) = (Vec::<Node>::new(), vec![(*root, 0, 0)]);
        while let Some((source, parent, depth)) = pending.pop() {
            pending.extend(source.next_sibling().filter(|_| depth > 0).map(|next| (next, parent, depth)));
            let (element, text) = (source.value().as_element(), source.value().as_text().map_or("", |text| text));
            let (place, is_revealed) = (ElementRef::wrap(source), revealed.is_some_and(|it| it.id() == source.id()));
            if depth > 0 && !is_revealed && element.map_or(text.is_empty(), |element| is_invisible(element, place)) {
                hidden.extend(place.filter(|place| place.value().name() == "div"));
                continue;
            }
            let is_listed = element.is_none() || depth < MAX_DEPTH;
            pending.extend(
                source
                    .first_child()
                    .filter(|_| element.is_none_or(|element| element.name() != "svg"))
                    .map(|child| (child, if is_listed { nodes.len() as u32 } else { parent }, depth + 1)),
            );
            if is_listed {
                let (end, chars) = (nodes.len() as u32 + 1, text.chars().map(weight).sum());
                nodes.push(Node {
                    source: source.value(),
                    parent,
                    end,
                    chars,
                    link_chars: 0,
                    role: Role::Content,
                    is_dropped: false,
                });
            }
        }
        nodes.shrink_to_fit();
        for id in (1..nodes.len()).rev() {
            if nodes[id].is_link() {
                nodes[id].link_chars = nodes[id].chars;
            }
            let Node { parent, end, chars, link_chars, .. } = nodes[id];
            let parent = &mut nodes[parent as usize];
            (parent.end, parent.chars, parent.link_chars) =
                (parent.end.max(end), parent.chars + chars, parent.link_chars + link_chars);
        }
        Self(nodes)
    }

    /// The node and its descendants.
    pub fn subtree(&self, id: Id) -> Range<Id> {
        id..self[id].end as Id
    }

    /// Like `subtree`, but skips the nodes that have been dropped.
    pub fn kept(&self, id: Id) -> impl Iterator<Item = Id> {
        let (mut next, end) = (id, self.subtree(id).end);
        std::iter::from_fn(move || {
            while next < end && self[next].is_dropped {
                next = self.subtree(next).end;
            }
            next += 1;
            (next <= end).then_some(next - 1)
        })
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        let end = self.subtree(id).end;
        let within = move |child: Id| (child < end).then_some(child);
        std::iter::successors(within(id + 1), move |child| within(self.subtree(*child).end))
            .filter(|child| !self[*child].is_dropped)
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        (id > 0).then(|| self[id].parent as Id)
    }

    /// The node, then its parent, and so on.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| self.parent(*id))
    }

    pub fn has(&self, id: Id, tags: &[&str]) -> bool {
        self.kept(id).any(|inner| tags.contains(&self[inner].tag()))
    }

    pub fn text(&self, id: Id) -> String {
        let text: String =
            self.kept(id).map(|id| if self[id].tag() == "br" { " " } else { self[id].own_text() }).collect();
        hermes_proto::text::squash(&text)
    }

    pub fn kept_chars(&self, id: Id) -> u32 {
        self.kept(id).filter(|id| self[*id].is_text()).map(|id| self[id].chars).sum()
    }

    /// Drops the node, and subtracts its text from its ancestors' counts.
    pub fn drop_node(&mut self, id: Id) {
        let Node { chars, link_chars, .. } = self[id];
        self[id].is_dropped = true;
        let mut step = id;
        while let Some(parent) = self.parent(step).filter(|parent| !self[*parent].is_dropped) {
            self[parent].chars = self[parent].chars.saturating_sub(chars);
            self[parent].link_chars = self[parent].link_chars.saturating_sub(link_chars).min(self[parent].chars);
            step = parent;
        }
    }

    /// Drops the descendants that `is_unwanted` picks, outermost first.
    pub fn prune(&mut self, root: Id, is_unwanted: impl Fn(&Self, Id) -> bool) {
        let mut id = root + 1;
        while id < self.subtree(root).end {
            if !self[id].is_dropped && is_unwanted(self, id) {
                self.drop_node(id);
            }
            id = if self[id].is_dropped { self.subtree(id).end } else { id + 1 };
        }
    }

    /// Takes back every drop, but not its effect on the counts.
    pub fn restored(mut self) -> Self {
        self.0.iter_mut().for_each(|node| node.is_dropped = false);
        self
    }
}

impl<'a> Node<'a> {
    pub fn is_text(&self) -> bool {
        self.source.is_text()
    }

    /// The text of a text node. Empty for an element.
    pub fn own_text(&self) -> &'a str {
        self.source.as_text().map_or("", |text| text)
    }

    pub fn tag(&self) -> &'a str {
        self.source.as_element().map_or("", Element::name)
    }

    /// The attribute's value, or an empty string if it is missing.
    pub fn attribute(&self, name: &str) -> &'a str {
        self.source.as_element().and_then(|element| attribute(element, name)).unwrap_or_default()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.source.as_element().and_then(|element| attribute(element, name)).is_some()
    }

    pub fn is_main(&self) -> bool {
        self.tag() == "main" || self.attribute("role") == "main"
    }

    pub fn is_panel(&self) -> bool {
        self.source.as_element().is_some_and(is_panel)
    }

    pub fn has_class(&self, wanted: &[&str]) -> bool {
        self.attribute("class").split_ascii_whitespace().any(|class| wanted.contains(&class))
    }

    /// Whether the node's class or id contains one of these lower-case words.
    pub fn is_named(&self, words: &[&str]) -> bool {
        let names = [self.attribute("class"), self.attribute("id")].map(str::to_lowercase);
        words.iter().any(|word| names.iter().any(|name| name.contains(word)))
    }

    pub fn is_link(&self) -> bool {
        self.tag() == "a" && !self.attribute("href").is_empty()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.tag(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
    }

    pub fn is_block(&self) -> bool {
        const BLOCKS: &[&str] = &[
            "div",
            "p",
            "li",
            "td",
            "tr",
            "th",
            "ul",
            "ol",
            "dl",
            "dt",
            "dd",
            "pre",
            "address",
            "article",
            "aside",
            "blockquote",
            "body",
            "caption",
            "center",
            "details",
            "dialog",
            "fieldset",
            "figcaption",
            "figure",
            "footer",
            "form",
            "header",
            "hgroup",
            "hr",
            "html",
            "legend",
            "main",
            "menu",
            "nav",
            "section",
            "summary",
            "table",
            "tbody",
            "tfoot",
            "thead",
        ];
        !self.is_text() && (BLOCKS.contains(&self.tag()) || self.is_heading())
    }

    pub fn plain_chars(&self) -> u32 {
        self.chars - self.link_chars
    }

    /// Whether more than `percent` of the node's text is in links.
    pub fn is_linked_over(&self, percent: u64) -> bool {
        u64::from(self.link_chars) * 100 > u64::from(self.chars) * percent
    }
}

impl<'a> Index<Id> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, id: Id) -> &Node<'a> {
        &self.0[id]
    }
}

impl IndexMut<Id> for Tree<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.0[id]
    }
}

fn attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    let value = element.attrs().find(|(key, _)| *key == name)?.1;
    Some(if matches!(name, "class" | "id") { &value[..value.floor_char_boundary(MAX_NAME_BYTES)] } else { value })
}

fn weight(character: char) -> u32 {
    match character {
        _ if character.is_whitespace() => 0,
        '\u{2e80}'..='\u{d7ff}' => 2,
        _ => 1,
    }
}

/// Whether this is a tab or accordion panel, which counts as visible because one click reveals it.
fn is_panel(element: &Element) -> bool {
    let class = attribute(element, "class").unwrap_or_default().to_lowercase();
    let is_named_so = ["accordion", "tab-pane", "tab-content", "tabs-panel", "faq", "collaps"]
        .iter()
        .any(|name| class.contains(name));
    (is_named_so || matches!(attribute(element, "role"), Some("tabpanel" | "region")))
        && matches!(element.name(), "div" | "section" | "dd")
}

/// React sends a page's late parts in hidden elements, for a script to move into place.
pub fn is_streamed_part(element: &Element) -> bool {
    attribute(element, "hidden").is_some() && attribute(element, "id").is_some_and(|id| id.starts_with("S:"))
}

fn is_invisible(element: &Element, place: Option<ElementRef>) -> bool {
    const NEVER_TEXT: &[&str] = &[
        "head", "title", "style", "noscript", "template", "iframe", "object", "embed", "canvas", "video", "audio",
        "map", "datalist", "textarea", "rp", "noframes",
    ];
    let is_hidden_by_style = |style: &str| {
        let style = style.replace(' ', "").to_lowercase();
        style.contains("display:none") || style.contains("visibility:hidden")
    };
    let is_hidden = attribute(element, "hidden").is_some_and(|how| how != "until-found") && !is_streamed_part(element)
        || attribute(element, "style").is_some_and(is_hidden_by_style);
    // Sites that show a formula as an image hide its MathML, which we want to keep.
    let holds_math =
        || place.and_then(|place| place.child_elements().next()).is_some_and(|child| child.value().name() == "math");
    match (element.name(), attribute(element, "type").unwrap_or_default()) {
        (name, _) if NEVER_TEXT.contains(&name) => true,
        ("script", kind) => !kind.starts_with("math/tex"),
        // The only inputs that are kept are disabled checkboxes, which is how task lists are rendered.
        ("input", kind) => kind != "checkbox" || attribute(element, "disabled").is_none(),
        // A hidden `body` is kept, because pages hide it only until their script has run.
        (name, _) => is_hidden && name != "body" && !is_panel(element) && !holds_math(),
    }
}
