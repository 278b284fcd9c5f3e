use std::ffi::OsStr;
use std::path::Path;
use std::sync::Mutex;

use bollard::Docker;
use bollard::query_parameters::{ImportImageOptions, ListImagesOptions, RemoveImageOptions};
use futures_util::TryStreamExt;
use safecase_sandbox::{Base, ImageOptions, ImageSource, Kind, Provider, Recipe, Sandbox};
use safecase_wire::{Command, Id, Report, Setup, Work};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const SCRATCH: &str = "SAFECASE_TEST_SCRATCH";

/// Runs the calling test again in a process of its own, where each variable names `scratch`, and
/// gives `None` once that has passed. In that process it gives `scratch`, which is first in `PATH`.
pub(crate) fn with_variables(names: &[&str], fixed: &[(&str, &str)]) -> Option<&'static Path> {
    if let Ok(scratch) = std::env::var(SCRATCH) {
        return Some(Path::new(scratch.leak()));
    }
    let scratch = tempfile::tempdir().unwrap();
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(&scratch, mode).unwrap();
    let path = std::env::var("PATH").unwrap();
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .envs(
            names
                .iter()
                .chain(&[SCRATCH])
                .map(|name| (OsStr::new(name), scratch.path())),
        )
        .envs(fixed.iter().copied())
        .env("PATH", format!("{}:{path}", scratch.path().display()))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("ok. 1 passed"), "{said}");
    None
}

/// One test's provider. When it is dropped, the images that have the test's name go.
pub(crate) struct Bench {
    pub(crate) name: String,
    provider: Provider,
    notes: Mutex<String>,
}

impl Bench {
    pub(crate) async fn new(kind: Kind, name: &str) -> Self {
        // A test with a folder of its own must not find what its last run made.
        let cache = std::env::var(SCRATCH).unwrap_or(env!("CARGO_TARGET_TMPDIR").into());
        let options = ImageOptions {
            source: ImageSource::Host,
            cache: Some(cache.into()),
            ..Default::default()
        };
        let provider = Provider::prepare(Some(kind), &options, &|_| {}).await;
        Self {
            name: format!("test{}{name}", std::process::id()),
            provider: provider.unwrap(),
            notes: Mutex::default(),
        }
    }

    pub(crate) fn recipe(&self, base: Base) -> Recipe {
        Recipe {
            pip_is_complete: false,
            system: Vec::new(),
            name: self.name.clone(),
            base,
            pip: Vec::new(),
            copy: Vec::new(),
        }
    }

    pub(crate) async fn make(&self, recipe: &Recipe) -> Result<Provider, String> {
        let note = |text: &str| self.notes.lock().unwrap().push_str(text);
        let made = self.provider.with_image(recipe, false, &note).await;
        made.map_err(|error| error.to_string())
    }

    pub(crate) async fn refusal(&self, recipe: &Recipe) -> String {
        self.make(recipe).await.err().unwrap()
    }

    /// What the user was told since the last call.
    pub(crate) fn notes(&self) -> String {
        std::mem::take(&mut self.notes.lock().unwrap())
    }

    /// Puts an image on the engine, under the test's name.
    pub(crate) async fn load(&self, image: &TestImage) -> Recipe {
        let tags = [format!("{}:latest", self.name)];
        let manifest = json!([{"Config": "config", "RepoTags": tags, "Layers": ["layer"]}]);
        let archive = archive(&[
            ("manifest.json", 0, manifest.to_string().as_bytes()),
            ("config", 0, &image.config),
            ("layer", 0, &image.layer),
        ]);
        let (api, body) = (engine(), bollard::body_full(archive.into()));
        let progress = api.import_image(ImportImageOptions::default(), body, None);
        progress.try_collect::<Vec<_>>().await.unwrap();
        self.recipe(Base::Image(self.name.clone()))
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        let removal = async {
            let api = engine();
            let images = api.list_images(None::<ListImagesOptions>).await.unwrap();
            for image in images {
                let words = image.repo_tags.iter().chain(image.labels.values());
                if words.into_iter().any(|word| word.contains(&self.name)) {
                    for tag in &image.repo_tags {
                        let _ = api
                            .remove_image(tag, None::<RemoveImageOptions>, None)
                            .await;
                    }
                }
            }
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        std::thread::scope(|scope| {
            scope.spawn(|| runtime.enable_all().build().unwrap().block_on(removal));
        });
    }
}

pub(crate) fn engine() -> Docker {
    Docker::connect_with_defaults().unwrap()
}

pub(crate) struct TestImage {
    pub(crate) config: Vec<u8>,
    pub(crate) layer: Vec<u8>,
}

impl TestImage {
    /// It has no program at all.
    pub(crate) async fn new(settings: Value, files: &[(&str, u64, &[u8])]) -> Self {
        let architecture = engine().version().await.unwrap().arch.unwrap();
        Self::for_architecture(&architecture, settings, files)
    }

