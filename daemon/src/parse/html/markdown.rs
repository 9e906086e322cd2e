//! Writes the kept nodes as Markdown: the block elements, and the whitespace between pieces of text.

use url::Url;

use super::{
    code, table,
    tree::{Id, Tree},
};

/// Deeper lists and quotes are not indented further, so that nesting cannot multiply the size.
const MAX_NESTING: usize = 10;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Gap {
    None,
    Space,
    Line,
    Paragraph,
}

/// The elements that enclose the text being written.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// Inside a heading, a link or a table cell, where the text must stay on one line.
    pub line: bool,
    pub cell: bool,
    pub link: bool,
    pub strong: bool,
    pub emphasis: bool,
    pub nesting: usize,
}

pub struct Writer<'a> {
    pub tree: &'a Tree<'a>,
    pub base: &'a Url,
    pub context: Context,
    pub text: String,
    /// The whitespace requested before the first word (`leading`) and after the last (`trailing`), not yet written.
    pub leading: Gap,
    pub trailing: Gap,
}

pub fn write(tree: &Tree, root: Id, base: &Url) -> String {
    let (leading, trailing) = (Gap::None, Gap::None);
    let mut writer = Writer { tree, base, context: Context::default(), text: String::new(), leading, trailing };
    writer.node(root);
    writer.text
}

impl Writer<'_> {
    pub fn cell(&self, id: Id) -> String {
        self.write_separately(id, Context { line: true, cell: true, ..self.context }).text
    }

    fn node(&mut self, id: Id) {
        let (tree, context) = (self.tree, self.context);
        let node = &tree[id];
        match node.tag() {
            "code" if !context.line && code::stands_alone(tree, id) => self.block(&code::fenced(tree, id)),
            _ if !node.is_block() => self.inline(id),
            "pre" if context.line => self.block(&code::on_one_line(tree, id)),
            _ if context.line => self.spaced(Gap::Space, |writer| writer.children(id)),
            "pre" => self.block(&code::fenced(tree, id)),
            // Write a function signature as code, so that its asterisks are not read as emphasis.
            "dt" if node.has_class(&["sig"]) => self.block(&code::span(&tree.text(id))),
            "table" if table::holds_data(tree, id) => self.block(&table::write(self, id)),
            "ul" | "ol" | "menu" if context.nesting < MAX_NESTING => self.list(id),
            "blockquote" if context.nesting < MAX_NESTING => {
                let quoted = self.write_separately(id, Context { nesting: context.nesting + 1, ..context }).text;
                self.block(&indent(&quoted, "> ", "> "));
            }
            tag if node.is_heading() => {
                let level = "#".repeat(usize::from(tag.as_bytes()[1] - b'0'));
                let words = self.write_separately(id, Context { line: true, strong: true, ..context }).text;
                self.block(&indent(&words, &format!("{level} "), ""));
            }
            _ => self.spaced(Gap::Paragraph, |writer| writer.children(id)),
        }
    }

    pub fn children(&mut self, id: Id) {
        let mut previous = None;
        for child in self.tree.children(id) {
            if previous.replace(child).is_some_and(|previous| self.needs_space_between(previous, child)) {
                self.gap(Gap::Space);
            }
            self.node(child);
        }
    }

    /// Writes the node's children into a new writer, and returns that writer.
    pub fn write_separately(&self, id: Id, context: Context) -> Self {
        let mut writer = self.blank(context);
        writer.children(id);
        writer
    }

    fn blank(&self, context: Context) -> Self {
        Self { context, text: String::new(), leading: Gap::None, trailing: Gap::None, ..*self }
    }

    fn list(&mut self, id: Id) {
        let (tree, context) = (self.tree, Context { nesting: self.context.nesting + 1, ..self.context });
        let (mut items, mut numbers) = (Vec::new(), tree[id].attribute("start").parse::<i32>().map_or(1, i64::from)..);
        for child in tree.children(id) {
            let mut item = self.blank(context);
            item.node(child);
            let marker = match (tree[id].tag(), tree[child].tag()) {
                _ if item.text.is_empty() => continue,
                (_, "ul" | "ol") => "  ".into(),
                ("ol", _) => format!("{}. ", numbers.next().unwrap_or_default()),
                _ => "- ".into(),
            };
            items.push(indent(&item.text, &marker, &" ".repeat(marker.len())));
        }
        let is_nested = tree.parent(id).is_some_and(|parent| tree[parent].tag() == "li");
        self.trailing = if is_nested { Gap::Line } else { Gap::Paragraph };
        self.put(&items.join("\n"));
        self.gap(Gap::Paragraph);
    }

    fn block(&mut self, text: &str) {
        self.spaced(Gap::Paragraph, |writer| writer.put(text));
    }

    pub fn spaced(&mut self, gap: Gap, write: impl FnOnce(&mut Self)) {
        self.gap(gap);
        write(self);
        self.gap(gap);
    }

    pub fn gap(&mut self, gap: Gap) {
        let gap = if self.context.line && gap > Gap::Space { Gap::Space } else { gap };
        if gap > self.trailing {
            self.trailing = gap;
        }
    }

    pub fn put(&mut self, text: &str) {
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
