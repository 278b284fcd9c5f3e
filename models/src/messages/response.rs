//! Reads a response body.

use serde_json::Value;

use crate::Usage;
use crate::calls::SentCall;
use crate::content::Content;
use crate::error::{Fault, ModelError};
use crate::scrub::Scrubber;
use crate::turn::{self, Turn};

pub(crate) fn read(body: &Value, scrubber: &Scrubber) -> Result<Turn, ModelError> {
    let raw = scrubber.json(&body["content"]);
    let Some(blocks) = raw.as_array() else {
        let detail = scrubber.quote(&body.to_string());
        return Err(ModelError::new(Fault::Malformed, detail));
    };
    let ending = ending(&body["stop_reason"]);
    let is_call = |block: &&Value| block["type"] == "tool_use";
    let mut calls: Vec<SentCall> = (blocks.iter().filter(is_call))
        .map(|block| SentCall::new(&block["id"], &block["name"], &block["input"]))
        .collect();
    // A call that was stopped halfway still comes as a well-formed object, with arguments missing.
    let was_stopped = matches!(
        ending,
        Some(Fault::CutOff | Fault::ContextOverflow | Fault::Filtered)
    );
    if was_stopped
        && blocks.last().filter(is_call).is_some()
        && let Some(last) = calls.last_mut()
    {
        last.is_cut_off = true;
    }
    // A call of a kind that was never offered cannot run, but must not pass for an answer.
    let has_call = (blocks.iter().filter_map(|block| block["type"].as_str()))
        .any(|kind| kind.ends_with("tool_use"));
    Ok(Turn {
        content: Content::of(&raw),
        calls,
        ending: ending.or(has_call.then_some(Fault::CallsMissing)),
        usage: usage(&body["usage"]),
        was_scrubbed: raw != body["content"],
        raw,
    })
}

/// This API always gives a reason, and has few for a normal end.
fn ending(reason: &Value) -> Option<Fault> {
    match reason.as_str() {
        Some("end_turn" | "stop_sequence" | "stop") => None,
        // The provider's classifier. A model that declines in words ends its turn as usual.
        Some("refusal") => Some(Fault::Filtered),
        _ => turn::ending(reason).or(Some(Fault::Unfinished)),
    }
}

/// `input_tokens` leaves out what was read from the cache or written to it.
fn usage(usage: &Value) -> Option<Usage> {
    let input = [
        "input_tokens",
        "cache_read_input_tokens",
        "cache_creation_input_tokens",
    ]
    .into_iter()
    .filter_map(|field| usage[field].as_u64())
    .reduce(u64::saturating_add);
    turn::usage(&input.into(), None, &usage["output_tokens"])
}
