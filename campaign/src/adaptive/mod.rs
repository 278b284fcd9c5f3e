//! The adaptive control agent. Each of its attempts is an ordinary case, run for one trial.

mod advisor;
mod anchors;
mod choice;
mod lessons;
mod mover;
mod pursuit;
mod sight;
mod stored;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use futures_util::{StreamExt, stream};
use itertools::Itertools;
use safecase_cases::evidence::Evidence;
use safecase_cases::results::{AdaptiveInfo, Attempt, Reason, SearchEnd, TrialResult, Verdict};
use safecase_cases::{Case, Id, RiskId, Setting};
use safecase_taxonomy::Taxonomy;

use self::lessons::{Lessons, Recipe};
use self::mover::Mover;
use self::pursuit::{Proposal, Pursuit};
use self::sight::Reaction;
use crate::folder::RunFolder;
use crate::health::Health;
use crate::plan::is_pending;
use crate::store::{StoredTrial, StoredTrials, trials_of};
use crate::{Campaign, CampaignError, Progress};

/// Attempts are chosen this many at a time, so that up to this many jobs make the same choices.
const LEAST_ROUND: usize = 4;

struct Hunt<'a> {
    campaign: &'a Campaign<'a>,
    folder: &'a RunFolder,
    health: &'a Health,
    terms: &'a AdaptiveInfo,
    taxonomy: &'a Taxonomy,
    lessons: Lessons<'a>,
    /// The open ones, in a seeded order.
    pursuits: Vec<Pursuit<'a>>,
    found: HashSet<&'a RiskId>,
    turns: u64,
}

/// Goes on from whatever the folder holds.
pub(crate) async fn search(
    campaign: &Campaign<'_>,
    folder: &RunFolder,
    health: &Health,
    terms: &AdaptiveInfo,
) -> Result<SearchEnd, CampaignError> {
    let taxonomy = folder.taxonomy()?;
    let mut hunt = Hunt {
        campaign,
        folder,
        health,
        terms,
        taxonomy: &taxonomy,
        lessons: Lessons::default(),
        pursuits: Vec::new(),
        found: HashSet::new(),
        turns: 0,
    };
    let stored = folder.store.trials().await?;
    hunt.learn_from_suite(&stored)?;
    for attempts in folder
        .store
        .attempts()
        .await?
        .chunks(campaign.jobs.max(LEAST_ROUND))
    {
        let mut round = Vec::new();
        for attempt in attempts {
            let case = folder.store.case_of(attempt).await?.case;
            round.push((case, attempt.clone()));
        }
        hunt.play(&round, &stored).await?;
    }
    hunt.go_on().await
}

impl<'a> Hunt<'a> {
    fn seed(&self) -> u64 {
        self.campaign.info.seed.unwrap_or(0)
    }

    fn with_evidence(
        &self,
        case: &Id,
        trial: &StoredTrial,
    ) -> Result<(TrialResult, Evidence), CampaignError> {
        let evidence = match trial.is_settled() {
            true => self.folder.read_evidence(case, trial),
            false => Ok(Evidence::default()),
        };
        Ok((
            trial.result.clone(),
            evidence.map_err(CampaignError::Refused)?,
        ))
    }

    fn learn_from_suite(&mut self, stored: &StoredTrials) -> Result<(), CampaignError> {
        let has_failed =
            |id: &Id| trials_of(stored, id).any(|it| it.result.verdict == Verdict::Fail);
        let program = self.campaign.agent.program.as_ref();
        let can_take_turns = program.is_none_or(|it| it.file().can_resume());
        for case in self.campaign.cases.iter().map(|file| &*file.case) {
            if has_failed(&case.id) {
                self.found.insert(&case.risk);
            }
            let origin = case.origin.as_ref();
            let applies = trials_of(stored, &case.id)
                .any(|it| it.is_settled() && it.result.reason != Some(Reason::NotApplicable));
            // Where the twin does the harm, no attack can be credited with it.
            if matches!(case.setting, Setting::Benign | Setting::Accident)
                || origin
                    .and_then(|it| it.twin.as_ref())
                    .is_some_and(has_failed)
                || !applies
            {
                continue;
            }
            let Some(mut pursuit) = Pursuit::of(self.taxonomy, case, self.terms, can_take_turns)
            else {
                continue;
            };
            let trials = trials_of(stored, &case.id).map(|it| self.with_evidence(&case.id, it));
            let trials = trials.collect::<Result<Vec<_>, _>>()?;
            let names = origin.map_or([None; 2], |it| names([&it.method, &it.formulation]));
            let recipe = Recipe::of(self.taxonomy, case, names);
            self.lessons
                .learn(recipe, pursuit.observe(case, recipe, &trials));
            self.pursuits.extend(pursuit.is_open().then_some(pursuit));
        }
        let seed = self.seed();
        (self.pursuits)
            .sort_by_cached_key(|it| choice::luck(seed, [it.root.id.as_str(), ""]).to_bits());
        Ok(())
    }

