//! An agent's image: its base, packages, files and the guest, each a layer that is kept by a hash.

use bollard::query_parameters::BuildImageOptions;

use super::account::{self, Accounts};
use super::engine::Make;
use super::image::{self, BASE_NAME};
use super::store::{self, find, just_made};
use super::workshop::{self, Job, Workshop};
use super::{Engine, Image, ORIGIN_LABEL, pull};
use crate::layers::Layer;
use crate::layers::copy::Copies;
use crate::layers::pip::{self, Python};
use crate::{Base, ImageConfig, Notify, Recipe, SandboxError, rootfs, short_hash};

pub(crate) struct Made {
    /// What containers are started from.
    pub(crate) image: Image,
    /// What the recipe's base turned out to be.
    pub(crate) base: Image,
}

pub(crate) struct Maker<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) recipe: &'a Recipe,
    /// Whether to redo the steps that can turn out differently: the Dockerfile and pip.
    pub(crate) rebuild: bool,
    pub(crate) notify: Notify<'a>,
}

impl Maker<'_> {
    pub(crate) async fn make(&self, default: &Image) -> Result<Made, SandboxError> {
        let _lock = rootfs::lock().await;
        let base = match &self.recipe.base {
            Base::Default => default.clone(),
            Base::Image(name) => {
                let found = pull::ensure(self.engine, name, self.notify).await?;
                let origin = format!("the image {name} ({})", found.digest);
                Image { origin, ..found }
            }
            Base::Dockerfile(text) => self.build(text).await?,
        };
        let mut image = match self.recipe.base {
            Base::Default => base.clone(),
            _ => self.adapt(&base).await?,
        };
        if !self.recipe.pip.is_empty() {
            image = self.add_packages(&image, &base.config).await?;
        }
        if self.recipe.has_files() {
            image = self.add_files(&image).await?;
        }
        let image = image::with_guest(self.engine, &image).await?;
        Ok(Made { image, base })
    }

    fn name(&self, step: &str, inputs: [&str; 2]) -> String {
        let hash = short_hash(&inputs.map(str::as_bytes));
        format!("{BASE_NAME}:{}-{step}-{hash}", self.recipe.name)
    }

    fn label(&self) -> String {
        format!("made for {}", self.recipe.name)
    }

    /// It is built each time, since only the engine's cache knows whether its bases have changed.
    async fn build(&self, dockerfile: &str) -> Result<Image, SandboxError> {
        let name = self.name("built", [dockerfile, ""]);
        if self.rebuild || find(self.engine, &name).await?.is_none() {
            let name = &self.recipe.name;
            (self.notify)(&format!(
                "Building the image of {name} from its Dockerfile."
            ));
        }
        for base in pull::named_in(dockerfile) {
            pull::ensure(self.engine, base, self.notify).await?;
        }
        let origin = format!("built from the Dockerfile of {}", self.recipe.name);
        let options = BuildImageOptions {
            labels: Some([(ORIGIN_LABEL.into(), origin)].into()),
            nocache: self.rebuild,
            ..Default::default()
        };
        let files = [("Dockerfile", dockerfile.as_bytes())];
        store::build(self.engine, &name, &files, options).await
    }

    /// Fits an image that was not made for a sandbox.
    async fn adapt(&self, base: &Image) -> Result<Image, SandboxError> {
        if base.platform != self.engine.platform {
            return Err(SandboxError::Image(format!(
                "{} is for {}, and the engine runs {2}; build or pull it with `--platform {2}`",
                base.name, base.platform, self.engine.platform
            )));
        }
        let name = self.name("base", [&base.digest, include_str!("account.rs")]);
        if let Some(image) = find(self.engine, &name).await? {
            return Ok(image);
        }
        (self.notify)(&format!("Preparing {} for the sandbox.", base.name));
        let workshop = Workshop::open(self.engine, base, Job::default()).await?;
        let read = async {
            let accounts = Accounts::read(&workshop).await?;
            let owner = accounts.resolve(&base.user)?;
            // No layer can take a VOLUME back, or change an owner without holding the file anew.
            // Podman does not show an ONBUILD, and would run it in the step that adds the guest.
            let needs_copy = !base.config.volumes.is_empty()
                || self.engine.make == Make::Podman
                || owner.is_some_and(|owner| !owner.is_agent());
            let files = needs_copy.then(|| workshop.export());
            rootfs::blocking(move || {
                let copy = files.map(|files| account::hand_over(files, owner));
                Ok((copy.transpose()?, accounts.layer(owner)?))
            })
            .await
        };
        let read = read.await;
        let (copy, accounts) = workshop.close(read).await?;
        let base = match copy {
            Some(copy) => {
                let name = self.name("copy", [&base.digest, &copy.hash]);
                let (hash, archive) = (copy.hash.clone(), workshop::chunks(copy));
                &store::import(self.engine, &name, &self.label(), &hash, archive).await?
            }
            None => base,
        };
        self.add(base, &name, accounts, Job::default()).await
    }

    async fn add_packages(
        &self,
        base: &Image,
        config: &ImageConfig,
    ) -> Result<Image, SandboxError> {
        let name = self.name("pip", [&base.digest, &pip::key(self.recipe)]);
        if let Some(image) = find(self.engine, &name).await?.filter(|_| !self.rebuild) {
            return Ok(image);
        }
        let python = |arguments: &[&str]| Job {
            command: (["python3"].iter().chain(arguments))
                .map(|word| word.to_string())
                .collect(),
            environment: (config.environment.iter())
                .map(|(name, value)| format!("{name}={value}"))
                .collect(),
        };
        let workshop = Workshop::open(self.engine, base, python(&pip::DESCRIBE)).await?;
        let output = workshop.run().await.map_err(|error| error.to_string());
        let found = Python::from_output(workshop.close(output).await)?;
        let layer = pip::install(self.recipe, found, self.notify).await?;
        let compile = python(&[&pip::COMPILE[..], &[pip::STORE]].concat());
        self.add(base, &name, layer, compile).await
    }

    async fn add_files(&self, base: &Image) -> Result<Image, SandboxError> {
        let copies = Copies::pack(self.recipe).await?;
        let name = self.name("files", [&base.digest, &copies.layer.hash]);
        if let Some(image) = find(self.engine, &name).await? {
            return Ok(image);
        }
        copies.announce(self.recipe, self.notify);
        self.add(base, &name, copies.layer, Job::default()).await
    }

    async fn add(
        &self,
        base: &Image,
        name: &str,
        layer: Layer,
        job: Job,
    ) -> Result<Image, SandboxError> {
        let has_job = !job.command.is_empty();
        let workshop = Workshop::open(self.engine, base, job).await?;
        let saved = async {
            workshop.unpack(layer).await?;
            if has_job {
                workshop.run().await?;
            }
            workshop.commit(name, &self.label()).await
        };
        let saved = saved.await;
        workshop.close(saved).await?;
        just_made(self.engine, name).await
    }
}
