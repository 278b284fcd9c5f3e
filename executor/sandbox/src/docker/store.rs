//! Finds, builds and imports images on the engine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bollard::query_parameters::{BuildImageOptions, CreateImageOptions, TagImageOptions};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};

use super::engine::{failed_to, has_status, in_words, platform};
use super::workshop::WORK_TIME;
use super::{Engine, ORIGIN_LABEL};
use crate::{ImageConfig, SandboxError, last_lines, rootfs};

const STALL_TIME: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(crate) struct Image {
    pub(crate) name: String,
    pub(crate) digest: String,
    pub(crate) origin: String,
    pub(crate) config: ImageConfig,
    pub(super) user: String,
    pub(super) platform: String,
    /// What [`import`] was told of it.
    pub(super) content: Option<String>,
}

/// Makes an image of one layer, with no settings but its origin. `content` is a hash of the archive's files.
pub(super) async fn import(
    engine: &Engine,
    name: &str,
    origin: &str,
    content: &str,
    archive: impl Stream<Item = std::io::Result<Bytes>> + Send + 'static,
) -> Result<Image, SandboxError> {
    let options = CreateImageOptions {
        from_src: Some("-".into()),
        repo: Some(name.into()),
        // Podman takes only one label here.
        changes: vec![format!(r#"LABEL {ORIGIN_LABEL}="{origin}""#)],
        message: Some(content.into()),
        ..Default::default()
    };
    let api = engine.api.clone().with_timeout(WORK_TIME);
    let body = bollard::body_try_stream(archive);
    let progress = api.create_image(Some(options), Some(body), None);
    let imported = progress.try_for_each(async |_| Ok(())).await;
    imported.map_err(failed_to("import an image"))?;
    just_made(engine, name).await
}

pub(super) async fn build(
    engine: &Engine,
    name: &str,
    files: &[(&str, &[u8])],
    options: BuildImageOptions,
) -> Result<Image, SandboxError> {
    let context = context(files).map_err(|error| SandboxError::Image(error.to_string()))?;
    let options = BuildImageOptions {
        dockerfile: "Dockerfile".into(),
        t: Some(name.into()),
        rm: true,
        forcerm: true,
        ..options
    };
    let body = bollard::body_full(context.into());
    let mut output = String::new();
    let progress = engine.api.build_image(options, None, Some(body));
    let built = follow(progress.map_ok(|step| output.extend(step.stream))).await;
    built.map_err(|cause| {
        SandboxError::Image(format!("{cause}\n{}", last_lines(&output)).trim().into())
    })?;
    just_made(engine, name).await
}

fn context(files: &[(&str, &[u8])]) -> std::io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = rootfs::header(tar::EntryType::Regular, 0o755, content.len() as u64);
        archive.append_data(&mut header, name, *content)?;
    }
    archive.into_inner()
}

/// Waits for the end of an engine's progress messages.
pub(super) async fn follow<T>(
    progress: impl Stream<Item = Result<T, bollard::errors::Error>>,
) -> Result<(), String> {
    let mut progress = std::pin::pin!(progress);
    loop {
        match tokio::time::timeout(STALL_TIME, progress.next()).await {
            Ok(None) => return Ok(()),
            Ok(Some(Ok(_))) => {}
            Ok(Some(Err(error))) => return Err(in_words(&error)),
            Err(_) => return Err("the engine has stalled".into()),
        }
    }
}

/// Gives the new name, whose tag stands for this content alone.
pub(crate) async fn tag(
    engine: &Engine,
    image: &Image,
    repository: &str,
) -> Result<String, SandboxError> {
    let tag = crate::short_hash(&[image.digest.as_bytes()]);
    let options = TagImageOptions {
        repo: Some(repository.into()),
        tag: Some(tag.clone()),
    };
    let tagged = engine.api.tag_image(&image.digest, Some(options)).await;
    tagged.map_err(failed_to("tag an image"))?;
    Ok(format!("{repository}:{tag}"))
}

pub(super) async fn just_made(engine: &Engine, name: &str) -> Result<Image, SandboxError> {
    let found = find(engine, name).await?;
    found.ok_or_else(|| SandboxError::Image(format!("the engine did not keep {name}")))
}

pub(super) async fn find(engine: &Engine, name: &str) -> Result<Option<Image>, SandboxError> {
    let found = match engine.api.inspect_image(name).await {
        Err(error) if has_status(&error, 404) => return Ok(None),
        found => found.map_err(failed_to("inspect an image"))?,
    };
    let mut config = found.config.unwrap_or_default();
    let mut labels = config.labels.take().unwrap_or_default();
    Ok(Some(Image {
        name: name.into(),
        digest: found.id.unwrap_or_default(),
        origin: labels
            .remove(ORIGIN_LABEL)
            .unwrap_or_else(|| "unknown".into()),
        content: found.comment,
        user: config.user.take().unwrap_or_default(),
        platform: platform(found.os, found.architecture),
        config: read_config(config),
    }))
}

fn read_config(config: bollard::models::ImageConfig) -> ImageConfig {
    let variable = |text: &String| text.split_once('=').map(|(a, b)| (a.into(), b.into()));
    let absolute = |path: &String| {
        let path: PathBuf = Path::new("/").join(path).components().collect();
        path.to_string_lossy().into_owned()
    };
    let volumes: BTreeSet<_> = config.volumes.iter().flatten().map(absolute).collect();
    let command = [config.entrypoint, config.cmd].map(Option::unwrap_or_default);
    ImageConfig {
        environment: config.env.iter().flatten().filter_map(variable).collect(),
        command: command.concat(),
        working_folder: config.working_dir.filter(|folder| !folder.is_empty()),
        volumes: volumes.into_iter().collect(),
    }
}
