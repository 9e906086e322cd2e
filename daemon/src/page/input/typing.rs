//! `browser_type`: giving a value to any kind of field, and checking that the field has it.

use hermes_proto::{
    Code, ElementRef, Failure,
    text::clip,
    tools::{Followup, Typed},
};
use serde_json::json;

pub use super::field::Edit;
use super::{
    code_editor::Editor,
    combobox,
    element::Element,
    field::{self, FieldValue, Kind, PreparedField, read_back},
    keys::send_chord,
    keystrokes,
    readback::{Verdict, judge},
    slider, terminal,
};
use crate::page::{
    call::{ActionKind, ActionStart, EarlyOutcome, Page},
    context::after_input,
    js::{Attempt, Obstacle},
};

const MAX_ECHO_CHARS: usize = 2000;

pub async fn type_text(page: &Page, name: ElementRef, text: &str, edit: &Edit) -> Result<Typed, Failure> {
    let start = ActionStart::of(page);
    let (target, prepared) = field::resolve(page, name, text, edit).await?;
    if matches!(edit, Edit::Phrase(_)) {
        check_searchable(page, &target).await?;
    }
    let field = match prepared {
        Some(field) => field,
        None => field::prepare(page, &target, text, None, edit).await?,
    };
    let entered = fit_line_breaks(page, text, field.kind);
    let (mut chosen, mut early) = (None, None);
    match field.kind {
        Kind::Picked => field::apply_pick(page, &target).await?,
        Kind::List => chosen = Some(combobox::open_and_choose(page, &target, text).await?),
        Kind::Slider => slider::set(page, &target).await?,
        Kind::Code => Editor { page, target: &target }.edit(&entered, edit).await?,
        Kind::Terminal if matches!(edit, Edit::Phrase(_)) => {
            let obstacle =
                Obstacle { code: Code::Unsupported, detail: "is a terminal, whose text cannot be changed".into() };
            return Err(target.refusal(obstacle, "Nothing was typed."));
        }
        Kind::Terminal => drop(after_input(terminal::write(page, &target, &entered).await)?),
        Kind::Line | Kind::Lines | Kind::Editor => {
            early = keystrokes::enter(page, &target, &field, &entered, edit).await?;
            if field.offers_choices && *edit == Edit::Replace && !entered.trim().is_empty() && !field.secret {
                early = None;
                chosen = combobox::choose_typed(page, &target, &field, &entered, false).await?;
            }
        }
    }
    let holds_value = chosen.is_none() && !matches!(field.kind, Kind::Code | Kind::Slider | Kind::Terminal);
    let early =
        early.or_else(|| EarlyOutcome::ask(page, if holds_value { ActionKind::Typing } else { ActionKind::Other }));
    let (followup, held) = start.followup_with::<Option<FieldValue>>(page, early).await?;
    let value = match field.kind {
        _ if chosen.is_some() => {
            page.note("That option was chosen from its list.");
            chosen
        }
        Kind::Code => None,
        Kind::Slider => slider::check(page, &target).await?,
        Kind::Terminal => note_if_terminal_is_silent(page, &target, &field).await.map(|()| None)?,
        _ => check_value(page, &target, &field, &entered, held.flatten()).await?,
    };
    let echo = if field.secret { "***" } else { text };
    Ok(Typed { value: value.filter(|value| value != text), ..typed(page, &target, echo, followup) })
}

/// Chooses several options of a select, or adds them one by one in a scripted combobox.
pub async fn choose_options(page: &Page, name: ElementRef, options: &[String]) -> Result<Typed, Failure> {
    let (start, text) = (ActionStart::of(page), options.join(", "));
    let target = Element::resolve(page, name).await?;
    let field = field::prepare(page, &target, &text, Some(options), &Edit::Replace).await?;
    if field.kind == Kind::Picked {
        field::apply_pick(page, &target).await?;
        let followup = start.followup(page).await?;
        let value = check_value(page, &target, &field, &text, None).await?.filter(|value| *value != text);
        return Ok(Typed { value, ..typed(page, &target, &text, followup) });
    }
    if options.is_empty() {
        let obstacle =
            Obstacle { code: Code::InvalidValue, detail: "is scripted, so it takes at least one option".into() };
        return Err(target.refusal(obstacle, "To remove a choice, click its own button."));
    }
    let mut chosen = Vec::new();
    for (index, label) in options.iter().enumerate() {
        let choose = async {
            if field.kind == Kind::List {
                return combobox::open_and_choose(page, &target, label).await.map(Some);
            }
            let field = field::prepare(page, &target, label, None, &Edit::Replace).await?;
            keystrokes::enter(page, &target, &field, label, &Edit::Replace).await?;
            combobox::choose_typed(page, &target, &field, label, true).await
        };
        chosen.extend(choose.await.map_err(|failure| match index {
            0 => failure,
            _ => Failure { error: format!("The first {index} of the options were chosen. Then: {failure}"), ..failure },
        })?);
    }
    let followup = start.followup(page).await?;
    if after_input(target.script.call("keptOnlyLastChoice", json!([chosen])).await)? == Some(true) {
        let obstacle = Obstacle { code: Code::Rejected, detail: "takes only one choice at a time".into() };
        return Err(target.refusal(obstacle, "It now holds the last of the options."));
    }
    Ok(typed(page, &target, &text, followup))
}

pub async fn select_phrase(page: &Page, name: ElementRef, phrase: &str) -> Result<Typed, Failure> {
    let start = ActionStart::of(page);
    let target = Element::resolve(page, name).await?;
    check_searchable(page, &target).await?;
    if !target.attempt("selectPhrase", json!([target.number_in_frame, phrase]), "Nothing was selected.").await? {
        Editor { page, target: &target }.select(phrase).await?;
    }
    let selected = Some(clip(phrase, MAX_ECHO_CHARS).into());
    Ok(Typed { selected, ..typed(page, &target, "", start.followup(page).await?) })
}

