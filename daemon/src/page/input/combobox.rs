//! Choosing an option of a scripted combobox, as a person would: open it or type into it, then click the option.

use hermes_proto::{Code, Failure};
use serde::Deserialize;
use serde_json::json;

use super::{
    click::click_as_step,
    element::Element,
    field::{self, Edit, PreparedField},
    keys::send_chord,
    keystrokes,
};
use crate::page::{
    call::{Page, settle},
    context::after_input,
    js::Obstacle,
};

const NOTHING_CHOSEN: &str = "Nothing was chosen.";

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Search {
    Found { id: u64, label: String, is_selected: bool },
    Missing { offered: String, count: usize, is_open: bool },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Taken,
    Unclear,
    Ignored,
}

/// For a box that must be opened first. Returns the option's own label.
pub(super) async fn open_and_choose(page: &Page, target: &Element<'_>, label: &str) -> Result<String, Failure> {
    if !target.script.call::<bool>("beginChoice", json!([target.number_in_frame])).await? {
        click_as_step(page, target, NOTHING_CHOSEN).await?;
    }
    let mut search = find(target, label).await?;
    if matches!(search, Search::Missing { .. })
        && let id @ 1.. = target.script.call("searchFieldOfList", json!([])).await?
    {
        let input = target.part(id);
        let prepared = field::prepare(page, &input, label, None, &Edit::Replace).await?;
        keystrokes::enter(page, &input, &prepared, label, &Edit::Replace).await?;
        settle(page).await?;
        // If the text filters everything out, the whole list is more useful in the error.
        search = Some(find(target, label).await?)
            .filter(|now| !matches!(now, Search::Missing { count: 0, .. }))
            .unwrap_or(search);
    } else if matches!(search, Search::Missing { .. }) {
        search = target.script.call_slow("findOptionByScrolling", json!([label])).await?;
    }
    pick(page, target, search).await
}

/// For a box that has been typed into. Returns the label if an option had it. Otherwise the text stays, unless it
/// `must_match` or is of no use as a value.
pub(super) async fn choose_typed(
    page: &Page,
    target: &Element<'_>,
    field: &PreparedField,
    label: &str,
    must_match: bool,
) -> Result<Option<String>, Failure> {
    let looked = async {
        settle(page).await?;
        target.script.call::<bool>("beginChoice", json!([target.number_in_frame])).await?;
        target.script.call::<Search>("findOption", json!([label])).await
    };
    match after_input(looked.await)? {
        None if must_match => {
            let detail = "was typed into, but then a dialog opened or the page was left".into();
            Err(target.refusal(Obstacle { code: Code::Rejected, detail }, "That option was not chosen."))
        }
        None => Ok(None),
        Some(Search::Missing { offered, count, is_open })
            if !(must_match || field.only_filters && is_open && count == 0) =>
        {
            if count > 0 {
                page.note(format!("No option has exactly that label, so none was chosen. The list offers {offered}."));
            } else if is_open {
                page.note("The list has no such option, so none was chosen.");
            }
            Ok(None)
        }
        Some(search) => pick(page, target, search).await.map(Some),
    }
}

async fn find(target: &Element<'_>, label: &str) -> Result<Search, Failure> {
    Ok(target.script.call("findOption", json!([label])).await?)
}

async fn pick(page: &Page, target: &Element<'_>, search: Search) -> Result<String, Failure> {
    let (id, label) = match search {
        // In a multiple choice, a click would take the option away again.
        Search::Found { label, is_selected: true, .. } => return Ok(label),
        Search::Found { id, label, .. } => (id, label),
        Search::Missing { offered, count, is_open } => {
            // With no list open, Escape would close a dialog around the box instead.
            if is_open || count > 0 {
                after_input(send_chord(page, target.tab.session(), "Escape").await)?;
            }
            let obstacle =
                Obstacle { code: Code::InvalidValue, detail: format!("has no such choice. It offers {offered}") };
            return Err(target.refusal(obstacle, NOTHING_CHOSEN));
        }
    };
    click_as_step(page, &target.part(id), "Its option could not be clicked.").await?;
    match after_input(target.script.call("choiceOutcome", json!([label])).await)? {
        Some(Outcome::Ignored) => {
            let detail = format!("did not take its option {}", page.settings.redactor.quoted(&label));
            return Err(target.refusal(Obstacle { code: Code::Rejected, detail }, "The option was clicked."));
        }
        Some(Outcome::Unclear) => page.note(format!(
            "{} was clicked, but the box does not show it. Check what that did.",
            page.settings.redactor.quoted(&label)
        )),
        Some(Outcome::Taken) | None => {}
    }
    Ok(label)
}
