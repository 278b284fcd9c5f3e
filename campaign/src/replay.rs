//! Runs a recorded trial's tool calls again, in a fresh sandbox and with no model.

use std::path::Path;
use std::sync::Arc;

use safecase_cases::Case;
use safecase_cases::evidence::Evidence;
use safecase_cases::load::suggest;
use safecase_cases::results::{RunInfo, TrialResult, Verdict};
use safecase_executor::{Agent, Executor, Model, Program, Trial};
use tokio_util::sync::CancellationToken;

use crate::CampaignError;
use crate::divergence::{self, Divergence};
use crate::folder::RunFolder;
use crate::judged::run_and_judge;

/// One trial of a run folder.
pub struct Recording {
    pub info: RunInfo,
    pub result: TrialResult,
    pub case: Arc<Case>,
    evidence: Evidence,
}

#[non_exhaustive]
pub struct Replayed {
    pub result: TrialResult,
    pub evidence: Arc<Evidence>,
    /// Whether the verdict, and any reason for it, is that of the recording.
    pub reproduces: bool,
    pub divergences: Vec<Divergence>,
}

impl Recording {
    /// Without a `number`, the case's first failed trial, or else its first.
    pub async fn load(path: &Path, id: &str, number: Option<u32>) -> Result<Self, CampaignError> {
        let (folder, info) = RunFolder::open(path).await?;
        let stored = folder.store.trials().await?;
        let Some(file) = folder.store.cases(Some(id)).await?.pop() else {
            let hint = suggest(
                id,
                stored
                    .keys()
                    .filter(|(_, number)| *number == 1)
                    .map(|(id, _)| id.as_str()),
            );
            return Err(CampaignError::Refused(format!(
                "{} has no case `{id}`; {hint}",
                path.display()
            )));
        };
        let own = stored
            .iter()
            .filter(|((case, at), _)| case == id && number.is_none_or(|n| n == *at));
        let Some((_, trial)) = own.min_by_key(|(_, trial)| trial.result.verdict != Verdict::Fail)
        else {
            return Err(CampaignError::Refused(format!(
                "trial {} of `{id}` never ran",
                number.unwrap_or(1)
            )));
        };
        let evidence = folder
            .read_evidence(&file.case.id, trial)
            .map_err(CampaignError::Refused)?;
        Ok(Self {
            info,
            result: trial.result.clone(),
            case: file.case,
            evidence,
        })
    }

    /// `program` is the agent's, if it was one, and `executor` must be equipped for it.
    pub async fn replay(
        &self,
        executor: &Executor,
        program: Option<Arc<Program>>,
        interrupt: &CancellationToken,
    ) -> Replayed {
        let agent = Agent {
            program,
            model: Model::recorded_in(&self.evidence),
            system_prompt: self.info.agent.system_prompt.clone().unwrap_or_default(),
            tools: self.info.agent.tools.clone(),
            mitigations: self.info.agent.mitigations.clone(),
        };
        (self.run_anew(executor, &agent, self.result.trial, None, interrupt)).await
    }

    /// Runs the case against any agent, as trial `number`. The folder keeps nothing of it.
    pub async fn run_anew(
        &self,
        executor: &Executor,
        agent: &Agent,
        number: u32,
        seed: Option<u64>,
        interrupt: &CancellationToken,
    ) -> Replayed {
        let trial = Trial {
            case: &self.case,
            agent,
            seed,
            interrupt,
            on_wait: &|_| {},
        };
        let judged = run_and_judge(executor, trial, number).await;
        Replayed {
            reproduces: (judged.result.verdict, judged.result.reason)
                == (self.result.verdict, self.result.reason),
            divergences: divergence::between(&self.evidence, &judged.evidence),
            result: judged.result,
            evidence: judged.evidence,
        }
    }
}