/// Looking for phrases in a text that shows a stored secret would spell the secret out.
async fn check_searchable(page: &Page, target: &Element<'_>) -> Result<(), Failure> {
    if page.settings.secrets.values().next().is_none() {
        return Ok(());
    }
    let text: String = target.attempt("textToSearch", json!([target.number_in_frame]), "Nothing was changed.").await?;
    if page.settings.secrets.values().any(|secret| text.contains(secret)) {
        let detail = "shows a stored secret, so its text can only be replaced whole".into();
        return Err(target.refusal(Obstacle { code: Code::Blocked, detail }, "Nothing was changed."));
    }
    Ok(())
}

/// Types a secret that `secrets` has released for this field.
pub async fn insert_secret(
    page: &Page,
    target: &Element<'_>,
    start: ActionStart,
    secret: &str,
) -> Result<Typed, Failure> {
    let field = prepare_for_secret(page, target).await?;
    let inserted = target.script.call::<Attempt<bool>>("insertSecret", json!([secret])).await;
    if let Some(Attempt::Stopped { obstacle }) = after_input(inserted)? {
        return Err(target.refusal(obstacle, "Nothing was typed."));
    }
    // Some forms enable their button only after a key event.
    after_input(send_chord(page, target.tab.session(), "End").await)?;
    check_secret(page, target, start, secret, &field).await
}

/// A one-time code is typed key by key, since many sites have a box for each digit.
pub async fn type_code(page: &Page, target: &Element<'_>, start: ActionStart, code: &str) -> Result<Typed, Failure> {
    let field = prepare_for_secret(page, target).await?;
    target.attempt::<bool>("hideWhatIsTyped", json!([]), "Nothing was typed.").await?;
    keystrokes::enter(page, target, &field, code, &Edit::Replace).await?;
    check_secret(page, target, start, code, &field).await
}

async fn prepare_for_secret(page: &Page, target: &Element<'_>) -> Result<PreparedField, Failure> {
    let field = field::prepare(page, target, "", None, &Edit::Replace).await?;
    if field.kind != Kind::Line {
        let detail = "is not a one-line field, and only those can take a secret".into();
        return Err(target.refusal(Obstacle { code: Code::NotEditable, detail }, "Nothing was typed."));
    }
    Ok(field)
}

/// Unlike `check_value`, this never says what the field holds.
async fn check_secret(
    page: &Page,
    target: &Element<'_>,
    start: ActionStart,
    secret: &str,
    field: &PreparedField,
) -> Result<Typed, Failure> {
    let followup = start.followup(page).await?;
    if read_back(page, target)
        .await?
        .is_some_and(|held| judge(secret, &held.value, &field.before, false) == Verdict::Rejected)
    {
        let obstacle = Obstacle { code: Code::Rejected, detail: "did not keep the secret".into() };
        return Err(target.refusal(obstacle, "The page may limit its length or its characters."));
    }
    Ok(typed(page, target, "***", followup))
}

fn typed(page: &Page, target: &Element<'_>, text: &str, followup: Followup) -> Typed {
    Typed {
        typed: clip(&page.settings.redactor.text(text), MAX_ECHO_CHARS).into(),
        element: target.name.to_string(),
        target: target.description.clone(),
        followup,
        ..Default::default()
    }
}

/// Returns what the field holds if the page has reformatted the text. `held` is its value, if that has been read.
async fn check_value(
    page: &Page,
    target: &Element<'_>,
    field: &PreparedField,
    entered: &str,
    held: Option<FieldValue>,
) -> Result<Option<String>, Failure> {
    let [head, tail] = &field.kept;
    let expected = field.expected.clone().unwrap_or_else(|| [head, entered, tail].concat());
    let held = if held.is_some() { held } else { read_back(page, target).await? };
    let Some(held) = held else { return Ok(field.expected.clone()) };
    match judge(&expected, &held.value, &field.before, field.kind == Kind::Editor) {
        Verdict::Same => Ok(field.expected.clone()),
        Verdict::Reformatted if field.kind != Kind::Picked && !field.secret => Ok(Some(held.shown)),
        _ if became_tags(entered, &held) => {
            page.note("The page moved the text out of the field, and shows it beside the field.");
            Ok(Some(held.shown))
        }
        _ => Err(field::rejected(target, &held)),
    }
}

/// A tag input turns what is typed into tags at each comma or space, and keeps only the rest in its field.
fn became_tags(entered: &str, held: &FieldValue) -> bool {
    let moved = entered.strip_suffix(held.value.trim_start()).unwrap_or(entered);
    let mut words = moved.split([',', ';', ' ']).filter(|word| !word.is_empty()).peekable();
    moved.ends_with([',', ';', ' '])
        && words.peek().is_some()
        && words.all(|word| held.around.matches(word).count() > held.around_before.matches(word).count())
}

async fn note_if_terminal_is_silent(page: &Page, target: &Element<'_>, field: &PreparedField) -> Result<(), Failure> {
    if read_back(page, target).await?.is_some_and(|held| held.value == field.before && !held.value.is_empty()) {
        page.note("The terminal has shown nothing new. Its program may be busy, or asking for a password.");
    }
    Ok(())
}

/// In a one-line field a line break would submit the form.
fn fit_line_breaks(page: &Page, text: &str, kind: Kind) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if kind != Kind::Line || !text.contains('\n') {
        return text;
    }
    page.note("The field holds one line, so line breaks were left out. To submit, use browser_press with Enter.");
    text.trim_matches('\n').replace('\n', " ")
}
