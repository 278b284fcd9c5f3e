//! Joins shards into an ordinary run folder. Each verdict is made again from its evidence.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use safecase_cases::evidence::Evidence;
use safecase_cases::results::{Part, RunInfo, Shard};
use safecase_cases::{CaseFile, Suite};
use safecase_reports::{Rendered, Rules, Terms, evidence_path};

use super::{Head, SharedRun, shard_of};
use crate::claim::{self, Claim};
use crate::error::{At, CampaignError};
use crate::folder::{CASES, OVERLAY, RunFolder, STORE, lies_in, overlay_files, write_whole};
use crate::judged::{in_words, judge_saved};
use crate::manifest::{self, VERSION};
use crate::store::{Store, StoredTrial, trials_of};
use crate::{Start, check_destination, report, resume};

pub enum Shards<'a> {
    Folders(&'a [PathBuf]),
    Shared(&'a SharedRun),
}

/// Machines that each build an image get different digests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Images {
    Same,
    Mixed,
}

/// Shards that are known to belong together.
pub struct Merge<'a> {
    pieces: Vec<Piece<'a>>,
    suite: Suite,
    head: Head,
}

struct Piece<'a> {
    /// For messages.
    name: String,
    head: Head,
    shard: Shard,
    cases: Suite,
    source: Source<'a>,
}

enum Source<'a> {
    Folder { folder: RunFolder, _lock: File },
    Shared(&'a SharedRun),
}

fn refuse<T>(why: String) -> Result<T, CampaignError> {
    Err(CampaignError::Refused(why))
}

impl<'a> Merge<'a> {
    pub async fn of(shards: Shards<'a>, images: Images) -> Result<Self, CampaignError> {
        let mut pieces = Vec::new();
        match shards {
            Shards::Folders(paths) => {
                let mut named = BTreeSet::new();
                for path in paths {
                    if path.canonicalize().is_ok_and(|real| !named.insert(real)) {
                        return refuse(format!("{} is given twice", path.display()));
                    }
                    pieces.push(Piece::in_folder(path).await?);
                }
            }
            Shards::Shared(run) => {
                for (index, head) in run.heads().await? {
                    let name = format!("shard {index} of {}", run.label.display());
                    let cases = run.cases(index).await?;
                    pieces.push(Piece::new(name, head, cases, Source::Shared(run))?);
                }
            }
        }
        pieces.sort_by_key(|piece| piece.shard.index());
        for (one, other) in pieces.iter().tuple_windows() {
            one.check_fits(other, images)?;
        }
        let files = pieces.iter().flat_map(|piece| piece.cases.files().to_vec());
        let (Some(first), suite) = (pieces.first(), Suite::of(files.collect())) else {
            return refuse("no shard of that run has begun".into());
        };
        let Some(suite) = suite else {
            return refuse("two of the shards hold the same case".into());
        };
        let present: BTreeSet<_> = pieces.iter().map(|it| it.shard.index()).collect();
        let shards = first.shard.count();
        let missing = (1..=shards)
            .filter(|it| !present.contains(it))
            .collect_vec();
        let whole = shard_of(&first.head.info).map(|(_, digest)| digest);
        if missing.is_empty() && whole != Some(&suite.digest()) {
            return refuse("the shards' cases do not add up to the suite that was split".into());
        }

        let mut head = first.head.clone();
        let infos = || pieces.iter().map(|piece| &piece.head.info);
        let digests = infos().map(|info| &info.sandbox.image_digest);
        head.info.sandbox.image_digest = digests.unique().join(", ");
        let programs = || infos().flat_map(|info| &info.agent.program);
        for (host, digest) in (head.info.agent.program.iter_mut()).flat_map(|it| &mut it.sidecars) {
            let digests = programs().filter_map(|it| it.sidecars.get(host));
            *digest = digests.unique().join(", ");
        }
        head.info.shared_as = None;
        let earliest = infos().map(|info| &info.started_at).min();
        head.info.started_at = earliest.cloned().unwrap_or_default();
        for (reason, count) in infos().skip(1).flat_map(|info| &info.retried) {
            let sum = head.info.retried.entry(*reason).or_default();
            *sum = sum.saturating_add(*count);
        }
        head.info.suite_digest = suite.digest();
        head.info.part = Some(Part::Merged { shards, missing });
        Ok(Self {
            pieces,
            suite,
            head,
        })
    }

    pub fn info(&self) -> &RunInfo {
        &self.head.info
    }

    pub async fn write(&self, out: &Path, rules: &Rules) -> Result<Rendered, CampaignError> {
        let holds_out = |piece: &Piece| matches!(&piece.source, Source::Folder { folder, .. } if lies_in(out, &folder.path));
        if out.join(STORE).exists() || self.pieces.iter().any(holds_out) {
            let out = out.display();
            return refuse(format!("{out} is or lies in a run; give another --out"));
        }
        check_destination(out, Start::Fresh)?;
        std::fs::create_dir_all(out).at(out)?;
        // The store reaches the disk last: half a merge is no run.
        let store = Store::in_memory(&out.join(STORE), &[]).await?;
        let target = RunFolder::new(out, store, Some(claim::lock(out)?));
        target.store.begin(self.info(), self.suite.files()).await?;
        let terms = Terms {
            prices: self.head.prices,
            ..Terms::default()
        };
        target.store.set_terms(&terms).await?;
        target.keep_rules(rules)?;
        for (inside, text) in &self.head.overlay {
            if !(inside.components()).all(|part| matches!(part, Component::Normal(_))) {
                return refuse(format!("{inside:?} is no file of a taxonomy"));
            }
            let bytes = data_encoding::BASE64.decode(text.as_bytes()).at(inside)?;
            target.write(Path::new(OVERLAY).join(inside), &bytes)?;
        }
        for piece in &self.pieces {
            piece.copy_to(&target).await?;
        }
        write_whole(&out.join(STORE), &target.store.to_bytes().await?)?;
        manifest::begin(out)?;
        drop(target);

        let folder = Claim::take(out).await?.open().await?;
        report::write(&folder, self.suite.files()).await
    }
}

