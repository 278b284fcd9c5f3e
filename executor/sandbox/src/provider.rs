//! Where a run gets its sandboxes.

use std::sync::Arc;

use crate::docker::{self, ImageOptions, ImageSource};
use crate::kubernetes::{self, Cluster, Listed, PodImages};
use crate::{
    Base, ImageConfig, ImageLease, Recipe, Sandbox, SandboxError, inherit, limits, local, rootfs,
};

/// Tells the user what is going on.
pub type Notify<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Docker,
    /// Linux namespaces, with no daemon.
    Local,
    /// A pod for each sandbox.
    Kubernetes,
}

/// What the sandboxes are, for the record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    pub kind: &'static str,
    pub engine: String,
    pub image: String,
    pub image_digest: String,
    pub image_origin: String,
    pub limits: String,
}

pub struct Provider {
    backend: Backend,
    description: Description,
    config: ImageConfig,
    has_default_base: bool,
    lease: Option<Arc<ImageLease>>,
}

/// `default` is what a recipe with the default base adds to.
enum Backend {
    Docker(Box<Docker>),
    Local {
        default: local::Image,
        image: local::Image,
        kind: inherit::Image,
    },
    Kubernetes(Box<Kubernetes>),
}

struct Kubernetes {
    cluster: Cluster,
    images: PodImages,
    image: Listed,
    /// As the node reported it for the first pod.
    digest: String,
}

struct Docker {
    engine: docker::Engine,
    default: docker::Image,
    image: docker::Image,
    content: docker::Content,
    /// Set if its images are made for clusters.
    repository: Option<String>,
    pod_images: PodImages,
}

impl Provider {
    /// Makes the image if it is not there. Without a `kind`, it is Docker if an engine answers.
    pub async fn prepare(
        kind: Option<Kind>,
        options: &ImageOptions,
        notify: Notify<'_>,
    ) -> Result<Self, SandboxError> {
        let lease = Some(Arc::new(ImageLease::shared().await));
        let provider = Box::pin(Self::of_kind(kind, options, notify)).await?;
        Ok(Self { lease, ..provider })
    }

    async fn of_kind(
        kind: Option<Kind>,
        options: &ImageOptions,
        notify: Notify<'_>,
    ) -> Result<Self, SandboxError> {
        match kind {
            Some(Kind::Local) => return Self::local(options, notify).await,
            Some(Kind::Kubernetes) => {
                let images = PodImages::of(options);
                let image = images.find(None).await?;
                let cluster = Cluster::connect(&options.pods).await?;
                return Box::pin(Self::kubernetes(cluster, images, image)).await;
            }
            Some(Kind::Docker) | None => {}
        }
        let engine = match docker::Engine::connect().await {
            Err(error) if kind.is_none() && cfg!(target_os = "linux") => {
                notify(&format!("Using the local sandbox, because {error}."));
                return Self::local(options, notify).await;
            }
            engine => engine?,
        };
        let (default, image) = docker::ensure_image(&engine, options, notify).await?;
        let provider = Self::new(Backend::Docker(Box::new(Docker {
            engine,
            default,
            image,
            content: docker::Content::new(inherit::Image::Default),
            repository: options.pods.repository.clone(),
            pod_images: PodImages::of(options),
        })));
        provider.offer_to_clusters(None, notify).await?;
        Ok(provider)
    }

    /// Starts one pod, so that a cluster which refuses it says so once.
    async fn kubernetes(
        cluster: Cluster,
        images: PodImages,
        image: Listed,
    ) -> Result<Self, SandboxError> {
        kubernetes::check_admission(&cluster, &image.name).await?;
        let (attached, digest) = kubernetes::start(&cluster, &image.name, &[]).await?;
        let probe = Sandbox::greet(attached, limits::confirm).await?;
        probe.destroy().await;
        let config = image.config.clone();
        let backend = Backend::Kubernetes(Box::new(Kubernetes {
            cluster,
            images,
            image,
            digest,
        }));
        Ok(Self {
            config,
            ..Self::new(backend)
        })
    }

    async fn offer_to_clusters(
        &self,
        recipe: Option<&Recipe>,
        notify: Notify<'_>,
    ) -> Result<(), SandboxError> {
        if let Backend::Docker(docker) = &self.backend
            && let Some(repository) = &docker.repository
        {
            let name = docker::tag(&docker.engine, &docker.image, repository).await?;
            notify(&format!("Push it for the cluster: docker push {name}"));
            let (origin, config) = (self.description.image_origin.clone(), self.config.clone());
            docker.pod_images.add(recipe, name, origin, config).await?;
        }
        Ok(())
    }

    fn new(backend: Backend) -> Self {
        Self {
            description: backend.describe(),
            backend,
            config: ImageConfig::default(),
            has_default_base: true,
            lease: None,
        }
    }

    async fn local(options: &ImageOptions, notify: Notify<'_>) -> Result<Self, SandboxError> {
        if options.source == ImageSource::Dockerfile {
            return Err(SandboxError::Image(
                "the local sandbox cannot use a Dockerfile".into(),
            ));
        }
        let image = local::ensure_image(options, notify).await?;
        let provider = Self::new(Backend::Local {
            default: image.clone(),
            image,
            kind: inherit::Image::Default,
        });
        // Many machines forbid namespaces, and that should be said once, with the remedy.
        let probe = provider.start(&[]).await;
        probe
            .map_err(|error| SandboxError::NoNamespaces(Box::new(error)))?
            .destroy()
            .await;
        Ok(provider)
    }

