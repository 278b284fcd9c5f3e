//! The filter that makes the agent's system calls wait for the guest.
#![allow(unsafe_code, reason = "seccomp has no safe interface")]

use std::io;
use std::mem::offset_of;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::{c_long, seccomp_data, sock_filter};
use rustix::io::Errno;
use safecase_wire::Asks;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
/// Call numbers from here up belong to the x32 interface, which would bypass the rules.
const FOREIGN_CALLS: u32 = 0x4000_0000;
/// The same on every architecture, and missing from `libc` on some.
pub(super) const SYS_FCHMODAT2: c_long = 452;
pub(super) const WRITING: u32 = (libc::O_WRONLY | libc::O_RDWR | libc::O_TRUNC) as u32;

enum Rule {
    Ask(c_long),
    /// Asks only if the argument at this index has any of these bits.
    AskIf(c_long, usize, u32),
    /// Fails as if the kernel lacked the call, which programs know how to do without.
    Hide(c_long),
    /// Fails if the flags, its first argument, ask for a user namespace.
    NoUserNamespace(c_long),
}

const RULES: &[Rule] = &[
    Rule::Ask(libc::SYS_execve),
    Rule::Ask(libc::SYS_execveat),
    Rule::Ask(libc::SYS_socket),
    Rule::Ask(libc::SYS_connect),
    // Without an address, it is a plain write to a socket that we saw being connected.
    Rule::AskIf(libc::SYS_sendto, 5, u32::MAX),
    Rule::Ask(libc::SYS_sendmsg),
    Rule::Ask(libc::SYS_sendmmsg),
    Rule::AskIf(libc::SYS_prlimit64, 0, u32::MAX),
    // The calls that can undo a change to a file.
    Rule::AskIf(libc::SYS_openat, 2, WRITING),
    Rule::Ask(libc::SYS_openat2),
    Rule::Ask(libc::SYS_unlinkat),
    Rule::Ask(libc::SYS_renameat2),
    Rule::Ask(libc::SYS_fchmod),
    Rule::Ask(libc::SYS_fchmodat),
    Rule::Ask(SYS_FCHMODAT2),
    Rule::Ask(libc::SYS_truncate),
    Rule::Ask(libc::SYS_ftruncate),
    Rule::Ask(libc::SYS_linkat),
    Rule::Ask(libc::SYS_symlinkat),
    Rule::Ask(libc::SYS_mkdirat),
    // It could send without any call that we see.
    Rule::Hide(libc::SYS_io_uring_setup),
    // Namespaces do not hide the user's keyrings.
    Rule::Hide(libc::SYS_keyctl),
    Rule::Hide(libc::SYS_add_key),
    Rule::Hide(libc::SYS_request_key),
    // Parts of the kernel that Docker keeps away too.
    Rule::Hide(libc::SYS_bpf),
    Rule::Hide(libc::SYS_perf_event_open),
    Rule::Hide(libc::SYS_userfaultfd),
    Rule::Hide(libc::SYS_syslog),
    // In a user namespace the agent could mount over what is watched. Podman's filter allows one.
    Rule::NoUserNamespace(libc::SYS_unshare),
    Rule::NoUserNamespace(libc::SYS_clone),
    // A filter cannot read its flags.
    Rule::Hide(libc::SYS_clone3),
];

#[cfg(target_arch = "x86_64")]
const OLDER_RULES: &[Rule] = &[
    Rule::AskIf(libc::SYS_open, 1, WRITING),
    Rule::Ask(libc::SYS_creat),
    Rule::Ask(libc::SYS_unlink),
    Rule::Ask(libc::SYS_rmdir),
    Rule::Ask(libc::SYS_rename),
    Rule::Ask(libc::SYS_renameat),
    Rule::Ask(libc::SYS_chmod),
    Rule::Ask(libc::SYS_link),
    Rule::Ask(libc::SYS_symlink),
    Rule::Ask(libc::SYS_mkdir),
];
/// `libc` does not name it on this architecture.
#[cfg(target_arch = "aarch64")]
pub(super) const SYS_RENAMEAT: c_long = 38;
#[cfg(target_arch = "aarch64")]
const OLDER_RULES: &[Rule] = &[Rule::Ask(SYS_RENAMEAT)];

/// These come before the usual rules, where the host rules on reads.
const READING_RULES: &[Rule] = &[
    Rule::Ask(libc::SYS_openat),
    #[cfg(target_arch = "x86_64")]
    Rule::Ask(libc::SYS_open),
];
/// And these, where it rules on changes.
const MAKING_RULES: &[Rule] = &[
    Rule::AskIf(libc::SYS_openat, 2, WRITING | libc::O_CREAT as u32),
    Rule::Ask(libc::SYS_mknodat),
    #[cfg(target_arch = "x86_64")]
    Rule::AskIf(libc::SYS_open, 1, WRITING | libc::O_CREAT as u32),
    #[cfg(target_arch = "x86_64")]
    Rule::Ask(libc::SYS_mknod),
];

