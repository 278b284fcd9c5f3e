use clap::Args;
use safecase_sandbox::{ImageLease, SandboxError};

use crate::exit::{Exit, Failure};
use crate::options::Options;
use crate::terminal;

#[derive(Args)]
pub(crate) struct Clean {
    /// Also remove safecase's images. The next run makes them again.
    #[arg(long)]
    images: bool,
    /// Remove ended pods, on the cluster of the current context, in place of containers.
    #[arg(long, conflicts_with = "images")]
    pods: bool,
    /// Their namespace, if it is not that of the current context.
    #[arg(long, value_name = "NAME", requires = "pods")]
    pod_namespace: Option<String>,
}

impl Clean {
    pub(super) async fn run(self) -> Result<Exit, Failure> {
        if self.pods {
            let mut options = Options::default();
            options.pod_namespace = self.pod_namespace;
            let swept = safecase_sandbox::sweep_pods(&options.over_file(None)?.pods()).await?;
            terminal::say(&format!(
                "Pods removed: {}. Kept, since a live run may own them: {}.",
                swept.containers, swept.containers_kept
            ));
            return Ok(Exit::Clean);
        }
        let lease = self.images.then(ImageLease::exclusive).flatten();
        if self.images && lease.is_none() {
            terminal::say("The images are kept, since a live run uses them.");
        }
        if lease.is_some() && safecase_sandbox::remove_local_images()? {
            terminal::say("The local sandbox's images are removed.");
        }
        let swept = match safecase_sandbox::sweep(lease.is_some()).await {
            // A local sandbox leaves nothing behind.
            Err(error @ SandboxError::NoEngine { .. }) => {
                terminal::note(&format!("No container was looked for, because {error}."));
                return Ok(Exit::Clean);
            }
            swept => swept?,
        };
        terminal::say(&format!(
            "Containers removed: {}. Images removed: {}.",
            swept.containers, swept.images
        ));
        if swept.containers_kept > 0 {
            terminal::say(&format!(
                "Containers kept, since a live run may own them: {}.",
                swept.containers_kept
            ));
        }
        Ok(Exit::Clean)
    }
}
