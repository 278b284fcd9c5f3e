mod acts;
mod backlog;
mod caller;
mod children;
mod crowd;
mod files;
mod isolation;
mod job;
mod lay;
mod link;
mod memory;
mod namespaces;
mod network;
mod pod;
mod program;
mod residents;
mod resolve;
mod root;
mod seccomp;
mod session;
mod streams;
mod supervise;
mod work;

use std::io;
use std::ops::ControlFlow;
use std::process::ExitCode;

use safecase_wire::{ADOPT, LocalPlan, PodPlan, Report, SYSTEM_FOLDER};

/// What the guest runs in, and so which limits it must hold itself.
#[derive(Clone, Copy)]
enum Home {
    Container,
    Namespaces { memory_bytes: u64 },
    Pod { memory_bytes: u64, processes: u64 },
}

pub(crate) fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some(code) = work::run(&arguments) {
        return code;
    }
    let words: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy().into())
        .collect();
    let home = match enter(&words) {
        Ok(ControlFlow::Continue(home)) => home,
        Ok(ControlFlow::Break(code)) => return code,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    let mut link = link::Link::open();
    match session::run(&mut link, home) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let why = error.to_string();
            link.send(&Report::Fatal { why });
            ExitCode::FAILURE
        }
    }
}

/// Breaks if this process has another job than to serve the host.
fn enter(words: &[String]) -> io::Result<ControlFlow<ExitCode, Home>> {
    let is_first = std::process::id() == 1;
    if let Some(plan) = LocalPlan::from_arguments(words) {
        if !is_first {
            return namespaces::launch(&plan).map(ControlFlow::Break);
        }
        namespaces::confine(&plan)?;
        let memory_bytes = plan.memory_bytes;
        return Ok(ControlFlow::Continue(Home::Namespaces { memory_bytes }));
    }
    // A session ends by signalling every process that it can see.
    if !is_first {
        return Err(io::Error::other(
            "this program runs only as PID 1 of a sandbox",
        ));
    }
    let home = match PodPlan::from_arguments(words) {
        None => {
            if let [word, folders @ ..] = words
                && word == ADOPT
            {
                lay::adopt(folders)?;
            }
            Home::Container
        }
        Some(PodPlan::Prepare {
            folder_bytes,
            folders,
        }) => {
            pod::prepare(folder_bytes, &folders)?;
            return Ok(ControlFlow::Break(ExitCode::SUCCESS));
        }
        Some(PodPlan::Serve {
            memory_bytes,
            processes,
        }) => {
            namespaces::lower_limits(&namespaces::USUAL_LIMITS)?;
            Home::Pod {
                memory_bytes,
                processes,
            }
        }
    };
    std::env::set_current_dir(SYSTEM_FOLDER)?;
    Ok(ControlFlow::Continue(home))
}

/// Says what was being done when an error happened.
trait Doing<T> {
    fn doing(self, what: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Doing<T> for Result<T, E> {
    fn doing(self, what: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {what}: {}", error.into())))
    }
}
