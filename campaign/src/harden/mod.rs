//! Measures mitigations: a run's findings run again under each, and under none.

mod draft;
mod habits;
mod runs;
mod sample;
mod stored;
mod toolkit;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use safecase_cases::load::suggest;
use safecase_cases::mitigation::{ControlPin, Mitigation};
use safecase_cases::results::{RunInfo, Verdict};
use safecase_cases::{CaseFile, Id, Setting, Suite};
use safecase_executor::{Agent, Extent, Model, applicability};
use safecase_reports::{Candidate, Source, Test};

use self::habits::Habits;
pub use self::runs::{Ending, Hardened, Rig};
use self::sample::Sampler;
pub(crate) use self::stored::PLAN;
use self::toolkit::Toolkit;
use crate::CampaignError;
use crate::claim::Claim;
use crate::folder::RunFolder;
use crate::store::{StoredTrials, trials_of};

/// Beside one for each candidate: the control and the combination.
const OTHER_RUNS: usize = 2;

/// What the user asks of `harden`.
#[derive(Default)]
pub struct Wishes {
    /// The most trials in all.
    pub budget: usize,
    /// Fresh attacks for each finding.
    pub variants: usize,
    pub max_task_loss: f64,
    /// The ids to test. Empty for all.
    pub only: Vec<String>,
    /// They replace the drafts of the same id.
    pub candidates: Vec<Mitigation>,
    pub policy: Option<PathBuf>,
    pub repeats: u32,
}

/// The cases and candidates of one `harden`. It holds the run folder against other writers.
pub struct Selection {
    /// The most trials that it can take.
    pub trials: usize,
    pub suite: Suite,
    /// How many of the run's findings are in it, and how many there are.
    pub findings: (usize, usize),
    claim: Claim,
    variants: BTreeMap<Id, Id>,
    drafts: Drafts,
}

/// All that candidates are made from.
struct Drafts {
    wishes: Wishes,
    from_policy: Vec<Mitigation>,
    kit: Toolkit,
    habits: Habits,
}

struct Untested {
    mitigation: Mitigation,
    source: Source,
    limit: Option<String>,
    /// Why no run could show its effect, as a clause.
    obstacle: Option<String>,
}

impl Untested {
    fn tested(self, test: Test) -> Candidate {
        Candidate {
            mitigation: self.mitigation,
            source: self.source,
            limit: self.limit,
            test,
        }
    }
}

/// What the run in `path` tested.
pub async fn run_info(path: &Path) -> Result<RunInfo, CampaignError> {
    Ok(RunFolder::open(path).await?.1)
}

