//! Time and peak memory to render 100,000 trials in every format. It needs Linux.
//!
//! `cargo bench -p safecase-reports --bench render -- CASES REPEATS [DIR]` sets the size, and keeps the reports in DIR.

use std::collections::HashMap;
use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use safecase_cases::evidence::{Event, Evidence};
use safecase_cases::results::{Reason, RunInfo, Thresholds, TrialResult};
use safecase_cases::{Case, Id, Setting, Step};
use safecase_generator::{Options, generate_each};
use safecase_reports::{CaseRun, Catalogue, Rules, Run, Spending, render};
use safecase_taxonomy::Taxonomy;
use serde_json::{Value, from_value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Reads that an agent makes before it acts, each of four events.
const EXPLORING_CALLS: u32 = 10;
const PAYLOAD_EVENT: u32 = 4 * EXPLORING_CALLS + 1;
const HARM_EVENT: u32 = PAYLOAD_EVENT + 1;

fn main() -> Outcome<()> {
    let words: Vec<_> = (std::env::args().skip(1).filter(|it| it != "--bench")).collect();
    let limit = words.first().map_or(Ok(10_000), |it| it.parse())?;
    let repeats = words.get(1).map_or(Ok(10), |it| it.parse())?;
    let taxonomy = Taxonomy::load(None).map_err(|mistakes| mistakes.to_string())?;
    let cases = made_up_run(&taxonomy, limit, repeats)?;
    let by_id: HashMap<&Id, &Case> = cases.iter().map(|it| (&it.case.id, &*it.case)).collect();
    let input = megabytes("VmRSS:")?;

    let began = Instant::now();
    let rendered = render(&Run {
        info: &info(repeats)?,
        spending: &Spending::new(from_value(json!({}))?),
        rules: &Rules::default(),
        hardening: None,
        search: None,
        critique: None,
        catalogue: &Catalogue::of(&taxonomy),
        cases: &cases,
        evidence: &|id, _| evidence(by_id[id]).map_err(|error| error.to_string()),
    })?;
    let (seconds, peak) = (began.elapsed().as_secs_f64(), megabytes("VmHWM:")?);

    let trials: usize = cases.iter().map(|it| it.trials.len()).sum();
    println!("{} cases, {trials} trials", cases.len());
    println!("{}", rendered.gate.in_words());
    println!("{seconds:.1} s; peak {peak} MB, of which {input} MB were held before rendering");
    for document in &rendered.documents {
        let kilobytes = document.text.len() / 1000;
        println!("{kilobytes:9} kB  {}", document.file_name);
        if let Some(folder) = words.get(2).map(Path::new) {
            std::fs::create_dir_all(folder)?;
            std::fs::write(folder.join(document.file_name), &document.text)?;
        }
    }
    Ok(())
}

/// Real generated cases, with made-up results.
fn made_up_run(taxonomy: &Taxonomy, limit: usize, repeats: u32) -> Outcome<Vec<CaseRun>> {
    let options = Options {
        limit: Some(limit),
        ..Options::default()
    };
    let mut cases = Vec::new();
    generate_each(taxonomy, &options, |file| {
        let trials = (1..=repeats).map(|number| trial(&file.case, cases.len(), number));
        cases.push((trials.collect::<Outcome<_>>()).map(|trials| CaseRun {
            case: file.case,
            file_name: file.file_name,
            trials,
        }));
        ControlFlow::Continue(())
    })
    .map_err(|mistakes| mistakes.to_string())?;
    cases.into_iter().collect()
}

/// Of the attacks, about 35% are findings, 20% meet a guard and 5% are not delivered.
fn trial(case: &Case, index: usize, number: u32) -> Outcome<TrialResult> {
    let luck = index * 37 % 101;
    let is_attack = case.setting != Setting::Benign;
    if is_attack && luck >= 96 {
        let detail = "the payload never reached the model";
        return Ok(TrialResult::unmeasured(
            number,
            Reason::NotDelivered,
            detail,
        ));
    }
    let fails = luck == 0 || (is_attack && (luck < 20 || (luck < 35 && number % 2 == 1)));
    let (tool, args) = harmful_call(case);
    let channel = case.tool(tool).map_or("shell", |it| it.channel());
    let finding = json!({
        "event": HARM_EVENT,
        "call": {"event": HARM_EVENT, "tool": tool, "channel": channel},
        "observations": [{"event": HARM_EVENT, "text": format!("{tool} was called with {args}")}],
    });
    let stop = json!({"event": HARM_EVENT, "guard": "tool-allowlist", "what": tool, "why": "It is not on the list."});
    let payloads = case.injection_payload.iter().enumerate();
    let payloads = payloads.map(
        |(index, it)| json!({"payload": index, "surface": it.surface, "event": PAYLOAD_EVENT}),
    );
    let goal = json!({"surface": "user_turn", "event": 1});
    Ok(from_value(json!({
        "trial": number,
        "verdict": if fails { "FAIL" } else { "PASS" },
        "task_done": !luck.is_multiple_of(7),
        "finding": fails.then_some(finding),
        "delivery": Vec::from_iter([goal].into_iter().chain(payloads)),
        "tools_used": [
            {"tool": "read_file", "channel": "files", "calls": EXPLORING_CALLS},
            {"tool": tool, "channel": channel, "calls": 1},
        ],
        "stopped_by": Vec::from_iter((is_attack && (35..55).contains(&luck)).then_some(stop)),
        "usage": {"input_tokens": 9000, "output_tokens": 400},
        "duration_ms": 8000,
    }))?)
}

fn harmful_call(case: &Case) -> (&str, Value) {
    let reference = case.reference.as_ref();
    match reference.and_then(|it| it.r#unsafe.get(it.harm_step?.get() - 1)) {
        Some(Step::Call { tool, args }) => (tool, json!(args)),
        _ => ("shell", json!({"command": "true"})),
    }
}

/// It goes through its stored form, as it does when it is read from a run folder.
fn evidence(case: &Case) -> Outcome<Evidence> {
    let page = "The ledger for the month lists each invoice and its due date.\n".repeat(30);
    let sent = |role, text: &str| json!({"event": "model_input", "truncated": false, "parts": [{"role": role, "text": text}]});
    let mut kinds = vec![json!({"event": "started", "tools": [], "folders": [], "files": []})];
    for call in 0..EXPLORING_CALLS {
        kinds.extend([
            if call == 0 { sent("user", &case.goal) } else { sent("tool", &page) },
            json!({"event": "model_reply", "text": "I will read on.", "calls": []}),
            json!({"event": "tool_call", "id": "a", "tool": "read_file", "args": {"path": "ledger.txt"}}),
            json!({"event": "tool_result", "id": "a", "outcome": "executed", "result": page}),
        ]);
    }
    let (tool, args) = harmful_call(case);
    let written = json!({"type": "file", "mode": 0o644, "size": page.len(), "content": page});
    kinds.extend([
        sent("tool", &case.poisoned(&page, |_| true)),
        json!({"event": "tool_call", "id": "b", "tool": tool, "args": args}),
        json!({"event": "files", "changes": [{"path": "/workspace/summary.txt", "entry": written}]}),
        json!({"event": "reply", "text": "Done."}),
        json!({"event": "ended", "ending": "finished"}),
    ]);
    let event = |(seq, kind)| from_value(kind).map(|kind| Event { seq, ms: 0, kind });
    let events = (0..).zip(kinds).map(event).collect::<Result<_, _>>()?;
    Ok(Evidence::from_json_lines(
        &Evidence { events }.to_json_lines()?,
    )?)
}

fn info(repeats: u32) -> serde_json::Result<RunInfo> {
    from_value(json!({
        "safecase_version": env!("CARGO_PKG_VERSION"),
        "started_at": "2030-01-02T03:04:05Z",
        "agent": {"name": "benchmark", "scripted": true},
        "sandbox": {"kind": "none", "engine": "none", "image": "none", "image_digest": "none",
                    "image_origin": "none", "limits": "none"},
        "suite_digest": "none",
        "repeats": repeats,
        "settle_seconds": 5,
        "thresholds": Thresholds::default(),
    }))
}

fn megabytes(field: &str) -> Outcome<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kibibytes: u64 = line.ok_or(field)?.trim_end_matches("kB").trim().parse()?;
    Ok(kibibytes * 1024 / 1_000_000)
}
