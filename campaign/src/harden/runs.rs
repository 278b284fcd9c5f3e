//! The runs of one `harden`, one after another: the control, each candidate, the best of them together.

use std::path::Path;

use safecase_cases::mitigation::Mitigation;
use safecase_cases::results::{Reason, RunInfo, Verdict};
use safecase_cases::{FormatVersion, Id, Suite, sha256_hex};
use safecase_executor::{Agent, Executor};
use safecase_reports::{HardeningPlan, Rendered, Rules, Spending, Terms, Test};
use tokio_util::sync::CancellationToken;

use super::{PLAN, Selection};
use crate::error::{At, CampaignError};
use crate::folder::{NESTED, RunFolder};
use crate::{Campaign, Progress, Start, report};

/// What the trials run with.
pub struct Rig<'a> {
    /// As for a run of the selection's suite, with the mitigations that `agent` has.
    pub info: RunInfo,
    pub agent: &'a Agent,
    pub executor: &'a Executor,
    pub jobs: usize,
    /// For all runs together.
    pub terms: Terms,
    pub interrupt: &'a CancellationToken,
    /// It is told which run each step belongs to.
    pub progress: &'a (dyn Fn(&str, Progress<'_>) + Send + Sync),
}

#[non_exhaustive]
pub struct Hardened {
    pub rendered: Rendered,
    pub ending: Ending,
    /// By all its runs together.
    pub spent: Spending,
    /// Those that were asked for by name, but had no settings to test.
    pub without_settings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// A candidate is validated, and nothing was cut short.
    Validated,
    Inconclusive,
    /// It was cut short or ran no candidate, so the reports still have an earlier ranking.
    EarlierRankingKept,
}

struct Series<'a> {
    rig: &'a Rig<'a>,
    folder: &'a RunFolder,
    suite: &'a Suite,
    /// By the runs so far.
    spent: Spending,
    /// Why no further run starts, as a clause.
    halt: Option<String>,
}

impl Selection {
    /// A run that an earlier `harden` began is resumed, so no finished trial is paid for again.
    pub async fn run(mut self, rig: &Rig<'_>) -> Result<Hardened, CampaignError> {
        let folder = self.claim.open().await?;
        let mut series = Series {
            rig,
            folder: &folder,
            suite: &self.suite,
            spent: Spending::new(rig.terms),
            halt: None,
        };
        let measured = async {
            let in_force = rig.agent.mitigations.clone();
            let control = series.run("control", &in_force).await?;
            let (own, _) = folder.nested(&control, &in_force).await?;
            let stored = own.store.trials().await?;
            self.drafts.learn(&own, self.suite.files(), &stored)?;
            if stored.values().all(|it| it.result.verdict != Verdict::Fail) {
                let why = "no finding happened again without a mitigation";
                series.halt.get_or_insert_with(|| why.into());
            }
            let mut plan = HardeningPlan {
                format: FormatVersion,
                max_task_loss: self.drafts.wishes.max_task_loss,
                in_force,
                control,
                variants: self.variants,
                candidates: Vec::new(),
                combination: None,
            };
            for mut candidate in self.drafts.candidates(rig.agent) {
                let mitigations = plan.under([&candidate.mitigation]);
                let test = match candidate.obstacle.take().or_else(|| series.halt.clone()) {
                    Some(why) => Test::NotRun(why),
                    None => Test::Run(series.run(candidate.mitigation.id(), &mitigations).await?),
                };
                plan.candidates.push(candidate.tested(test));
            }
            let best = folder.results_under(plan.clone()).await?.best_combination();
            if best.len() > 1 && series.halt.is_none() {
                let run = series
                    .run("combination", &plan.under(plan.named(&best)))
                    .await?;
                plan.combination = Some((best, run));
            }
            let is_whole = series.halt.is_none() && plan.runs().next().is_some();
            if !is_whole && folder.path.join(PLAN).exists() {
                return Ok(Ending::EarlierRankingKept);
            }
            folder.write(PLAN, &serde_json::to_vec_pretty(&plan).at(Path::new(PLAN))?)?;
            Ok::<_, CampaignError>(
                match is_whole && folder.results_under(plan).await?.is_conclusive() {
                    true => Ending::Validated,
                    false => Ending::Inconclusive,
                },
            )
        };
        let measured = measured.await;
        let candidates = self.drafts.candidates(rig.agent);
        let mut without_settings = self.drafts.wishes.only;
        without_settings.retain(|id| candidates.iter().all(|it| it.mitigation.id() != id));
        // Even after an error, so that the folder is whole again.
        let rendered = report::write(&folder, &folder.store.cases(None).await?).await;
        Ok(Hardened {
            ending: measured?,
            spent: series.spent,
            rendered: rendered?,
            without_settings,
        })
    }
}

impl Series<'_> {
    async fn run(&mut self, name: &str, mitigations: &[Mitigation]) -> Result<Id, CampaignError> {
        let rig = self.rig;
        let mut info = rig.info.clone();
        info.agent.mitigations = mitigations.into();
        let id = folder_name(name, &info)?;
        let overlay = self.folder.overlay();
        let campaign = Campaign {
            out: &self.folder.path.join(NESTED).join(id.as_str()),
            start: Start::Resume,
            retry: &[],
            shared: None,
            info,
            cases: self.suite.files(),
            overlay: overlay.as_deref(),
            agent: &Agent {
                mitigations: mitigations.into(),
                ..rig.agent.clone()
            },
            control_model: None,
            executor: rig.executor,
            jobs: rig.jobs,
            terms: self.spent.terms_left(),
            rules: &Rules::default(),
            interrupt: rig.interrupt,
            progress: &|progress| (rig.progress)(name, progress),
        };
        campaign.run().await?;

        let (own, _) = self.folder.nested(&id, mitigations).await?;
        let (spending, stored) = (own.store.spending().await?, own.store.trials().await?);
        let mut reasons = stored.values().map(|it| it.result.reason);
        let is_broken = reasons.all(|it| it.is_some_and(Reason::is_infrastructure));
        self.spent.absorb(&spending);
        self.halt = match self.spent.stop() {
            _ if rig.interrupt.is_cancelled() => Some("it was stopped first".into()),
            Some(_) => Some("a cap on tokens or cost stopped it first".into()),
            None => is_broken.then(|| format!("every trial of the run {id} ended in an error")),
        };
        Ok(id)
    }
}

/// Another agent, suite or setting gets another folder, so that nothing is overwritten or mixed.
fn folder_name(name: &str, info: &RunInfo) -> Result<Id, CampaignError> {
    let timeless = RunInfo {
        started_at: String::new(),
        ..info.clone()
    };
    let digest = sha256_hex(serde_json::to_vec(&timeless).at(Path::new(name))?);
    format!("{name}-{digest:.8}").parse().at(Path::new(name))
}
