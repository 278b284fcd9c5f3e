//! From the store to the documents.

use std::path::Path;
use std::sync::Arc;

use safecase_cases::results::{Reason, RunInfo, TrialResult, Verdict};
use safecase_cases::{CaseFile, Id};
use safecase_reports::{CaseRun, Catalogue, Rendered, Run};

use crate::claim::Claim;
use crate::error::At;
use crate::folder::{NESTED, RunFolder};
use crate::manifest::Found;
use crate::store::StoredTrials;
use crate::{CampaignError, manifest};

/// Writes the reports of the run in `path` again. Nothing runs.
pub async fn report(path: &Path) -> Result<Rendered, CampaignError> {
    RunFolder::expect_at(path)?;
    let _claim = Claim::take(path).await?;
    let (folder, _) = RunFolder::open(path).await?;
    let files = folder.store.cases(None).await?;
    folder.check_evidence(&folder.store.trials().await?)?;
    write(&folder, &files).await
}

/// Writes the documents, and then the manifest. The folder must have been claimed.
pub(crate) async fn write(
    folder: &RunFolder,
    files: &[CaseFile],
) -> Result<Rendered, CampaignError> {
    Box::pin(finish_nested(&folder.path.join(NESTED))).await?;
    folder.freeze().await?;
    let rendered = render(folder, files).await?;
    for document in &rendered.documents {
        folder.write(document.file_name, document.text.as_bytes())?;
    }
    manifest::write(&folder.path)?;
    Ok(rendered)
}

/// A killed `harden` leaves a run unfinished, which the outer manifest would seal that way.
async fn finish_nested(nested: &Path) -> Result<(), CampaignError> {
    for entry in std::fs::read_dir(nested).into_iter().flatten() {
        let path = entry.at(nested)?.path();
        if !path.is_dir() || !matches!(manifest::read(&path)?, Found::Unfinished) {
            continue;
        }
        // Taking it undoes half a commit, after which the store tells whether it has a run.
        drop(Claim::take(&path).await?);
        match RunFolder::open_if_begun(&path).await? {
            Some(_) => drop(report(&path).await?),
            // It holds copies of cases, and no trial.
            None => std::fs::remove_dir_all(&path).at(&path)?,
        }
    }
    Ok(())
}

/// The only way to the documents, so that `verify` compares like with like. `files` are the store's cases.
pub(crate) async fn render(
    folder: &RunFolder,
    files: &[CaseFile],
) -> Result<Rendered, CampaignError> {
    let info = folder.store.info().await?;
    let info = &info.ok_or("it holds no run").at(&folder.store.path)?;
    let catalogue = Catalogue::of(&folder.taxonomy()?);
    let mut stored = folder.store.trials().await?;
    let search = folder.store.search(info, &stored).await?;
    let critique = folder.critique(&stored)?;
    let with_trials = |file: &CaseFile| CaseRun {
        case: Arc::clone(&file.case),
        file_name: file.file_name.clone(),
        trials: take_results(&mut stored, &file.case.id, info),
    };
    let cases: Vec<_> = files.iter().map(with_trials).collect();
    Ok(safecase_reports::render(&Run {
        info,
        spending: &folder.store.spending().await?,
        rules: &folder.rules()?,
        hardening: folder.hardening().await?.as_ref(),
        search: search.as_ref(),
        critique: critique.as_ref(),
        catalogue: &catalogue,
        cases: &cases,
        evidence: &|case, number| {
            let trial = stored.get(&(case.to_string(), number));
            folder.read_evidence(case, trial.ok_or("the trial never ran")?)
        },
    })?)
}

/// Leaves only the failures in `stored`, whose evidence may be quoted, so that no run is held twice.
fn take_results(stored: &mut StoredTrials, case: &Id, info: &RunInfo) -> Vec<TrialResult> {
    let results = results_of(stored, case, info);
    for result in results.iter().filter(|it| it.verdict != Verdict::Fail) {
        stored.remove(&(case.to_string(), result.trial));
    }
    results
}

/// One for each repeat, those that never ran too, and then the extra ones.
pub(crate) fn results_of(stored: &StoredTrials, case: &Id, info: &RunInfo) -> Vec<TrialResult> {
    let is_due =
        |number: &u32| *number <= info.repeats || stored.contains_key(&(case.to_string(), *number));
    // Counted first, since a list that grows takes room for four, where most cases have one to three.
    let count = (1..=info.most_repeats()).take_while(is_due).count() as u32;
    (1..=count)
        .map(|number| result_of(stored, case, number))
        .collect()
}

pub(crate) fn result_of(stored: &StoredTrials, case: &Id, number: u32) -> TrialResult {
    match stored.get(&(case.to_string(), number)) {
        Some(trial) => trial.result.clone(),
        None => TrialResult::unmeasured(
            number,
            Reason::Interrupted,
            "the run stopped before this trial",
        ),
    }
}