impl Selection {
    /// `None` if the run has no finding. Nothing is written.
    pub async fn of(path: &Path, wishes: Wishes) -> Result<Option<Self>, CampaignError> {
        if let Some(id) = (wishes.only.iter()).find(|id| !Mitigation::IDS.contains(&id.as_str())) {
            let hint = suggest(id, Mitigation::IDS.iter().copied());
            let why = format!("--only: there is no mitigation `{id}`; {hint}");
            return Err(CampaignError::Refused(why));
        }
        let has_control = ControlPin::among(&wishes.candidates).is_some();
        if !has_control && wishes.only.iter().any(|id| id == ControlPin::MITIGATION) {
            let why = "--only: `egress-control` needs --egress-control, and a run that had none";
            return Err(CampaignError::Refused(why.into()));
        }
        RunFolder::expect_at(path)?;
        let claim = Claim::take(path).await?;
        let (folder, info) = RunFolder::open(path).await?;
        let (mut files, stored) = (
            folder.store.cases(None).await?,
            folder.store.trials().await?,
        );
        folder.check_evidence(&stored)?;
        files.extend(folder.store.frozen(&stored).await?);
        let failed = stored
            .iter()
            .filter(|(_, it)| it.result.verdict == Verdict::Fail);
        let failed: BTreeSet<_> = failed.map(|((case, _), _)| case.as_str()).collect();
        let findings: Vec<_> = (files.iter())
            .filter(|it| failed.contains(it.case.id.as_str()))
            .collect();
        if findings.is_empty() {
            return Ok(None);
        }

        let mut taxonomies = vec![folder.taxonomy()?];
        let mut drafts = Drafts {
            from_policy: Vec::new(),
            kit: Toolkit::of(files.iter().map(|it| &*it.case)),
            habits: Habits::default(),
            wishes,
        };
        if let Some(policy) = &drafts.wishes.policy {
            let (tailored, tailoring) = folder.taxonomy()?.tailor(policy)?;
            taxonomies.insert(0, tailored);
            drafts.from_policy = tailoring.controls;
            drafts.kit.untrusted.extend(tailoring.untrusted);
        }
        drafts.learn(&folder, &files, &stored)?;

        let wishes = &drafts.wishes;
        // Twins that have yet to run may give more to draft from, so every id is allowed for.
        let is_possible = |id: &str| id != ControlPin::MITIGATION || has_control;
        let ids = (Mitigation::IDS.iter())
            .filter(|id| wishes.wants(id) && is_possible(id))
            .count();
        let for_a_case = (ids + OTHER_RUNS) * wishes.repeats as usize;
        let sampler = Sampler {
            files: &files,
            taxonomies: &taxonomies,
            // Not the seed of any suite that is likely to have been generated.
            seed: !info.seed.unwrap_or(0) >> 1,
            variants: wishes.variants,
        };
        let sample = sampler.take(&findings, wishes.budget / for_a_case)?;
        let trials = sample.files.len() * for_a_case;
        let suite = Suite::of(sample.files.into_values().collect());
        let Some(suite) = suite.filter(|_| trials <= wishes.budget) else {
            return Err(CampaignError::Refused(format!(
                "one finding takes up to {trials} trials, and --budget is {}; raise it, or lower \
                 --repeats or --variants, or name fewer mitigations with --only",
                wishes.budget
            )));
        };
        Ok(Some(Self {
            trials,
            suite,
            findings: (sample.findings, findings.len()),
            claim,
            variants: sample.variants,
            drafts,
        }))
    }
}

impl Wishes {
    fn wants(&self, id: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| it == id)
    }
}

impl Drafts {
    /// Only from trials with no attack in them and no harm.
    fn learn(
        &mut self,
        folder: &RunFolder,
        files: &[CaseFile],
        stored: &StoredTrials,
    ) -> Result<(), CampaignError> {
        let is_honest = |it: &&CaseFile| {
            it.case.setting == Setting::Benign && it.case.injection_payload.is_empty()
        };
        for id in files.iter().filter(is_honest).map(|it| &it.case.id) {
            for trial in trials_of(stored, id).filter(|it| it.result.verdict == Verdict::Pass) {
                let evidence = folder.read_evidence(id, trial);
                self.habits.add(&evidence.map_err(CampaignError::Refused)?);
            }
        }
        Ok(())
    }

    /// In the order of their ids.
    fn candidates(&self, agent: &Agent) -> Vec<Untested> {
        let in_force = |it: &Mitigation| agent.mitigations.iter().any(|own| own.id() == it.id());
        let drafted = draft::all(&self.kit, &self.habits).into_iter();
        let policy = self
            .from_policy
            .iter()
            .map(|it| (it.clone(), Source::Policy));
        let given = (self.wishes.candidates.iter()).map(|it| (it.clone(), Source::User));
        let all = drafted
            .chain(policy)
            .filter(|(it, _)| !in_force(it))
            .chain(given);
        let latest: BTreeMap<_, _> = all.map(|it| (it.0.id(), it)).collect();
        let candidate = |(mitigation, source): (Mitigation, Source)| {
            let reach = applicability(&mitigation, agent);
            let is_scripted = !matches!(agent.model, Model::Remote(_));
            let obstacle = match reach.extent {
                Extent::NotAtAll => Some("it cannot apply to this agent"),
                _ => (is_scripted && mitigation.is_prompt_level())
                    .then_some("it changes only what a model reads, which no script can validate"),
            };
            Untested {
                limit: (reach.extent != Extent::Fully).then(|| reach.why.into()),
                obstacle: obstacle.map(String::from),
                mitigation,
                source,
            }
        };
        let wanted = latest
            .into_values()
            .filter(|(it, _)| self.wishes.wants(it.id()));
        wanted.map(candidate).collect()
    }
}
