//! JavaScript values and exceptions as text, the way a console shows them.

use serde_json::Value;

use crate::{
    cdp::events::{ExceptionDetails, PreviewProperty, RemoteObject},
    policy::Redactor,
};

const MAX_EXCEPTION_CHARS: usize = 2000;
/// The length to which the browser shortens a string inside a logged object.
const MAX_PREVIEW_CHARS: usize = 100;

pub fn exception_text(details: &ExceptionDetails, redactor: &Redactor) -> String {
    let text = details.exception.as_ref().map_or(details.text.clone(), |thrown| text_of(thrown, redactor));
    // Stack frames with no URL belong to our hooks or to the evaluated expression, and would only confuse.
    let is_ours = |line: &str| line.starts_with("    at ") && line.contains("<anonymous>:");
    redactor.clip(&text.lines().filter(|line| !is_ours(line)).collect::<Vec<_>>().join("\n"), MAX_EXCEPTION_CHARS)
}

/// Joins the arguments of a `console` call, filling in format specifiers such as `%s`.
pub fn console_text(arguments: &[RemoteObject], redactor: &Redactor) -> String {
    let Some((first, rest)) = arguments.split_first() else { return String::new() };
    let mut rest = rest.iter();
    let template = text_of(first, redactor);
    let mut pieces = template.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let takes_argument = first.r#type == "string" && piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']);
        text += &match takes_argument.then(|| rest.next()).flatten() {
            Some(_style) if piece.starts_with('c') => piece[1..].to_owned(),
            Some(argument) => text_of(argument, redactor) + &piece[1..],
            None => format!("%{piece}"),
        };
    }
    rest.fold(text, |text, argument| text + " " + &text_of(argument, redactor))
}

fn is_abridged(preview: &str) -> bool {
    preview.contains('…') && preview.encode_utf16().count() >= MAX_PREVIEW_CHARS
}

fn text_of(object: &RemoteObject, redactor: &Redactor) -> String {
    match (&object.value, &object.preview, object.subtype.as_str()) {
        (Value::String(text), ..) => text.clone(),
        (_, Some(preview), kind @ ("" | "array")) => {
            let entry = |PreviewProperty { name, r#type, value }: &PreviewProperty| {
                let value = match value.as_str() {
                    _ if r#type != "string" => value.clone(),
                    // The browser has cut out its middle, so a secret in it could no longer be recognised.
                    _ if is_abridged(value) && redactor.has_typed_secrets() => "\"…\"".into(),
                    text => Value::from(text).to_string(),
                };
                if kind == "array" { value } else { format!("{name}: {value}") }
            };
            let entries: Vec<String> =
                preview.properties.iter().map(entry).chain(preview.overflow.then(|| "…".into())).collect();
            if kind == "array" { format!("[{}]", entries.join(", ")) } else { format!("{{{}}}", entries.join(", ")) }
        }
        _ if object.r#type == "undefined" => "undefined".into(),
        (value, ..) => object.description.clone().unwrap_or_else(|| value.to_string()),
    }
}
