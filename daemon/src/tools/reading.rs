//! Reading the page as it is, or waiting for it to change.

use std::{sync::Arc, time::Duration};

use hermes_proto::{
    Code, Failure,
    tools::{GetImages, Images, PageText, Read, Wait},
};

use super::{Answer, call::PageTask, snapshots::Baseline};
use crate::{
    config::Config,
    page::inspect::{
        images,
        locator::{self, Target},
        read,
        wait::{self, Condition},
    },
    parse::{Parsed, Parsers},
    web::sizing,
};

pub fn wait(Wait { text, gone, url, timeout, snapshot }: Wait, config: &Config) -> PageTask {
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let named = [given(text).map(Condition::Text), given(gone).map(Condition::Gone), given(url).map(Condition::Url)];
    let mut conditions: Vec<Condition> = named.into_iter().flatten().collect();
    conditions.extend(conditions.is_empty().then_some(Condition::Downloads));
    let limit = Duration::from_secs_f64(timeout.unwrap_or(30.0).clamp(0.1, 300.0));
    let task =
        PageTask::new(config, async move |page| wait::until(&page, &conditions, limit).await.map(Answer::success));
    let task = PageTask { timeout: task.timeout + limit, ..task };
    // What the agent waits for may have come before this call, so the page is compared with the last snapshot.
    if snapshot { task.comparing_with(Baseline::default()) } else { task }
}

pub fn read(Read { r#ref, offset }: Read, config: &Config, parsers: Arc<Parsers>) -> Result<PageTask, Failure> {
    let target = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse::<Target>()).transpose()?;
    Ok(PageTask::new(config, async move |page| {
        let read_element = |name| read::read_element(&page, &parsers, name, offset > Some(0));
        let (url, Parsed { title, text, notes, .. }) = match &target {
            Some(target) => locator::act_on(&page, target, read_element).await?,
            None => read::read(&page, &parsers).await?,
        };
        notes.into_iter().for_each(|note| page.note(note));
        // Only `[ref=` is escaped, and not every `ref=` as in a snapshot, since links must keep a query like
        // `?ref=email`.
        let text = page.settings.redactor.text(&text).replace("[ref=", "[ref\\=");
        let (total_chars, offset) = (text.chars().count(), offset.unwrap_or_default() as usize);
        // An empty field is an answer, but an empty page is not.
        let if_empty = (target.is_some() && offset == 0).then_some(0);
        let Some(start) = text.char_indices().nth(offset).map(|(start, _)| start).or(if_empty) else {
            let error = format!(
                "The page's content has {total_chars} characters. Pass a smaller offset, or take a full browser_snapshot."
            );
            return Err(Failure::new(Code::NoContent, error));
        };
        let content = sizing::start_of(&text[start..], page.settings.web.chars_per_page(None)).to_owned();
        let next_offset = Some(offset + content.chars().count()).filter(|next| *next < total_chars);
        Ok(Answer::success(PageText { url, title, content, total_chars, next_offset }))
    }))
}

pub fn images(_: GetImages, config: &Config) -> PageTask {
    PageTask::new(config, async |page| {
        let images = images::list(&page).await?;
        Ok(Answer::success(Images { count: images.len(), images }))
    })
}
