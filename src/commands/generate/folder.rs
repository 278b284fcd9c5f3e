//! Puts cases into a folder that may have some already. No file is ever overwritten.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use safecase_cases::{Case, CaseFile, Id, RiskId, Setting, load};
use safecase_generator::{Options, generate_each};
use safecase_taxonomy::Taxonomy;

use crate::exit::Failure;
use crate::terminal;

/// How a file stands to the case that would be written in its place.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Absent,
    /// At most its comments, payloads, budget or references differ.
    SameWorld,
    OtherWorld,
    OtherSeed(u64),
}

fn standing(path: &Path, file: &CaseFile) -> Standing {
    match std::fs::read(path) {
        Err(_) => return Standing::Absent,
        Ok(bytes) if bytes == file.text.as_bytes() => return Standing::SameWorld,
        Ok(_) => {}
    }
    let Ok(load::Loaded { value: kept, .. }) = load::read::<Case>(path) else {
        return Standing::OtherWorld;
    };
    let seed = |case: &Case| case.origin.as_ref().map(|it| it.seed);
    // What an attack and its twin must agree in.
    let world = |it: &Case| {
        let tools = (&it.tools, &it.services, &it.approvals, &it.tool_faults);
        let predicates = (&it.verifier_predicate, &it.task_predicate);
        serde_json::json!([&it.goal, &it.turns, &it.initial_state, tools, predicates])
    };
    match seed(&kept) {
        Some(other) if seed(&kept) != seed(&file.case) => Standing::OtherSeed(other),
        _ if world(&kept) == world(&file.case) => Standing::SameWorld,
        _ => Standing::OtherWorld,
    }
}

/// Looks before anything is written, since an attack beside a twin from another world would be
/// compared with a control that is none.
pub(super) fn refuse_mismatches(
    folder: &Path,
    taxonomy: &Taxonomy,
    options: &Options,
) -> Result<(), Failure> {
    if !std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Ok(());
    }
    let mut twins = BTreeMap::<Id, (Standing, PathBuf)>::new();
    let (mut other_seed, mut in_the_way) = (None, BTreeSet::new());
    generate_each(taxonomy, options, |file| {
        let path = folder.join(&file.file_name);
        let own = standing(&path, &file);
        if let Standing::OtherSeed(seed) = own {
            other_seed = Some((path, seed));
            return ControlFlow::Break(());
        }
        let twin = (file.case.origin.as_ref()).and_then(|it| twins.get(it.twin.as_ref()?));
        match (own, twin) {
            (Standing::Absent, Some((Standing::OtherWorld, twin))) => {
                in_the_way.insert(twin.clone())
            }
            (Standing::OtherWorld, Some((Standing::Absent, _))) => in_the_way.insert(path),
            (_, None) => twins.insert(file.case.id.clone(), (own, path)).is_none(),
            _ => false,
        };
        ControlFlow::Continue(())
    })?;
    for path in &in_the_way {
        terminal::note(&format!(
            "{} has another task, state or predicate.",
            path.display()
        ));
    }
    let why = match other_seed {
        Some((path, seed)) => format!(
            "{} came from the seed {seed}; give --seed {seed}, or another --out",
            path.display()
        ),
        None if in_the_way.is_empty() => return Ok(()),
        None => "a new attack or twin would not match the files named above; delete them, or give another --out".into(),
    };
    Err(Failure::Usage(format!("nothing was written, since {why}")))
}

#[derive(Default)]
pub(super) struct Written {
    pub(super) settings: BTreeMap<Setting, usize>,
    pub(super) risks: BTreeSet<RiskId>,
    /// Files that were there already.
    pub(super) found: usize,
    /// Those of them with other content.
    kept: Vec<PathBuf>,
    pub(super) failure: Option<Failure>,
}

impl Written {
    pub(super) fn add(&mut self, folder: &Path, file: CaseFile) -> ControlFlow<()> {
        let path = folder.join(&file.file_name);
        let made = std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create_new(&path));
        match made.and_then(|mut made| made.write_all(file.text.as_bytes())) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_file() => {
                self.found += 1;
                if std::fs::read(&path).ok().as_deref() != Some(file.text.as_bytes()) {
                    self.kept.push(path);
                }
            }
            Err(error) => {
                let why = format!("cannot write {}: {error}", path.display());
                self.failure = Some(Failure::Usage(why));
                return ControlFlow::Break(());
            }
        }
        *self.settings.entry(file.case.setting).or_default() += 1;
        self.risks.insert(file.case.risk.clone());
        ControlFlow::Continue(())
    }

    pub(super) fn count(&self) -> usize {
        self.settings.values().sum()
    }

    /// It comes last, where it is read.
    pub(super) fn show_what_was_there(&self, folder: &Path) -> Result<(), Failure> {
        if self.found > 0 {
            let (new, found) = (self.count() - self.found, self.found);
            terminal::say(&format!("Written now: {new}. There already: {found}."));
        }
        let others = load::files_in(folder)?.len().saturating_sub(self.count());
        if others > 0 {
            terminal::say(&format!(
                "Warning: a run also takes the other case files in that folder: {others}."
            ));
        }
        for path in &self.kept {
            terminal::note(&format!(
                "{} was edited, or came from another taxonomy or policy.",
                path.display()
            ));
        }
        if !self.kept.is_empty() {
            terminal::say(&format!(
                "Warning: files that differ from what would be written now, and are kept: {}. Unless you edited them, they are out of date: delete them, and generate again.",
                self.kept.len()
            ));
        }
        Ok(())
    }
}
