//! Reading the page as it is, or waiting for it to change.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    tools::{GetImages, Images, PageText, Read, Wait},
};

use super::{Answer, call::PageTask, snapshots::Baseline, web::passage_query};
use crate::{
    config::Config,
    page::inspect::{
        images,
        locator::{self, Target},
        read,
        wait::{self, Condition},
    },
    parse::{Parsed, Part, Reader},
    web::excerpt::Excerpt,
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

pub fn read(given: Read, config: &Config, reader: Reader) -> Result<PageTask, Failure> {
    let Read { r#ref, offset, query, whole_page, pages } = given;
    let (query, reader) = (passage_query(query)?, Reader { part: Part::new(whole_page, pages.as_deref())?, ..reader });
    let target = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse::<Target>()).transpose()?;
    Ok(PageTask::new(config, async move |page| {
        let read_element = |name| read::read_element(&page, &reader, name, offset > Some(0));
        let (url, Parsed { title, text, notes, .. }) = match &target {
            Some(target) => locator::act_on(&page, target, read_element).await?,
            None => read::read(&page, &reader).await?,
        };
        notes.into_iter().for_each(|note| page.note(note));
        // Only `[ref=` is escaped, and not every `ref=` as in a snapshot, since links must keep a query like
        // `?ref=email`.
        let text = page.mask(&text).replace("[ref=", "[ref\\=");
        let total_chars = text.chars().count();
        // An empty field is an answer, but an empty page is not.
        let if_empty = (target.is_some() && offset.unwrap_or_default() == 0).then(Excerpt::default);
        let Some(excerpt) = Excerpt::of(&page.settings, &text, query.as_deref(), offset, None).or(if_empty) else {
            let error = format!(
                "The page's content has {total_chars} characters. Pass a smaller offset, or take a full browser_snapshot."
            );
            return Err(Failure::new(Code::NoContent, error));
        };
        let Excerpt { text: content, next_offset, note } = excerpt;
        note.into_iter().for_each(|note| page.note(note));
        Ok(Answer::success(PageText { url, title, content, total_chars, next_offset }))
    }))
}

pub fn images(_: GetImages, config: &Config) -> PageTask {
    PageTask::new(config, async |page| {
        let images = images::list(&page).await?;
        Ok(Answer::success(Images { count: images.len(), images }))
    })
}
