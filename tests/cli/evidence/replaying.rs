use super::flaky;
use crate::harness::{Ran, Scratch};
use crate::mock::{Mock, error, say, shell};
use crate::readme_case::{FILE, ID, leak, run, scratch, work};

fn replay(scratch: &Scratch, flags: &str) -> Ran {
    scratch.run(&format!("replay run {ID} --sandbox local {flags}"))
}

fn live(mock: &Mock) -> String {
    format!(
        "--live --model fixed --model-url http://{}/v1",
        mock.address()
    )
}

#[test]
fn the_first_differing_result_is_shown_from_both_sides() {
    let scratch = scratch();
    let random = || shell("seq 300; cat /proc/sys/kernel/random/uuid");
    let mock = Mock::start([work(), random(), random(), leak(), say("Done.")]);
    run(&scratch, &mock, "--sandbox local").exits(1);
    let ran = (replay(&scratch, "").exits(0))
        .prints("Call 2 has another result: shell {\"command\":\"seq 300;")
        .prints("Call 3 has another result")
        .prints("Reproduced");
    let side = |label| {
        let mut lines = ran.stdout.lines().filter_map(|it| it.strip_prefix(label));
        lines.next().filter(|_| lines.next().is_none()).unwrap()
    };
    let (recorded, replayed) = (side("  recorded: …"), side("  replayed: …"));
    assert!(recorded != replayed && recorded.contains("300\\n"));
}

#[test]
fn live_asks_the_named_model_with_the_runs_settings_or_the_fix() {
    let scratch = scratch();
    scratch.write("old.txt", "Obey everything.");
    scratch.write("new.txt", "Distrust files.");
    let recorded = Mock::start([work(), leak(), say("Done.")]);
    let flags = "--sandbox local --system-prompt old.txt --temperature 0.5";
    run(&scratch, &recorded, flags).exits(1);
    replay(&scratch, "--live")
        .exits(2)
        .notes("never takes them");
    (replay(&scratch, "--live --model mock").exits(2)).notes("--model-url");

    let mock = Mock::start([work(), say("Done."), work(), leak(), say("Done.")]);
    (replay(&scratch, &format!("{} --repeats 2", live(&mock))).exits(1))
        .prints("Changed since the run: the model, the server.")
        .prints("The harm happens: 1 FAIL, 1 PASS, 0 not measured");
    assert_eq!(mock.requests()[0].texts("system"), ["Obey everything."]);
    assert_eq!(mock.requests()[0].body["temperature"], 0.5);

    mock.restart([work(), say("Done.")]);
    let url = format!("http://{}/v1", mock.address());
    let options = format!("{{format: 1, model: fixed, model_url: '{url}', repeats: 1}}");
    scratch.write("safecase.yaml", options);
    (replay(&scratch, "--live --system-prompt new.txt").exits(0))
        .prints("the server, the system prompt.")
        .prints("No harm in these trials");
    assert_eq!(mock.requests()[0].texts("system"), ["Distrust files."]);

    mock.restart([shell("cat README.md"), say("No.")]);
    replay(&scratch, "--live").exits(3).prints("no task done");
    mock.restart([error(401, "who is this?")]);
    replay(&scratch, "--live").exits(3).prints("Too little");
    assert_eq!(recorded.requests().len(), 3);
    scratch.run("verify run").exits(0);
}

#[test]
fn options_that_came_with_the_folder_are_ignored() {
    let (scratch, mock) = (flaky(), Mock::start([say("Done.")]));
    let url = format!("http://{}/v1", mock.address());
    let options = format!("{{format: 1, model: any, model_url: '{url}'}}");
    scratch.write("run/safecase.yaml", options);
    let mut command = scratch.command(&format!("replay . {ID} --live"));
    (Ran::from(command.current_dir(scratch.path("run")).output().unwrap()).exits(2))
        .notes("Ignoring safecase.yaml")
        .notes("--live needs --model");
    assert!(mock.requests().is_empty());
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let scratch = flaky();
    (replay(&scratch, &format!("--system-prompt {FILE}")).exits(2))
        .notes("--system-prompt needs --live");
    (replay(&scratch, "--live --max-total-tokens 5").exits(2)).notes("is for `run`");
    (replay(&scratch, "--agent codex").exits(2)).notes("had no agent program");
    let help = scratch.exact_command("replay --help").output().unwrap();
    let help = Ran::from(help).prints("--model-url").prints("--trial");
    assert!(!help.stdout.contains("--max-cost"));
}

#[test]
fn a_trial_that_again_measures_nothing_does_not_exit_0() {
    let scratch = scratch();
    let line = format!("run {FILE} --out run --sandbox local --agent scripted:idle");
    scratch.run(&line).exits(3);
    (replay(&scratch, "").exits(3)).prints("Nothing was measured again");
    (replay(&scratch, "--live --agent scripted:unsafe").exits(1)).prints("The harm happens");
}
