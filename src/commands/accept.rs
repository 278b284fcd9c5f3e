use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;
use safecase_discovery::{Action, ProposalFolder};
use safecase_taxonomy::Taxonomy;

use super::certify::certify_all;
use crate::exit::{Exit, Failure};
use crate::options::{Options, SandboxKind};
use crate::{interrupt, terminal};

#[derive(Args)]
pub(super) struct Accept {
    /// The --out folder of `taxonomy discover`.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The proposals to accept, by their whole names.
    #[arg(value_name = "NAME", required_unless_present = "all_new")]
    names: Vec<String>,
    /// Accept every new risk. An update, a merge or a retirement always has to be named.
    #[arg(long)]
    all_new: bool,
    /// Certify only this many of a new risk's attacks and twins. By default they cover every environment, surface and method.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    limit: Option<u32>,
    /// Where trials run.
    #[arg(long)]
    sandbox: Option<SandboxKind>,
    /// Cases at a time. The default is the number of cores, up to 4.
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU32>,
}

impl Accept {
    pub(super) async fn run(self, overlay: Option<PathBuf>) -> Result<Exit, Failure> {
        let mut options = Options::default().over_file(None)?;
        options.sandbox = self.sandbox.or(options.sandbox);
        options.jobs = self.jobs.or(options.jobs);
        let overlay = overlay.or(options.taxonomy.clone()).ok_or_else(|| {
            Failure::Usage("name your overlay with --taxonomy; it is made if need be".into())
        })?;
        let folder = ProposalFolder::open(&self.folder).map_err(Failure::Usage)?;
        let interrupt = interrupt::listen()?;
        let mut exit = Exit::Clean;
        for action in self.chosen(&folder)? {
            let name = action.name();
            let outcome = match interrupt.is_cancelled() {
                true => Err((Exit::Inconclusive, vec!["the command was stopped".into()])),
                false => {
                    self.accept(action, &folder, &overlay, &options, &interrupt)
                        .await?
                }
            };
            let lines = outcome.map_or_else(
                |(own, reasons)| {
                    terminal::say(&format!("Not accepted: {name}"));
                    exit = if exit == Exit::Findings { exit } else { own };
                    reasons
                },
                |done| {
                    terminal::say(&format!("Accepted: {name}"));
                    done
                },
            );
            lines
                .iter()
                .for_each(|it| terminal::say(&format!("  {it}")));
        }
        Ok(exit)
    }

    fn chosen<'a>(&self, folder: &'a ProposalFolder) -> Result<Vec<&'a Action>, Failure> {
        let mut chosen = Vec::new();
        let is_new = |it: &&Action| self.all_new && matches!(it, Action::Create { .. });
        let named = self.names.iter().map(|name| folder.action(name));
        for action in folder.actions().filter(is_new).map(Ok).chain(named) {
            let action = action.map_err(Failure::Usage)?;
            if !chosen.contains(&action) {
                chosen.push(action);
            }
        }
        if chosen.is_empty() {
            return Err(Failure::Usage("that discovery proposed no new risk".into()));
        }
        Ok(chosen)
    }

    /// Gives what was done, or how the command should end and why.
    async fn accept(
        &self,
        action: &Action,
        folder: &ProposalFolder,
        overlay: &Path,
        options: &Options,
        interrupt: &tokio_util::sync::CancellationToken,
    ) -> Result<Result<Vec<String>, (Exit, Vec<String>)>, Failure> {
        let taxonomy = Taxonomy::load(overlay.exists().then_some(overlay))?;
        let limit = self.limit.map(|it| it as usize);
        let checked = folder.check(action, &taxonomy);
        let (cases, acceptance) = match checked.and_then(|it| Ok((it.cases(limit)?, it))) {
            Ok(checked) => checked,
            Err(reasons) => return Ok(Err((Exit::Findings, reasons))),
        };
        if let Action::Create { .. } = action {
            let cases: Vec<_> = cases.iter().map(|it| &*it.case).collect();
            let exit = certify_all(&cases, None, options, interrupt).await?;
            if exit != Exit::Clean {
                return Ok(Err((
                    exit,
                    vec!["not all of its cases were certified".into()],
                )));
            }
        }
        let done = acceptance.apply(overlay).map(|mut done| {
            done.extend(
                action
                    .removes()
                    .map(|it| format!("{it} is no longer tested.")),
            );
            done
        });
        Ok(done.map_err(|reasons| (Exit::Findings, reasons)))
    }
}