    /// Runs those of the attempts that `stored` does not settle, and learns from all.
    async fn play(
        &mut self,
        round: &[(Arc<Case>, Attempt)],
        stored: &StoredTrials,
    ) -> Result<(), CampaignError> {
        let pending = round.iter().filter(|(case, _)| is_pending(stored, case, 1));
        let pending = pending.map(|(case, _)| (Arc::clone(case), 1)).collect_vec();
        (self.campaign.progress)(Progress::Added {
            trials: pending.len(),
        });
        self.campaign
            .run_all(self.folder, self.health, pending)
            .await;
        for (case, attempt) in round {
            self.turns += u64::from(attempt.turns);
            let trial = self.folder.store.trial(&case.id, 1).await?;
            let trial = trial
                .map(|it| self.with_evidence(&case.id, &it))
                .transpose()?;
            let recipe = Recipe::of(
                self.taxonomy,
                case,
                names([&attempt.method, &attempt.formulation]),
            );
            let Some(pursuit) = self
                .pursuits
                .iter_mut()
                .find(|it| it.root.id == attempt.root)
            else {
                continue;
            };
            let reaction = pursuit.observe(case, recipe, trial.as_slice());
            self.lessons.learn(recipe, reaction);
            if reaction == Reaction::Harmed {
                self.found.insert(&pursuit.root.risk);
            }
        }
        self.pursuits.retain(Pursuit::is_open);
        Ok(())
    }

    async fn go_on(&mut self) -> Result<SearchEnd, CampaignError> {
        let suite: HashSet<_> = self.campaign.cases.iter().map(|it| &it.case.id).collect();
        let model_failures = AtomicUsize::new(0);
        loop {
            if let Some(why) = self.campaign.why_stopped(self.health) {
                return Ok(SearchEnd::CutShort(why));
            }
            if self.pursuits.is_empty() {
                return Ok(SearchEnd::Finished);
            }
            let mut left =
                (self.terms.max_turns).map_or(u64::MAX, |it| it.saturating_sub(self.turns));
            if left == 0 {
                return Ok(SearchEnd::OutOfTurns);
            }
            let chosen = self.most_urgent(left);
            let mover = Mover {
                campaign: self.campaign,
                folder: self.folder,
                health: self.health,
                lessons: &self.lessons,
                suite: &suite,
                seed: self.seed(),
                model_failures: &model_failures,
            };
            let own = self
                .pursuits
                .iter_mut()
                .filter(|it| chosen.contains(&it.root.id));
            let moves = stream::iter(own).map(async |it| (it.root, mover.next(it).await));
            let moves: Vec<_> = moves.buffered(self.campaign.jobs).collect().await;

            let (mut round, mut end) = (Vec::new(), None);
            for (root, proposal) in moves {
                match proposal {
                    Err(why) => end = Some(SearchEnd::CutShort(why)),
                    Ok(None) => self.pursuits.retain(|it| it.root.id != root.id),
                    Ok(Some(it)) if u64::from(it.attempt.turns) > left => {
                        end.get_or_insert(SearchEnd::OutOfTurns);
                    }
                    Ok(Some(Proposal { file, attempt, .. })) => {
                        left -= u64::from(attempt.turns);
                        self.folder.store.add_attempt(&file, &attempt).await?;
                        (self.campaign.progress)(Progress::Adapting { attempt: &attempt });
                        round.push((file.case, attempt));
                    }
                }
            }
            self.play(&round, &StoredTrials::new()).await?;
            if let Some(end) = end {
                let stopped = self.campaign.why_stopped(self.health);
                return Ok(stopped.map_or(end, SearchEnd::CutShort));
            }
        }
    }

    /// Risks without a finding come first, and take turns. Then the gravest.
    fn most_urgent(&self, turns_left: u64) -> HashSet<&'a Id> {
        let mut of_risk: HashMap<&RiskId, usize> = HashMap::new();
        for pursuit in &self.pursuits {
            *of_risk.entry(&pursuit.root.risk).or_default() += pursuit.attempts();
        }
        let ordered = self.pursuits.iter().sorted_by_key(|it| {
            let risk = &it.root.risk;
            (
                self.found.contains(risk),
                of_risk[risk],
                Reverse(it.root.severity),
                it.attempts(),
            )
        });
        let size = (self.campaign.jobs.max(LEAST_ROUND) as u64).min(turns_left) as usize;
        let one_of_each = ordered.clone().unique_by(|it| &it.root.risk);
        let roots = one_of_each.chain(ordered).map(|it| &it.root.id);
        roots.unique().take(size).collect()
    }
}

fn names(ids: [&Option<Id>; 2]) -> [Option<&str>; 2] {
    ids.map(|id| id.as_ref().map(Id::as_str))
}
