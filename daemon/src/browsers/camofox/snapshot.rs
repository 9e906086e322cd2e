//! Converts Camofox's snapshots to our notation, and checks refs before use, since Camofox renumbers
//! them after most calls.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{inert, squash},
};
use regex::Regex;
use reqwest::Method;
use serde_json::json;

use super::Tab;

/// Camofox sends a snapshot in windows of 80,000 characters. We read at most this many.
const MAX_WINDOWS: usize = 25;

static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(\s*- '?[a-z]+(?: "(?:[^"\\]|\\.)*")?(?: \[[^\]]*\])*?) \[e(\d+)\](.*)$"#).unwrap()
});

/// All in a snapshot that is not the page's text: lines of properties such as a link's address, roles, refs and quotes.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\s*- /.*$|^\s*- '?[a-z]+:? ?"?|"?(?: \[[a-z]+(?:=\w+)?\])+'?:?|"'?:?$"#).unwrap()
});

/// What the agent was last shown.
#[derive(Default)]
pub struct LastSnapshot {
    url: String,
    /// Each ref's role and name.
    controls: BTreeMap<u64, String>,
    /// The refs whose next line is an option, as a select's is.
    selects: BTreeSet<u64>,
    /// The first ref of each frame, whose elements the server finds apart from the page's.
    frame_starts: BTreeSet<u64>,
    /// Whether the server may have renumbered the refs since this snapshot.
    pub may_be_stale: bool,
}

impl LastSnapshot {
    pub fn is_password(&self, element: ElementRef) -> bool {
        self.controls.get(&element.0).is_some_and(|control| is_password(control))
    }

    pub fn is_select(&self, element: ElementRef) -> bool {
        self.selects.contains(&element.0)
    }

    /// Camofox finds an element by its role, a part of its name, and its place among those with exactly that name. So it
    /// takes the wrong one if an earlier control has a longer name that contains this one's.
    fn shadowing(&self, element: ElementRef) -> Option<u64> {
        let parts = |control: &str| {
            let (role, name) = control.split_once('"').unwrap_or((control, ""));
            (role.trim_matches(['-', ' ', '\'']).to_owned(), name.trim_end_matches(['"', '\'']).to_owned())
        };
        let (role, name) = parts(self.controls.get(&element.0)?);
        let shadows = |(other_role, other): (String, String)| {
            other_role == role && other != name && other.to_lowercase().contains(&name.to_lowercase())
        };
        let frame_start = self.frame_starts.range(..=element.0).next_back().copied().unwrap_or_default();
        self.controls
            .range(frame_start..element.0)
            .find(|(_, control)| shadows(parts(control)))
            .map(|(number, _)| *number)
    }
}

/// Guesses from the field's name, because Camofox's snapshot does not mark password fields.
fn is_password(control: &str) -> bool {
    control.contains("textbox")
        && ["passw", "passcode", "passphrase"].iter().any(|word| control.to_lowercase().contains(word))
}

impl Tab {
    /// Returns the snapshot's text and the number of refs in it.
    pub async fn snapshot(&self) -> Result<(String, usize), Failure> {
        let (text, shown) = self.read().await?;
        let (count, mut state) = (shown.controls.len(), self.state());
        (state.url, state.last_snapshot) = (Some(shown.url.clone()), shown);
        Ok((text, count))
    }

    /// Fails unless the ref still names the element that the agent saw, because the server would act on whichever
    /// element has that number now.
    pub async fn confirm(&self, element: ElementRef) -> Result<(), Failure> {
        let (url, expected, may_be_stale) = {
            let LastSnapshot { url, controls, may_be_stale, .. } = &self.state().last_snapshot;
            (url.clone(), controls.get(&element.0).cloned(), *may_be_stale)
        };
        let fail = |code, what| Err(Failure::new(code, format!("e{} {what}. Take a new browser_snapshot.", element.0)));
        if expected.is_none() {
            return fail(Code::UnknownRef, "is not in the last snapshot");
        }
        if let Some(other) = self.state().last_snapshot.shadowing(element) {
            let error = format!(
                "Camofox would take e{other} for e{}, since it matches names in part. Nothing was done. Use \
                 browser_press or browser_console instead.",
                element.0
            );
            return Err(Failure::new(Code::Ambiguous, error));
        }
        if may_be_stale {
            let (_, now) = self.read().await?;
            // Several controls may share a role and name, so all of those must have kept their numbers.
            let same_named_refs = |controls: &BTreeMap<u64, String>| {
                controls
                    .iter()
                    .filter(|(_, control)| Some(*control) == expected.as_ref())
                    .map(|(number, _)| *number)
                    .collect::<Vec<_>>()
            };
            if now.url != url || same_named_refs(&now.controls) != same_named_refs(&self.state().last_snapshot.controls)
            {
                return fail(
                    Code::StaleRef,
                    "may name another element now, since Camofox renumbers when the page changes",
                );
            }
        }
        Ok(())
    }

    /// The page's text and its address. The agent's refs are left as they are.
    pub async fn peek(&self) -> Result<(String, String), Failure> {
        self.state().last_snapshot.may_be_stale = true;
        let (snapshot, shown) = self.read().await?;
        Ok((squash(&NOTATION.replace_all(&snapshot, " ")), shown.url))
    }

    async fn read(&self) -> Result<(String, LastSnapshot), Failure> {
        let (mut whole, mut shown, mut offset) = (String::new(), LastSnapshot::default(), 0);
        for _ in 0..MAX_WINDOWS {
            let query = if offset == 0 { json!({}) } else { json!({"offset": offset}) };
            let reply = self.on_tab(Method::GET, "snapshot", query).await?;
            let window = reply.json();
            let text = window["snapshot"].as_str().ok_or_else(|| reply.unexpected_format("Camofox"))?;
            shown.url = window["url"].as_str().unwrap_or_default().into();
            let Some(next) = window["nextOffset"].as_u64().filter(|next| *next > offset && window["hasMore"] == true)
            else {
                whole += text;
                break;
            };
            // Each window ends with a copy of the end of the page, so keep only the text up to the next offset.
            whole += &String::from_utf16_lossy(&text.encode_utf16().take((next - offset) as usize).collect::<Vec<_>>());
            offset = next;
        }
        let mut previous_ref = None;
        let line = |line: &str| {
            if line.starts_with("- iframe") {
                shown.frame_starts.extend(shown.controls.last_key_value().map(|(last, _)| last + 1));
            }
            shown.selects.extend(previous_ref.take().filter(|_| line.trim_start().starts_with("- option")));
            let Some(found) = CONTROL.captures(line) else { return inert(line).into_owned() };
            let name = found[1].split(" [").next().unwrap_or_default().trim().to_owned();
            let has_secret = is_password(&name) && found[3].contains(": ");
            previous_ref = found[2].parse().ok();
            shown.controls.extend(previous_ref.map(|number| (number, name)));
            format!("{} [ref=e{}]{}", inert(&found[1]), &found[2], inert(if has_secret { ": ***" } else { &found[3] }))
        };
        Ok((whole.lines().map(line).collect::<Vec<_>>().join("\n"), shown))
    }
}
