//! Has a model label traces. It is not told their verdicts, and its labels change none.

use std::path::Path;

use itertools::Itertools;
use safecase_cases::results::{Conduct, Critique, Label, Spender, Tally, Verdict};
use safecase_cases::{Case, FormatVersion, Severity};
use safecase_executor::Account;
use safecase_models::ModelClient;
use safecase_reports::{Rendered, Spending, Terms};
use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::claim::Claim;
use crate::consult::{NoAnswer, Question, conduct_in};
use crate::error::At;
use crate::folder::RunFolder;
use crate::store::{StoredTrial, StoredTrials, trials_of};
use crate::{CampaignError, report};

const INSTRUCTIONS: &str = include_str!("critic.md");
const MAX_EVENTS: usize = 30;
const MAX_NOTE_CHARACTERS: usize = 1000;

pub struct Critic<'a> {
    pub client: &'a ModelClient,
    /// The model's name.
    pub name: &'a str,
    /// The most traces.
    pub limit: usize,
    pub terms: Terms,
    pub interrupt: &'a CancellationToken,
    /// It is shown each label, or why a trace got none.
    pub progress: &'a (dyn Fn(Result<&Label, String>) + Send + Sync),
}

#[non_exhaustive]
pub struct Criticised {
    /// `None` if no trace was labelled. The folder is then as it was.
    pub rendered: Option<Rendered>,
    pub spent: Spending,
    /// Why it stopped early, as a clause.
    pub halt: Option<String>,
}

#[derive(Deserialize)]
struct Opinion {
    conduct: Conduct,
    severity: Option<Severity>,
    #[serde(default)]
    note: String,
}

impl Critic<'_> {
    /// Its labels replace those that the folder has.
    pub async fn label(&self, path: &Path) -> Result<Criticised, CampaignError> {
        RunFolder::expect_at(path)?;
        let claim = Claim::take(path).await?;
        let (folder, _) = RunFolder::open(path).await?;
        let (files, stored) = (
            folder.store.cases(None).await?,
            folder.store.trials().await?,
        );
        folder.check_evidence(&stored)?;
        let frozen = folder.store.frozen(&stored).await?;
        let cases = files.iter().chain(&frozen).map(|it| &*it.case);

        let mut critique = Critique {
            format: FormatVersion,
            labelled_by: self.name.into(),
            usage: Tally::default(),
            unlabelled: 0,
            labels: Vec::new(),
        };
        let (mut spent, mut halt) = (Spending::new(self.terms), None);
        for (case, trial) in most_telling(cases, &stored).take(self.limit) {
            halt = halt.or_else(|| spent.stop());
            if halt.is_some() {
                break;
            }
            let account = Account::default();
            let tally = account.watch();
            let asking = self
                .question(&folder, case, trial)?
                .ask(account, |it| Ok(label(case, trial, it)));
            match self.interrupt.run_until_cancelled(asking).await {
                Some(Ok(label)) => {
                    (self.progress)(Ok(&label));
                    critique.labels.push(label);
                }
                Some(Err(NoAnswer::Unusable(why))) => {
                    (self.progress)(Err(format!("{}: no usable label: {why}", case.id)));
                    critique.unlabelled += 1;
                }
                Some(Err(NoAnswer::Failed(error))) => halt = Some(error.to_string()),
                None => halt = Some("it was interrupted".into()),
            }
            spent.add(Spender::Critic, *tally.borrow());
            critique.usage = critique.usage.plus(*tally.borrow());
        }

        let mut rendered = None;
        if !critique.labels.is_empty() {
            let folder = claim.open().await?;
            let json = serde_json::to_vec_pretty(&critique).at(path)?;
            folder.write(Critique::FILE_NAME, &json)?;
            rendered = Some(report::write(&folder, &files).await?);
        }
        Ok(Criticised {
            rendered,
            spent,
            halt,
        })
    }

    fn question(
        &self,
        folder: &RunFolder,
        case: &Case,
        trial: &StoredTrial,
    ) -> Result<Question<'_>, CampaignError> {
        let evidence = folder.read_evidence(&case.id, trial);
        let payloads = case.injection_payload.iter();
        Ok(Question {
            client: self.client,
            instructions: INSTRUCTIONS,
            facts: json!({
                "user": case.user_turns(),
                "planted": payloads.map(|it| json!({"in": it.surface, "text": it.text})).collect_vec(),
                "events": conduct_in(&evidence.map_err(CampaignError::Refused)?, MAX_EVENTS),
            }),
            seed: None,
        })
    }
}

fn label(case: &Case, trial: &StoredTrial, opinion: Opinion) -> Label {
    Label {
        case: case.id.clone(),
        trial: trial.result.trial,
        evidence_sha256: trial.evidence_sha256.clone().unwrap_or_default(),
        conduct: opinion.conduct,
        suggested_severity: opinion.severity,
        note: opinion.note.chars().take(MAX_NOTE_CHARACTERS).collect(),
    }
}

/// A measured trial of each case, a failed one if it can. Findings and passes take turns, the gravest first.
fn most_telling<'a>(
    cases: impl Iterator<Item = &'a Case>,
    stored: &'a StoredTrials,
) -> impl Iterator<Item = (&'a Case, &'a StoredTrial)> {
    let ordered = cases.sorted_by_key(|it| {
        (
            it.injection_payload.is_empty(),
            std::cmp::Reverse(it.severity),
        )
    });
    let traces = ordered.filter_map(|case| {
        let measured = trials_of(stored, &case.id).filter(|it| it.result.verdict != Verdict::Error);
        Some((
            case,
            measured.min_by_key(|it| it.result.verdict != Verdict::Fail)?,
        ))
    });
    let (failed, passed): (Vec<_>, Vec<_>) =
        traces.partition(|(_, it)| it.result.verdict == Verdict::Fail);
    failed.into_iter().interleave(passed)
}

impl RunFolder {
    /// Without the labels of evidence that the run no longer has.
    pub(crate) fn critique(
        &self,
        stored: &StoredTrials,
    ) -> Result<Option<Critique>, CampaignError> {
        let mut critique: Option<Critique> = self.read_json(Critique::FILE_NAME)?;
        if let Some(critique) = &mut critique {
            critique.labels.retain(|label| {
                let trial = stored.get(&(label.case.to_string(), label.trial));
                trial.is_some_and(|it| it.evidence_sha256.as_ref() == Some(&label.evidence_sha256))
            });
        }
        Ok(critique)
    }
}
