//! Clicking, typing, scrolling, pressing keys and answering dialogs.

use hermes_proto::{
    Code, Failure,
    tools::{Click, Dialog, DialogAction, DialogAnswered, Press, Pressed, Scroll, Type},
};

use super::{Answer, Call};
use crate::{
    config::Config,
    page::{click, dialogs, press, scroll, settle::Departure, typing},
};

const MAX_TEXT_CHARS: usize = 1_000_000;

pub fn click(arguments: Click, config: &Config) -> Result<Call, Failure> {
    let element = arguments.r#ref.parse()?;
    Ok(Call::new(config, async move |page| click::click(&page, element).await.map(Answer::success)))
}

pub fn type_text(Type { r#ref, text }: Type, config: &Config) -> Result<Call, Failure> {
    let element = r#ref.parse()?;
    if text.chars().count() > MAX_TEXT_CHARS {
        let error = format!("The text is over {MAX_TEXT_CHARS} characters, so nothing was typed. Send less.");
        return Err(Failure::new(Code::LimitExceeded, error));
    }
    Ok(Call::new(config, async move |page| typing::replace_value(&page, element, &text).await.map(Answer::success)))
}

pub fn scroll(Scroll { direction, r#ref }: Scroll, config: &Config) -> Result<Call, Failure> {
    let within = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse()).transpose()?;
    Ok(Call::new(config, async move |page| scroll::scroll(&page, direction, within).await.map(Answer::success)))
}

pub fn press(Press { key }: Press, config: &Config) -> Result<Call, Failure> {
    let chord = key.parse()?;
    Ok(Call::new(config, async move |page| {
        let followup = press::press(&page, &chord).await?;
        Ok(Answer::success(Pressed { pressed: key, followup }))
    }))
}

pub fn dialog(Dialog { action, prompt_text, dialog_id }: Dialog, config: &Config) -> Call {
    Call::new(config, async move |page| {
        let departure = Departure::of(&page);
        let id = dialog_id.as_deref().filter(|id| !id.is_empty());
        let dialog = dialogs::answer(&page, id, action == DialogAction::Accept, &prompt_text).await?;
        Ok(Answer::success(DialogAnswered { action, dialog, followup: departure.followup(&page).await? }))
    })
}
