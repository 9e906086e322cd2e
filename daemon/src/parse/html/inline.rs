//! The Markdown within a line: words, emphasis, links, images and the like.

use super::{
    code,
    markdown::{Context, Gap, Writer},
    tree::Id,
};

/// The attributes that may hold an image's URL. `src` is last, because lazy loaders keep a placeholder in it.
const IMAGE_SOURCES: &[&str] = &["data-src", "data-lazy-src", "data-original", "src"];
const MAX_LINK_CHARS: u32 = 500;
const MAX_OPTIONS: usize = 30;
pub const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

impl Writer<'_> {
    pub(super) fn inline(&mut self, id: Id) {
        let (tree, context) = (self.tree, self.context);
        let node = &tree[id];
        match node.tag() {
            "" => self.words(node.own_text()),
            "br" => self.gap(if self.trailing >= Gap::Line { Gap::Paragraph } else { Gap::Line }),
            "img" => self.image(id),
            "math" | "script" => self.put(&code::formula(tree, id)),
            "a" if node.is_link() && !context.link => self.link(id),
            "b" | "strong" if !context.strong => self.wrap(id, Context { strong: true, ..context }, "**", "**"),
            "i" | "em" if !context.emphasis && node.chars > 0 => {
                self.wrap(id, Context { emphasis: true, ..context }, "*", "*")
            }
            "del" | "s" | "strike" => self.wrap(id, context, "~~", "~~"),
            "rt" => self.wrap(id, context, "(", ")"),
            "sup" if node.link_chars == 0 => self.superscript(id),
            "sub" if node.link_chars == 0 => self.subscript(id),
            "code" | "kbd" | "samp" | "tt" if !tree.has(id, &["pre", "a"]) => self.code_span(id),
            "input" => {
                self.spaced(Gap::Space, |writer| writer.put(if node.has_attribute("checked") { "[x]" } else { "[ ]" }))
            }
            "select" => {
                let options = tree.kept(id).filter(|id| tree[*id].tag() == "option" && tree[*id].chars > 0);
                let options: Vec<String> = options.map(|option| tree.text(option)).take(MAX_OPTIONS + 1).collect();
                // Longer lists are left out, since they are usually countries or years.
                if options.len() <= MAX_OPTIONS {
                    self.spaced(Gap::Space, |writer| writer.words(&options.join(" / ")));
                }
            }
            // Comparison tables often show only an icon in a cell, so use the icon's label.
            _ if node.chars == 0 && context.cell && !node.attribute("aria-label").is_empty() => {
                self.words(node.attribute("aria-label"))
            }
            _ => self.children(id),
        }
    }

    /// Whether two adjacent elements need a space between them. Labels and values are often separated only by CSS,
    /// whereas in prose a tag may split a word.
    pub(super) fn needs_space_between(&self, previous: Id, next: Id) -> bool {
        let tree = self.tree;
        let is_field = |id: Id| matches!(tree[id].tag(), "a" | "time" | "label" | "button");
        let is_laid_out =
            tree.parent(next).is_some_and(|parent| matches!(tree[parent].tag(), "div" | "li" | "td" | "dd"));
        !tree[previous].is_text()
            && !matches!(tree[next].tag(), "" | "sup" | "sub")
            && (is_laid_out || is_field(previous) || is_field(next))
            && self.text.ends_with(|last: char| last.is_alphanumeric() || "):~".contains(last))
            && tree.kept(next).map(|id| tree[id].own_text()).find(|text| !text.is_empty()).is_some_and(|text| {
                text.starts_with(|first: char| first.is_alphanumeric() || CURRENCY_SIGNS.contains(&first))
            })
    }

    fn superscript(&mut self, id: Id) {
        let raised = self.tree.text(id);
        let follows_a_price =
            self.text.trim_end_matches(|last: char| last.is_ascii_digit() || last == ',').ends_with(CURRENCY_SIGNS);
        match raised.as_str() {
            _ if follows_a_price && raised.len() == 2 && raised.parse::<u8>().is_ok() => {
                self.wrap(id, self.context, ".", "")
            }
            "st" | "nd" | "rd" | "th" | "TM" | "e" | "er" | "o" | "a" => self.children(id),
            _ if !raised.starts_with(|first: char| first.is_alphanumeric() || "-−".contains(first)) => {
                self.children(id)
            }
            _ if raised.contains([' ', '+', '/']) => self.wrap(id, self.context, "^(", ")"),
            _ => self.wrap(id, self.context, "^", ""),
        }
    }

    /// A `sub` that follows no word is only small print.
    fn subscript(&mut self, id: Id) {
        let lowered = self.tree.text(id);
        match self.trailing == Gap::None && !self.text.is_empty() && lowered.contains(char::is_alphanumeric) {
            false => self.children(id),
            true if lowered.chars().all(char::is_alphanumeric) && !self.is_followed_by_word(id) => {
                self.wrap(id, self.context, "_", "")
            }
            true => self.wrap(id, self.context, "_(", ")"),
        }
    }

    fn is_followed_by_word(&self, id: Id) -> bool {
        let next = self.tree.subtree(id).end;
        next < self.tree.subtree(0).end && self.tree[next].own_text().starts_with(char::is_alphanumeric)
    }

    fn link(&mut self, id: Id) {
        let (tree, context) = (self.tree, Context { link: true, ..self.context });
        let href = tree[id].attribute("href").trim();
        let is_in_heading = tree.ancestors(id).take(3).any(|outer| tree[outer].is_heading());
        match self.absolute(href) {
            // Skip permalink symbols, such as the `¶` that links a heading to itself.
            _ if href.starts_with('#')
                && !tree.text(id).contains(char::is_alphanumeric)
                && !tree.has(id, &["img", "code"]) => {}
            Some(url) if !(href.starts_with('#') && is_in_heading) && tree[id].chars < MAX_LINK_CHARS => {
                let is_card = tree.kept(id).any(|inner| tree[inner].is_block());
                let gap = if is_card { Gap::Paragraph } else { Gap::None };
                self.spaced(gap, |writer| {
                    writer.wrap(id, Context { line: true, ..context }, "[", &format!("]({url})"))
                });
            }
            _ => self.children(id),
        }
    }

    fn image(&mut self, id: Id) {
        let node = &self.tree[id];
        let is_tracking_pixel =
            ["width", "height"].iter().any(|side| node.attribute(side).parse().is_ok_and(|pixels: u32| pixels <= 2));
        let words = self.caption(id).unwrap_or_else(|| node.attribute("alt").into());
        let words = hermes_proto::text::squash(&words).replace('[', "(").replace(']', ")");
        let source = IMAGE_SOURCES.iter().map(|name| node.attribute(name).trim()).find(|source| !source.is_empty());
        match source.map(|source| (source.starts_with("data:"), self.absolute(source))) {
            _ if is_tracking_pixel => {}
            Some((true, _)) if words.is_empty() => self.put("[IMAGE]"),
            Some((true, _)) => self.put(&format!("[IMAGE: {words}]")),
            Some((_, Some(url))) => self.put(&format!("![{words}]({url})")),
            _ => {}
        }
    }

    /// The image's caption, if it was dropped from an article's text. It then serves as the alt text.
    fn caption(&self, image: Id) -> Option<String> {
        let tree = self.tree;
        let figure = tree.ancestors(image).take(5).find(|outer| tree[*outer].tag() == "figure")?;
        let caption = tree
            .subtree(figure)
            .take(100)
            .find(|inner| tree[*inner].tag() == "figcaption" && tree[*inner].is_dropped)?;
        Some(tree.subtree(caption).map(|id| tree[id].own_text()).collect::<String>())
            .filter(|words| !words.trim().is_empty())
    }

    fn absolute(&self, reference: &str) -> Option<String> {
        let url = self
            .base
            .join(reference)
            .ok()
            .filter(|url| ["http", "https", "mailto", "ftp", "tel"].contains(&url.scheme()))?;
        Some(url.as_str().replace('(', "%28").replace(')', "%29").replace(' ', "%20"))
    }

    fn code_span(&mut self, id: Id) {
        let inner = self.write_separately(id, Context { line: true, ..self.context });
        self.gap(inner.leading);
        self.put(&code::span(&self.tree.text(id)));
        self.gap(inner.trailing);
    }

    fn wrap(&mut self, id: Id, context: Context, open: &str, close: &str) {
        let inner = self.write_separately(id, context);
        self.gap(inner.leading);
        let (text, is_emphasis) = (inner.text.as_str(), open.starts_with('*'));
        let before = self.text.strip_suffix(close).filter(|before| !before.ends_with('*') && !before.ends_with(' '));
        // Leave the markers out if they would span lines, or would be unreadable next to an asterisk in the text.
        if text.is_empty()
            || text.contains('\n')
            || is_emphasis && (!text.contains(char::is_alphanumeric) || self.tree.text(id).contains('*'))
        {
            self.put(text);
        } else if let (Some(before), true) = (before, is_emphasis && self.trailing == Gap::None) {
            self.text.truncate(before.len());
            self.put(&format!("{text}{close}"));
        } else {
            self.put(&format!("{open}{text}{close}"));
        }
        self.gap(inner.trailing);
    }

    /// Only what would change the document's structure is escaped, since every backslash costs a token.
    fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            let starts_line = !self.context.line && (self.text.is_empty() || self.trailing >= Gap::Line);
            let is_heading_mark = !word.is_empty() && word.trim_start_matches('#').is_empty();
            if starts_line && (is_heading_mark || word == ">" || word.starts_with("```") || word.starts_with("~~~")) {
                self.put("\\");
            }
            if word.contains("](") { self.put(&word.replace("](", "]\\(")) } else { self.put(word) }
        }
    }
}
