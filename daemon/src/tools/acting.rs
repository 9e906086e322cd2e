//! Acting on the page: the pointer, the keyboard, files and dialogs.

use hermes_proto::{
    Code, Failure,
    tools::{Click, Dialog, DialogAction, DialogAnswered, Drag, Hover, Press, Pressed, Scroll, Type, Upload},
};

use super::{Answer, Call};
use crate::{
    config::Config,
    page::{Point, click, departure::Departure, dialogs, drag, press, scroll, typing, upload},
};

const MAX_TEXT_CHARS: usize = 1_000_000;
const MAX_FILES: usize = 100;

pub fn click(Click { r#ref, x, y, button, double, snapshot }: Click, config: &Config) -> Result<Call, Failure> {
    let call = match (r#ref.is_empty(), x, y) {
        (false, None, None) => {
            let element = r#ref.parse()?;
            Call::new(config, async move |page| click::click(&page, element, button, double).await.map(Answer::success))
        }
        (true, Some(x), Some(y)) => Call::new(config, async move |page| {
            click::click_at(&page, Point { x, y }, button, double).await.map(Answer::success)
        }),
        _ => return Err(Failure::new(Code::InvalidArguments, "Pass either a ref, such as @e3, or both x and y.")),
    };
    Ok(call.then_diff(snapshot, config))
}

pub fn type_text(Type { r#ref, text, secret, options, snapshot }: Type, config: &Config) -> Result<Call, Failure> {
    let (element, secret) = (r#ref.parse()?, secret.filter(|name| !name.is_empty()));
    // Models fill in the arguments that they do not mean with empty values.
    let options = options.filter(|options| !options.is_empty() || text.is_none() && secret.is_none());
    let text = text.filter(|text| !text.is_empty() || secret.is_none() && options.is_none());
    let call = match (text, secret, options) {
        (Some(text), None, None) if text.chars().count() > MAX_TEXT_CHARS => {
            let error = format!("The text is over {MAX_TEXT_CHARS} characters, so nothing was typed. Send less.");
            return Err(Failure::new(Code::LimitExceeded, error));
        }
        (Some(text), None, None) => Call::new(config, async move |page| {
            typing::replace_value(&page, element, &text, None).await.map(Answer::success)
        }),
        (None, Some(name), None) => {
            Call::new(config, async move |page| typing::enter_secret(&page, element, &name).await.map(Answer::success))
        }
        (None, None, Some(options)) => Call::new(config, async move |page| {
            typing::replace_value(&page, element, &options.join(", "), Some(&options)).await.map(Answer::success)
        }),
        _ => return Err(Failure::new(Code::InvalidArguments, "Pass exactly one of text, secret and options.")),
    };
    Ok(call.then_diff(snapshot, config))
}

pub fn scroll(Scroll { direction, r#ref, snapshot }: Scroll, config: &Config) -> Result<Call, Failure> {
    let within = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse()).transpose()?;
    let call = Call::new(config, async move |page| scroll::scroll(&page, direction, within).await.map(Answer::success));
    Ok(call.then_diff(snapshot, config))
}

pub fn press(Press { key, snapshot }: Press, config: &Config) -> Result<Call, Failure> {
    let chord = key.parse()?;
    let call = Call::new(config, async move |page| {
        let followup = press::press(&page, &chord).await?;
        Ok(Answer::success(Pressed { pressed: key, followup }))
    });
    Ok(call.then_diff(snapshot, config))
}

pub fn hover(Hover { r#ref, snapshot }: Hover, config: &Config) -> Result<Call, Failure> {
    let element = r#ref.parse()?;
    Ok(Call::new(config, async move |page| drag::hover(&page, element).await.map(Answer::success))
        .then_diff(snapshot, config))
}

pub fn drag(Drag { r#ref, to, snapshot }: Drag, config: &Config) -> Result<Call, Failure> {
    let element = r#ref.parse()?;
    if to.trim().is_empty() {
        return Err(Failure::new(
            Code::InvalidArguments,
            "to is blank. Pass a ref, or the text of the place to drop it.",
        ));
    }
    Ok(Call::new(config, async move |page| drag::drag(&page, element, &to).await.map(Answer::success))
        .then_diff(snapshot, config))
}

pub fn upload(Upload { r#ref, paths, snapshot }: Upload, config: &Config) -> Result<Call, Failure> {
    let (element, settings) = (r#ref.parse()?, config.settings());
    if !(1..=MAX_FILES).contains(&paths.len()) {
        return Err(Failure::new(Code::InvalidArguments, format!("Pass 1 to {MAX_FILES} paths.")));
    }
    let files = paths.iter().map(|path| settings.uploads.admit(path)).collect::<Result<Vec<_>, _>>()?;
    let call = Call::new(config, async move |page| upload::upload(&page, element, &files).await.map(Answer::success));
    Ok(call.then_diff(snapshot, config))
}

pub fn dialog(Dialog { action, prompt_text, dialog_id, snapshot }: Dialog, config: &Config) -> Call {
    let call = Call::new(config, async move |page| {
        let departure = Departure::of(&page);
        let id = dialog_id.as_deref().filter(|id| !id.is_empty());
        let dialog = dialogs::answer(&page, id, action == DialogAction::Accept, &prompt_text).await?;
        Ok(Answer::success(DialogAnswered { action, dialog, followup: departure.followup(&page).await? }))
    });
    call.then_diff(snapshot, config)
}
