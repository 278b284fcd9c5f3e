//! Reads an image's files through a container that has not started.

use std::collections::HashMap;
use std::path::Path;

use bollard::Docker;
use bollard::query_parameters::{ContainerArchiveInfoOptions, DownloadFromContainerOptions};
use futures_util::StreamExt;
use safecase_wire::Command;
use tokio::sync::Mutex;

use super::engine::{failed_to, has_status};
use crate::{SandboxError, inherit};

/// The engine mounts these itself.
const ENGINES_OWN: [&str; 3] = ["/etc/hosts", "/etc/hostname", "/etc/resolv.conf"];

/// What one image has in the folders that a tmpfs is about to hide. Each is read once.
pub(crate) struct Content {
    kind: inherit::Image,
    known: Mutex<HashMap<String, Vec<u8>>>,
}

impl Content {
    pub(crate) fn new(kind: inherit::Image) -> Self {
        let known = Mutex::default();
        Self { kind, known }
    }

    pub(super) async fn commands(
        &self,
        api: &Docker,
        id: &str,
        folders: &[String],
    ) -> Result<Vec<Command>, SandboxError> {
        let mut commands = Vec::new();
        for folder in self.kind.needing_content(folders) {
            let mut known = self.known.lock().await;
            let archive = match known.remove(folder) {
                Some(archive) => archive,
                None => self.read(api, id, folder).await?,
            };
            commands.extend(inherit::commands(folder, &archive, folders.len())?);
            known.insert(folder.clone(), archive);
        }
        commands.retain(|command| !matches!(command, Command::Lay { path, .. } if ENGINES_OWN.contains(&path.as_str())));
        Ok(commands)
    }

    async fn read(&self, api: &Docker, id: &str, folder: &str) -> Result<Vec<u8>, SandboxError> {
        let paths = Path::new(folder).ancestors().filter_map(Path::to_str);
        for path in paths.filter(|path| self.kind == inherit::Image::Own && *path != "/") {
            // The guest follows no link, so it would see nothing of what happens there.
            if let Some(target) = link_target(api, id, path).await? {
                return Err(SandboxError::Failed(format!(
                    "{folder} must be writable and watched, but the image's {path} is a link to \
                     {target}; make it a folder"
                )));
            }
        }
        download(api, id, &format!("{folder}/."), inherit::MAX_ARCHIVE_BYTES).await
    }
}

pub(super) async fn link_target(
    api: &Docker,
    id: &str,
    path: &str,
) -> Result<Option<String>, SandboxError> {
    let options = ContainerArchiveInfoOptions { path: path.into() };
    match api.get_container_archive_info(id, Some(options)).await {
        Err(error) if has_status(&error, 404) => Ok(None),
        found => {
            let target = found.map_err(failed_to("read the image"))?.link_target;
            // For what is no link, Podman gives its own path.
            Ok(Some(target).filter(|target| !target.is_empty() && target != path))
        }
    }
}

/// An archive, which is empty if there is no such path, and cut off somewhere after `most` bytes.
pub(super) async fn download(
    api: &Docker,
    id: &str,
    path: &str,
    most: usize,
) -> Result<Vec<u8>, SandboxError> {
    let options = DownloadFromContainerOptions { path: path.into() };
    let mut chunks = std::pin::pin!(api.download_from_container(id, Some(options)));
    let mut archive = Vec::new();
    while archive.len() <= most {
        match chunks.next().await {
            None => break,
            Some(Err(error)) if has_status(&error, 404) => break,
            Some(chunk) => archive.extend_from_slice(&chunk.map_err(failed_to("read the image"))?),
        }
    }
    Ok(archive)
}
