//! Writing the kept nodes as Markdown.

use url::Url;

use super::{
    code, table,
    tree::{Id, Tree},
};

/// Deeper lists and quotes are not indented further, so that nesting cannot multiply the size.
const MAX_NESTING: usize = 10;
/// Lazy loaders keep a placeholder in `src`.
const IMAGE_SOURCES: &[&str] = &["data-src", "data-lazy-src", "data-original", "src"];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    Space,
    Line,
    Paragraph,
}

/// What the text being written stands in.
#[derive(Clone, Copy, Default)]
pub struct Within {
    /// A heading, a link or a table's cell, which must stay on one line.
    pub line: bool,
    link: bool,
    strong: bool,
    emphasis: bool,
    nesting: usize,
}

pub struct Writer<'a> {
    pub tree: &'a Tree<'a>,
    base: &'a Url,
    within: Within,
    text: String,
    /// What was owed before the first word, and what is owed after the last.
    leading: Gap,
    trailing: Gap,
}

pub fn write(tree: &Tree, root: Id, base: &Url) -> String {
    let (leading, trailing) = (Gap::None, Gap::None);
    let mut writer = Writer { tree, base, within: Within::default(), text: String::new(), leading, trailing };
    writer.node(root);
    writer.text
}

impl Writer<'_> {
    /// The node's children, on one line.
    pub fn line_of(&self, id: Id) -> String {
        self.apart(id, Within { line: true, ..self.within }).text
    }

    fn node(&mut self, id: Id) {
        let (tree, within) = (self.tree, self.within);
        let node = &tree[id];
        match node.tag() {
            "" => self.words(node.own_text()),
            "br" => self.gap(if self.trailing >= Gap::Line { Gap::Paragraph } else { Gap::Line }),
            "img" => self.image(id),
            "math" => self.put(&code::formula(tree, id)),
            "a" if node.is_link() && !within.link => self.link(id),
            "b" | "strong" if !within.strong => self.wrap(id, Within { strong: true, ..within }, "**", "**"),
            "i" | "em" if !within.emphasis => self.wrap(id, Within { emphasis: true, ..within }, "*", "*"),
            "del" | "s" | "strike" => self.wrap(id, within, "~~", "~~"),
            "sup" if node.link_chars == 0 && tree.text(id).trim_start_matches(['-', '−']).parse::<u32>().is_ok() => {
                self.wrap(id, within, "^", "")
            }
            "code" | "kbd" | "samp" | "tt" if !tree.has(id, &["pre", "a"]) => self.code_span(id),
            "pre" if within.line => self.code_span(id),
            _ if !node.is_block() => self.children(id),
            _ if within.line => self.spaced(Gap::Space, |writer| writer.children(id)),
            "pre" => self.block(&code::fenced(tree, id)),
            "hr" => self.gap(Gap::Paragraph),
            "table" if table::holds_data(tree, id) => self.block(&table::write(self, id)),
            "ul" | "ol" | "menu" if within.nesting < MAX_NESTING => self.list(id),
            "blockquote" if within.nesting < MAX_NESTING => {
                let quoted = self.apart(id, Within { nesting: within.nesting + 1, ..within }).text;
                self.block(&indent(&quoted, "> ", "> "));
            }
            tag if node.is_heading() => {
                let level = "#".repeat(usize::from(tag.as_bytes()[1] - b'0'));
                let words = self.apart(id, Within { line: true, strong: true, ..within }).text;
                self.block(&indent(&words, &format!("{level} "), ""));
            }
            _ => self.spaced(Gap::Paragraph, |writer| writer.children(id)),
        }
    }

    fn children(&mut self, id: Id) {
        let (tree, mut previous) = (self.tree, None::<Id>);
        for child in tree.children(id) {
            // Style sheets set labels and values apart with no space between their tags, but tokens of one word touch too.
            let is_field = |id: Id| matches!(tree[id].tag(), "a" | "time" | "label" | "button");
            if previous.is_some_and(|previous| {
                !tree[previous].is_text()
                    && !tree[child].is_text()
                    && (is_field(previous) || is_field(child))
                    && self.text.ends_with(|last: char| last.is_alphanumeric() || last == ')')
                    && tree.text(child).starts_with(char::is_alphanumeric)
            }) {
                self.gap(Gap::Space);
            }
            self.node(child);
            previous = Some(child);
        }
    }

    fn apart(&self, id: Id, within: Within) -> Self {
        let mut writer = self.blank(within);
        writer.children(id);
        writer
    }

    fn blank(&self, within: Within) -> Self {
        Self { within, text: String::new(), leading: Gap::None, trailing: Gap::None, ..*self }
    }

    fn list(&mut self, id: Id) {
        let (tree, within) = (self.tree, Within { nesting: self.within.nesting + 1, ..self.within });
        let (mut items, mut number) = (Vec::new(), tree[id].attribute("start").parse::<i32>().map_or(1, i64::from));
        for child in tree.children(id) {
            let mut item = self.blank(within);
            item.node(child);
            let marker = match (tree[id].tag(), tree[child].tag()) {
                _ if item.text.is_empty() => continue,
                (_, "ul" | "ol") => "  ".into(),
                ("ol", _) => {
                    number += 1;
                    format!("{}. ", number - 1)
                }
                _ => "- ".into(),
            };
            items.push(indent(&item.text, &marker, &" ".repeat(marker.len())));
        }
        let is_nested = tree.parent(id).is_some_and(|parent| tree[parent].tag() == "li");
        if is_nested {
            self.trailing = Gap::Line;
            self.put(&items.join("\n"));
            self.gap(Gap::Paragraph);
        } else {
            self.block(&items.join("\n"));
        }
    }

    fn link(&mut self, id: Id) {
        let (tree, within) = (self.tree, Within { link: true, ..self.within });
        let href = tree[id].attribute("href").trim();
        let is_in_heading = tree.line(id).take(3).any(|outer| tree[outer].is_heading());
        match self.absolute(href) {
            // The mark that links a heading to itself.
            _ if href.starts_with('#')
                && !tree.text(id).contains(char::is_alphanumeric)
                && !tree.has(id, &["img", "code"]) => {}
            Some(url) if !(href.starts_with('#') && is_in_heading) && tree[id].chars < 500 => {
                let is_card = tree.kept(id).any(|inner| tree[inner].is_block());
                let gap = if is_card { Gap::Paragraph } else { Gap::None };
                self.spaced(gap, |writer| writer.wrap(id, Within { line: true, ..within }, "[", &format!("]({url})")));
            }
            _ => self.children(id),
        }
    }

    fn image(&mut self, id: Id) {
        let node = &self.tree[id];
        let is_speck =
            ["width", "height"].iter().any(|side| node.attribute(side).parse().is_ok_and(|pixels: u32| pixels <= 2));
        let words = self.caption(id).unwrap_or_else(|| node.attribute("alt").into());
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ").replace('[', "(").replace(']', ")");
        let source = IMAGE_SOURCES.iter().map(|name| node.attribute(name).trim()).find(|source| !source.is_empty());
        match source.map(|source| (source.starts_with("data:"), self.absolute(source))) {
            _ if is_speck => {}
            Some((true, _)) if words.is_empty() => self.put("[IMAGE]"),
            Some((true, _)) => self.put(&format!("[IMAGE: {words}]")),
            Some((_, Some(url))) => self.put(&format!("![{words}]({url})")),
            _ => {}
        }
    }

    /// A caption that was taken out of a story's text stays with its picture.
    fn caption(&self, image: Id) -> Option<String> {
        let tree = self.tree;
        let figure = tree.line(image).take(5).find(|outer| tree[*outer].tag() == "figure")?;
        let caption =
            tree.all(figure).take(100).find(|inner| tree[*inner].tag() == "figcaption" && tree[*inner].is_dropped)?;
        Some(tree.all(caption).map(|id| tree[id].own_text()).collect::<String>())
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
        let inner = self.apart(id, Within { line: true, ..self.within });
        self.gap(inner.leading);
        self.put(&code::span(&self.tree.text(id)));
        self.gap(inner.trailing);
    }

    /// Markers cannot span paragraphs, so those go without.
    fn wrap(&mut self, id: Id, within: Within, open: &str, close: &str) {
        let inner = self.apart(id, within);
        self.gap(inner.leading);
        match inner.text.as_str() {
            text if text.is_empty() || text.contains('\n') => self.put(text),
            text if open.starts_with('*') && !text.contains(char::is_alphanumeric) => self.put(text),
            text if open == close
                && self.trailing == Gap::None
                && self.text.ends_with(close)
                && !self.text.ends_with(&format!("*{close}"))
                && !self.text.ends_with(&format!("\\{close}")) =>
            {
                self.text.truncate(self.text.len() - close.len());
                self.put(&format!("{text}{close}"));
            }
            text => self.put(&format!("{open}{text}{close}")),
        }
        self.gap(inner.trailing);
    }

    fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            // Only what would change the document's structure is escaped, since every backslash costs a token.
            let starts_line = !self.within.line && (self.text.is_empty() || self.trailing >= Gap::Line);
            let is_marker = word.starts_with("```")
                || word.starts_with("~~~")
                || !word.is_empty() && (word.trim_start_matches('#').is_empty() || word == ">");
            if starts_line && is_marker {
                self.put("\\");
            }
            if word.contains("](") { self.put(&word.replace("](", "]\\(")) } else { self.put(word) }
        }
    }

    fn block(&mut self, text: &str) {
        self.spaced(Gap::Paragraph, |writer| writer.put(text));
    }

    fn spaced(&mut self, gap: Gap, write: impl FnOnce(&mut Self)) {
        self.gap(gap);
        write(self);
        self.gap(gap);
    }

    fn gap(&mut self, gap: Gap) {
        let gap = if self.within.line && gap > Gap::Space { Gap::Space } else { gap };
        if gap > self.trailing {
            self.trailing = gap;
        }
    }

    fn put(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        match std::mem::replace(&mut self.trailing, Gap::None) {
            gap if self.text.is_empty() => self.leading = gap,
            gap => self.text.push_str(["", " ", "\n", "\n\n"][gap as usize]),
        }
        self.text.push_str(text);
    }
}

fn indent(text: &str, first: &str, rest: &str) -> String {
    let line = |(index, line): (usize, &str)| match if index == 0 { first } else { rest } {
        prefix if line.is_empty() => prefix.trim_end().into(),
        prefix => format!("{prefix}{line}"),
    };
    text.lines().enumerate().map(line).collect::<Vec<String>>().join("\n")
}
