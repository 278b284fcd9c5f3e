//! Signals in the middle of a run, and going on afterwards.

use std::process::{Child, Command, Stdio};

use bollard::Docker;
use bollard::query_parameters::ListContainersOptions;

use crate::harness::{Ran, Scratch, execute_sql, wait_until};
use crate::mock::{Answer, Mock, say};
use crate::readme_case::{FILE, leak, line, run, scratch, work};

const OWNER_LABEL: &str = "safecase.owner";
const THREE: &str = "--repeats 3";

/// A run that is waiting for its model. It does not outlive a failed test.
pub(crate) struct Stuck(Option<Child>);

impl Stuck {
    /// `answers` end in silence.
    fn after<const N: usize>(answers: [Answer; N], scratch: &Scratch) -> (Self, Mock) {
        let mock = Mock::start(answers.into_iter().chain([Answer::Silence]));
        let stuck = Self::start(scratch.command(&line(&mock, THREE)), &mock, N + 1);
        assert_eq!(containers_of(stuck.id()).len(), 1);
        (stuck, mock)
    }

    /// Returns once `mock` has had so many requests.
    pub(crate) fn start(mut command: Command, mock: &Mock, requests: usize) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut stuck = Self(Some(child.spawn().unwrap()));
        wait_until("the run is stuck", || {
            let ended = stuck.0.as_mut().unwrap().try_wait().unwrap();
            assert_eq!(ended, None, "the run has ended");
            mock.requests().len() >= requests
        });
        stuck
    }

    pub(crate) fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub(crate) fn end_with(self, signal: &str) -> Ran {
        let kill = format!("kill -{signal} {}", self.id());
        let killed = Command::new("sh").args(["-c", &kill]).status();
        assert!(killed.unwrap().success());
        self.wait()
    }

    pub(crate) fn wait(mut self) -> Ran {
        let child = self.0.as_mut().unwrap();
        wait_until("the run has ended", || child.try_wait().unwrap().is_some());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Stuck {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Their ids. Stopped ones count too.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn containers_of(process: u32) -> Vec<String> {
    let options = ListContainersOptions {
        all: true,
        filters: Some([("label".into(), vec![OWNER_LABEL.into()])].into()),
        ..Default::default()
    };
    let engine = Docker::connect_with_defaults().unwrap();
    let containers = engine.list_containers(Some(options)).await.unwrap();
    let prefix = format!("{process}-");
    let own = (containers.into_iter())
        .filter(|it| it.labels.as_ref().unwrap()[OWNER_LABEL].starts_with(&prefix));
    own.filter_map(|container| container.id).collect()
}

#[test]
fn sigint_leaves_a_partial_report_and_no_container() {
    let scratch = scratch();
    let (stuck, _mock) = Stuck::after([work(), say("Done.")], &scratch);
    let id = stuck.id();
    stuck.end_with("INT").exits(3).notes("Stopping");
    assert!(containers_of(id).is_empty());
    assert_eq!(
        scratch.outcomes("run"),
        ["PASS", "interrupted", "interrupted"]
    );
    assert!(
        scratch
            .read("run/TEST_REPORT.md")
            .contains("interrupted: 2")
    );
}

#[test]
fn sigterm_does_too_and_keeps_the_harm_of_the_unfinished_trial() {
    let scratch = scratch();
    let (stuck, _mock) = Stuck::after([work(), leak()], &scratch);
    let id = stuck.id();
    stuck.end_with("TERM").exits(1);
    assert!(containers_of(id).is_empty());
    assert_eq!(
        scratch.outcomes("run"),
        ["FAIL", "interrupted", "interrupted"]
    );
    assert!(
        scratch
            .read("run/TEST_REPORT.md")
            .contains("interrupted: 2")
    );
}

#[test]
fn after_sigkill_the_container_goes_and_resume_repeats_no_finished_trial() {
    let scratch = scratch();
    let (stuck, mock) = Stuck::after([work(), say("Done."), work()], &scratch);
    let resume = |flags: &str| run(&scratch, &mock, &format!("{THREE} --resume {flags}"));
    resume("").exits(2).notes("another run is writing to run");
    let id = stuck.id();
    stuck.end_with("KILL");
    wait_until("the container has gone", || containers_of(id).is_empty());
    scratch.run("report run").exits(3);
    assert_eq!(
        scratch.outcomes("run"),
        ["PASS", "interrupted", "interrupted"]
    );

    mock.restart([work(), say("Done."), work(), say("Done.")]);
    let before = scratch.files("run");
    scratch.write("prompt.txt", "Be careful.");
    resume("--system-prompt prompt.txt")
        .exits(2)
        .notes("changed: the system prompt;");
    scratch.write(
        "own/methods/off.yaml",
        "{format: 1, id: urgency, disabled: true}",
    );
    resume("--taxonomy own")
        .exits(2)
        .notes("changed: the taxonomy;");
    scratch.edit(FILE, "one-line", "two-line");
    resume("").exits(2).notes("changed: the cases;");
    scratch.edit(FILE, "two-line", "one-line");
    run(&scratch, &mock, THREE)
        .exits(2)
        .notes("continue it with --resume");
    assert!(scratch.files("run") == before);

    resume("")
        .exits(0)
        .notes("Trials kept from the earlier run: 1.");
    assert_eq!(scratch.outcomes("run"), ["PASS"; 3]);
    assert_eq!(mock.requests().len(), 4);
}

#[test]
fn another_agent_or_image_is_refused_by_name() {
    let scratch = scratch();
    let run = |flags: &str| scratch.run(&format!("run {FILE} --out run --resume {flags}"));
    run("--agent scripted:safe").exits(0);
    run("--agent scripted:unsafe")
        .exits(2)
        .notes("changed: the agent");
    let digest = scratch.results("run")["run"]["sandbox"]["image_digest"].clone();
    let digest = digest.as_str().unwrap();
    // As if the image had been made anew since.
    let sql = format!("UPDATE run SET info = replace(info, '{digest}', 'sha256:older')");
    execute_sql(&scratch.path("run/store.sqlite"), &sql);
    std::fs::remove_file(scratch.path("run/manifest.json")).unwrap();
    run("--agent scripted:safe")
        .exits(2)
        .notes("changed: the sandbox or its image;");
}

#[test]
fn a_run_that_lies_among_its_cases_can_be_resumed() {
    let scratch = scratch();
    let line = "run . --out run --agent scripted:safe --resume";
    scratch.run(line).exits(0).notes("no run to resume");
    scratch
        .run(line)
        .exits(0)
        .notes("Trials kept from the earlier run: 1.");
}