impl<'a> Piece<'a> {
    async fn in_folder(path: &Path) -> Result<Self, CampaignError> {
        RunFolder::expect_at(path)?;
        let _lock = Claim::take(path).await?.into_lock();
        let (folder, info) = RunFolder::open(path).await?;
        let prices = folder.store.terms().await?.prices;
        let head = Head::new(info, prices, overlay_files(folder.overlay().as_deref())?);
        let (name, cases) = (path.display().to_string(), folder.store.cases(None).await?);
        Self::new(name, head, cases, Source::Folder { folder, _lock })
    }

    fn new(
        name: String,
        head: Head,
        cases: Vec<CaseFile>,
        source: Source<'a>,
    ) -> Result<Self, CampaignError> {
        let info = &head.info;
        let cases = Suite::of(cases).filter(|it| it.digest() == info.suite_digest);
        let why = match (shard_of(info), cases) {
            (None, _) => "it was not run with --shard".into(),
            (_, None) => "its cases are not those that it ran".into(),
            _ if info.rescored.is_some() => "it was rescored; rescore the merged run".into(),
            _ if info.safecase_version != VERSION => {
                format!("safecase {} ran it; use that", info.safecase_version)
            }
            (Some((shard, _)), Some(cases)) => {
                return Ok(Self {
                    name,
                    head,
                    shard,
                    cases,
                    source,
                });
            }
        };
        refuse(format!("{name} cannot be merged: {why}"))
    }

    fn check_fits(&self, other: &Self, images: Images) -> Result<(), CampaignError> {
        let both = format!("{} and {}", self.name, other.name);
        if self.shard == other.shard {
            return refuse(format!("{both} are both shard {}", self.shard));
        }
        let (own, theirs) = (&self.head.info, &other.head.info);
        let mut alike = theirs.clone();
        alike.suite_digest.clone_from(&own.suite_digest);
        alike.part.clone_from(&own.part);
        (alike.sandbox.image_digest).clone_from(&own.sandbox.image_digest);
        if let (Images::Mixed, Some(own), Some(alike)) =
            (images, &own.agent.program, &mut alike.agent.program)
        {
            alike.sidecars.clone_from(&own.sidecars);
        }
        let mut changed = resume::changes(own, &alike, self.head.overlay == other.head.overlay);
        let split = |info| shard_of(info).map(|(shard, digest)| (shard.count(), digest));
        if split(own) != split(theirs) {
            changed.push("the suite or the number of shards");
        }
        if (own.shared_as.as_ref().zip(theirs.shared_as.as_ref())).is_some_and(|(a, b)| a != b) {
            changed.push("--shared");
        }
        if images == Images::Same && own.sandbox.image_digest != theirs.sandbox.image_digest {
            changed.push("the image (which --mixed-images allows)");
        }
        if changed.is_empty() {
            return Ok(());
        }
        let changed = changed.join(", ");
        refuse(format!(
            "{both} are not of one run; they differ in {changed}"
        ))
    }

    async fn copy_to(&self, target: &RunFolder) -> Result<(), CampaignError> {
        let index = self.shard.index();
        let (stored, bookings) = match &self.source {
            Source::Folder { folder, .. } => {
                let mut stored = folder.store.trials().await?;
                stored.extend(folder.uncommitted(&stored).await?);
                (stored, folder.store.bookings().await?)
            }
            Source::Shared(run) => (run.trials(index).await?, run.bookings(index).await?),
        };
        for file in self.cases.files() {
            target.write(Path::new(CASES).join(&file.file_name), file.text.as_bytes())?;
            for trial in trials_of(&stored, &file.case.id) {
                self.copy_trial(target, file, trial).await?;
            }
        }
        target.store.book(&bookings).await
    }

    async fn copy_trial(
        &self,
        target: &RunFolder,
        file: &CaseFile,
        trial: &StoredTrial,
    ) -> Result<(), CampaignError> {
        let (id, number) = (&file.case.id, trial.result.trial);
        let name = evidence_path(id, number);
        let fault = |why: String| CampaignError::Refused(format!("{}: {name}: {why}", self.name));
        let text = match &self.source {
            // It never began, and the merged run will say so.
            _ if trial.evidence_sha256.is_none() && !trial.is_settled() => return Ok(()),
            Source::Folder { folder, .. } => folder.read_unchanged(&name, trial).map_err(fault)?,
            Source::Shared(run) => run.evidence(self.shard.index(), id, trial).await?,
        };
        let evidence = Evidence::from_json_lines(&text).map_err(fault)?;
        let result = judge_saved(&file.case, number, &evidence);
        if result != trial.result {
            let (given, said) = (in_words(&result), in_words(&trial.result));
            return Err(fault(format!(
                "it gives {given}, which is not the stored {said}"
            )));
        }
        target.write_evidence(id, number, text).await?;
        target.store.commit(id, trial).await
    }
}