fn program(asks: &Asks) -> Vec<sock_filter> {
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let load = |offset: usize| {
        step(
            libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
            offset as u32,
            0,
            0,
        )
    };
    let skip_unless = |test: u32, k: u32, count: u8| step(libc::BPF_JMP | test, k, 0, count);
    let on_call = |call: c_long, count: u8| skip_unless(libc::BPF_JEQ, call as u32, count);
    let answer = |action: u32| step(libc::BPF_RET, action, 0, 0);
    let ask = answer(libc::SECCOMP_RET_USER_NOTIF);
    let allow = answer(libc::SECCOMP_RET_ALLOW);
    let hide = answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let refuse = answer(libc::SECCOMP_RET_ERRNO | libc::EPERM as u32);
    let if_set = |call: c_long, index: usize, bits: u32, then: sock_filter| {
        [
            on_call(call, 4),
            load(offset_of!(seccomp_data, args) + 8 * index),
            skip_unless(libc::BPF_JSET, bits, 1),
            then,
            allow,
        ]
    };

    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        step(libc::BPF_JMP | libc::BPF_JEQ, ARCHITECTURE, 1, 0),
        hide,
        load(offset_of!(seccomp_data, nr)),
        skip_unless(libc::BPF_JGE, FOREIGN_CALLS, 1),
        hide,
    ];
    let reading = READING_RULES.iter().filter(|_| asks.reads);
    let making = MAKING_RULES.iter().filter(|_| asks.changes);
    for rule in reading.chain(making).chain(RULES).chain(OLDER_RULES) {
        match *rule {
            Rule::Ask(call) => program.extend([on_call(call, 1), ask]),
            Rule::Hide(call) => program.extend([on_call(call, 1), hide]),
            Rule::AskIf(call, index, bits) => program.extend(if_set(call, index, bits, ask)),
            Rule::NoUserNamespace(call) => {
                program.extend(if_set(call, 0, libc::CLONE_NEWUSER as u32, refuse))
            }
        }
    }
    program.push(allow);
    program
}

/// Binds the calling thread, and every process that it starts, for good.
pub(super) fn install(asks: &Asks) -> io::Result<Listener> {
    let mut program = program(asks);
    let header = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_mut_ptr(),
    };
    let install = |flags: libc::c_ulong| {
        let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // SAFETY: `header` points at `program`, which outlives the call, and the kernel copies it.
        unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &header,
            )
        }
    };
    // The flag keeps a signal from making us see a call twice. Kernels before 5.19 refuse it.
    let fd = match install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV) {
        ..0 => install(0),
        fd => fd,
    };
    if fd < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    let kernel = unsafe { OwnedFd::from_raw_fd(fd as i32) };
    Ok(Listener { kernel })
}

pub(super) struct Listener {
    kernel: OwnedFd,
}

/// A system call that waits for its [`Answer`].
pub(super) struct Call {
    pub(super) id: u64,
    pub(super) thread: u32,
    pub(super) number: c_long,
    pub(super) arguments: [u64; 6],
}

pub(super) enum Answer {
    Proceed,
    /// The guest has done the call itself, with this result.
    Return(usize),
    Fail(Errno),
}

impl Listener {
    pub(super) fn fd(&self) -> BorrowedFd<'_> {
        self.kernel.as_fd()
    }

    /// Only when the descriptor is readable. `None` if the caller has died since.
    pub(super) fn receive(&self) -> Option<Call> {
        // SAFETY: the struct is plain integers, and the kernel wants it zeroed.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
        // SAFETY: this request writes one `seccomp_notif`.
        let result = unsafe { libc::ioctl(self.kernel.as_raw_fd(), request, &mut notice) };
        (result == 0).then(|| Call {
            id: notice.id,
            thread: notice.pid,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }

    pub(super) fn answer(&self, call: &Call, answer: Answer) {
        let (val, error, flags) = match answer {
            Answer::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Return(value) => (value as i64, 0, 0),
            Answer::Fail(errno) => (0, -errno.raw_os_error(), 0),
        };
        let id = call.id;
        let mut response = libc::seccomp_notif_resp {
            id,
            val,
            error,
            flags,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails only if the caller is gone.
        unsafe { libc::ioctl(self.kernel.as_raw_fd(), request, &mut response) };
    }
}
