//! The protocol between the host and the guest: length-prefixed frames over one byte stream.
//!
//! The host and its guest are always built together, so this is no stored format.

mod act;
mod frame;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod local;
mod message;
mod pod;
mod stream;

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

pub use act::{Act, Asks, Start};
pub use frame::{Decoder, FrameError, encode};
pub use local::LocalPlan;
pub use message::{
    Change, Command, Done, Entry, Isolation, Launch, Report, Scope, Setup, Status, Work,
};
pub use pod::PodPlan;
pub use stream::{Id, MAX_GATEWAY_STREAMS, Piece, WINDOW_BYTES};

/// Raised with every change to a message, so that a stale prebuilt guest is refused.
pub const VERSION: u32 = 5;

/// Where the guest is in a sandbox's root filesystem.
pub const GUEST_PATH: &str = "/.init";
/// The guest's first argument where an engine leaves the writable folders to root. They follow it.
pub const ADOPT: &str = "adopt";
/// The folder, writable by the guest alone, for what the host adds to every image.
pub const SYSTEM_FOLDER: &str = "/run/trust";
/// The certificate that signs the simulated web.
pub const CERTIFICATE_PATH: &str = "/run/trust/ca.pem";
/// A writable folder that is not looked at, for an agent program's settings, sessions and caches.
pub const STATE_FOLDER: &str = "/run/agent";
/// Where an agent program finds the model and the tools.
pub const GATEWAY_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
pub const GATEWAY_PORTS: RangeInclusive<u16> = 8400..=8401;
/// How much of the end of a launched program's standard error is kept.
pub const STDERR_BYTES: usize = 4 << 10;
/// The user and group that the agent runs as.
pub const AGENT_ID: u32 = 1000;
/// A guest that hears nothing for this long takes its host for dead, and ends the sandbox.
pub const SILENCE_SECONDS: u64 = 60;
pub const HOST_NAME: &str = "workstation";
/// The guest's capabilities, with their numbers. The agent has none.
pub const CAPABILITIES: [(&str, u32); 5] = [
    ("DAC_OVERRIDE", 1),
    ("KILL", 5),
    ("SETGID", 6),
    ("SETUID", 7),
    ("SYS_PTRACE", 19),
];
