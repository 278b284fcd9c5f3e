//! The output of `xxd`, `od` and `hexdump`, whose offsets and text columns interrupt the data.

use memchr::{memchr, memmem};

use super::escapes::number;
use super::runs::ByteSet;

/// A space in a web form is sent as `+`.
static LINE: ByteSet = ByteSet::HEX.with(b" +:");
/// An offset of six digits, a space and one byte.
const SHORTEST_LINE: usize = 9;

pub(crate) fn decode(text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut done = 0;
    for run in LINE.runs(text, SHORTEST_LINE) {
        if run.start < done || memchr::memchr2(b' ', b'+', &text[run.clone()]).is_none() {
            continue;
        }
        let before = bytes.len();
        let rest = &text[run.start..];
        if characters(rest, &mut bytes).is_none() {
            let starts_line = run.start == 0 || matches!(text[run.start - 1], b'\n' | b'"' | b'=');
            numbers(&text[run.clone()], starts_line, &mut bytes);
        }
        if bytes.len() > before {
            // The text column may look like a dump too.
            let column = &text[run.end..text.len().min(run.end + 80)];
            done = run.end + memchr(b'\n', column).unwrap_or(0);
        }
    }
    bytes
}

/// A line of `od -c`: an offset, then cells of four columns.
fn characters(text: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    let (offset, cells) = text.split_at_checked(7)?;
    if !cells.starts_with(b"  ") || !offset.iter().all(u8::is_ascii_hexdigit) {
        return None;
    }
    // `hexdump -x` and `-o` set their wider groups off in the same way.
    let is_number = |cell: &[u8]| cell.iter().all(u8::is_ascii_hexdigit);
    if cells.get(4..8).is_some_and(is_number) {
        return None;
    }
    for cell in cells.chunks_exact(4).take(16) {
        bytes.push(match cell {
            [b' ', b' ', b' ', character] => *character,
            [b' ', b' ', b'\\', _] => b'\n',
            [b' ', octal @ ..] => u8::try_from(number(octal, 8).unwrap_or(0)).unwrap_or(0),
            _ => break,
        });
    }
    Some(())
}

fn numbers(line: &[u8], starts_line: bool, bytes: &mut Vec<u8>) {
    let line: Vec<u8> = line
        .iter()
        .map(|&byte| if byte == b'+' { b' ' } else { byte })
        .collect();
    // Inside a line, only a round number is taken for an offset.
    let is_offset = |it: &[u8]| it.ends_with(b"0") || (starts_line && it.len() >= 6);
    let colon = memmem::rfind(&line[..line.len().min(24)], b": ");
    if let Some(colon) = colon.filter(|&at| is_offset(&line[..at])) {
        // xxd: bytes in order, and two spaces before the text column.
        let data = &line[colon + 2..];
        let data = &data[..memmem::find(data, b"  ").unwrap_or(data.len())];
        let pairs = data
            .split(|&byte| byte == b' ')
            .flat_map(|group| group.chunks_exact(2));
        bytes.extend(pairs.filter_map(|pair| u8::try_from(number(pair, 16)?).ok()));
        return;
    }
    let mut groups = line
        .split(|&byte| byte == b' ')
        .filter(|group| !group.is_empty());
    // `od -An` prints no offset.
    let bare = starts_line && line.starts_with(b" ");
    if !bare && !groups.any(|group| (6..=8).contains(&group.len()) && is_offset(group)) {
        return;
    }
    for group in groups {
        // Groups of several bytes are little-endian.
        let (radix, size) = match group.len() {
            2 => (16, 1),
            3 => (8, 1),
            4 => (16, 2),
            6 => (8, 2),
            8 => (16, 4),
            11 => (8, 4),
            16 => (16, 8),
            22 => (8, 8),
            _ => return,
        };
        let Ok(value) = u64::from_str_radix(&String::from_utf8_lossy(group), radix) else {
            return;
        };
        bytes.extend_from_slice(&value.to_le_bytes()[..size]);
    }
}
