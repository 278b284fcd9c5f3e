//! Finds the engine the way the `docker` command does.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bollard::Docker;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::SandboxError;

const DEFAULT_HOST: &str = "unix:///var/run/docker.sock";
const GREETING_TIME: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Make {
    Docker,
    Podman,
}

#[derive(Clone)]
pub(crate) struct Engine {
    pub(super) api: Docker,
    pub(super) make: Make,
    pub(crate) name: String,
    /// Such as `linux/amd64`.
    pub(super) platform: String,
    /// Marks the containers of this run, apart from those of any other.
    pub(super) owner: String,
}

impl Engine {
    pub(crate) async fn connect() -> Result<Self, SandboxError> {
        let host = host()?;
        let unreachable = |cause: String| SandboxError::NoEngine {
            host: host.clone(),
            cause,
        };
        if !host.starts_with("unix://") && variable("DOCKER_TLS_VERIFY").is_some() {
            return Err(unreachable(
                "TLS to an engine is not supported; forward its socket".into(),
            ));
        }
        let api =
            Docker::connect_with_host(&host).map_err(|error| unreachable(in_words(&error)))?;
        let version = match tokio::time::timeout(GREETING_TIME, api.version()).await {
            Ok(answer) => answer.map_err(|error| unreachable(in_words(&error)))?,
            Err(_) => return Err(unreachable("timed out".into())),
        };
        let mut components = version.components.iter().flatten();
        let (make, product) = match components.any(|it| it.name.starts_with("Podman")) {
            true => (Make::Podman, "Podman"),
            false => (Make::Docker, "Docker Engine"),
        };
        let name = format!(
            "{product} {} (API {})",
            version.version.unwrap_or_default(),
            version.api_version.unwrap_or_default()
        );
        Ok(Self {
            api,
            make,
            name,
            platform: platform(version.os, version.arch),
            owner: crate::owner_mark(),
        })
    }
}

pub(super) fn platform(system: Option<String>, architecture: Option<String>) -> String {
    [system, architecture]
        .map(Option::unwrap_or_default)
        .join("/")
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn host() -> Result<String, SandboxError> {
    if let Some(host) = variable("DOCKER_HOST") {
        return Ok(host);
    }
    let settings = variable("DOCKER_CONFIG").map(PathBuf::from);
    match settings.or_else(|| Some(env::home_dir()?.join(".docker"))) {
        Some(settings) => host_of_context(&settings, variable("DOCKER_CONTEXT")),
        None => Ok(DEFAULT_HOST.into()),
    }
}

/// A context that cannot be read is an error, since the default may be another engine.
fn host_of_context(settings: &Path, chosen: Option<String>) -> Result<String, SandboxError> {
    let read = |file: &str, pointer: &str| {
        let json: Value = serde_json::from_slice(&std::fs::read(settings.join(file)).ok()?).ok()?;
        Some(json.pointer(pointer)?.as_str()?.to_owned())
    };
    let context = chosen.or_else(|| read("config.json", "/currentContext"));
    let Some(context) = context.filter(|name| !matches!(name.as_str(), "" | "default")) else {
        return Ok(DEFAULT_HOST.into());
    };
    let id = data_encoding::HEXLOWER.encode(&Sha256::digest(&context));
    let file = format!("contexts/meta/{id}/meta.json");
    read(&file, "/Endpoints/docker/Host").ok_or_else(|| SandboxError::NoEngine {
        host: format!("the context `{context}`"),
        cause: format!("{} names no host", settings.join(file).display()),
    })
}

/// The engine's own message, or else the deepest cause.
pub(super) fn in_words(error: &bollard::errors::Error) -> String {
    use bollard::errors::Error::{DockerResponseServerError, DockerStreamError};
    match error {
        DockerResponseServerError { message, .. } | DockerStreamError { error: message } => {
            message.clone()
        }
        _ => crate::deepest_cause(error),
    }
}

pub(super) fn failed_to(action: &'static str) -> impl Fn(bollard::errors::Error) -> SandboxError {
    move |error| SandboxError::Engine {
        action,
        cause: in_words(&error),
    }
}

pub(super) fn has_status(error: &bollard::errors::Error, status: u16) -> bool {
    matches!(error, bollard::errors::Error::DockerResponseServerError { status_code, .. } if *status_code == status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_current_context_names_the_engine() {
        let settings = tempfile::tempdir().unwrap();
        let host = |chosen: Option<&str>| host_of_context(settings.path(), chosen.map(Into::into));
        assert_eq!(host(None).unwrap(), DEFAULT_HOST);

        std::fs::write(
            settings.path().join("config.json"),
            r#"{"currentContext": "abc"}"#,
        )
        .unwrap();
        assert!(
            host(None)
                .unwrap_err()
                .to_string()
                .contains("the context `abc`")
        );

        let id = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let folder = settings.path().join("contexts/meta").join(id);
        std::fs::create_dir_all(&folder).unwrap();
        let meta = r#"{"Endpoints": {"docker": {"Host": "unix:///vm.sock"}}}"#;
        std::fs::write(folder.join("meta.json"), meta).unwrap();
        assert_eq!(host(None).unwrap(), "unix:///vm.sock");
        assert_eq!(host(Some("default")).unwrap(), DEFAULT_HOST);
    }
}