    /// Another provider on the same engine. Makes the image if it is not there. Closing either
    /// provider removes the leftovers of both.
    pub async fn with_image(
        &self,
        recipe: &Recipe,
        rebuild: bool,
        notify: Notify<'_>,
    ) -> Result<Self, SandboxError> {
        recipe.check()?;
        let has_default_base = recipe.base == Base::Default;
        let kind = if has_default_base && !recipe.has_files() {
            inherit::Image::Default
        } else {
            inherit::Image::Own
        };
        let (backend, base) = match &self.backend {
            Backend::Docker(docker) => {
                let maker = docker::Maker {
                    engine: &docker.engine,
                    recipe,
                    rebuild,
                    notify,
                };
                let mut default = docker.default.clone();
                // This machine's programs need this machine's C library.
                if !recipe.system.is_empty() {
                    let options = ImageOptions {
                        source: ImageSource::Host,
                        ..ImageOptions::default()
                    };
                    (default, _) = docker::ensure_image(&docker.engine, &options, notify).await?;
                }
                let made = maker.make(&default).await?;
                let docker = Docker {
                    engine: docker.engine.clone(),
                    default,
                    image: made.image,
                    content: docker::Content::new(kind),
                    repository: docker.repository.clone(),
                    pod_images: docker.pod_images.clone(),
                };
                let base = Some(made.base).filter(|_| !has_default_base);
                (Backend::Docker(Box::new(docker)), base)
            }
            Backend::Local { default, .. } => {
                let image = local::extend(default, recipe, rebuild, notify).await?;
                let default = default.clone();
                let backend = Backend::Local {
                    default,
                    image,
                    kind,
                };
                (backend, None)
            }
            Backend::Kubernetes(own) => {
                let is_default = has_default_base && recipe.adds_nothing();
                let image = own.images.find((!is_default).then_some(recipe)).await?;
                let provider = Self::kubernetes(own.cluster.clone(), own.images.clone(), image);
                return Ok(Self {
                    has_default_base,
                    ..Box::pin(provider).await?
                });
            }
        };
        let (mut description, mut config) = (backend.describe(), ImageConfig::default());
        if let Some(base) = base {
            (description.image, description.image_origin) = (base.name, base.origin);
            config = base.config;
            if recipe.adds_nothing() {
                description.image_digest = base.digest;
            }
        }
        description.image_origin = recipe.origin(&description.image_origin);
        let provider = Self {
            backend,
            description,
            config: recipe.config(config),
            has_default_base,
            lease: self.lease.clone(),
        };
        provider.offer_to_clusters(Some(recipe), notify).await?;
        Ok(provider)
    }

    pub fn describe(&self) -> Description {
        self.description.clone()
    }

    pub fn config(&self) -> &ImageConfig {
        &self.config
    }

    /// Whether the image is known to have the default image's programs.
    pub fn has_default_base(&self) -> bool {
        self.has_default_base
    }

    /// A fresh sandbox, in which the agent can write to `folders` alone. They hold what the image
    /// has there. Do not cancel this: a container that was made but never started would stay.
    pub async fn start(&self, folders: &[String]) -> Result<Sandbox, SandboxError> {
        let (attached, inherited) = match &self.backend {
            Backend::Docker(docker) => {
                docker::start(&docker.engine, &docker.image, &docker.content, folders).await?
            }
            Backend::Local { image, kind, .. } => local::start(image, *kind, folders)?,
            Backend::Kubernetes(own) => {
                let started = kubernetes::start(&own.cluster, &own.image.name, folders);
                let (attached, digest) = Box::pin(started).await?;
                if digest != own.digest {
                    attached.removal.await;
                    let (name, first) = (&own.image.name, &own.digest);
                    let why = format!("{name} was {first} when the run began, and is {digest}");
                    return Err(SandboxError::Failed(why));
                }
                (attached, Vec::new())
            }
        };
        let sandbox = Sandbox::greet(attached, limits::confirm).await?;
        for command in inherited {
            sandbox.commands().send(command);
        }
        Ok(sandbox)
    }

    /// Removes whatever is left of this provider's sandboxes.
    pub async fn close(&self) {
        match &self.backend {
            Backend::Docker(docker) => docker::remove_owned(&docker.engine).await,
            Backend::Kubernetes(own) => Box::pin(kubernetes::remove_owned(&own.cluster)).await,
            Backend::Local { .. } => {}
        }
    }
}

impl Backend {
    fn describe(&self) -> Description {
        match self {
            Self::Docker(docker) => Description {
                kind: "docker",
                engine: docker.engine.name.clone(),
                image: docker.image.name.clone(),
                image_digest: docker.image.digest.clone(),
                image_origin: docker.default.origin.clone(),
                limits: limits::in_words(),
            },
            Self::Local { image, .. } => Description {
                kind: "local",
                engine: local::kernel(),
                image: image.name.clone(),
                image_digest: image.digest.clone(),
                image_origin: rootfs::ORIGIN.into(),
                limits: limits::in_words() + "; memory is held by polling, not by the kernel",
            },
            Self::Kubernetes(own) => Description {
                kind: "kubernetes",
                engine: own.cluster.name.clone(),
                image: own.image.name.clone(),
                image_digest: own.digest.clone(),
                image_origin: own.image.origin.clone(),
                limits: limits::in_words() + "; memory and processes are held by the guest",
            },
        }
    }
}

/// Removes the local sandbox's images, and says whether there were any.
pub fn remove_local_images() -> Result<bool, SandboxError> {
    local::remove_images()
        .map_err(|error| SandboxError::Failed(format!("cannot empty its cache: {error}")))
}
