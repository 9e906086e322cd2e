//! Writes data tables as Markdown. A table that is used only for layout is written as the blocks inside it.

use super::{
    markdown::Writer,
    tree::{Id, Tree},
};

/// Limits how much `colspan` and `rowspan` can grow the output, since each spanned cell is written out.
const MAX_COLUMNS: usize = 64;
const MAX_REPEATED_CELL_BYTES: usize = 200;
const MAX_HEADERLESS_CELL_CHARS: u32 = 400;

pub fn holds_data(tree: &Tree, table: Id) -> bool {
    let rows = rows(tree, table);
    let cells: Vec<Id> = rows.iter().flat_map(|row| cells(tree, *row)).collect();
    let is_wide = rows.iter().any(|row| self::cells(tree, *row).filter(|cell| tree[*cell].chars > 0).count() > 1);
    let has_headers = cells.iter().any(|cell| tree[*cell].tag() == "th");
    let is_a_column =
        |cell: &Id| tree[*cell].chars > MAX_HEADERLESS_CELL_CHARS || tree.has(*cell, &["pre", "h1", "h2", "h3"]);
    is_wide
        && !matches!(tree[table].attribute("role"), "presentation" | "none")
        && !cells.iter().any(|cell| tree.has(*cell, &["table"]))
        && (has_headers || !cells.iter().any(is_a_column))
}

pub fn write(writer: &Writer, table: Id) -> String {
    // Each row is kept as text, with its number of cells.
    let (tree, mut lines) = (writer.tree, Vec::<(String, usize)>::new());
    // For each column, the text of a cell that spans down from above, and how many more rows it covers.
    let mut rowspans = vec![(String::new(), 0); MAX_COLUMNS];
    let rows = rows(tree, table);
    for row in &rows {
        let (mut line, mut cells) = (Vec::new(), cells(tree, *row));
        loop {
            if let Some((text, left @ 1..)) = rowspans.get_mut(line.len()) {
                *left -= 1;
                line.push(text.clone());
                continue;
            }
            let Some(cell) = cells.next() else { break };
            let span = |name| tree[cell].attribute(name).trim().parse::<usize>().unwrap_or(1).max(1);
            let mut text = writer.cell(cell).replace('|', "\\|");
            for _ in 0..span("colspan").min(MAX_COLUMNS.saturating_sub(line.len())).max(1) {
                if let Some(slot) = rowspans.get_mut(line.len()) {
                    let is_repeated = span("rowspan") > 1 && text.len() <= MAX_REPEATED_CELL_BYTES;
                    *slot = (if is_repeated { text.clone() } else { String::new() }, span("rowspan") - 1);
                }
                line.push(std::mem::take(&mut text));
            }
        }
        lines.extend(
            line.iter().any(|cell| !cell.is_empty()).then(|| (format!("| {} |", line.join(" | ")), line.len())),
        );
    }
    let width = lines.iter().map(|(_, cells)| *cells).max().unwrap_or_default();
    // Markdown requires a header row. If the table has none, write an empty one so that data is not mistaken for it.
    let is_header = |row: &Id| {
        let is_in_head = tree.parent(*row).is_some_and(|group| tree[group].tag() == "thead");
        is_in_head || cells(tree, *row).all(|cell| tree[cell].tag() == "th" || tree[cell].chars == 0)
    };
    let has_header = rows.iter().find(|row| tree[**row].chars > 0).is_some_and(is_header);
    let mut lines = lines.into_iter();
    let (header, cells) = has_header.then(|| lines.next()).flatten().unwrap_or(("|".into(), 0));
    let caption = tree.children(table).find(|child| tree[*child].tag() == "caption");
    let caption = caption.map_or(String::new(), |caption| writer.cell(caption) + "\n\n");
    let head = format!("{caption}{header}{}\n|{}", "  |".repeat(width - cells), " --- |".repeat(width));
    lines.fold(head, |text, (line, _)| text + "\n" + &line)
}

fn rows(tree: &Tree, table: Id) -> Vec<Id> {
    tree.children(table).flat_map(|group| tree.children(group)).filter(|row| tree[*row].tag() == "tr").collect()
}

fn cells(tree: &Tree, row: Id) -> impl Iterator<Item = Id> {
    tree.children(row).filter(|cell| matches!(tree[*cell].tag(), "td" | "th"))
}
