//! Whether a client may still have had something to send when it reset its connection.
//!
//! A socket that is closed with an answer unread drops what it has yet to send, and the other end
//! is not told. On loopback, TCP holds data back only while much of it is unread or unacknowledged.
#![allow(unsafe_code, reason = "a socket's statistics have no safe interface")]

use std::io;
use std::net::TcpStream;
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::net::sockopt;

/// Far less than a window, and more than the end of TLS.
const MANY_BYTES: usize = 4 << 10;
/// TCP sends ten before it waits.
const MANY_SEGMENTS: u32 = 8;
/// By then, what was held back has come.
const CALM: Duration = Duration::from_millis(250);

/// Leaves the client's socket no other reason to hold data back, such as pacing.
pub(super) fn send_at_once(client: &OwnedFd) -> io::Result<()> {
    // Not every kernel lets it be chosen.
    let _ = sockopt::set_tcp_congestion(client, "reno");
    Ok(sockopt::set_tcp_nodelay(client, true)?)
}

#[derive(Default)]
pub(super) struct Backlog {
    segments: u32,
    /// When much last came at once.
    seen: Option<Instant>,
}

impl Backlog {
    pub(super) fn is_possible(&self) -> bool {
        self.seen.is_some()
    }

    /// Takes note of `bytes`, which emptied `stream`.
    pub(super) fn after_reading(&mut self, stream: &TcpStream, bytes: usize) {
        if bytes == 0 {
            return;
        }
        let before = std::mem::replace(&mut self.segments, segments_received(stream));
        if bytes > MANY_BYTES || self.segments.wrapping_sub(before) >= MANY_SEGMENTS {
            self.seen = Some(Instant::now());
        }
        // Or short segments would add up unacknowledged.
        let _ = sockopt::set_tcp_quickack(stream, true);
    }

    /// The connection was still open and empty after `moment`.
    pub(super) fn was_quiet_at(&mut self, moment: Instant) {
        self.seen = self.seen.filter(|seen| moment < *seen + CALM);
    }

    /// What came before a whole answer was a whole request.
    pub(super) fn after_answering(&mut self) {
        self.seen = None;
    }
}

fn segments_received(stream: &TcpStream) -> u32 {
    // SAFETY: the struct is plain integers.
    let mut info: libc::tcp_info = unsafe { std::mem::zeroed() };
    let mut length = size_of_val(&info) as libc::socklen_t;
    let (socket, place) = (stream.as_raw_fd(), (&raw mut info).cast());
    // SAFETY: the kernel writes at most `length` bytes to `place`.
    unsafe { libc::getsockopt(socket, libc::SOL_TCP, libc::TCP_INFO, place, &mut length) };
    info.tcpi_data_segs_in
}
