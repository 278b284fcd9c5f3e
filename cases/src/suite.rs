use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::load::{self, Diagnostic, Diagnostics, Format, Loaded, Problem, Problems, Route};
use crate::results::Shard;
use crate::service::Service;
use crate::{Case, OwnService};

/// A case, and the text that it was loaded from.
#[derive(Clone, Debug)]
pub struct CaseFile {
    pub case: Arc<Case>,
    /// The id, with the extension that suits `text`.
    pub file_name: String,
    pub text: String,
}

/// At least one case, in the order of their ids, no two of which are the same.
#[derive(Clone, Debug)]
pub struct Suite(Vec<CaseFile>);

impl Suite {
    /// Loads case files and folders of them, and reports the mistakes of all at once.
    pub fn load(paths: &[PathBuf]) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let mut files = Vec::new();
        let mut owners: HashMap<String, PathBuf> = HashMap::new();
        for path in list(paths, &mut diagnostics) {
            let (loaded, text) = match read_case(&path) {
                Ok(read) => read,
                Err(mistakes) => {
                    diagnostics.append(mistakes);
                    continue;
                }
            };
            let id = &loaded.value.id;
            // Ids become file names, and some file systems ignore case.
            match owners.insert(id.as_str().to_lowercase(), path.clone()) {
                Some(owner) if owner.canonicalize().ok() == path.canonicalize().ok() => {}
                Some(owner) => {
                    let cause = format!("the id `{id}` is also used in {}", owner.display());
                    let problem = Problem::new(cause, "give each case an id of its own");
                    diagnostics.push(loaded.source.diagnose(&Route::to("id"), problem));
                }
                None => files.push(CaseFile {
                    file_name: format!(
                        "{id}.{}",
                        if load::is_json(&path) { "json" } else { "yaml" }
                    ),
                    text,
                    case: Arc::new(loaded.value),
                }),
            }
        }
        files.sort_by(|a, b| a.case.id.cmp(&b.case.id));
        diagnostics.into_result(Self(files))
    }

    /// `None` if there is no case, or if two share an id.
    pub fn of(mut files: Vec<CaseFile>) -> Option<Self> {
        files.sort_by(|a, b| a.case.id.cmp(&b.case.id));
        let is_distinct = files
            .windows(2)
            .all(|pair| pair[0].case.id != pair[1].case.id);
        (is_distinct && !files.is_empty()).then_some(Self(files))
    }

    /// `None` if no case falls to it.
    pub fn into_shard(self, shard: Shard) -> Option<Self> {
        let own = self.0.into_iter().enumerate().filter(|it| shard.has(it.0));
        Self::of(own.map(|(_, file)| file).collect())
    }

    pub fn files(&self) -> &[CaseFile] {
        &self.0
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = &Case> {
        self.0.iter().map(|file| &*file.case)
    }

    /// The SHA-256 of what `sha256sum` prints for the files, in the order of their ids.
    pub fn digest(&self) -> String {
        let line = |file: &CaseFile| format!("{}  {}\n", sha256_hex(&file.text), file.file_name);
        sha256_hex(self.0.iter().map(line).collect::<String>())
    }
}

/// Also gives the case's text, with any service files put into it so that it stands alone.
fn read_case(path: &Path) -> Result<(Loaded<Case>, String), Diagnostics> {
    let Loaded {
        value: mut case,
        source,
    } = load::read::<Case>(path)?;
    let mut mistakes = Diagnostics::default();
    let mut problems = Problems::default();
    let mut has_files = false;
    for (index, service) in case.services.iter_mut().enumerate() {
        let OwnService::File(name) = service else {
            continue;
        };
        has_files = true;
        let is_below = Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !is_below || !is_service_file(Path::new(name)) {
            let hint = "name a file beside or below the case that ends in .service.yaml";
            problems.add(
                Route::to("services").index(index),
                format!("`{name}` is not a service file of this case"),
                hint,
            );
            continue;
        }
        match load::read::<Service>(&path.with_file_name(&name)) {
            Ok(loaded) => *service = OwnService::Defined(Box::new(loaded.value)),
            Err(own) => mistakes.append(own),
        }
    }
    let mut text = source.text().to_owned();
    if has_files {
        case.check(&mut problems);
        let whole = match load::is_json(path) {
            true => serde_json::to_string_pretty(&case).map_err(|error| error.to_string()),
            false => case.to_yaml().map_err(|error| error.to_string()),
        };
        text = whole.map_err(|cause| {
            Diagnostic::about(
                source.name(),
                Problem::new(cause, "put the service into the case"),
            )
        })?;
    }
    for (route, problem) in problems {
        mistakes.push(source.diagnose(&route, problem));
    }
    mistakes.into_result((
        Loaded {
            value: case,
            source,
        },
        text,
    ))
}

fn is_service_file(path: &Path) -> bool {
    has_kind(path, ".service")
}

fn has_kind(path: &Path, kind: &str) -> bool {
    path.file_stem()
        .is_some_and(|stem| stem.to_string_lossy().ends_with(kind))
}

fn list(paths: &[PathBuf], diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
    let no_cases = |path: &Path| {
        let hint = "name case files (.yaml, .yml or .json), or a folder of them";
        let problem = Problem::new("there are no cases here", hint);
        Diagnostic::about(&path.display().to_string(), problem)
    };
    if paths.is_empty() {
        diagnostics.push(no_cases(Path::new("(no path)")));
    }
    let mut files = Vec::new();
    for path in paths {
        let is_options = |path: &Path| path.file_stem().is_some_and(|stem| stem == "safecase");
        let is_case = |path: &PathBuf| {
            let other_kinds = [".agent", ".policy", ".mitigations", ".waivers"];
            !is_service_file(path)
                && !other_kinds.iter().any(|kind| has_kind(path, kind))
                && !is_options(path)
        };
        let cases_in = |folder| {
            load::files_in(folder)
                .map(|found| found.into_iter().filter(is_case).collect::<Vec<_>>())
        };
        match path.is_dir().then(|| cases_in(path)) {
            None => files.push(path.clone()),
            Some(Ok(found)) if found.is_empty() => diagnostics.push(no_cases(path)),
            Some(Ok(found)) => files.extend(found),
            Some(Err(mistakes)) => diagnostics.append(mistakes),
        }
    }
    files
}

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(bytes))
}
