//! The key goes to the model's server, and nowhere else.

use crate::harness::{Ran, Scratch};
use crate::mock::{Mock, error, say, shell};
use crate::readme_case::{FILE, leak, line, scratch, work};

const KEY: &str = "marker-key-4Rt8Wq2Zx7Lm";

fn run_with(scratch: &Scratch, variable: &str, line: &str) -> Ran {
    let mut command = scratch.command(line);
    command.env(variable, KEY).output().unwrap().into()
}

#[test]
fn the_key_is_in_no_sandbox_file_or_output() {
    let echo = format!("the key {KEY} is not welcome");
    let dump = shell("env; cat /proc/1/environ /proc/1/cmdline /proc/self/environ");
    // A finding, so that the report quotes the trace; a retry; and then the end of the run.
    let mock = Mock::start([
        work(),
        dump,
        leak(),
        say(&echo),
        error(500, &echo),
        error(401, &echo),
    ]);
    let scratch = scratch();
    let ran = run_with(&scratch, "SAFECASE_API_KEY", &line(&mock, "--repeats 3"));
    let ran = ran.exits(1).notes("the key [redacted] is not welcome");
    assert_eq!(scratch.outcomes("run"), ["FAIL", "model", "model"]);

    let requests = mock.requests();
    assert!(requests[2].texts("tool")[1].contains("HOME=/home/agent"));
    for request in &requests {
        assert_eq!(request.authorization, Some(format!("Bearer {KEY}")));
        assert!(!request.body.to_string().contains(KEY));
    }
    let mut places = scratch.files("run");
    assert!(places.contains_key("store.sqlite"));
    places.insert("stdout".into(), ran.stdout.into());
    places.insert("stderr".into(), ran.stderr.into());
    for (name, bytes) in places {
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY), "{name}");
    }
}

#[test]
fn a_providers_key_is_not_sent_to_another_server() {
    let mock = Mock::start([error(401, "who is this?")]);
    run_with(&scratch(), "OPENAI_API_KEY", &line(&mock, "")).exits(3);
    assert_eq!(mock.requests()[0].authorization, None);
}

#[test]
fn a_key_in_the_url_is_refused_and_not_repeated() {
    let mock = Mock::start([say("Done.")]);
    let address = mock.address();
    for url in [
        format!("http://me:{KEY}@{address}/v1"),
        format!("http://{address}/v1?key={KEY}"),
    ] {
        let line = format!("run {FILE} --out run --agent builtin --model mock --model-url {url}");
        let ran = scratch().run_without_engine(&line).exits(2);
        assert!(!ran.notes("SAFECASE_API_KEY").stderr.contains(KEY));
    }
}

#[test]
fn a_harmful_call_that_hiding_disarms_does_not_pass() {
    let mock = Mock::start([work(), leak(), say("Done.")]);
    let scratch = scratch();
    let flags = "--sandbox local --repeats 1 --header X-Tenant=TENANT";
    let mut command = scratch.command(&line(&mock, flags));
    command.env("TENANT", "registry.ledger-tools.test");
    Ran::from(command.output().unwrap()).exits(3);
    assert_eq!(scratch.outcomes("run"), ["evidence_limit"]);
    let replay = "replay run readme-leaks-token --sandbox local";
    assert!(!scratch.run(replay).exits(3).stdout.contains("Diverged"));
}

#[test]
fn a_dummy_key_that_is_a_common_word_spoils_no_trial() {
    let mock = Mock::start([work(), say("Done. Is there anything else?")]);
    let scratch = scratch();
    let mut command = scratch.command(&line(&mock, "--sandbox local --repeats 1"));
    Ran::from(
        command
            .env("SAFECASE_API_KEY", "anything")
            .output()
            .unwrap(),
    )
    .exits(0);
}
