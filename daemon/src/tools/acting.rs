//! Acting on the page: the pointer, the keyboard, files and dialogs.

use hermes_proto::{
    Code, Failure,
    tools::{Click, Dialog, DialogAction, DialogAnswered, Drag, Hover, Press, Pressed, Scroll, Type, Upload},
};

use super::{Answer, call::PageTask};
use crate::{
    config::Config,
    page::{
        call::ActionStart,
        input::{click, dialog, drag, press, scroll, typing, upload},
        model::Point,
        secrets,
    },
};

const MAX_TEXT_CHARS: usize = 1_000_000;
const MAX_FILES: usize = 100;

pub fn click(Click { r#ref, x, y, button, double, snapshot }: Click, config: &Config) -> Result<PageTask, Failure> {
    let task = match (r#ref.is_empty(), x, y) {
        (false, None, None) => {
            let element = r#ref.parse()?;
            PageTask::new(config, async move |page| {
                click::click(&page, element, button, double).await.map(Answer::success)
            })
        }
        (true, Some(x), Some(y)) => PageTask::new(config, async move |page| {
            click::click_at(&page, Point { x, y }, button, double).await.map(Answer::success)
        }),
        _ => return Err(Failure::new(Code::InvalidArguments, "Pass either a ref, such as @e3, or both x and y.")),
    };
    Ok(task.reporting_changes(snapshot, config))
}

pub fn type_text(Type { r#ref, text, secret, options, snapshot }: Type, config: &Config) -> Result<PageTask, Failure> {
    let (element, secret) = (r#ref.parse()?, secret.filter(|name| !name.is_empty()));
    // Models often pass empty values for the arguments that they mean to leave out.
    let options = options.filter(|options| !options.is_empty() || text.is_none() && secret.is_none());
    let text = text.filter(|text| !text.is_empty() || secret.is_none() && options.is_none());
    let task = match (text, secret, options) {
        (Some(text), None, None) if text.chars().count() > MAX_TEXT_CHARS => {
            let error = format!("The text is over {MAX_TEXT_CHARS} characters, so nothing was typed. Send less.");
            return Err(Failure::new(Code::LimitExceeded, error));
        }
        (Some(text), None, None) => PageTask::new(config, async move |page| {
            typing::replace_value(&page, element, &text, None).await.map(Answer::success)
        }),
        (None, Some(name), None) => PageTask::new(config, async move |page| {
            secrets::type_secret(&page, element, &name).await.map(Answer::success)
        }),
        (None, None, Some(options)) => PageTask::new(config, async move |page| {
            typing::replace_value(&page, element, &options.join(", "), Some(&options)).await.map(Answer::success)
        }),
        _ => return Err(Failure::new(Code::InvalidArguments, "Pass exactly one of text, secret and options.")),
    };
    Ok(task.reporting_changes(snapshot, config))
}

pub fn scroll(Scroll { direction, r#ref, snapshot }: Scroll, config: &Config) -> Result<PageTask, Failure> {
    let within = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse()).transpose()?;
    let task =
        PageTask::new(config, async move |page| scroll::scroll(&page, direction, within).await.map(Answer::success));
    Ok(task.reporting_changes(snapshot, config))
}

pub fn press(Press { key, snapshot }: Press, config: &Config) -> Result<PageTask, Failure> {
    let chord = key.parse()?;
    let task = PageTask::new(config, async move |page| {
        let followup = press::press(&page, &chord).await?;
        Ok(Answer::success(Pressed { pressed: key, followup }))
    });
    Ok(task.reporting_changes(snapshot, config))
}

pub fn hover(Hover { r#ref, snapshot }: Hover, config: &Config) -> Result<PageTask, Failure> {
    let element = r#ref.parse()?;
    Ok(PageTask::new(config, async move |page| drag::hover(&page, element).await.map(Answer::success))
        .reporting_changes(snapshot, config))
}

pub fn drag(Drag { r#ref, to, snapshot }: Drag, config: &Config) -> Result<PageTask, Failure> {
    let element = r#ref.parse()?;
    if to.trim().is_empty() {
        return Err(Failure::new(
            Code::InvalidArguments,
            "to is blank. Pass a ref, or the text of the place to drop it.",
        ));
    }
    Ok(PageTask::new(config, async move |page| drag::drag(&page, element, &to).await.map(Answer::success))
        .reporting_changes(snapshot, config))
}

pub fn upload(Upload { r#ref, paths, snapshot }: Upload, config: &Config) -> Result<PageTask, Failure> {
    let (element, settings) = (r#ref.parse()?, config.settings());
    if !(1..=MAX_FILES).contains(&paths.len()) {
        return Err(Failure::new(Code::InvalidArguments, format!("Pass 1 to {MAX_FILES} paths.")));
    }
    let files = paths.iter().map(|path| settings.uploads.check(path)).collect::<Result<Vec<_>, _>>()?;
    let task =
        PageTask::new(config, async move |page| upload::upload(&page, element, &files).await.map(Answer::success));
    Ok(task.reporting_changes(snapshot, config))
}

pub fn dialog(Dialog { action, prompt_text, dialog_id, snapshot }: Dialog, config: &Config) -> PageTask {
    let task = PageTask::new(config, async move |page| {
        let start = ActionStart::of(&page);
        let id = dialog_id.as_deref().filter(|id| !id.is_empty());
        let dialog = dialog::answer(&page, id, action == DialogAction::Accept, &prompt_text).await?;
        Ok(Answer::success(DialogAnswered { action, dialog, followup: start.followup(&page).await? }))
    });
    task.reporting_changes(snapshot, config)
}
