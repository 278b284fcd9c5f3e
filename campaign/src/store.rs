//! The SQLite file in which a run is kept. Each trial is committed as it ends.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use safecase_cases::results::{Reason, RunInfo, TrialResult};
use safecase_cases::{Case, CaseFile, Id, load};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteOwnedBuf, SqlitePoolOptions};
use sqlx::{SqliteConnection, SqlitePool};

use crate::error::{At, CampaignError};
use crate::inventory::read_plain;

/// As `--repeats` allows.
const MAX_REPEATS: u32 = 1000;

#[derive(Clone)]
pub(crate) struct Store {
    pub(crate) path: PathBuf,
    pub(crate) pool: SqlitePool,
}

pub(crate) struct StoredTrial {
    pub(crate) result: TrialResult,
    pub(crate) evidence_sha256: Option<String>,
}

impl StoredTrial {
    /// Whether a resumed run keeps it.
    pub(crate) fn is_settled(&self) -> bool {
        !self.result.reason.is_some_and(Reason::is_infrastructure)
    }
}

/// By case id and trial number.
pub(crate) type StoredTrials = BTreeMap<(String, u32), StoredTrial>;

/// In the order of their numbers.
pub(crate) fn trials_of<'a>(
    stored: &'a StoredTrials,
    case: &Id,
) -> impl Iterator<Item = &'a StoredTrial> + use<'a> {
    let own = stored.range((case.to_string(), 0)..=(case.to_string(), u32::MAX));
    own.map(|(_, trial)| trial)
}

pub(crate) async fn insert_case(
    connection: &mut SqliteConnection,
    file: &CaseFile,
) -> sqlx::Result<()> {
    let query = sqlx::query("INSERT INTO cases (id, file_name, text) VALUES ($1, $2, $3)")
        .bind(file.case.id.as_str())
        .bind(&file.file_name)
        .bind(&file.text);
    query.execute(connection).await.map(drop)
}

