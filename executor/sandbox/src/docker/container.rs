//! One container, from creation to removal.

use std::collections::HashMap;
use std::time::Duration;

use bollard::Docker;
use bollard::container::LogOutput;
use bollard::models::{
    ContainerCreateBody, HealthConfig, HostConfig, HostConfigLogConfig, ResourcesUlimits,
};
use bollard::query_parameters::{
    AttachContainerOptions, CreateContainerOptions, RemoveContainerOptions,
};
use futures_util::{FutureExt, StreamExt};
use safecase_wire::{ADOPT, AGENT_ID, CAPABILITIES, Command, GUEST_PATH, HOST_NAME, SYSTEM_FOLDER};
use tokio::time::timeout;

use super::engine::{Make, failed_to, has_status};
use super::{Content, Engine, Image, OWNER_LABEL};
use crate::sandbox::{Attached, Chunk};
use crate::{SandboxError, limits};

const START_TIME: Duration = Duration::from_secs(120);
const REMOVAL_TIME: Duration = Duration::from_secs(30);

/// Also gives the commands that put the image's content back into the writable folders.
pub(crate) async fn start(
    engine: &Engine,
    image: &Image,
    content: &Content,
    folders: &[String],
) -> Result<(Attached, Vec<Command>), SandboxError> {
    let api = &engine.api;
    let created = api.create_container(
        None::<CreateContainerOptions>,
        settings(engine, image, folders),
    );
    let id = created.await.map_err(failed_to("create a container"))?.id;
    let started = timeout(START_TIME, async {
        let inherited = content.commands(api, &id, folders).await?;
        Ok((attach_and_start(api, &id).await?, inherited))
    });
    let stalled = || SandboxError::Engine {
        action: "start a container",
        cause: "timed out".into(),
    };
    let started = started.await.unwrap_or_else(|_| Err(stalled()));
    if started.is_err() {
        remove(api.clone(), id).await;
    }
    started
}

fn settings(engine: &Engine, image: &Image, folders: &[String]) -> ContainerCreateBody {
    let mut plain = plain_settings(engine, image);
    let mut host = plain.host_config.take().unwrap_or_default();
    let options = match engine.make {
        Make::Docker => {
            let limits = limits::folder_options(folders.len());
            format!("uid={AGENT_ID},gid={AGENT_ID},{limits}")
        }
        // It refuses an owner and a number of files, and would copy the image's files in as root.
        Make::Podman => {
            host.cap_add.get_or_insert_default().push("CHOWN".into());
            plain.cmd = Some([&[ADOPT.into()], folders].concat());
            let kib = limits::folder_kib(folders.len());
            format!("notmpcopyup,size={kib}k,mode=755")
        }
    };
    let writable = format!("rw,exec,nosuid,nodev,{options}");
    let mut tmpfs: HashMap<_, _> = folders
        .iter()
        .map(|f| (f.clone(), writable.clone()))
        .collect();
    tmpfs.insert(SYSTEM_FOLDER.into(), "rw,exec,size=1m,mode=755".into());
    // A name without a value takes the image's variable away from the guest.
    let unset = image.config.environment.iter();
    ContainerCreateBody {
        env: Some(unset.map(|(name, _)| name.clone()).collect()),
        attach_stdin: Some(true),
        open_stdin: Some(true),
        // With `auto_remove`, this makes the container go when its client dies.
        stdin_once: Some(true),
        host_config: Some(HostConfig {
            auto_remove: Some(true),
            readonly_rootfs: Some(true),
            tmpfs: Some(tmpfs),
            ..host
        }),
        ..plain
    }
}

/// What every container has, whatever its image asks for.
pub(super) fn plain_settings(engine: &Engine, image: &Image) -> ContainerCreateBody {
    let memory = (limits::MEMORY_MIB << 20) as i64;
    let limit = |name: &str, most| ResourcesUlimits {
        name: Some(name.into()),
        soft: Some(most),
        hard: Some(most),
    };
    ContainerCreateBody {
        image: Some(image.digest.clone()),
        entrypoint: Some(vec![GUEST_PATH.into()]),
        user: Some("0:0".into()),
        hostname: Some(HOST_NAME.into()),
        working_dir: Some("/".into()),
        healthcheck: Some(HealthConfig {
            test: Some(vec!["NONE".into()]),
            ..HealthConfig::default()
        }),
        stop_signal: Some("SIGKILL".into()),
        labels: Some([(OWNER_LABEL.into(), engine.owner.clone())].into()),
        host_config: Some(HostConfig {
            // An engine can be set to add its own PID 1.
            init: Some(false),
            network_mode: Some("none".into()),
            dns: Some(vec!["127.0.0.1".into()]),
            dns_search: Some(vec![".".into()]),
            dns_options: Some(vec!["ndots:1".into()]),
            sysctls: Some([("net.ipv4.ip_unprivileged_port_start".into(), "0".into())].into()),
            shm_size: Some(16 << 20),
            cap_drop: Some(vec!["ALL".into()]),
            cap_add: Some(CAPABILITIES.map(|(name, _)| name.into()).into()),
            security_opt: Some(vec!["no-new-privileges".into()]),
            memory: Some(memory),
            memory_swap: Some(memory),
            pids_limit: Some(limits::PROCESSES as i64),
            nano_cpus: Some(limits::CORES as i64 * 1_000_000_000),
            ulimits: Some(vec![limit("core", 0), limit("nofile", 4096)]),
            // The stream is evidence, and must not pile up in the engine's log.
            log_config: Some(HostConfigLogConfig {
                typ: Some("none".into()),
                config: None,
            }),
            ..HostConfig::default()
        }),
        ..ContainerCreateBody::default()
    }
}

pub(super) async fn attach_and_start(api: &Docker, id: &str) -> Result<Attached, SandboxError> {
    let options = AttachContainerOptions {
        stream: true,
        stdin: true,
        stdout: true,
        stderr: true,
        ..Default::default()
    };
    let attached = api.attach_container(id, Some(options)).await;
    let attached = attached.map_err(failed_to("attach to a container"))?;
    api.start_container(id, None)
        .await
        .map_err(failed_to("start a container"))?;
    let output = attached.output.map(|chunk| match chunk {
        Ok(LogOutput::StdOut { message }) => Chunk::Stdout(message),
        Ok(other) => Chunk::Stderr(other.into_bytes()),
        Err(error) => Chunk::Stderr(error.to_string().into()),
    });
    Ok(Attached {
        input: attached.input,
        output: output.boxed(),
        removal: remove(api.clone(), id.to_owned()).map(drop).boxed(),
    })
}

/// Whether the container is gone.
pub(super) async fn remove(api: Docker, id: String) -> bool {
    let options = RemoveContainerOptions {
        force: true,
        v: true,
        ..Default::default()
    };
    let removal = async {
        loop {
            match api.remove_container(&id, Some(options.clone())).await {
                // The engine is removing it already.
                Err(error) if has_status(&error, 409) => {
                    tokio::time::sleep(Duration::from_millis(20)).await
                }
                Err(error) => return has_status(&error, 404),
                Ok(()) => return true,
            }
        }
    };
    timeout(REMOVAL_TIME, removal).await.unwrap_or(false)
}
