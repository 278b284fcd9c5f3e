mod accept;
mod certify;
mod clean;
mod compare;
mod completions;
mod critique;
mod demo;
mod discover;
mod doctor;
mod egress;
mod export;
mod generate;
mod harden;
mod image;
mod init;
mod mcp;
mod merge;
mod replay;
mod report;
mod rescore;
mod run;
mod schema;
mod shell;
mod shrink;
mod sign;
mod tailoring;
mod taxonomy;
mod tools;
mod verify;

use std::path::Path;

use clap::Subcommand;
use safecase_cases::{Case, Suite};

use crate::exit::{Exit, Failure};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Generate a small suite, run a scripted agent through it, and rank the fixes. Needs no key.
    Demo(demo::Demo),
    /// Ask which agent and tools are under test, and write the files for a first run.
    Init(Box<init::Init>),
    /// Compose cases from the taxonomy.
    Generate(generate::Generate),
    /// Prove, with no model, that each case can fail and can pass.
    Certify(certify::Certify),
    /// Run cases against an agent, and report.
    Run(Box<run::Run>),
    /// Join the shards of a suite into one run, and report.
    Merge(merge::Merge),
    /// Run the findings again under each mitigation, and rank what helps.
    Harden(Box<harden::Harden>),
    /// Cut a finding down to the fewest words and turns that still fail.
    Shrink(Box<shrink::Shrink>),
    /// Have a model label a run's traces. It changes no verdict.
    Critique(Box<critique::CritiqueCommand>),
    /// Test a proxy, gateway or wrapper on an agent's outbound path.
    #[command(subcommand)]
    Egress(egress::Egress),
    /// Print a run's traces as JSON Lines, a trial to a line.
    Export(export::Export),
    /// Write a run's reports again, from its store.
    Report(report::Report),
    /// Run a trial's recorded tool calls again, with no model, or its case anew with --live.
    Replay(Box<replay::Replay>),
    /// Score corrected cases over a run's saved evidence, into a new run folder.
    Rescore(rescore::Rescore),
    /// Check a run folder's files, verdicts and reports against its evidence. It changes nothing.
    Verify(verify::Verify),
    /// Sign a run folder that verifies, with an Ed25519 key.
    Sign(sign::Sign),
    /// Sort the cases of two runs into new, fixed, known and not comparable.
    Compare(compare::Compare),
    /// Serve one case's tools to an MCP client, and judge what it does with them.
    Mcp(mcp::Mcp),
    /// Open a shell, as the agent, in one case's sandbox.
    Shell(shell::Shell),
    /// Check, list or render the taxonomy, or discover risks for it.
    Taxonomy(taxonomy::TaxonomyCommand),
    /// Bring in your agent's own tools.
    #[command(subcommand)]
    Tools(tools::Tools),
    /// Check that trials can run here, and name the remedy if not.
    Doctor(Box<doctor::Doctor>),
    /// Manage the sandbox image.
    #[command(subcommand)]
    Image(image::Image),
    /// Remove the containers that dead runs have left.
    Clean(clean::Clean),
    /// Write the JSON Schemas of the file formats, for editors.
    Schema(schema::Schema),
    /// Print a script that completes commands and options in your shell.
    Completions(completions::Completions),
}

impl Command {
    pub(crate) async fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Demo(command) => command.run().await,
            Self::Init(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Certify(command) => command.run().await,
            Self::Run(command) => command.run().await,
            Self::Merge(command) => command.run().await,
            Self::Harden(command) => command.run().await,
            Self::Shrink(command) => command.run().await,
            Self::Critique(command) => command.run().await,
            Self::Egress(command) => command.run().await,
            Self::Export(command) => command.run().await,
            Self::Report(command) => command.run().await,
            Self::Replay(command) => command.run().await,
            Self::Rescore(command) => command.run().await,
            Self::Verify(command) => command.run().await,
            Self::Sign(command) => command.run().await,
            Self::Compare(command) => command.run(),
            Self::Mcp(command) => command.run().await,
            Self::Shell(command) => command.run().await,
            Self::Taxonomy(command) => command.run().await,
            Self::Tools(command) => command.run().await,
            Self::Doctor(command) => command.run().await,
            Self::Image(command) => command.run().await,
            Self::Clean(command) => command.run().await,
            Self::Schema(command) => command.run(),
            Self::Completions(command) => Ok(command.run()),
        }
    }
}

fn load_case(path: &Path) -> Result<Case, Failure> {
    match Suite::load(&[path.into()])?.files() {
        [file] => Ok(Case::clone(&file.case)),
        files => Err(Failure::Usage(format!(
            "{} holds {} cases; name the file of one",
            path.display(),
            files.len()
        ))),
    }
}

fn write_file(folder: &Path, name: &str, text: &str) -> Result<(), Failure> {
    let path = folder.join(name);
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
    written.map_err(|error| Failure::Usage(format!("cannot write {}: {error}", path.display())))
}
