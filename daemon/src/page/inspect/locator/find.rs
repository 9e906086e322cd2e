//! Finding the one element that a locator names, in any frame of the tab.

use std::time::Duration;

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{clip, inert, quoted},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep};

use super::parse::{Locator, Step, Target};
use crate::{
    cdp::FrameId,
    page::{
        call::{Page, settle},
        context::Interrupt,
        input::element::actionability_timeout,
        inspect::snapshot::{Line, Surveys, render, survey},
        model::{Document, ElementId, State, stale},
    },
};

const RETRY_PAUSE: Duration = Duration::from_millis(50);
const MAX_LISTED: usize = 10;
const MAX_SIMILAR: usize = 3;
const MAX_LABEL_CHARS: usize = 80;
/// How often an action is begun on a page that replaces the element each time that it has been found.
const ATTEMPTS: usize = 3;

/// What `locate` in `locators.js` found in one frame, starting from one step.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    count: usize,
    /// Lower is a closer match.
    rank: u8,
    /// The steps that matched a whole text or name, and not a part of one.
    whole_steps: Vec<usize>,
    /// How many of the steps have matched something.
    reached: usize,
    matches: Vec<Match>,
    /// The roles and names of controls that nearly match the first step that matched nothing.
    similar: Vec<(String, String)>,
    /// The child frames to go on in, each with the step to start from.
    frames: Vec<(FrameId, usize)>,
}

#[derive(Deserialize)]
struct Match {
    element: u64,
    role: String,
    name: String,
    context: String,
    #[serde(default)]
    content: Map<String, Value>,
}

#[derive(Default)]
struct Found {
    rank: u8,
    whole_steps: Vec<usize>,
    count: usize,
    reached: usize,
    lines: Vec<Line>,
    /// What each of the lines' elements holds, if that was asked for.
    contents: Vec<Map<String, Value>>,
    similar: Vec<(String, String)>,
}

/// Runs an action on the target's element. If the page replaces a located element before the action has done anything,
/// the locator is tried again.
pub async fn act_on<T, F: Future<Output = Result<T, Failure>>>(
    page: &Page,
    target: &Target,
    action: impl Fn(ElementRef) -> F,
) -> Result<T, Failure> {
    let locator = match target {
        Target::Ref(name) => return action(*name).await,
        Target::Locator(locator) => locator,
    };
    for _ in 1..ATTEMPTS {
        let name = find(page, locator).await?;
        match action(name).await {
            Err(failure) if was_stale_from_the_start(name, &failure) => {}
            outcome => return outcome,
        }
    }
    action(find(page, locator).await?).await
}

/// Every shown element that matches now, with its ref and content. There may be none.
pub async fn all_matches(page: &Page, target: Target) -> Result<Vec<Value>, Failure> {
    let locator = match target {
        Target::Ref(name) => Locator { steps: vec![(Step::Ref(name), name.to_string())] },
        Target::Locator(locator) => locator,
    };
    check_allowed(page, &locator)?;
    let Found { count, lines, contents, .. } = look(page, &locator, "locateAll").await?;
    if count > lines.len() {
        let error =
            format!("{count} elements match {}, which is too many. Use a narrower locator.", text_of(&locator.steps));
        return Err(Failure::new(Code::TooLarge, error));
    }
    let item = |(Line { reference, role, name, .. }, content): (Line, Map<String, Value>)| {
        let mut item = json!({"ref": reference.map(|it| format!("e{}", it.0)), "role": role, "name": name});
        item.as_object_mut().expect("it is an object").extend(content);
        item
    };
    Ok(lines.into_iter().zip(contents).map(item).collect())
}

/// An action that has done a part of its work says so first, before it names the ref.
fn was_stale_from_the_start(name: ElementRef, Failure { code, error, .. }: &Failure) -> bool {
    *code == Code::StaleRef && error.starts_with(&name.to_string()) && error.contains(". Nothing was ")
}

/// Waits for a match as long as an action waits for its element.
async fn find(page: &Page, locator: &Locator) -> Result<ElementRef, Failure> {
    check_allowed(page, locator)?;
    page.read(State::check_page_was_seen)?;
    let give_up = Instant::now() + actionability_timeout(page);
    loop {
        let began = Instant::now();
        match look(page, locator, "locate").await {
            Ok(Found { count: 1, lines, whole_steps, .. }) => {
                let whole_texts = whole_steps.iter().filter_map(|step| match locator.steps.get(*step)? {
                    (Step::Text { text, .. }, _) => Some(text.clone()),
                    _ => None,
                });
                page.update(|state| state.shown.found.whole_texts.extend(whole_texts));
                return Ok(lines[0].reference.expect("each match is given a ref"));
            }
            Ok(found @ Found { count: 0, .. }) if began >= give_up => return Err(not_found(page, locator, found)),
            Ok(Found { count: 0, .. }) => sleep(RETRY_PAUSE.max(began.elapsed())).await,
            Ok(found) => return Err(ambiguous(page, locator, found)),
            Err(Interrupt::Gone) if began < give_up => drop(settle(page).await?),
            Err(interrupt) => return Err(interrupt.into()),
        }
    }
}

