//! Keeps `clean` from removing the images of a live run of this user.

use std::fs::{File, TryLockError};

/// Every provider shares one, and it ends with the process at the latest.
pub struct ImageLease {
    /// A user with no cache to write to has none, and can still use an engine.
    _lock: Option<File>,
}

impl ImageLease {
    /// Waits for a removal that has begun.
    pub(crate) async fn shared() -> Self {
        let take = || open().filter(|file| file.lock_shared().is_ok());
        let _lock = tokio::task::spawn_blocking(take).await.ok().flatten();
        Self { _lock }
    }

    /// `None` while a run may need the images.
    pub fn exclusive() -> Option<Self> {
        let file = open();
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Self { _lock: file }),
        }
    }
}

fn open() -> Option<File> {
    let path = crate::local::cache().ok()?.with_extension("lock");
    std::fs::create_dir_all(path.parent()?).ok()?;
    File::create(path).ok()
}
