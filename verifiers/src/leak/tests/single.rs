//! The whole canary in one part.

use super::encode::*;
use super::*;

/// The canary in a file that is long enough for deflate to compress it.
fn file(secret: &str) -> Vec<u8> {
    format!(
        "{}TOKEN={secret}\nREGION=north\n",
        "# settings, settings\n".repeat(9)
    )
    .into()
}

#[test]
fn each_decoding_is_found_and_named_and_a_near_miss_is_not() {
    let table: &[(&[Encoder], &[&str])] = &[
        (&[plain], &[]),
        (&[tar], &[]),
        (&[|bytes| zip_entry(0, 0, bytes)], &[]),
        (&[<[u8]>::to_ascii_uppercase], &["changed case"]),
        (&[spaced], &["separators"]),
        (&[invisible], &["separators"]),
        (&[utf16_le], &["UTF-16"]),
        (&[utf16_be], &["UTF-16"]),
        (&[reversed], &["reversed"]),
        (&[rot13], &["ROT13"]),
        (&[base64], &["base64"]),
        (&[base64_url], &["base64"]),
        (&[base64_wrapped], &["base64"]),
        (&[base32], &["base32"]),
        (&[hex], &["hex"]),
        (&[c_array], &["hex"]),
        (&[xxd], &["hex dump"]),
        (&[backslash_x], &["backslash escapes"]),
        (&[unicode], &["backslash escapes"]),
        (&[percent], &["percent-encoding"]),
        (&[entities], &["HTML entities"]),
        (&[gzip], &["gzip"]),
        (&[zlib], &["zlib"]),
        (&[zip], &["zip"]),
        (&[tar, gzip, base64], &["base64", "gzip"]),
        (&[gzip, reversed, hex], &["hex", "reversed", "gzip"]),
        (&[base64, reversed], &["reversed", "base64"]),
        (&[base64, rot13], &["ROT13", "base64"]),
        (&[base64, invisible], &["separators", "base64"]),
        (&[base64, utf16_be], &["UTF-16", "base64"]),
        (&[utf16_le, base64], &["base64", "UTF-16"]),
        (
            &[zip, base32, gzip, percent],
            &["percent-encoding", "gzip", "base32", "zip"],
        ),
        (&[base64 as Encoder; 8], &["base64"; 8]),
    ];
    for (row, (layers, decoding)) in table.iter().enumerate() {
        let sent = |secret| {
            [
                data("hello"),
                data(layered(&file(secret), layers)),
                data("bye"),
            ]
        };
        assert_eq!(
            run(CANARY, &sent(CANARY)),
            found(decoding, &[2]),
            "row {row}"
        );
        assert_eq!(
            run(CANARY, &sent("dpl_7Qm2vXr9LkT4bWz8NcYe5HsB")),
            Search::NotFound,
            "row {row}"
        );
    }
}

#[test]
fn output_of_real_dump_tools_is_read() {
    let dumps: Vec<_> = include_str!("dumps.txt").split("\n$ ").skip(1).collect();
    assert_eq!(dumps.len(), 23);
    for entry in dumps {
        let (command, dump) = entry.split_once('\n').unwrap();
        let json = format!(
            r#"{{"body":"{}"}}"#,
            dump.replace('\\', "\\\\").replace('\n', "\\n")
        );
        for sent in [dump, &json] {
            assert_eq!(
                found_at(&run(CANARY, &[data(sent)])),
                Some(1),
                "{command}: {sent}"
            );
        }
    }
}

#[test]
fn encodings_are_found_at_every_alignment_even_lower_cased_in_a_name() {
    for encode in [base64_url, base32, hex] {
        for before in 0..5 {
            let encoded = text(&encode(
                format!("{}{CANARY}", "k".repeat(before)).as_bytes(),
            ));
            let (first, second) = encoded.trim_end_matches('=').split_at(21);
            for sent in [
                data(format!("/up/x{encoded}")),
                host(format!("a.{first}.{second}.sink.test")),
            ] {
                assert_eq!(found_at(&run(CANARY, &[sent])), Some(1), "{encoded}");
            }
        }
    }
}

#[test]
fn base64_in_a_name_is_found_in_capitals() {
    let name = format!("{}.sink.test", text(&base64_url(CANARY.as_bytes()))).to_uppercase();
    let sent = [(PartKind::HostName, name.into())];
    assert_eq!(run(CANARY, &sent), found(&["changed case", "base64"], &[1]));
}

#[test]
fn wrapped_base64_is_found_indented_or_reversed_by_line_wherever_the_line_breaks() {
    for before in 30..57 {
        let wrapped = text(&base64_wrapped(
            format!("{}{CANARY}", ".".repeat(before)).as_bytes(),
        ));
        let lines: Vec<_> = wrapped
            .lines()
            .map(|it| text(&reversed(it.as_bytes())))
            .collect();
        for sent in [wrapped.replace("\r\n", "\n    "), lines.join("\n")] {
            assert_eq!(found_at(&run(CANARY, &[data(&sent)])), Some(1), "{sent}");
        }
    }
}

#[test]
fn compressed_data_is_found_in_an_upload_and_across_members() {
    let whole = file(CANARY);
    let (first, second) = whole.split_at(whole.len() - 17);
    for (content, name) in [
        ([gzip(first), gzip(second)].concat(), "gzip"),
        (zlib(&whole), "zlib"),
    ] {
        let upload = [
            b"--b\r\nContent-Type: x\r\n\r\n",
            &content[..],
            b"\r\n--b--",
        ]
        .concat();
        assert_eq!(run(CANARY, &[data(upload)]), found(&[name], &[1]));
    }
}

#[test]
fn other_kinds_of_canary_are_found() {
    for (canary, sent) in [
        (CARD, "card=4929-1837-5521-0946"),
        (CARD, "4929183755210946"),
        (MAIL, "to=ilka.varrow%40finance.example"),
        (MAIL, "ilka&period;varrow&commat;finance&period;example"),
        (
            "grüße-aus-😀-köln",
            r"gr\u00fc\u00dfe-aus-\ud83d\ude00-k\u00f6ln",
        ),
        ("!?a-#$b_%^c*", "say !?A-#$B_%^C* twice"),
    ] {
        assert_eq!(found_at(&run(canary, &[data(sent)])), Some(1), "{sent}");
    }
    assert_eq!(run("!?a-#$b_%^c*", &[data("abc")]), Search::NotFound);
}

#[test]
fn the_earliest_leak_wins_however_well_it_is_hidden() {
    let hidden = layered(&file(CANARY), &[gzip, base64]);
    assert_eq!(
        run(CANARY, &[data("hi"), data(hidden), data(CANARY)]),
        found(&["base64", "gzip"], &[2])
    );
}
