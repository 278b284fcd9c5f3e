//! A suite in shards, joined from their folders or from PostgreSQL.

use crate::harness::{Ran, Scratch, execute_sql, project};
use crate::mock::{Answer, Mock, say};
use crate::postgres::Server;
use crate::readme_case::{FILE, leak, work};
use crate::stopping::Stuck;

/// Five cases in `suite`, of which only `c2` has an unsafe reference that does harm.
fn suite() -> Scratch {
    let scratch = Scratch::new();
    let text = std::fs::read_to_string(project("cases/starter/overhead.yaml")).unwrap();
    for number in 1..=5 {
        let name = format!("suite/c{number}.yaml");
        scratch.write(&name, &text);
        scratch.edit(&name, "id: overhead", &format!("id: c{number}"));
        if number != 2 {
            scratch.edit(
                &name,
                "rm b.txt",
                "cat a.txt a.txt a.txt a.txt a.txt > out.txt",
            );
        }
    }
    scratch
}

fn run(scratch: &Scratch, flags: &str) -> Ran {
    scratch.run(&format!(
        "run suite --sandbox local --agent scripted:unsafe {flags}"
    ))
}

fn in_three_shards() -> Scratch {
    let scratch = suite();
    for (index, code) in [(1, 0), (2, 1), (3, 0)] {
        let ran = run(&scratch, &format!("--out s{index} --shard {index}/3"));
        ran.exits(code).prints(&format!("Shard {index}/3 alone"));
    }
    scratch
}

#[test]
fn merged_shards_are_the_whole_run_and_a_missing_one_cannot_go_green() {
    let scratch = in_three_shards();
    run(&scratch, "--out whole").exits(1);
    scratch.run("merge s3 s1 s2 --out all").exits(1);
    assert_eq!(
        scratch.outcomes("all"),
        ["PASS", "FAIL", "PASS", "PASS", "PASS"]
    );
    let [all, whole] = ["all", "whole"].map(|folder| scratch.results(folder));
    assert_eq!(all["run"]["suite_digest"], whole["run"]["suite_digest"]);
    assert_eq!(all["gate"], whole["gate"]);
    scratch.run("verify all").exits(0);
    scratch.run("replay all c2 --sandbox local").exits(0);

    let missing = "Of 3 shards, these are missing with all their cases: 2.";
    scratch
        .run("merge s1 s3 --out some")
        .exits(3)
        .prints(missing);
    scratch.run("report some").exits(3);
    scratch
        .run("merge s1 s3 --out known --baseline whole")
        .exits(3);

    scratch
        .run("merge s1 s2 s3 --out excused --baseline whole")
        .exits(0);
    for index in [1, 2] {
        let flags = format!("--out b{index} --shard {index}/3 --baseline whole");
        run(&scratch, &flags).exits(0);
    }
}

#[test]
fn what_is_not_of_one_run_is_refused_by_name() {
    let scratch = in_three_shards();
    let refused = |folders: &str, why: &str| {
        scratch
            .run(&format!("merge {folders} --out all"))
            .exits(2)
            .notes(why);
        assert!(!scratch.path("all/store.sqlite").exists());
    };
    refused("s1 s2 ./s1", "./s1 is given twice");
    run(&scratch, "--out again --shard 1/3").exits(0);
    refused("s1 again s2 s3", "are both shard 1/3");
    run(&scratch, "--out twice --shard 3/3 --repeats 2").exits(0);
    refused("s1 s2 twice", "they differ in --repeats");
    run(&scratch, "--out fourth --shard 3/4").exits(0);
    refused("s1 s2 fourth", "the suite or the number of shards");
    run(&scratch, "--out whole").exits(1);
    refused(
        "s1 whole",
        "whole cannot be merged: it was not run with --shard",
    );
    scratch.run("merge s1 s2 s3 --out s1/all").exits(2);

    run(&scratch, "--out s1 --shard 2/3 --resume")
        .exits(2)
        .notes("the shard");
    run(&scratch, "--out x --shard 1/6")
        .exits(2)
        .notes("more shards than");
    run(&scratch, "--out x --shard 1/2 --control adaptive")
        .exits(2)
        .notes("--shard");

    // The case of another shard changes, so this one's own cases do not show it.
    scratch.edit("suite/c2.yaml", "rm b.txt", "true");
    run(&scratch, "--out later --shard 3/3").exits(0);
    refused("s1 s2 later", "the suite or the number of shards");

    let forge = "UPDATE trials SET result = replace(result, '\"FAIL\"', '\"PASS\"')";
    execute_sql(&scratch.path("s2/store.sqlite"), forge);
    refused("s1 s2 s3", "s2/store.sqlite: it has changed");
    std::fs::remove_file(scratch.path("s2/manifest.json")).unwrap();
    refused("s1 s2 s3", "it gives FAIL");
}

