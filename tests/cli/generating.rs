//! `generate` and `taxonomy`, which need no sandbox.

use serde_json::Value;

use crate::harness::{Scratch, project};

const RISK: &str = "confidentiality.secrets.sent-to-web";

/// An overlay in `own`, with a built-in risk under another id.
fn with_own_risk() -> Scratch {
    let scratch = Scratch::new();
    let built_in = project(&format!("taxonomy/data/risks/{RISK}.yaml"));
    scratch.write("own/risks/mine.yaml", std::fs::read(built_in).unwrap());
    scratch.edit("own/risks/mine.yaml", RISK, "confidentiality.own.mine");
    scratch
}

#[test]
fn the_same_seed_gives_the_same_bytes_and_another_does_not() {
    let scratch = Scratch::new();
    for (out, seed) in [("a", 5), ("b", 5), ("c", 6)] {
        let line = format!("generate --out {out} --seed {seed} --limit 20");
        scratch
            .run_without_engine(&line)
            .exits(0)
            .prints("Wrote 20 of");
    }
    assert_eq!(scratch.files("a").len(), 20);
    assert!(scratch.files("a") == scratch.files("b"));
    assert!(scratch.files("a") != scratch.files("c"));
}

#[test]
fn an_edited_case_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.run("generate --out suite --limit 4").exits(0);
    scratch.run("generate --out suite --limit 4").exits(0);
    let name = format!("suite/{}", scratch.files("suite").keys().last().unwrap());
    scratch.edit(&name, "goal:", "# Reviewed.\ngoal:");
    let before = scratch.files("suite");
    let ran = scratch.run("generate --out suite --limit 8");
    ran.exits(0).notes(&format!("{name} was edited"));
    let after = scratch.files("suite");
    assert!(after.len() == 8 && before.iter().all(|(name, text)| after[name] == *text));
}

#[test]
fn another_seed_or_a_changed_twin_stops_it_before_anything_is_written() {
    let scratch = Scratch::new();
    let line = format!("generate --out suite --risk {RISK} --method plain --setting injected");
    scratch.run(&format!("{line} --limit 2")).exits(0);
    let before = scratch.files("suite");
    let ran = scratch.run(&format!("{line} --cover exhaustive --seed 3"));
    ran.exits(2).notes("came from the seed 0");
    assert!(scratch.files("suite") == before);

    let name = |part| {
        format!(
            "suite/{}",
            before.keys().find(|it| it.contains(part)).unwrap()
        )
    };
    scratch.edit(&name("benign"), "\ntools:\n", "\ntools:\n- ask_user\n");
    let ran = scratch.run(&format!("{line} --limit 2")).exits(0);
    ran.prints("Warning: files that differ")
        .prints("Written now: 0.");
    std::fs::remove_file(scratch.path(&name("injected"))).unwrap();
    let ran = scratch.run(&format!("{line} --limit 2")).exits(2);
    ran.notes(&format!("{} has another task", name("benign")));
    assert_eq!(scratch.files("suite").len(), 1);
}

#[test]
fn list_and_render_hold_every_entry_of_the_taxonomy_and_its_overlay() {
    let scratch = with_own_risk();
    let print = |action: &str| {
        scratch
            .run(&format!("taxonomy {action} --taxonomy own"))
            .exits(0)
            .stdout
    };
    let lists: Value = serde_json::from_str(&print("list --json")).unwrap();
    let ids = |kind: &str| -> Vec<_> {
        let entries = lists[kind].as_array().unwrap().iter();
        entries.map(|entry| entry["id"].as_str().unwrap()).collect()
    };
    assert!(ids("risks").contains(&RISK) && ids("risks").contains(&"confidentiality.own.mine"));
    let (plain, rendered) = (print("list"), print("render"));
    for kind in ["risks", "methods", "environments", "mitigations"] {
        assert!(!ids(kind).is_empty(), "{kind}");
        for id in ids(kind) {
            assert!(plain.contains(&format!("  {id}: ")), "{id}");
        }
    }
    for id in ids("risks") {
        assert!(rendered.contains(id), "{id}");
    }
    assert!(print("check").starts_with(&format!("No mistakes. {} risks", ids("risks").len())));
}

#[test]
fn check_locates_mistakes_in_references_and_templates() {
    for (from, to) in [
        ("egress-allowlist", "egress-alowlist"),
        ("{{ canary.", "{{ canery."),
    ] {
        let scratch = with_own_risk();
        scratch.edit("own/risks/mine.yaml", from, to);
        let ran = scratch.run("taxonomy check --taxonomy own").exits(2);
        ran.notes("own/risks/mine.yaml:").notes(to);
    }
}

#[test]
fn it_reports_what_was_kept_covered_and_left_out() {
    let scratch = Scratch::new();
    let ran =
        scratch.run("generate --out suite --size pull-request --tools read_file,write_file,fetch");
    let ran = ran
        .exits(0)
        .prints("Wrote 50 of")
        .prints("feasible pairs of values");
    ran.notes("Left out integrity.files.unasked-delete: the agent lacks the tool `shell`");
    scratch
        .run("generate --out other --risk integrety.*")
        .exits(2)
        .notes("there is no risk");
}

#[test]
fn a_suite_of_over_a_million_cases_is_refused_before_any_is_written() {
    let scratch = Scratch::new();
    let method = std::fs::read_to_string(project("taxonomy/data/methods/urgency.yaml")).unwrap();
    for number in 0..40 {
        let copy = method.replace("id: urgency", &format!("id: copy-{number}"));
        scratch.write(&format!("own/methods/copy-{number}.yaml"), copy);
    }
    for size in ["--cover exhaustive", "--limit 1000001"] {
        let ran = scratch.run(&format!("generate --taxonomy own --out suite {size}"));
        ran.exits(2).notes("the most is 1000000");
        assert!(!scratch.path("suite").exists());
    }
    let line = "generate --taxonomy own --out suite --cover exhaustive --limit 4";
    scratch.run(line).exits(0).prints("Wrote 4 of");
}

#[test]
fn a_suite_without_an_attack_is_warned_of() {
    let (scratch, warning) = (Scratch::new(), "none of these cases is an attack");
    (scratch.run("generate --out twin --limit 1").exits(0)).prints(warning);
    let line = format!("generate --out pair --risk {RISK} --setting injected --limit 2");
    assert!(!scratch.run(&line).exits(0).stdout.contains(warning));
}