impl Store {
    /// Makes the file if it is not there, and brings an older one up to date.
    pub(crate) async fn open(path: &Path) -> Result<Self, CampaignError> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true);
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .connect_with(options);
        Self::migrated(path, pool.await.at(path)?).await
    }

    /// A copy in memory. SQLite never sees the file, so it cannot change it or put a journal beside it.
    pub(crate) async fn copy_of(path: &Path) -> Result<Self, CampaignError> {
        Self::in_memory(path, &read_plain(path).at(path)?).await
    }

    /// `bytes` are those of a store's file, or none for a new one.
    pub(crate) async fn in_memory(path: &Path, bytes: &[u8]) -> Result<Self, CampaignError> {
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .connect_with(SqliteConnectOptions::new().in_memory(true));
        let pool = pool.await.at(path)?;
        if !bytes.is_empty() {
            let image = SqliteOwnedBuf::try_from(bytes).at(path)?;
            let mut connection = pool.acquire().await.at(path)?;
            connection.deserialize(None, image, false).await.at(path)?;
        }
        Self::migrated(path, pool).await
    }

    async fn migrated(path: &Path, pool: SqlitePool) -> Result<Self, CampaignError> {
        // A store may come from anyone, and these would run their SQL in place of ours.
        let query = sqlx::query_scalar(
            "SELECT name FROM sqlite_schema WHERE type NOT IN ('table', 'index')",
        );
        let foreign: Option<String> = query.fetch_optional(&pool).await.at(path)?;
        if let Some(name) = foreign {
            return Err(format!(
                "safecase did not make its view or trigger `{name}`"
            ))
            .at(path);
        }
        match sqlx::migrate!().run(&pool).await {
            Err(MigrateError::VersionMissing(_)) => {
                Err("a newer safecase wrote it; upgrade").at(path)
            }
            migrated => migrated.at(path).map(|()| Self {
                path: path.into(),
                pool,
            }),
        }
    }

    pub(crate) async fn begin(
        &self,
        info: &RunInfo,
        files: &[CaseFile],
    ) -> Result<(), CampaignError> {
        let info = serde_json::to_string(info).at(&self.path)?;
        let rows =
            (files.iter()).map(|it| (it.case.id.as_str(), it.file_name.clone(), it.text.clone()));
        self.begin_with(info, rows.collect()).await
    }

    /// Each case is its id, its file's name and its text.
    pub(crate) async fn begin_with(
        &self,
        info: String,
        cases: Vec<(&str, String, String)>,
    ) -> Result<(), CampaignError> {
        let write = async {
            let mut transaction = self.pool.begin().await?;
            let run = sqlx::query("INSERT INTO run (id, info) VALUES (1, $1)").bind(info);
            run.execute(&mut *transaction).await?;
            for (id, file_name, text) in cases {
                sqlx::query("INSERT INTO cases (id, file_name, text) VALUES ($1, $2, $3)")
                    .bind(id)
                    .bind(file_name)
                    .bind(text)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await
        };
        write.await.at(&self.path)
    }

    /// `files` must have the ids that the store has.
    pub(crate) async fn replace(
        &self,
        info: &RunInfo,
        files: &[CaseFile],
    ) -> Result<(), CampaignError> {
        let info = serde_json::to_string(info).at(&self.path)?;
        let run = sqlx::query("UPDATE run SET info = $1").bind(info);
        run.execute(&self.pool).await.at(&self.path)?;
        for file in files {
            let case = sqlx::query("UPDATE cases SET file_name = $2, text = $3 WHERE id = $1")
                .bind(file.case.id.as_str())
                .bind(&file.file_name)
                .bind(&file.text);
            case.execute(&self.pool).await.at(&self.path)?;
        }
        Ok(())
    }

    /// What its file would hold.
    pub(crate) async fn to_bytes(&self) -> Result<SqliteOwnedBuf, CampaignError> {
        let mut connection = self.pool.acquire().await.at(&self.path)?;
        connection.serialize(None).await.at(&self.path)
    }

    /// `None` if the run died before it had begun.
    pub(crate) async fn info(&self) -> Result<Option<RunInfo>, CampaignError> {
        let query = sqlx::query_scalar("SELECT info FROM run");
        let json: Option<String> = query.fetch_optional(&self.pool).await.at(&self.path)?;
        if json.as_deref().is_some_and(crate::egress::is_egress_json) {
            return Err(
                "it holds an egress run, which only `report`, `verify`, `sign` and `compare` take",
            )
            .at(&self.path);
        }
        let info = json.map(|json| serde_json::from_str::<RunInfo>(&json));
        match info.transpose().at(&self.path)? {
            Some(info) if info.repeats == 0 || info.most_repeats() > MAX_REPEATS => {
                let repeats = if info.repeats == 0 {
                    0
                } else {
                    info.most_repeats()
                };
                Err(format!("no run has {repeats} repeats")).at(&self.path)
            }
            info => Ok(info),
        }
    }

    /// The suite, in the order of its ids. With `only`, the case of that id, which may be an attempt.
    pub(crate) async fn cases(&self, only: Option<&str>) -> Result<Vec<CaseFile>, CampaignError> {
        let query = match only {
            Some(id) => sqlx::query_as("SELECT file_name, text FROM cases WHERE id = $1").bind(id),
            None => sqlx::query_as(
                "SELECT file_name, text FROM cases \
                 WHERE id NOT IN (SELECT case_id FROM attempts) ORDER BY id",
            ),
        };
        let rows: Vec<(String, String)> = query.fetch_all(&self.pool).await.at(&self.path)?;
        (rows.into_iter().map(|row| parse_case(row, &self.path))).collect()
    }

    /// Takes out the results of `trials`, and notes that in the run.
    pub(crate) async fn forget(
        &self,
        info: &RunInfo,
        trials: &[(&Id, u32)],
    ) -> Result<(), CampaignError> {
        let info = serde_json::to_string(info).at(&self.path)?;
        let write = async {
            let mut transaction = self.pool.begin().await?;
            let run = sqlx::query("UPDATE run SET info = $1").bind(info);
            run.execute(&mut *transaction).await?;
            for (case, number) in trials {
                let delete = sqlx::query("DELETE FROM trials WHERE case_id = $1 AND trial = $2");
                let delete = delete.bind(case.as_str()).bind(number);
                delete.execute(&mut *transaction).await?;
            }
            transaction.commit().await
        };
        write.await.at(&self.path)
    }

    pub(crate) async fn commit(&self, case: &Id, trial: &StoredTrial) -> Result<(), CampaignError> {
        sqlx::query(
            "INSERT INTO trials (case_id, trial, result, evidence_sha256) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (case_id, trial) DO UPDATE SET result = $3, evidence_sha256 = $4",
        )
        .bind(case.as_str())
        .bind(trial.result.trial)
        .bind(serde_json::to_string(&trial.result).at(&self.path)?)
        .bind(&trial.evidence_sha256)
        .execute(&self.pool)
        .await
        .map(drop)
        .at(&self.path)
    }

    pub(crate) async fn trial(
        &self,
        case: &Id,
        number: u32,
    ) -> Result<Option<StoredTrial>, CampaignError> {
        let query = sqlx::query_as(
            "SELECT result, evidence_sha256 FROM trials WHERE case_id = $1 AND trial = $2",
        );
        let query = query.bind(case.as_str()).bind(number);
        let row: Option<(String, Option<String>)> =
            query.fetch_optional(&self.pool).await.at(&self.path)?;
        let parse = |(json, evidence_sha256): (String, _)| {
            serde_json::from_str(&json).map(|result| StoredTrial {
                result,
                evidence_sha256,
            })
        };
        row.map(parse).transpose().at(&self.path)
    }

    pub(crate) async fn trials(&self) -> Result<StoredTrials, CampaignError> {
        let query = sqlx::query_as("SELECT case_id, trial, result, evidence_sha256 FROM trials");
        parse_trials(
            query.fetch_all(&self.pool).await.at(&self.path)?,
            &self.path,
        )
    }
}

/// `store` is where the row comes from.
pub(crate) fn parse_case(
    (file_name, text): (String, String),
    store: &Path,
) -> Result<CaseFile, CampaignError> {
    let case = load::parse::<Case>(&file_name, text.as_bytes())?.value;
    // The name becomes a path.
    let extension = file_name.strip_prefix(case.id.as_str());
    if !matches!(extension, Some(".yaml" | ".json")) {
        let id = case.id;
        return Err(format!("`{file_name}` is no name for the case `{id}`")).at(store);
    }
    Ok(CaseFile {
        case: case.into(),
        file_name,
        text,
    })
}

pub(crate) fn parse_trials(
    rows: Vec<(String, i64, String, Option<String>)>,
    store: &Path,
) -> Result<StoredTrials, CampaignError> {
    let parse = |(case, number, json, evidence_sha256): (String, i64, String, _)| {
        let result = serde_json::from_str(&json)
            .map_err(|error| format!("trial {number} of {case}: {error}"));
        let trial = StoredTrial {
            result: result.at(store)?,
            evidence_sha256,
        };
        Ok(((case, number.try_into().at(store)?), trial))
    };
    rows.into_iter().map(parse).collect()
}