/// Frameworks copy a password into its field's `value` attribute, where a selector could test it letter by letter.
fn check_allowed(page: &Page, locator: &Locator) -> Result<(), Failure> {
    let tests_part = |selector: &str| ["^=", "$=", "*=", "~=", "|="].iter().any(|operator| selector.contains(operator));
    let could_probe = locator.steps.iter().any(|(step, _)| matches!(step, Step::Css(selector) if tests_part(selector)));
    if could_probe && page.read(|state| state.frames.documents().any(Document::holds_secret)) {
        let error = "Blocked: a secret was typed into a page that is still open, so a selector may not test a part of \
                     an attribute. Use a ref, or another locator.";
        return Err(Failure::new(Code::Blocked, error));
    }
    Ok(())
}

async fn look(page: &Page, locator: &Locator, function: &str) -> Result<Found, Interrupt> {
    let main_frame = page.tab()?.main_frame().clone();
    let scope = match locator.steps[0].0 {
        Step::Ref(name) => Some(page.read(|state| {
            let (frame, element) = state.refs.resolve(name)?;
            let is_there = state.frames.holds_document(frame, element.document);
            is_there.then(|| (frame.clone(), element.number_in_frame)).ok_or_else(|| stale(name))
        })?),
        _ => None,
    };
    let steps_in = |frame: &FrameId| {
        let element = scope.as_ref().filter(|(own, _)| own == frame).map_or(0, |(_, element)| *element);
        locator.steps.iter().map(|(step, _)| step_as_json(step, element)).collect()
    };
    let surveys: Surveys<Option<Vec<Outcome>>> = survey(page, function, steps_in).await?;
    if matches!(surveys.get(&main_frame), Some((_, None))) {
        let error = format!("{} has an invalid CSS selector. Correct it, or use text=.", text_of(&locator.steps));
        return Err(Failure::new(Code::InvalidRef, error).into());
    }
    let (mut found, mut pending) = (Found { rank: u8::MAX, ..Found::default() }, vec![(main_frame, 0)]);
    let mut next = 0;
    while let Some((frame, step)) = pending.get(next).cloned() {
        next += 1;
        let Some((document, Some(outcomes))) = surveys.get(&frame) else { continue };
        let Some(outcome) = outcomes.get(step) else { continue };
        for entered in &outcome.frames {
            pending.extend((!pending.contains(entered)).then(|| entered.clone()));
        }
        found.reached = found.reached.max(outcome.reached);
        found.similar.extend_from_slice(&outcome.similar);
        if outcome.count == 0 || outcome.rank > found.rank {
            continue;
        }
        if outcome.rank < found.rank {
            found = Found { rank: outcome.rank, reached: found.reached, ..Found::default() };
        }
        found.count += outcome.count;
        found.whole_steps.clone_from(&outcome.whole_steps);
        for Match { element, role, name, context, content } in &outcome.matches {
            let element = ElementId { document: *document, number_in_frame: *element };
            let reference = Some(page.update(|state| state.refs.assign(&frame, element)));
            if found.lines.iter().any(|line| line.reference == reference) {
                found.count -= 1;
            } else {
                let (role, name, text) = (role.clone(), name.clone(), context.clone());
                found.lines.push(Line { role, name, text, reference, ..Line::default() });
                found.contents.push(content.clone());
            }
        }
    }
    Ok(found)
}

fn step_as_json(step: &Step, element: u64) -> Value {
    match step {
        Step::Ref(_) => json!({"element": element}),
        Step::Role { role, name } => json!({"role": role, "name": name}),
        Step::Text { text, exact } => json!({"text": text, "exact": exact}),
        Step::Css(selector) => json!({"css": selector}),
    }
}

fn not_found(page: &Page, Locator { steps }: &Locator, Found { reached, mut similar, .. }: Found) -> Failure {
    let (matched, rest) = steps.split_at(reached.min(steps.len() - 1));
    let place = match matched {
        [] => "on the page".into(),
        _ => format!("in the row or card of {}", text_of(matched)),
    };
    similar.dedup();
    let spell = |(role, name): &(String, String)| inert(&format!("{role} {}", quoted(&page.mask(name)))).to_string();
    let similar = similar.iter().take(MAX_SIMILAR).map(spell).collect::<Vec<_>>().join(", ");
    let similar = if similar.is_empty() { similar } else { format!(" The page has {similar}.") };
    let error = format!(
        "Nothing {place} matches {}, so nothing was done.{similar} Take a browser_snapshot to see what is there, or use \
         browser_wait if it comes later.",
        text_of(&rest[..1])
    );
    Failure::new(Code::NotFound, error)
}

fn ambiguous(page: &Page, locator: &Locator, Found { count, mut lines, .. }: Found) -> Failure {
    lines.truncate(MAX_LISTED);
    let shorten = |text: &str| clip(&page.mask(text), MAX_LABEL_CHARS).into_owned();
    lines.iter_mut().for_each(|line| (line.name, line.text) = (shorten(&line.name), shorten(&line.text)));
    let listed = render(&lines);
    let error = format!(
        "{count} elements match {}, so nothing was done. Pass one of their refs, or a scope such as text=Ann >> \
         before it.\n{listed}",
        text_of(&locator.steps)
    );
    Failure::new(Code::Ambiguous, error).with("candidates", listed.lines().collect::<Vec<_>>())
}

fn text_of(steps: &[(Step, String)]) -> String {
    let texts: Vec<&str> = steps.iter().map(|(_, text)| text.as_str()).collect();
    format!("`{}`", inert(&clip(&texts.join(" >> "), 200)))
}
