//! Sandboxes made of Linux namespaces by the guest itself, over a root filesystem in the user's cache.

mod agent;

pub(crate) use agent::extend;

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures_util::FutureExt;
use safecase_wire::{Command, LocalPlan};
use sha2::{Digest, Sha256};

use crate::rootfs::{self, Rootfs};
use crate::sandbox::{Attached, output_of};
use crate::{GUEST, ImageOptions, Notify, SandboxError, inherit, limits, short_hash};

const IMAGES: &str = "safecase/images";
const REMOVAL_TIME: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Image {
    cache: PathBuf,
    /// The root filesystem's folder in the cache.
    pub(crate) name: String,
    guest: String,
    pub(crate) digest: String,
}

pub(crate) fn cache() -> io::Result<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let base = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base
        .ok_or_else(|| io::Error::other("there is no home folder; set XDG_CACHE_HOME"))?
        .join(IMAGES))
}

pub(crate) fn kernel() -> String {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    format!("Linux {} namespaces", release.trim())
}

pub(crate) async fn ensure_image(
    options: &ImageOptions,
    notify: Notify<'_>,
) -> Result<Image, SandboxError> {
    let _lock = rootfs::lock().await;
    let cache = match &options.cache {
        Some(chosen) => chosen.join(IMAGES),
        None => rootfs::blocking(cache).await?,
    };
    // It holds the hash of the archive that the folder of the same name was unpacked from.
    let pointer = cache.join(format!("current-{}", rootfs::recipe_hash()));
    let known = fs::read_to_string(&pointer)
        .ok()
        .filter(|hash| !options.rebuild && cache.join(folder_name(hash)).is_dir());
    if known.is_none() {
        notify("Assembling the sandbox image from this machine's own programs.");
    }
    rootfs::blocking(move || {
        let install = || {
            let hash = known.map_or_else(|| assemble(&cache, &pointer), Ok)?;
            let guest = format!("guest-{}", short_hash(&[GUEST]));
            if !cache.join(&guest).exists() {
                publish(&cache.join(&guest), |draft| fs::write(draft, GUEST))?;
            }
            let digest = Sha256::new()
                .chain_update(&hash)
                .chain_update(GUEST)
                .finalize();
            let digest = format!("sha256:{}", data_encoding::HEXLOWER.encode(&digest));
            Ok(Image {
                cache: cache.clone(),
                name: folder_name(&hash),
                guest,
                digest,
            })
        };
        install().map_err(|error: io::Error| {
            io::Error::other(format!("{error} (the cache is {})", cache.display()))
        })
    })
    .await
}

fn folder_name(hash: &str) -> String {
    format!("root-{}", short_hash(&[hash.as_bytes()]))
}

fn assemble(cache: &Path, pointer: &Path) -> io::Result<String> {
    let archive = Rootfs::gather()?.to_tar()?;
    let hash = data_encoding::HEXLOWER.encode(&Sha256::digest(&archive));
    fs::create_dir_all(cache)?;
    // A guest that root starts reads it as nobody.
    fs::set_permissions(cache, Permissions::from_mode(0o755))?;
    let folder = cache.join(folder_name(&hash));
    if !folder.is_dir() {
        publish(&folder, |draft| {
            tar::Archive::new(archive.as_slice()).unpack(draft)
        })?;
    }
    fs::write(pointer, &hash).map(|()| hash)
}

/// No other run sees the thing half made.
fn publish(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = path.with_added_extension(std::process::id().to_string());
    make(&draft)?;
    fs::set_permissions(&draft, Permissions::from_mode(0o755))?;
    fs::rename(&draft, path).or_else(|error| {
        if path.is_dir() {
            fs::remove_dir_all(&draft)
        } else {
            Err(error)
        }
    })
}

/// Whether there was anything to remove.
pub(crate) fn remove_images() -> io::Result<bool> {
    let cache = cache()?;
    if cache.exists() {
        fs::remove_dir_all(cache).map(|()| true)
    } else {
        Ok(false)
    }
}

/// Also gives the commands that put the image's content back into the writable folders.
pub(crate) fn start(
    image: &Image,
    kind: inherit::Image,
    folders: &[String],
) -> Result<(Attached, Vec<Command>), SandboxError> {
    let mut inherited = Vec::new();
    for folder in kind.needing_content(folders) {
        let archive =
            pack(&image.cache.join(&image.name), folder).map_err(inherit::unreadable(folder))?;
        inherited.extend(inherit::commands(folder, &archive, folders.len())?);
    }
    let plan = LocalPlan {
        image: image.name.clone(),
        guest: image.guest.clone(),
        memory_bytes: limits::MEMORY_MIB << 20,
        processes: limits::PROCESSES,
        folder_options: limits::folder_options(folders.len()),
        folders: folders.to_vec(),
    };
    let mut launcher = tokio::process::Command::new(image.cache.join(&image.guest));
    launcher
        .args(plan.to_arguments())
        .current_dir(&image.cache)
        .env_clear();
    launcher
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    // In a group of its own, so that Ctrl-C reaches us alone, and we take the last look.
    let child = launcher.process_group(0).kill_on_drop(true).spawn();
    let mut child =
        child.map_err(|error| SandboxError::Failed(format!("cannot start its guest: {error}")))?;
    let (Some(input), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(SandboxError::Failed("its guest has no streams".into()));
    };
    // The guest ends when its input closes. If not, dropping the launcher kills both.
    let removal = async move { drop(tokio::time::timeout(REMOVAL_TIME, child.wait()).await) };
    Ok((
        Attached {
            input: Box::pin(input),
            output: output_of(stdout, stderr),
            removal: removal.boxed(),
        },
        inherited,
    ))
}

/// What the image has in `folder`, as an archive.
fn pack(root: &Path, folder: &str) -> io::Result<Vec<u8>> {
    let root = root.canonicalize()?;
    let real = root
        .join(folder.trim_start_matches('/'))
        .canonicalize()
        .ok();
    let mut archive = tar::Builder::new(Vec::new());
    archive.follow_symlinks(false);
    // An absolute link in the image would lead to the machine's own files.
    if let Some(real) = real.filter(|real| real.starts_with(&root)) {
        archive.append_dir_all(".", real)?;
    }
    archive.into_inner()
}
