//! Acting on the page: the pointer, the keyboard, files and dialogs.

use std::{future::ready, time::Duration};

use hermes_proto::{
    Code, Failure,
    text::clip,
    tools::{
        Click, Clipboard, ClipboardText, Dialog, DialogAction, DialogAnswered, Drag, Hover, Offset, PageTool, Press,
        Pressed, Scroll, Type, TypeMode, Upload,
    },
};

use super::{Answer, call::PageTask};
use crate::{
    config::Config,
    page::{
        call::ActionStart,
        input::{
            click::{self, ClickOptions},
            clipboard, dialog,
            drag::{self, Destination, Route},
            keys::Modifiers,
            press, scroll,
            typing::{self, Edit},
            upload,
        },
        inspect::{
            locator::{Target, act_on},
            page_tools,
        },
        model::Point,
        secrets,
    },
};

const MAX_TEXT_CHARS: usize = 1_000_000;
const MAX_SHOWN_CLIPBOARD_CHARS: usize = 15_000;
const MAX_FILES: usize = 100;
const MAX_HOLD: Duration = Duration::from_secs(30);
const MAX_PATH_POINTS: usize = 200;
const DEFAULT_SCROLL_PX: u32 = 500;

pub fn click(given: Click, config: &Config) -> Result<PageTask, Failure> {
    let (point, hold) = (point_of(given.x, given.y)?, Duration::from_millis(given.hold_ms.unwrap_or_default()));
    if hold > MAX_HOLD {
        return Err(invalid(format!("hold_ms may be at most {}.", MAX_HOLD.as_millis())));
    }
    let modifiers = Modifiers::named(&given.modifiers.unwrap_or_default())?;
    let options = ClickOptions { button: given.button, is_double: given.double, modifiers, hold, offset: point };
    let task = match (given.r#ref.is_empty(), point) {
        (false, _) => {
            let target = given.r#ref.parse()?;
            PageTask::new(config, async move |page| {
                act_on(&page, &target, |name| click::click(&page, name, options)).await.map(Answer::success)
            })
        }
        (true, Some(pixel)) => {
            PageTask::new(config, async move |page| click::click_at(&page, pixel, options).await.map(Answer::success))
        }
        (true, None) => return Err(invalid("Pass either a ref, such as @e3, or both x and y.")),
    };
    Ok(PageTask { timeout: task.timeout + 2 * hold, ..task }.reporting_changes(given.snapshot))
}