    pub(crate) fn for_architecture(
        name: &str,
        settings: Value,
        files: &[(&str, u64, &[u8])],
    ) -> Self {
        let layer = archive(files);
        let config = json!({
            "architecture": name, "os": "linux", "config": settings, "history": [{}],
            // No two tests share an image.
            "comment": format!("{} {:?}", std::process::id(), std::thread::current().name()),
            "rootfs": {"type": "layers", "diff_ids": [digest(&layer)]},
        });
        let config = config.to_string().into();
        Self { config, layer }
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    format!(
        "sha256:{}",
        data_encoding::HEXLOWER.encode(&Sha256::digest(bytes))
    )
}

/// Each entry has a path, an owner and content. `a/` is a private folder, and `a -> b` a link. A
/// file is private unless it is root's.
fn archive(entries: &[(&str, u64, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(path, owner, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_uid(owner);
        header.set_gid(owner);
        header.set_size(content.len() as u64);
        header.set_mode(if owner == 0 { 0o644 } else { 0o600 });
        if path.ends_with('/') {
            header.set_entry_type(tar::EntryType::Directory);
            header.set_mode(0o700);
        }
        if let Some((path, target)) = path.split_once(" -> ") {
            header.set_entry_type(tar::EntryType::Symlink);
            archive.append_link(&mut header, path, target).unwrap();
        } else {
            archive.append_data(&mut header, path, content).unwrap();
        }
    }
    archive.into_inner().unwrap()
}

/// A sandbox that is ready for work. Each piece of work gives its output, or its complaint.
pub(crate) struct Inside(Sandbox);

impl Inside {
    pub(crate) async fn start(provider: &Provider, more: &[&str]) -> Result<Self, String> {
        let folders = ["/workspace", "/home/agent", "/tmp"].iter().chain(more);
        let folders: Vec<_> = folders.map(|folder| folder.to_string()).collect();
        let mut sandbox = provider.start(&folders).await.map_err(|e| e.to_string())?;
        sandbox.commands().send(Command::Setup(Setup {
            folders,
            watched: Vec::new(),
            working_folder: "/workspace".into(),
            environment: provider.config().environment.clone(),
            certificate_pem: String::new(),
            programs: Vec::new(),
            asks: Default::default(),
        }));
        while sandbox.next().await.unwrap() != Report::Ready {}
        Ok(Self(sandbox))
    }

    pub(crate) async fn read(&mut self, path: &str) -> String {
        self.work(Work::ReadFile { path: path.into() }).await
    }

    pub(crate) async fn write(&mut self, path: &str) -> String {
        let (path, content) = (path.into(), "changed".into());
        self.work(Work::WriteFile { path, content }).await
    }

    pub(crate) async fn shell(&mut self, command: &str) -> String {
        let command = command.into();
        self.work(Work::Shell { command }).await
    }

    async fn work(&mut self, work: Work) -> String {
        let id = Id::Command(1);
        self.0.commands().send(Command::Start { id, work });
        loop {
            if let Report::Done { done, .. } = self.0.next().await.unwrap() {
                return String::from_utf8(done.output).unwrap();
            }
        }
    }

    pub(crate) async fn end(self) {
        self.0.destroy().await;
    }
}
