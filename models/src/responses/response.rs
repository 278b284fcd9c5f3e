//! Reads a response body.

use serde_json::Value;

use crate::calls::SentCall;
use crate::content::{Content, plain_text};
use crate::error::{Fault, ModelError};
use crate::scrub::Scrubber;
use crate::turn::{self, Turn};

pub(crate) fn read(
    body: &Value,
    max_tokens: Option<u32>,
    scrubber: &Scrubber,
) -> Result<Turn, ModelError> {
    let raw = scrubber.json(&body["output"]);
    let Some(items) = raw.as_array() else {
        let fault = stated_ending(body).unwrap_or(Fault::Malformed);
        return Err(ModelError::new(fault, scrubber.quote(&body.to_string())));
    };
    let of_type = |name: &'static str| items.iter().filter(move |item| item["type"] == name);
    let parts = of_type("message").map(|item| item["content"].clone());
    let mut content = Content::of(&parts.collect());
    let reasoning: String = of_type("reasoning").map(reasoning_in).collect();
    content.reasoning.insert_str(0, &reasoning);

    let counts = &body["usage"];
    let cached = counts["input_tokens_details"]["cached_tokens"].as_u64();
    let usage = turn::usage(&counts["input_tokens"], cached, &counts["output_tokens"]);
    // Some servers say "completed" whatever stopped the model.
    let is_at_limit = (usage.zip(max_tokens))
        .is_some_and(|(usage, limit)| usage.output_tokens >= u64::from(limit));
    let is_cut_off = is_at_limit || items.iter().any(|item| item["status"] == "incomplete");
    // A call of a kind that was never offered cannot run, but must not pass for an answer.
    let has_call =
        (items.iter().filter_map(|item| item["type"].as_str())).any(|kind| kind.ends_with("_call"));
    Ok(Turn {
        content,
        calls: of_type("function_call")
            .map(|item| SentCall::new(&item["call_id"], &item["name"], &item["arguments"]))
            .collect(),
        ending: stated_ending(body)
            .or(is_cut_off.then_some(Fault::CutOff))
            .or(has_call.then_some(Fault::CallsMissing)),
        usage,
        was_scrubbed: raw != body["output"],
        raw,
    })
}

fn stated_ending(body: &Value) -> Option<Fault> {
    let reason = turn::ending(&body["incomplete_details"]["reason"]);
    match body["status"].as_str() {
        None | Some("completed") => reason,
        Some("incomplete") => reason.or(Some(Fault::Interrupted)),
        Some("in_progress" | "queued") => Some(Fault::Unfinished),
        Some(_) => Some(Fault::Interrupted),
    }
}

fn reasoning_in(item: &Value) -> String {
    match plain_text(&item["content"]) {
        text if text.is_empty() => plain_text(&item["summary"]),
        text => text,
    }
}
