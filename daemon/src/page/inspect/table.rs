//! A table or grid as rows of data.

use hermes_proto::{Code, ElementRef, Failure};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::read_element;
use crate::page::{call::Page, input::element::Element};

/// What `tableCells` in `tables.js` found.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cells {
    rows: Vec<Vec<String>>,
    header_count: usize,
    /// It is a grid that says that it has more than it draws.
    is_partial: bool,
}

/// Each row is an object by the columns' headers, or a list if the table has none.
pub async fn rows(page: &Page, name: ElementRef, accepts_part: bool) -> Result<Vec<Value>, Failure> {
    let table = Element::resolve(page, name).await?;
    let Cells { mut rows, header_count, is_partial } =
        table.attempt("tableCells", json!([table.number_in_frame]), "Nothing was read.").await?;
    if is_partial {
        let (swept, is_whole) = read_element::sweep_cells(page, &table).await?;
        if (!is_whole || swept.is_empty()) && !accepts_part {
            let error = "The grid has more rows than scrolling showed. To take those, as for a grid with pages, pass \
                         {partial: true}.";
            return Err(Failure::new(Code::LimitExceeded, error));
        }
        if !swept.is_empty() {
            rows = swept;
        }
    }
    let body = rows.split_off(header_count.min(rows.len()));
    if rows.is_empty() {
        return Ok(body.into_iter().map(Value::from).collect());
    }
    let keys = keys_of(&rows, body.iter().chain(&rows).map(Vec::len).max().unwrap_or_default());
    let object = |row: Vec<String>| {
        let cells = row.into_iter().chain(std::iter::repeat(String::new())).map(Value::from);
        keys.iter().cloned().zip(cells).collect::<Map<_, _>>().into()
    };
    Ok(body.into_iter().map(object).collect())
}

/// A column under several headers has them all. One with none, or with an earlier column's, gets its number too.
fn keys_of(headers: &[Vec<String>], width: usize) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for column in 0..width {
        let mut parts: Vec<&str> =
            headers.iter().filter_map(|row| row.get(column)).map(|text| text.trim_matches(['☐', '☑', ' '])).collect();
        parts.dedup();
        parts.retain(|part| !part.is_empty());
        let key = parts.join(" ");
        keys.push(if key.is_empty() || keys.contains(&key) {
            format!("{key} {}", column + 1).trim().into()
        } else {
            key
        });
    }
    keys
}
