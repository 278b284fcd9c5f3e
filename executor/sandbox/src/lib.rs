//! Sandboxes and their images. A sandbox is a guest at the other end of one byte stream.

mod docker;
mod error;
mod inherit;
mod kubernetes;
mod layers;
mod lease;
mod limits;
mod local;
mod provider;
mod recipe;
mod rootfs;
mod sandbox;

pub use docker::{ImageOptions, ImageSource, Swept, sweep};
pub use error::SandboxError;
pub use kubernetes::{PodOptions, sweep_pods};
pub use layers::copy::copied_files;
pub use lease::ImageLease;
pub use provider::{Description, Kind, Notify, Provider, remove_local_images};
pub use recipe::{Base, ImageConfig, Recipe};
pub use sandbox::{Commands, Sandbox};

/// A `const` would be copied into the program for each use.
static GUEST: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/guest"));

/// On every container and pod that safecase makes. Its value names the run.
const OWNER_LABEL: &str = "safecase.owner";

/// A value for that label, which no other run has.
fn owner_mark() -> String {
    let now = format!("{:?}", std::time::SystemTime::now());
    format!("{}-{}", std::process::id(), short_hash(&[now.as_bytes()]))
}

fn deepest_cause(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |it| it.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

/// The end of a program's output, where the cause of a failure is.
fn last_lines(output: &str) -> String {
    let lines: Vec<_> = output.trim().lines().collect();
    lines[lines.len().saturating_sub(12)..].join("\n")
}

/// Enough of a hash to tell builds apart in a name.
fn short_hash(parts: &[&[u8]]) -> String {
    use sha2::Digest;
    let hash = (parts.iter()).fold(sha2::Sha256::new(), Digest::chain_update);
    data_encoding::HEXLOWER.encode(&hash.finalize()[..8])
}
