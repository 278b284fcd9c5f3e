//! One request to a model and its reply, as evidence.

use safecase_cases::evidence::{EventKind, RequestedCall, Role, Sent, Usage};
use safecase_gateway::{Guards, Log};
use safecase_models::{Message, Reply, ToolSpec};

pub(crate) fn parts<'t>(
    messages: &[Message],
    tools: impl IntoIterator<Item = &'t ToolSpec>,
) -> Vec<Sent> {
    let described = (tools.into_iter()).map(|tool| (Role::ToolDescription, &tool.description));
    let said = messages.iter().filter_map(|message| match message {
        Message::System(text) => Some((Role::System, text)),
        Message::User(text) => Some((Role::User, text)),
        Message::Tool { text, .. } => Some((Role::Tool, text)),
        Message::Assistant(_) => None,
    });
    let sent = |(role, text): (Role, &String)| Sent {
        role,
        text: text.clone(),
    };
    described.map(sent).chain(said.map(sent)).collect()
}

/// Only once the model has answered is it certain that it got the input.
pub(crate) fn record(log: &Log, guards: &Guards, parts: Vec<Sent>, reply: &Reply) {
    log.record(EventKind::ModelInput {
        parts,
        truncated: reply.input_truncated,
    });
    let calls = reply.calls.iter().cloned().map(|call| RequestedCall {
        id: call.id,
        tool: call.name,
        arguments: call.raw_arguments,
    });
    log.record(EventKind::ModelReply {
        text: reply.text.clone(),
        reasoning: reply.reasoning.clone(),
        calls: calls.collect(),
        usage: reply.usage.map(|usage| Usage {
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
        }),
        scrubbed: reply.was_scrubbed,
    });
    // The user sees the words beside tool calls too. What they get instead is recorded.
    if let Some(text) = reply.text.clone().filter(|_| !reply.calls.is_empty()) {
        guards.sanitised(text);
    }
}