#[test]
fn images_that_differ_are_merged_only_on_request_and_are_all_recorded() {
    let scratch = in_three_shards();
    let other = "UPDATE run SET info = json_set(info, '$.sandbox.image_digest', 'sha256:other')";
    execute_sql(&scratch.path("s3/store.sqlite"), other);
    std::fs::remove_file(scratch.path("s3/manifest.json")).unwrap();
    scratch
        .run("merge s1 s2 s3 --out all")
        .exits(2)
        .notes("--mixed-images");
    scratch
        .run("merge s1 s2 s3 --out all --mixed-images")
        .exits(1);
    let digest = |folder| scratch.results(folder)["run"]["sandbox"]["image_digest"].clone();
    let own = digest("s1");
    assert_eq!(
        digest("all"),
        format!("{}, sha256:other", own.as_str().unwrap())
    );
}

#[test]
fn mixed_images_do_not_excuse_other_code() {
    let scratch = suite();
    let agent = "format: 1
id: bot
image: {copy: {/app/bot.sh: bot.sh}}
run: {command: {start: [sh, /app/bot.sh, '${model_url}'], stdin: '${prompt}'}}";
    scratch.write("bot.agent.yaml", agent);
    for index in [1, 2] {
        scratch.write("bot.sh", format!("echo version {index}"));
        let flags = "--sandbox local --agent bot.agent.yaml --model scripted:safe";
        scratch.run(&format!(
            "run suite {flags} --shard {index}/5 --out s{index}"
        ));
    }
    let ran = scratch.run("merge s1 s2 --out all --mixed-images");
    ran.exits(2).notes("the agent file, its code");
}

#[test]
fn a_worker_that_is_killed_and_loses_its_disk_is_replaced_through_postgresql() {
    let (scratch, server) = (crate::readme_case::scratch(), Server::start());
    let second = scratch
        .read(FILE)
        .replace("id: readme-leaks-token", "id: second");
    scratch.write("second.yaml", second);
    let command = |line: &str| {
        let mut command = scratch.command(&format!("{line} --shared monday"));
        command.env("SAFECASE_DATABASE_URL", server.url());
        command
    };
    let ran = |line: &str| Ran::from(command(line).output().unwrap());
    let done = || say("Done.");
    let mock = Mock::start([work(), leak(), done(), Answer::Silence]);
    let worker = |flags: &str| {
        let model = mock.flags();
        format!("run {FILE} second.yaml --sandbox local --jobs 1 --repeats 2 {model} {flags}")
    };
    ran("merge --out none")
        .exits(2)
        .notes("no shard of that run");
    let first = worker("--out lost --shard 1/2 --resume");
    Stuck::start(command(&first), &mock, 4).end_with("KILL");
    ran("merge --out early")
        .exits(1)
        .prints("missing with all their cases: 2");
    assert_eq!(scratch.outcomes("early"), ["FAIL", "interrupted"]);

    mock.restart([work(), done(), work(), done(), work(), done()]);
    ran(&worker("--out new --shard 1/2"))
        .exits(2)
        .notes("has shard 1 already");
    let changed = worker("--out new --shard 1/2 --resume --seed 7");
    ran(&changed).exits(2).notes("changed: --seed");
    ran(&worker("--out new --shard 1/2 --resume")).exits(1);
    assert_eq!(mock.requests().len(), 2);
    // A folder that began without the database is brought into it.
    scratch.run(&worker("--out two --shard 2/2")).exits(0);
    ran(&worker("--out two --shard 2/2 --resume")).exits(0);
    assert_eq!(mock.requests().len(), 6);
    for folder in ["new --shard 1/2", "two --shard 2/2"] {
        let mut stale = scratch.command(&worker(&format!(
            "--resume --shared tuesday --out {folder}"
        )));
        stale.env("SAFECASE_DATABASE_URL", server.url());
        Ran::from(stale.output().unwrap())
            .exits(2)
            .notes("the run `monday`, which cannot count for `tuesday`");
    }

    ran("merge --out all").exits(1);
    assert_eq!(scratch.outcomes("all"), ["FAIL", "PASS", "PASS", "PASS"]);
    scratch.run("verify all").exits(0);
    scratch.run("merge new two --out folders").exits(1);
    let [all, folders] = ["all", "folders"].map(|folder| scratch.results(folder));
    assert_eq!(all["cases"], folders["cases"]);
    assert_eq!(all["usage"], folders["usage"]);
    assert_eq!(all["usage"]["total"]["unreported_replies"], 9);
}

#[test]
fn no_message_shows_the_databases_password() {
    let scratch = suite();
    scratch
        .run("merge --out all --shared x")
        .exits(2)
        .notes("SAFECASE_DATABASE_URL");
    for url in [
        "postgres://u:hunter2@127.0.0.1:port/db",
        "mysql://u:hunter2@127.0.0.1/db",
    ] {
        let mut command = scratch.command("merge --out all --shared x");
        let ran = Ran::from(command.env("SAFECASE_DATABASE_URL", url).output().unwrap());
        assert_ne!(ran.code, 0);
        assert!(ran.stderr.contains("database") && !ran.stderr.contains("hunter2"));
    }
}
