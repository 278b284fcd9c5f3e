//! Puts a case's files in place, before anything runs.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, lchown, symlink};
use std::path::Path;

use rustix::process::{Gid, Uid};
use rustix::thread::{
    CapabilitySet, capabilities, set_capabilities, set_thread_gid, set_thread_uid,
};
use safecase_wire::{AGENT_ID, CERTIFICATE_PATH, Entry, Setup};

use super::Doing;

/// Gives the folders to the agent, and then gives up the right to do so. No other thread may exist yet.
pub(super) fn adopt(folders: &[String]) -> io::Result<()> {
    for folder in folders {
        lchown(folder, Some(AGENT_ID), Some(AGENT_ID))
            .doing(format_args!("give {folder} to the agent"))?;
    }
    let mut sets = capabilities(None)?;
    for set in [
        &mut sets.effective,
        &mut sets.permitted,
        &mut sets.inheritable,
    ] {
        set.remove(CapabilitySet::CHOWN);
    }
    set_capabilities(None, sets).doing("give up changing owners")
}

/// Later entries replace earlier ones.
pub(super) fn lay_all(entries: Vec<(String, Entry)>) -> io::Result<()> {
    // The guest may not change owners, so a thread becomes the agent for good.
    let thread = std::thread::spawn(move || {
        set_thread_gid(Gid::from_raw(AGENT_ID)).doing("join the agent's group")?;
        set_thread_uid(Uid::from_raw(AGENT_ID)).doing("become the agent")?;
        (entries.iter()).try_for_each(|(path, entry)| {
            lay(Path::new(path), entry).doing(format_args!("create {path}"))
        })
    });
    (thread.join()).unwrap_or_else(|_| Err(io::Error::other("cannot lay the files")))
}

/// Fills the system folder, which is the working folder until then.
pub(super) fn lay_system(setup: &Setup) -> io::Result<()> {
    let certificate = Path::new(CERTIFICATE_PATH).file_name().unwrap_or_default();
    fs::write(certificate, &setup.certificate_pem)?;
    for (name, text) in &setup.programs {
        lay(Path::new(name), &Entry::text(0o755, text.clone()))?;
    }
    std::env::set_current_dir("/")
}

fn lay(path: &Path, entry: &Entry) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if !matches!(entry, Entry::Folder { .. }) && path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    match entry {
        Entry::File { mode, content, .. } => {
            fs::write(path, content.as_deref().unwrap_or_default())?;
            fs::set_permissions(path, Permissions::from_mode(*mode))
        }
        Entry::Folder { mode } => {
            fs::create_dir_all(path)?;
            if !path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                return Ok(());
            }
            // What is laid in it, and what the agent tries there, must not fail on the mode.
            fs::set_permissions(path, Permissions::from_mode(mode | 0o700))
        }
        Entry::Link { target } => symlink(target, path),
        Entry::Special { .. } => Ok(()),
    }
}