pub fn type_text(given: Type, config: &Config) -> Result<PageTask, Failure> {
    let Type { r#ref, text, secret, options, mode, replace, select, snapshot } = given;
    let target: Target = r#ref.parse()?;
    // Models often pass empty values for the arguments that they mean to leave out.
    let [secret, replace, select] = [secret, replace, select].map(|given| given.filter(|text| !text.is_empty()));
    let has_other = secret.is_some() || select.is_some();
    let options = options.filter(|options| !options.is_empty() || text.is_none() && !has_other);
    let text = text.filter(|text| !text.is_empty() || !has_other && options.is_none());
    [&text, &replace, &select].into_iter().flatten().try_for_each(|text| check_length(text))?;
    let edit = match (mode, replace) {
        (TypeMode::Replace, None) => Edit::Replace,
        _ if text.is_none() => return Err(invalid("mode and replace go only with text.")),
        (TypeMode::Replace, Some(phrase)) => Edit::Phrase(phrase),
        (TypeMode::Append, None) => Edit::Append,
        (_, None) => Edit::Insert,
        (_, Some(_)) => return Err(invalid("replace says where the text goes, so leave out mode.")),
    };
    let task = match (text, secret, options, select) {
        (Some(text), None, None, None) => PageTask::new(config, async move |page| {
            act_on(&page, &target, |name| typing::type_text(&page, name, &text, &edit)).await.map(Answer::success)
        }),
        (None, Some(secret), None, None) => PageTask::new(config, async move |page| {
            act_on(&page, &target, |name| secrets::type_secret(&page, name, &secret)).await.map(Answer::success)
        }),
        (None, None, Some(options), None) => PageTask::new(config, async move |page| {
            act_on(&page, &target, |name| typing::choose_options(&page, name, &options)).await.map(Answer::success)
        }),
        (None, None, None, Some(phrase)) => PageTask::new(config, async move |page| {
            act_on(&page, &target, |name| typing::select_phrase(&page, name, &phrase)).await.map(Answer::success)
        }),
        _ => return Err(invalid("Pass exactly one of text, secret, options and select.")),
    };
    Ok(task.reporting_changes(snapshot))
}

pub fn scroll(Scroll { direction, amount, r#ref, snapshot }: Scroll, config: &Config) -> Result<PageTask, Failure> {
    let within = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse::<Target>()).transpose()?;
    let amount =
        amount.filter(|pixels| *pixels > 0).map_or(DEFAULT_SCROLL_PX, |pixels| pixels.try_into().unwrap_or(u32::MAX));
    let task = PageTask::new(config, async move |page| {
        let scroll = |name| scroll::scroll(&page, direction, amount, name);
        match &within {
            Some(target) => act_on(&page, target, |name| scroll(Some(name))).await,
            None => scroll(None).await,
        }
        .map(Answer::success)
    });
    Ok(task.reporting_changes(snapshot))
}

pub fn press(Press { key, snapshot }: Press, config: &Config) -> Result<PageTask, Failure> {
    let chord = key.parse()?;
    let task = PageTask::new(config, async move |page| {
        let (target, followup) = press::press(&page, &chord).await?;
        Ok(Answer::success(Pressed { pressed: key, target, followup }))
    });
    Ok(task.reporting_changes(snapshot))
}

pub fn hover(Hover { r#ref, x, y, snapshot }: Hover, config: &Config) -> Result<PageTask, Failure> {
    let (target, offset) = (r#ref.parse()?, point_of(x, y)?);
    let task = PageTask::new(config, async move |page| {
        act_on(&page, &target, |name| drag::hover(&page, name, offset)).await.map(Answer::success)
    });
    Ok(task.reporting_changes(snapshot))
}

pub fn drag(Drag { r#ref, to, dx, dy, x, y, path, snapshot }: Drag, config: &Config) -> Result<PageTask, Failure> {
    let source: Target = r#ref.parse()?;
    let path: Vec<Point> = path.into_iter().flatten().map(|Offset { x, y }| Point { x, y }).collect();
    if path.len() > MAX_PATH_POINTS {
        return Err(invalid(format!("A path may have {MAX_PATH_POINTS} points. Drag in several stages.")));
    }
    let by =
        Some(Point { x: dx.unwrap_or_default(), y: dy.unwrap_or_default() }).filter(|by| by.x != 0.0 || by.y != 0.0);
    let onto = to.parse::<Target>().ok().filter(|target| !target.is_bare_role());
    let destination = match (to.trim().is_empty(), by) {
        (false, None) => Destination::Text(to),
        (true, Some(by)) => Destination::By(by),
        (true, None) if !path.is_empty() => Destination::EndOfPath,
        (true, None) => {
            return Err(invalid(
                "to is blank. Pass a ref or the text of the place to drop it, or dx and dy, or a path.",
            ));
        }
        (false, Some(_)) => return Err(invalid("Pass either to, or dx and dy.")),
    };
    let start = point_of(x, y)?;
    let task = PageTask::new(config, async move |page| {
        let destination = match &onto {
            Some(target) => Destination::Element(act_on(&page, target, |name| ready(Ok(name))).await?),
            None => destination,
        };
        let route = Route { start, path, destination };
        act_on(&page, &source, |name| drag::drag(&page, name, &route)).await.map(Answer::success)
    });
    Ok(task.reporting_changes(snapshot))
}

pub fn upload(Upload { r#ref, paths, snapshot }: Upload, config: &Config) -> Result<PageTask, Failure> {
    let (target, settings) = (r#ref.parse()?, config.settings());
    if !(1..=MAX_FILES).contains(&paths.len()) {
        return Err(invalid(format!("Pass 1 to {MAX_FILES} paths.")));
    }
    let files = paths.iter().map(|path| settings.uploads.check(path)).collect::<Result<Vec<_>, _>>()?;
    let task = PageTask::new(config, async move |page| {
        act_on(&page, &target, |name| upload::upload(&page, name, &files)).await.map(Answer::success)
    });
    Ok(task.reporting_changes(snapshot))
}

pub fn clipboard(Clipboard { text }: Clipboard, config: &Config) -> Result<PageTask, Failure> {
    // Models often pass an empty text when they mean to read, which must not erase what a page has copied.
    let text = text.filter(|text| !text.is_empty());
    text.as_deref().map_or(Ok(()), check_length)?;
    Ok(PageTask::new(config, async move |page| {
        text.into_iter().for_each(|text| clipboard::set_text(&page, text));
        let held = page.settings.redactor.text(&clipboard::text(&page)).replace("[ref=", "[ref\\=");
        let text = clip(&held, MAX_SHOWN_CLIPBOARD_CHARS).into();
        Ok(Answer::success(ClipboardText { text, total_chars: held.chars().count() }))
    }))
}

pub fn dialog(Dialog { action, prompt_text, dialog_id, snapshot }: Dialog, config: &Config) -> PageTask {
    let task = PageTask::new(config, async move |page| {
        let start = ActionStart::of(&page);
        let id = dialog_id.as_deref().filter(|id| !id.is_empty());
        let dialog = dialog::answer(&page, id, action == DialogAction::Accept, &prompt_text).await?;
        Ok(Answer::success(DialogAnswered { action, dialog, followup: start.followup(&page).await? }))
    });
    task.reporting_changes(snapshot)
}

pub fn page_tool(PageTool { name, input, snapshot }: PageTool, config: &Config) -> PageTask {
    PageTask::new(config, async move |page| page_tools::call(&page, &name, input).await.map(Answer::success))
        .reporting_changes(snapshot)
}

fn point_of(x: Option<f64>, y: Option<f64>) -> Result<Option<Point>, Failure> {
    match (x, y) {
        (Some(x), Some(y)) => Ok(Some(Point { x, y })),
        (None, None) => Ok(None),
        _ => Err(invalid("Pass both x and y, or neither.")),
    }
}

fn check_length(text: &str) -> Result<(), Failure> {
    if text.chars().count() <= MAX_TEXT_CHARS {
        return Ok(());
    }
    let error = format!("The text is over {MAX_TEXT_CHARS} characters, so nothing was done. Send less.");
    Err(Failure::new(Code::LimitExceeded, error))
}

fn invalid(error: impl Into<String>) -> Failure {
    Failure::new(Code::InvalidArguments, error)
}
