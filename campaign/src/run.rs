//! Runs every trial of a suite, and keeps each as it ends.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use safecase_cases::evidence::Usage;
use safecase_cases::results::{Attempt, Reason, RunInfo, Spender, TrialResult};
use safecase_cases::{Case, CaseFile, Id, sha256_hex};
use safecase_executor::{Account, Agent, Ceiling, Executor, Trial};
use safecase_models::ModelClient;
use safecase_reports::{Rendered, Rules, Terms, evidence_path, wants_another_trial};
use tokio_util::sync::CancellationToken;

use crate::claim::Claim;
use crate::error::At;
use crate::folder::{CASES, RunFolder};
use crate::health::Health;
use crate::judged::{Judged, run_and_judge_on};
use crate::ledger::Booking;
use crate::plan::is_pending;
use crate::store::{StoredTrial, StoredTrials, trials_of};
use crate::{CampaignError, SharedRun, adaptive, check_destination, report, resume};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Fresh,
    /// Keeps the folder's trials, apart from infrastructure errors.
    Resume,
}

#[non_exhaustive]
pub enum Progress<'a> {
    /// The folder holds no run, so one begins.
    NothingToResume,
    Planned {
        trials: usize,
        reused: usize,
    },
    /// Extra repeats or attempts, beyond what was planned.
    Added {
        trials: usize,
    },
    Adapting {
        attempt: &'a Attempt,
    },
    /// A cap is in force. The trials that are running when it is reached go on to their end.
    Capped {
        at_once: usize,
        /// The highest ceiling of a trial, if there is one.
        dearest: Option<Usage>,
    },
    Waiting {
        case: &'a Id,
        why: String,
    },
    Ended {
        case: &'a Id,
        result: &'a TrialResult,
    },
    /// No further trial will start.
    Halted {
        why: &'a str,
    },
}

pub struct Campaign<'a> {
    pub out: &'a Path,
    pub start: Start,
    /// A resumed run also runs the trials again that ended for one of these reasons.
    pub retry: &'a [Reason],
    /// The database that also gets each trial.
    pub shared: Option<&'a SharedRun>,
    pub info: RunInfo,
    pub cases: &'a [CaseFile],
    /// The user's taxonomy folder.
    pub overlay: Option<&'a Path>,
    pub agent: &'a Agent,
    /// It chooses the moves of an adaptive run, in place of the seeded search.
    pub control_model: Option<&'a ModelClient>,
    pub executor: &'a Executor,
    pub jobs: usize,
    /// They replace those of an earlier start.
    pub terms: Terms,
    /// So do these.
    pub rules: &'a Rules,
    pub interrupt: &'a CancellationToken,
    pub progress: &'a (dyn Fn(Progress<'_>) + Send + Sync),
}

