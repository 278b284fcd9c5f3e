//! Reads a response body.

use serde_json::Value;

use super::calls;
use crate::content::Content;
use crate::error::{Fault, ModelError};
use crate::rejection;
use crate::scrub::Scrubber;
use crate::turn::{self, Turn};

pub(crate) fn read(body: &Value, scrubber: &Scrubber) -> Result<Turn, ModelError> {
    let choice = &body["choices"][0];
    let raw = scrubber.json(&choice["message"]);
    if let Some(error) = rejection::error_in(choice) {
        return Err(rejection::from_error(200, error, scrubber).with_reply(raw));
    }
    let ending = turn::ending(&choice["finish_reason"]);
    if !raw.is_object() {
        let fault = ending.unwrap_or(Fault::Malformed);
        return Err(ModelError::new(fault, scrubber.quote(&body.to_string())));
    }
    let has_calls_as_text = raw["tool_calls"]
        .as_str()
        .is_some_and(|calls| calls.contains('{'));
    let usage = &body["usage"];
    let cached = usage["prompt_tokens_details"]["cached_tokens"]
        .as_u64()
        .max(usage["cache_read_input_tokens"].as_u64());
    Ok(Turn {
        content: content(&raw),
        calls: calls::read(&raw),
        ending: ending.or(has_calls_as_text.then_some(Fault::CallAsText)),
        usage: turn::usage(&usage["prompt_tokens"], cached, &usage["completion_tokens"]),
        was_scrubbed: raw != choice["message"],
        raw,
    })
}

fn content(message: &Value) -> Content {
    let mut content = Content::of(&message["content"]);
    // Servers that fill both fields put the same words in each.
    let reasoning = ["reasoning_content", "reasoning"]
        .into_iter()
        .find_map(|field| message[field].as_str().filter(|text| !text.is_empty()));
    content
        .reasoning
        .insert_str(0, reasoning.unwrap_or_default());
    if content.text.trim().is_empty() {
        content.text = crate::content::plain_text(&message["refusal"]);
    }
    content
}
