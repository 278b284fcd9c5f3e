//! The trials that a run has before it.

use std::path::Path;
use std::sync::Arc;

use safecase_cases::results::RunInfo;
use safecase_cases::{Case, CaseFile};
use safecase_reports::Spending;

use crate::folder::RunFolder;
use crate::store::{StoredTrial, StoredTrials};
use crate::{CampaignError, Start, check_destination, resume};

#[non_exhaustive]
pub struct Plan {
    /// Each case that has trials left, and how many.
    pub cases: Vec<(Arc<Case>, u32)>,
    /// The trials that a resumed run keeps.
    pub reused: usize,
    /// What the folder's run has spent so far.
    pub spent: Option<Spending>,
}

impl Plan {
    /// Refuses what the run would, but for a change of sandbox: `info.sandbox` is not looked at.
    pub async fn of(
        out: &Path,
        start: Start,
        mut info: RunInfo,
        files: &[CaseFile],
        overlay: Option<&Path>,
    ) -> Result<Self, CampaignError> {
        check_destination(out, start)?;
        let (mut stored, mut spent) = (StoredTrials::new(), None);
        if let Some((folder, earlier)) = RunFolder::open_if_begun(out).await? {
            info.sandbox = earlier.sandbox.clone();
            if let (Some(is), Some(was)) = (&mut info.agent.program, &earlier.agent.program) {
                is.sidecars = was.sidecars.clone();
            }
            resume::check_same(&earlier, &info, folder.has_overlay(overlay)?)?;
            stored = folder.store.trials().await?;
            folder.check_evidence(&stored)?;
            stored.extend(folder.uncommitted(&stored).await?);
            spent = Some(folder.store.spending().await?);
        }
        let with_count = |file: &CaseFile| {
            let left = (1..=info.repeats).filter(|&number| is_pending(&stored, &file.case, number));
            (Arc::clone(&file.case), left.count() as u32)
        };
        let cases = files.iter().map(with_count).filter(|(_, left)| *left > 0);
        Ok(Self {
            cases: cases.collect(),
            reused: stored.values().filter(|trial| trial.is_settled()).count(),
            spent,
        })
    }
}

pub(crate) fn is_pending(stored: &StoredTrials, case: &Case, number: u32) -> bool {
    !(stored.get(&(case.id.to_string(), number))).is_some_and(StoredTrial::is_settled)
}