impl Campaign<'_> {
    /// Writes the reports even if the run is interrupted.
    pub async fn run(&self) -> Result<Rendered, CampaignError> {
        check_destination(self.out, self.start)?;
        let (folder, info) = self.begin().await?;
        folder.recover().await?;
        if let Some(shared) = self.shared {
            Box::pin(shared.catch_up(&info, &folder)).await?;
        }
        self.forget_retried(&folder, info.clone()).await?;
        let pending = self.pending(&folder.store.trials().await?);
        let reused = self.cases.len() * info.repeats as usize - pending.len();
        (self.progress)(Progress::Planned {
            trials: pending.len(),
            reused,
        });

        self.announce_cap(&pending);
        folder.store.set_terms(&self.terms).await?;
        folder.keep_rules(self.rules)?;
        let health = Health::new(folder.store.spending().await?);
        folder.store.set_search_end(None).await?;
        self.run_all(&folder, &health, pending).await;
        let adapted = self.go_beyond_plan(&folder, &health).await;
        self.executor.provider().close().await;
        let rendered = report::write(&folder, self.cases).await;
        adapted.and(health.lost_result.into_inner().map_or(rendered, Err))
    }

    async fn go_beyond_plan(
        &self,
        folder: &RunFolder,
        health: &Health,
    ) -> Result<(), CampaignError> {
        let mut is_first = true;
        while self.info.extra_repeats.is_some() && self.why_stopped(health).is_none() {
            let stored = folder.store.trials().await?;
            let extra = self.cases.iter().filter_map(|file| {
                let trials = report::results_of(&stored, &file.case.id, &self.info);
                let last = trials.len() as u32;
                // An extra trial that broke off in an earlier start is tried again.
                let is_broken =
                    is_first && last > self.info.repeats && is_pending(&stored, &file.case, last);
                let next = wants_another_trial(&self.info, &trials).then_some(last + 1);
                let number = is_broken.then_some(last).or(next)?;
                Some((Arc::clone(&file.case), number))
            });
            let extra: Vec<_> = extra.collect();
            if extra.is_empty() {
                break;
            }
            is_first = false;
            (self.progress)(Progress::Added {
                trials: extra.len(),
            });
            self.run_all(folder, health, extra).await;
        }
        if let Some(terms) = &self.info.adaptive {
            let end = Box::pin(adaptive::search(self, folder, health, terms)).await?;
            folder.store.set_search_end(Some(&end)).await?;
        }
        Ok(())
    }

    pub(crate) async fn run_all(
        &self,
        folder: &RunFolder,
        health: &Health,
        trials: Vec<(Arc<Case>, u32)>,
    ) {
        let running =
            stream::iter(trials).for_each_concurrent(self.jobs, async |(case, number)| {
                if !self.interrupt.is_cancelled()
                    && health.lost_result.get().is_none()
                    && !self.is_capped(health)
                    && let Err(error) = self.run_one(folder, health, &case, number).await
                {
                    let _ = health.lost_result.set(error);
                }
            });
        running.await;
    }

    /// Why no further trial would run, as a clause that quotes nobody.
    pub(crate) fn why_stopped(&self, health: &Health) -> Option<String> {
        let why = match health.halt.get() {
            _ if self.interrupt.is_cancelled() => "it was interrupted",
            _ if health.lost_result.get().is_some() => "a result could not be kept",
            Some(_) => "trials could no longer begin",
            None => self.is_capped(health).then_some("a cap was reached")?,
        };
        Some(why.into())
    }

    async fn begin(&self) -> Result<(RunFolder, RunInfo), CampaignError> {
        let join = async |info: RunInfo| match self.shared {
            Some(shared) => Box::pin(shared.join(self, info)).await,
            None => Ok(info),
        };
        std::fs::create_dir_all(self.out).at(self.out)?;
        let claim = Claim::take(self.out).await?;
        if let Some((earlier, stored)) = RunFolder::open_if_begun(self.out).await? {
            resume::check_same(&stored, &self.info, earlier.has_overlay(self.overlay)?)?;
            earlier.check_evidence(&earlier.store.trials().await?)?;
            let shared_as = join(stored.clone()).await?.shared_as;
            let (folder, is_known) = (claim.open().await?, shared_as == stored.shared_as);
            let info = RunInfo {
                shared_as,
                ..stored
            };
            if !is_known {
                folder.store.replace(&info, &[]).await?;
            }
            return Ok((folder, info));
        }
        let info = join(self.info.clone()).await?;
        let folder = claim.open().await?;
        if self.start == Start::Resume && self.shared.is_none() {
            (self.progress)(Progress::NothingToResume);
        }
        for file in self.cases {
            folder.write(Path::new(CASES).join(&file.file_name), file.text.as_bytes())?;
        }
        folder.keep_overlay(self.overlay)?;
        folder.store.begin(&info, self.cases).await?;
        Ok((folder, info))
    }

    async fn forget_retried(
        &self,
        folder: &RunFolder,
        mut info: RunInfo,
    ) -> Result<(), CampaignError> {
        if self.retry.is_empty() {
            return Ok(());
        }
        let (stored, mut trials) = (folder.store.trials().await?, Vec::new());
        for id in self.cases.iter().map(|file| &file.case.id) {
            for trial in trials_of(&stored, id).filter(|it| it.is_settled()) {
                let (number, reason) = (trial.result.trial, trial.result.reason);
                if let Some(reason) = reason.filter(|it| self.retry.contains(it))
                    && number <= info.repeats
                {
                    *info.retried.entry(reason).or_default() += 1;
                    trials.push((id, number));
                }
            }
        }
        folder.store.forget(&info, &trials).await?;
        // Or a later start would recover them.
        trials.into_iter().try_for_each(|(id, number)| {
            let path = folder.path.join(evidence_path(id, number));
            std::fs::remove_file(&path).at(&path)?;
            // It goes only if it is empty, which no run leaves it.
            let _ = path.parent().map(std::fs::remove_dir);
            Ok(())
        })
    }

    /// Every case once, then every case again, so that a run cut short has covered the most.
    fn pending(&self, stored: &StoredTrials) -> Vec<(Arc<Case>, u32)> {
        let each = |number| (self.cases.iter()).map(move |file| (Arc::clone(&file.case), number));
        (1..=self.info.repeats)
            .flat_map(each)
            .filter(|(case, number)| is_pending(stored, case, *number))
            .collect()
    }

    fn ceiling(&self, case: &Arc<Case>) -> Option<Ceiling> {
        (self.executor.forecaster()).ceiling(case, self.agent, self.info.agent.max_tokens)
    }

    fn announce_cap(&self, pending: &[(Arc<Case>, u32)]) {
        if self.terms.has_cap() && !self.info.agent.scripted && !pending.is_empty() {
            let cases: BTreeMap<_, _> = pending.iter().map(|(case, _)| (&case.id, case)).collect();
            let ceilings = cases.into_values().filter_map(|case| self.ceiling(case));
            (self.progress)(Progress::Capped {
                at_once: self.jobs.min(pending.len()),
                dearest: ceilings.map(|one| one.usage).reduce(Usage::at_least),
            });
        }
    }

    fn is_capped(&self, health: &Health) -> bool {
        let stop = health.spending().stop();
        if let Some(why) = &stop {
            (health.cap_notice).call_once(|| (self.progress)(Progress::Halted { why }));
        }
        stop.is_some()
    }

    async fn run_one(
        &self,
        folder: &RunFolder,
        health: &Health,
        case: &Arc<Case>,
        number: u32,
    ) -> Result<(), CampaignError> {
        if let Some((reason, why)) = health.halt.get() {
            let result =
                TrialResult::unmeasured(number, *reason, format!("not run, because {why}"));
            return folder
                .store
                .commit(
                    &case.id,
                    &StoredTrial {
                        result,
                        evidence_sha256: None,
                    },
                )
                .await;
        }
        let trial = Trial {
            case,
            agent: self.agent,
            seed: self
                .info
                .seed
                .map(|seed| seed.wrapping_add(u64::from(number) - 1)),
            interrupt: self.interrupt,
            on_wait: &|wait| {
                let why = format!(
                    "{}; trying again in {:.1} s",
                    wait.cause,
                    wait.duration.as_secs_f64()
                );
                (self.progress)(Progress::Waiting {
                    case: &case.id,
                    why,
                });
            },
        };
        let account = Account::new(self.ceiling(case));
        let mut tallies = account.watch();
        let (judged, booked) = tokio::join!(
            run_and_judge_on(account, self.executor, trial, number),
            (folder.store).follow(&case.id, number, Spender::Agent, &mut tallies)
        );
        health.spending().add(Spender::Agent, *tallies.borrow());
        (self.progress)(Progress::Ended {
            case: &case.id,
            result: &judged.result,
        });
        if let Some(why) = health.check(&judged) {
            (self.progress)(Progress::Halted { why: &why });
        }
        let booking = Booking {
            case: case.id.clone(),
            trial: number,
            role: Spender::Agent,
            tally: *tallies.borrow(),
        };
        self.keep(folder, judged, &booking).await.and(booked)
    }

    async fn keep(
        &self,
        folder: &RunFolder,
        judged: Judged,
        booking: &Booking,
    ) -> Result<(), CampaignError> {
        let evidence = judged.evidence.to_json_lines().at(self.out)?;
        let trial = StoredTrial {
            result: judged.result,
            evidence_sha256: Some(sha256_hex(&evidence)),
        };
        let for_database = self.shared.map(|run| (run, evidence.clone()));
        // It has been paid for, so neither place waits for the other, or fails with it.
        let in_folder = async {
            (folder.write_evidence(&booking.case, booking.trial, evidence)).await?;
            folder.store.commit(&booking.case, &trial).await
        };
        let in_database = async {
            match &for_database {
                Some((run, text)) => Box::pin(run.keep(&self.info, &trial, text, booking)).await,
                None => Ok(()),
            }
        };
        let (in_folder, in_database) = tokio::join!(in_folder, in_database);
        in_folder.and(in_database)
    }
}
