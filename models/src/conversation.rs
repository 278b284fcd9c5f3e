//! A conversation with a model, in terms that belong to no wire protocol.

use serde_json::{Map, Value};

use crate::arguments;

/// What the model is asked for its next turn.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub messages: &'a [Message],
    pub tools: &'a [ToolSpec],
    pub seed: Option<u64>,
}

#[derive(Clone, Debug)]
pub enum Message {
    System(String),
    User(String),
    Assistant(Reply),
    Tool { call_id: String, text: String },
}

/// A tool that the model may call.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema for the arguments.
    pub parameters: Value,
}

/// One turn of the model. From a server, it has text or calls or both.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub text: Option<String>,
    pub reasoning: Option<String>,
    pub calls: Vec<Call>,
    pub usage: Option<Usage>,
    /// The server counted far fewer prompt tokens than it was sent, so it probably dropped input.
    pub input_truncated: bool,
    /// It is empty or cut off, and was let through only because its request had no tools.
    pub is_incomplete: bool,
    /// A secret was taken out of it, so it may no longer do what the model meant.
    pub was_scrubbed: bool,
    /// The assistant message, or its list of items, as the server sent it but without secrets.
    /// `Null` for a scripted reply.
    pub raw: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Unique within the conversation.
    pub id: String,
    pub name: String,
    pub raw_arguments: String,
    /// `Err` says why the arguments cannot be used, in words meant for the model.
    pub arguments: Result<Map<String, Value>, String>,
}

impl Call {
    /// Parses the arguments the same way as those that come from a server.
    pub fn new(id: String, name: String, raw_arguments: String) -> Call {
        Call {
            id,
            name,
            arguments: arguments::parse(&raw_arguments),
            raw_arguments,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// With those that were read from a cache or written to one.
    pub input_tokens: u64,
    pub output_tokens: u64,
}
