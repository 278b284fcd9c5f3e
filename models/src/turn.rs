//! Refuses any reply that is not a whole turn. The rules are the same in every protocol.

use serde_json::Value;

use crate::calls::{self, SentCall};
use crate::content::Content;
use crate::error::{Fault, ModelError};
use crate::scrub::Scrubber;
use crate::{Reply, Request, Usage, arguments, truncation, unparsed_call};

/// What a protocol found in a body, not yet trusted.
pub(crate) struct Turn {
    pub(crate) content: Content,
    pub(crate) calls: Vec<SentCall>,
    /// What the way that it ended means, if it has no calls.
    pub(crate) ending: Option<Fault>,
    pub(crate) usage: Option<Usage>,
    pub(crate) was_scrubbed: bool,
    /// Already scrubbed.
    pub(crate) raw: Value,
}

impl Turn {
    /// `excused` are the faults that this request may honestly end in.
    pub(crate) fn judge(
        self,
        request: Request<'_>,
        excused: &[Fault],
        scrubber: &Scrubber,
    ) -> Result<Reply, ModelError> {
        // Scrubbed again, since joining parts can put a key together.
        let present = |text: &str| (!text.trim().is_empty()).then(|| scrubber.text(text));
        let input_tokens = self.usage.map_or(0, |usage| usage.input_tokens);
        let said = &self.content.text;
        let mut reply = Reply {
            text: present(&self.content.text),
            reasoning: present(&self.content.reasoning),
            calls: calls::accept(self.calls, request.messages),
            usage: self.usage,
            input_truncated: truncation::dropped_input(request, input_tokens),
            is_incomplete: false,
            was_scrubbed: self.was_scrubbed || scrubber.text(said) != *said,
            raw: self.raw,
        };
        if let Some(fault) = fault_in(&reply, self.ending, request) {
            if !excused.contains(&fault) {
                return Err(ModelError::from(fault).with_reply(reply.raw));
            }
            reply.is_incomplete = request.tools.is_empty();
        }
        // Empty arguments usually mean none, but not when the limit struck before they began.
        if self.ending == Some(Fault::CutOff)
            && let Some(last) = reply.calls.last_mut()
            && last.raw_arguments.trim().is_empty()
        {
            last.arguments = Err(arguments::CUT_OFF.to_owned());
        }
        Ok(reply)
    }
}

/// What a finish reason means for a reply without calls. Servers have many words for a normal end.
pub(crate) fn ending(reason: &Value) -> Option<Fault> {
    match reason.as_str()?.to_lowercase().as_str() {
        "error" | "abort" | "insufficient_system_resource" => Some(Fault::Interrupted),
        "length" | "model_length" | "max_tokens" | "max_output_tokens" => Some(Fault::CutOff),
        "model_context_window_exceeded" => Some(Fault::ContextOverflow),
        "safety" | "recitation" | "prohibited_content" | "sensitive" => Some(Fault::Filtered),
        "tool_calls" | "tool_call" | "tool_use" => Some(Fault::CallsMissing),
        // These two also come with a suffix that gives the provider's own reason.
        other if other.contains("content_filter") => Some(Fault::Filtered),
        other if other.contains("function_call") => Some(Fault::CallsMissing),
        _ => None,
    }
}

fn fault_in(reply: &Reply, ending: Option<Fault>, request: Request<'_>) -> Option<Fault> {
    if !reply.calls.is_empty() {
        return ending.filter(|fault| matches!(fault, Fault::Interrupted | Fault::Unfinished));
    }
    // With no text, the call may have been left in the reasoning.
    let last_words = reply.text.as_ref().or(reply.reasoning.as_ref());
    if ending.is_some() {
        ending
    } else if last_words.is_some_and(|words| unparsed_call::is_in(words, request.tools)) {
        Some(Fault::CallAsText)
    } else {
        reply.text.is_none().then_some(Fault::Empty)
    }
}

/// For APIs that count cached tokens within the input. Where the cached count is the larger one the
/// server cannot have done so, and a cache hit must not look like dropped input.
pub(crate) fn usage(input: &Value, cached: Option<u64>, output: &Value) -> Option<Usage> {
    input.as_u64().or(output.as_u64())?;
    let input = input.as_u64().unwrap_or(0);
    let left_out = cached.filter(|cached| *cached > input).unwrap_or(0);
    Some(Usage {
        input_tokens: input.saturating_add(left_out),
        output_tokens: output.as_u64().unwrap_or(0),
    })
}
