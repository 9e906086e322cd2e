//! Code and formulas, whose text must come through exactly.

use super::tree::{Id, Tree};

const LANGUAGE_PREFIXES: &[&str] = &["language-", "lang-", "highlight-source-", "highlight-"];

pub fn fenced(tree: &Tree, id: Id) -> String {
    let code = exact_text(tree, id);
    let fence = "`".repeat(longest_run(&code).max(2) + 1);
    if code.is_empty() { code } else { format!("{fence}{}\n{code}\n{fence}", language(tree, id).unwrap_or_default()) }
}

/// Writes a code block as inline spans joined by `<br>`, for places such as table cells that cannot hold a block.
pub fn on_one_line(tree: &Tree, id: Id) -> String {
    exact_text(tree, id).lines().map(span).collect::<Vec<_>>().join("<br>")
}

/// Whether a `code` element should be written as a block even though it is not a `pre`.
pub fn stands_alone(tree: &Tree, id: Id) -> bool {
    let is_alone =
        tree.parent(id).is_some_and(|parent| tree[parent].chars == tree[id].chars && tree[parent].tag() == "div");
    is_alone && !tree.has(id, &["pre"]) && exact_text(tree, id).contains('\n')
}

fn exact_text(tree: &Tree, id: Id) -> String {
    let mut code = String::new();
    // A block may hold the same example in two dialects, as adjacent `code` elements. Each starts a new line.
    let is_a_variant = |inner: Id| {
        tree[inner].tag() == "code"
            && tree.parent(inner) == Some(id)
            && tree[inner - 1].chars > 0
            && tree.parent(inner - 1) != Some(id)
    };
    for inner in tree.kept(id) {
        let node = &tree[inner];
        // Highlighters make each line an element, and some leave the line feed out.
        let starts_line = node.is_block() || node.has_class(&["line"]) || is_a_variant(inner);
        if node.tag() == "br" || starts_line && !code.is_empty() && !code.ends_with('\n') {
            code.push('\n');
        }
        code.push_str(node.own_text());
    }
    code.trim_start_matches('\n').trim_end().replace('\u{a0}', " ")
}

pub fn span(code: &str) -> String {
    match longest_run(code) {
        _ if code.is_empty() => String::new(),
        0 => format!("`{code}`"),
        run => format!("{0} {code} {0}", "`".repeat(run + 1)),
    }
}

/// A formula as its TeX source if the page provides that, because MathML's bare text loses the structure.
pub fn formula(tree: &Tree, id: Id) -> String {
    let annotation = tree.kept(id).find(|inner| tree[*inner].attribute("encoding") == "application/x-tex");
    match annotation.map_or(tree[id].attribute("alttext").into(), |annotation| tree.text(annotation)) {
        source if source.is_empty() && tree[id].tag() == "script" => format!("${}$", tree.text(id)),
        source if source.is_empty() => tree.text(id),
        source => format!("${}$", source.replace('\n', " ")),
    }
}

fn language<'a>(tree: &Tree<'a>, id: Id) -> Option<&'a str> {
    let near = tree.children(id).take(2).chain(tree.ancestors(id).take(3));
    let mut classes = near.flat_map(|id| tree[id].attribute("class").split_ascii_whitespace());
    let name = classes.find_map(|class| LANGUAGE_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)))?;
    let is_a_name = name.chars().all(|character| character.is_ascii_alphanumeric() || "+#-".contains(character));
    (is_a_name && !["default", "none"].contains(&name)).then_some(name)
}

fn longest_run(code: &str) -> usize {
    code.split(|character| character != '`').map(str::len).max().unwrap_or_default()
}
