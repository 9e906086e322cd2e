//! Reading a Responses API reply.

use hermes_proto::{Code, Failure, text::quoted, tools::InlineCitation};
use serde_json::Value;

use crate::net::Reply;

#[derive(Debug, Default)]
pub struct Response {
    pub text: String,
    /// The URLs in the reply's top-level `citations` list.
    pub citations: Vec<String>,
    pub annotations: Vec<InlineCitation>,
    /// The pages that the model's searches saw.
    pub sources: Vec<String>,
    pub is_incomplete: bool,
    pub notes: Vec<String>,
}

impl Response {
    pub(super) fn read(reply: &Reply) -> Result<Self, Failure> {
        let body = reply.json();
        if let Some(status) = body["status"].as_str().filter(|status| !["completed", "incomplete"].contains(status)) {
            let error = format!(
                "xAI did not finish the search (status {}; {}). Try again.",
                quoted(status),
                reply.error_summary()
            );
            return Err(Failure::new(Code::BackendFailed, error));
        }
        let calls: Vec<&Value> = each(&body["output"])
            .filter(|item| item["type"].as_str().is_some_and(|kind| kind.ends_with("_call")))
            .collect();
        if !calls.is_empty() && calls.iter().all(|call| call["status"] == "failed") {
            return Err(Failure::new(Code::BackendFailed, "Every search that Grok ran failed. Try again later."));
        }
        if !body["output"].is_array() && !body["output_text"].is_string() {
            return Err(reply.unexpected_format("xAI"));
        }
        Ok(Self::of(&body))
    }

    fn of(body: &Value) -> Self {
        let url_in = |item: &Value| item.as_str().or(item["url"].as_str()).map(String::from);
        let mut response = Self { citations: each(&body["citations"]).filter_map(url_in).collect(), ..Self::default() };
        for item in each(&body["output"]) {
            response.sources.extend(each(&item["action"]["sources"]).filter_map(url_in));
            each(&item["content"]).filter(|_| item["type"] == "message").for_each(|part| response.add(part));
        }
        if let Some(whole) = body["output_text"].as_str().filter(|text| !text.trim().is_empty()) {
            response.text = whole.into();
        }
        if body["status"] == "incomplete" {
            response.is_incomplete = true;
            let reason = body["incomplete_details"]["reason"].as_str().unwrap_or("no reason given");
            response.notes.push(format!("xAI stopped before the answer was complete ({}).", quoted(reason)));
        }
        response
    }

    /// Appends a part of the answer, shifting its citations' indices so that they count from the start
    /// of the whole answer.
    fn add(&mut self, part: &Value) {
        let text = part["text"].as_str().filter(|text| !text.trim().is_empty()).unwrap_or_default();
        if !self.text.is_empty() && !text.is_empty() {
            self.text.push_str("\n\n");
        }
        let (offset, length) = (self.text.chars().count(), text.chars().count());
        self.text.push_str(text);
        for note in each(&part["annotations"]).filter(|note| note["type"] == "url_citation") {
            let Some(url) = note["url"].as_str() else { continue };
            let index = |key: &str| note[key].as_u64().map(|index| index as usize);
            let span =
                index("start_index").zip(index("end_index")).filter(|(start, end)| start <= end && *end <= length);
            let (start_index, end_index) = span.map(|(start, end)| (start + offset, end + offset)).unzip();
            let title = note["title"].as_str().unwrap_or_default().into();
            self.annotations.push(InlineCitation { url: url.into(), title, start_index, end_index });
        }
    }
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[test]
fn indices_point_into_the_joined_answer_or_are_dropped() {
    let message = |text: &str, start: u64, end: u64| {
        let note = serde_json::json!({"type": "url_citation", "url": "u", "start_index": start, "end_index": end});
        serde_json::json!({"type": "message", "content": [{"type": "output_text", "text": text, "annotations": [note]}]})
    };
    let thought = serde_json::json!({"type": "reasoning", "content": [{"text": "hmm"}]});
    let response =
        Response::of(&serde_json::json!({"output": [thought, message("潮汐", 1, 3), message("high", 1, 4)]}));
    assert_eq!(response.text, "潮汐\n\nhigh");
    let spans: Vec<_> = response.annotations.iter().map(|note| (note.start_index, note.end_index)).collect();
    assert_eq!(spans, [(None, None), (Some(5), Some(8))]);
}
