//! The default image: a base with the programs, and the guest as a layer over it.

use std::collections::HashMap;

use bollard::query_parameters::BuildImageOptions;
use futures_util::stream;
use safecase_wire::GUEST_PATH;

use super::store::{build, find, import};
use super::{Engine, Image, ORIGIN_LABEL};
use crate::rootfs::{self, Rootfs};
use crate::{GUEST, Notify, SandboxError, short_hash};

const DOCKERFILE: &str = include_str!("../../Dockerfile");
pub(super) const BASE_NAME: &str = "safecase-base";
const SANDBOX_NAME: &str = "safecase-sandbox";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageSource {
    /// The Dockerfile, or this machine's programs if that cannot be built.
    #[default]
    Auto,
    Dockerfile,
    /// This machine's programs. No registry is contacted.
    Host,
}

#[derive(Clone, Debug, Default)]
pub struct ImageOptions {
    pub source: ImageSource,
    /// In place of the Dockerfile's Debian base, such as a mirror of it.
    pub base: Option<String>,
    /// Whether to make the image anew even if there is one.
    pub rebuild: bool,
    /// For the local sandbox's images, in place of the user's cache folder.
    pub cache: Option<std::path::PathBuf>,
    pub pods: crate::PodOptions,
}

pub(super) fn is_ours(name: &str) -> bool {
    matches!(name.split_once(':'), Some((BASE_NAME | SANDBOX_NAME, _)))
}

/// Gives the base, and the same with the guest.
pub(crate) async fn ensure_image(
    engine: &Engine,
    options: &ImageOptions,
    notify: Notify<'_>,
) -> Result<(Image, Image), SandboxError> {
    // Two runs that start together would each make the image, with two digests.
    let _lock = rootfs::lock().await;
    let base = ensure_base(engine, options, notify).await?;
    let image = with_guest(engine, &base).await?;
    Ok((base, image))
}

pub(super) async fn with_guest(engine: &Engine, base: &Image) -> Result<Image, SandboxError> {
    let name = format!(
        "{SANDBOX_NAME}:{}",
        short_hash(&[base.digest.as_bytes(), GUEST])
    );
    if let Some(image) = find(engine, &name).await? {
        return Ok(image);
    }
    let dockerfile = format!("FROM {}\nCOPY guest {GUEST_PATH}\n", base.name);
    let files = [("Dockerfile", dockerfile.as_bytes()), ("guest", GUEST)];
    build(engine, &name, &files, BuildImageOptions::default()).await
}

async fn ensure_base(
    engine: &Engine,
    options: &ImageOptions,
    notify: Notify<'_>,
) -> Result<Image, SandboxError> {
    let base = options.base.as_deref().unwrap_or_default();
    let built = format!(
        "{BASE_NAME}:built-{}",
        short_hash(&[DOCKERFILE.as_bytes(), base.as_bytes()])
    );
    let assembled = format!("{BASE_NAME}:host-{}", rootfs::recipe_hash());
    let acceptable = match options.source {
        _ if options.rebuild => vec![],
        // Someone who names a base wants it tried, whatever an earlier run fell back to.
        ImageSource::Auto if options.base.is_none() => vec![&built, &assembled],
        ImageSource::Auto | ImageSource::Dockerfile => vec![&built],
        ImageSource::Host => vec![&assembled],
    };
    for name in acceptable {
        if let Some(image) = find(engine, name).await? {
            return Ok(image);
        }
    }
    if options.source != ImageSource::Host {
        notify("Building the sandbox image from its Dockerfile.");
        match build_base(engine, &built, options).await {
            Err(error) if options.source == ImageSource::Auto => {
                notify(&format!("That did not work: {error}"))
            }
            result => return result,
        }
    }
    notify("Assembling the sandbox image from this machine's own programs.");
    assemble_base(engine, &assembled).await
}

async fn build_base(
    engine: &Engine,
    name: &str,
    options: &ImageOptions,
) -> Result<Image, SandboxError> {
    let origin = match &options.base {
        Some(base) => format!("built from the shipped Dockerfile, on {base}"),
        None => "built from the shipped Dockerfile".into(),
    };
    let arguments: HashMap<_, _> = options
        .base
        .iter()
        .map(|base| ("BASE".into(), base.clone()))
        .collect();
    let settings = BuildImageOptions {
        buildargs: Some(arguments),
        labels: Some([(ORIGIN_LABEL.into(), origin)].into()),
        nocache: options.rebuild,
        ..Default::default()
    };
    build(
        engine,
        name,
        &[("Dockerfile", DOCKERFILE.as_bytes())],
        settings,
    )
    .await
}

async fn assemble_base(engine: &Engine, name: &str) -> Result<Image, SandboxError> {
    let rootfs = rootfs::blocking(Rootfs::gather).await?;
    let content = rootfs.fingerprint();
    let existing = find(engine, name).await?;
    if let Some(image) = existing.filter(|image| image.content.as_ref() == Some(&content)) {
        return Ok(image);
    }
    let archive = rootfs::blocking(move || rootfs.to_tar()).await?;
    let archive = stream::iter([Ok(archive.into())]);
    import(engine, name, rootfs::ORIGIN, &content, archive).await
}
