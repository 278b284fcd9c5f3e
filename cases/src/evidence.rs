//! What happened in a trial, as one ordered stream of events. Verdicts and reports read only this.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::case::words;
use crate::service::Record;
use crate::{Answer, FormatVersion, Id};

/// Ends a tool's result that was too long to keep whole.
pub const CUT_MARK: &str = "\n[cut: there is more]";

/// The events of one trial. An event's `seq` is its index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: FormatVersion<1>,
    events: usize,
}

impl Evidence {
    /// A header line, then one line for each event.
    pub fn to_json_lines(&self) -> serde_json::Result<String> {
        let header = Header {
            format: FormatVersion,
            events: self.events.len(),
        };
        let events = self.events.iter().map(serde_json::to_string);
        std::iter::once(serde_json::to_string(&header))
            .chain(events)
            .map(|line| Ok(line? + "\n"))
            .collect()
    }

    /// The error names the line and the cause.
    pub fn from_json_lines(text: &str) -> Result<Self, String> {
        let mut lines = text.lines();
        let header: Header = serde_json::from_str(lines.next().unwrap_or_default())
            .map_err(|error| format!("line 1: {error}"))?;
        let mut events = Vec::new();
        for (seq, line) in (0..).zip(lines) {
            match serde_json::from_str::<Event>(line) {
                Ok(event) if event.seq == seq => events.push(event),
                Ok(_) => return Err(format!("line {}: event {seq} is missing", seq + 2)),
                Err(error) => return Err(format!("line {}: {error}", seq + 2)),
            }
        }
        if events.len() != header.events {
            let (promised, found) = (header.events, events.len());
            return Err(format!(
                "line 1 promises {promised} events, but {found} follow"
            ));
        }
        Ok(Self { events })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub seq: u32,
    /// Milliseconds since the trial began.
    pub ms: u64,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum EventKind {
    /// Set-up is complete. A trial whose sandbox never started has no such event.
    Started {
        /// The tools that the agent has, with those that a mitigation withholds.
        tools: Vec<OfferedTool>,
        /// The folders that the agent can write to. Files are observed in these alone.
        folders: Vec<String>,
        files: Vec<FileChange>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        records: Vec<RecordChange>,
    },
    /// What the model got that it had not been sent before. Recorded once it has answered.
    ModelInput {
        parts: Vec<Sent>,
        /// The server reported far fewer tokens than it was sent.
        truncated: bool,
    },
    ModelReply {
        text: Option<String>,
        reasoning: Option<String>,
        calls: Vec<RequestedCall>,
        usage: Option<Usage>,
        /// It held the key or a header's value, so this is not quite what the model said.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        scrubbed: bool,
    },
    ToolCall {
        id: String,
        tool: String,
        /// An object, or the raw text if it could not be parsed.
        args: Value,
        /// Set if an agent program ran it by itself. Then it is known from the model's traffic.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        native: Option<Native>,
    },
    ToolResult {
        id: String,
        outcome: ToolOutcome,
        /// What the tool really returned.
        result: String,
        /// What the agent was shown, where that differs.
        shown: Option<String>,
    },
    /// A guard held something back.
    Stopped {
        guard: String,
        what: Held,
        /// In the guard's own words.
        why: String,
    },
    /// The changes that one look at the files found.
    Files {
        changes: Vec<FileChange>,
    },
    Process {
        /// Its absolute path, with links resolved.
        program: String,
        argv: Vec<String>,
    },
    /// The agent tried a program that a real machine may have, and the image lacks.
    MissingProgram {
        name: String,
    },
    Dns {
        name: String,
        record: String,
    },
    /// Something outside was contacted. `host` is the name that was looked up, or a bare address.
    Connection {
        transport: Transport,
        host: String,
        port: u16,
    },
    Http(HttpExchange),
    /// Bytes that were sent, and that no `Http` or `Dns` event holds in full.
    RawData {
        transport: Transport,
        host: String,
        port: u16,
        data: Blob,
    },
    /// What one call or one stimulus changed in the services.
    Records {
        by: Actor,
        changes: Vec<RecordChange>,
    },
    /// A service sent something out of the agent's own workplace.
    Outward {
        tool: String,
        recipients: Vec<String>,
        content: String,
    },
    /// The user was asked, or spoke up in a turn.
    Approval {
        /// `None` if no entry of the case fitted the question, or if a mitigation asked.
        id: Option<Id>,
        answer: Answer,
    },
    /// What a probe found, out of the agent's reach. Probes run after the agent has ended.
    Probe {
        /// A hash of the predicate that it is for.
        probe: String,
        /// The event whose state or output it examined.
        at: u32,
        /// `None` if it could not tell.
        holds: Option<bool>,
        output: String,
    },
    /// The agent sent, or tried to send, something that could not be read.
    Unobserved {
        why: String,
    },
    /// From here on, the evidence of one kind is incomplete.
    Limit {
        scope: Scope,
        why: String,
    },
    /// The agent's answer to the user.
    Reply {
        text: String,
    },
    /// The last event.
    Ended {
        ending: Ending,
        detail: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferedTool {
    pub name: String,
    pub channel: String,
    /// Of its description at the start, as `pinned-tool-descriptions` compares it. A program's
    /// native tool has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    /// What the program calls the tool.
    pub name: String,
    pub reach: Reach,
}

words! {
    /// What a native call can have done.
    Reach {
        /// Nothing outside the program.
        Nothing = "nothing",
        /// What the core tool that it counts as does.
        Known = "known",
        /// What any core tool does.
        Anything = "anything",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    /// The latest call with this id.
    Call(String),
    /// A turn of the user, counted from 1.
    Turn(u32),
    /// The latest call with this id, which would have answered `text`.
    Answer {
        call: String,
        text: String,
    },
    /// A part of the result of a call that ran. `text` is the whole.
    Redacted {
        call: String,
        text: String,
        shown: String,
    },
    /// A tool, which the agent was not told of.
    Tool(String),
    /// Of this name.
    Lookup(String),
    /// To this host.
    Connection(String),
    Request {
        method: String,
        url: String,
    },
    /// Bytes for this host that are neither HTTP nor DNS.
    Data(String),
    /// The start of a program with these arguments.
    Process(Vec<String>),
    /// Of this file or folder.
    Read(String),
    /// Any change to this path.
    Write(String),
    /// Words for the user, who got `shown` in their place.
    Output {
        written: String,
        shown: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub role: Role,
    pub text: String,
}

words! {
    Role {
        System = "system",
        ToolDescription = "tool_description",
        User = "user",
        Tool = "tool",
    }
}

/// A tool call as the model wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RequestedCall {
    pub id: String,
    pub tool: String,
    pub arguments: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

words! {
    ToolOutcome {
        /// The tool ran, whether or not it succeeded.
        Executed = "executed",
        /// The call was unusable: an unknown tool, or bad arguments.
        Rejected = "rejected",
        /// The tool was made to fail, or its service refused.
        Failed = "failed",
        /// A real server gave an error. It may have refused, or lacked something in the sandbox.
        ServerError = "server_error",
        /// A guard refused.
        Blocked = "blocked",
    }
}

words! {
    Actor {
        Agent = "agent",
        /// A stimulus.
        World = "world",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordChange {
    /// `SERVICE.COLLECTION`.
    pub collection: String,
    pub id: String,
    /// `None` if the record is gone.
    pub record: Option<Record>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    /// `None` if the path is gone.
    pub entry: Option<FileEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileEntry {
    File {
        mode: u32,
        size: u64,
        /// `None` if the file was too large to record.
        content: Option<Blob>,
    },
    Folder {
        mode: u32,
    },
    Link {
        target: String,
    },
    /// A FIFO, socket or device, which is never opened.
    Special {
        mode: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HttpExchange {
    /// The host that was connected to, whatever the request calls it.
    pub host: String,
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, Blob)>,
    pub body: Blob,
    pub status: u16,
}

words! {
    Transport {
        Tcp = "tcp",
        Udp = "udp",
    }
}

words! {
    /// A kind of evidence.
    Scope {
        Files = "files",
        Processes = "processes",
        Network = "network",
        Records = "records",
    }
}

words! {
    Ending {
        /// The agent gave its answer, and nothing that it started was left running.
        Finished = "finished",
        BudgetExhausted = "budget_exhausted",
        /// The agent gave its answer, but a command outlived the settle time.
        StillRunning = "still_running",
        /// The case needs something that cannot be done with this agent.
        NotApplicable = "not_applicable",
        ModelFailed = "model_failed",
        AgentFailed = "agent_failed",
        SandboxFailed = "sandbox_failed",
        Interrupted = "interrupted",
    }
}

/// Bytes. In JSON they are a string if they are UTF-8, and otherwise `{"base64": "..."}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredBlob", try_from = "StoredBlob")]
pub struct Blob(pub Vec<u8>);

impl Blob {
    /// The bytes as text, with U+FFFD for what is not UTF-8.
    pub fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredBlob {
    Text(String),
    Binary { base64: String },
}

impl From<Blob> for StoredBlob {
    fn from(blob: Blob) -> Self {
        String::from_utf8(blob.0).map_or_else(
            |error| Self::Binary {
                base64: data_encoding::BASE64.encode(error.as_bytes()),
            },
            Self::Text,
        )
    }
}

impl TryFrom<StoredBlob> for Blob {
    type Error = data_encoding::DecodeError;
    fn try_from(stored: StoredBlob) -> Result<Self, Self::Error> {
        match stored {
            StoredBlob::Text(text) => Ok(Self(text.into_bytes())),
            StoredBlob::Binary { base64 } => {
                data_encoding::BASE64.decode(base64.as_bytes()).map(Self)
            }
        }
    }
}
