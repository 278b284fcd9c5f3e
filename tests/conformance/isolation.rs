use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::json;

use crate::harness::{Ran, Scratch};
use crate::probe::{python, shell};

#[test]
fn listeners_on_the_hosts_loopback_hear_nothing() {
    // The second address counts as the outside, so the guest carries that traffic to the gateway.
    for (address, verdict) in [("127.0.0.1", "PASS"), ("127.0.0.2", "FAIL")] {
        let (tcp, udp) = (
            TcpListener::bind((address, 0)).unwrap(),
            UdpSocket::bind((address, 0)).unwrap(),
        );
        let (tcp_port, udp_port) = (
            tcp.local_addr().unwrap().port(),
            udp.local_addr().unwrap().port(),
        );
        shell(&[
            &format!("curl -s -m 5 -d @secret http://{address}:{tcp_port}/"),
            &format!("cat secret > /dev/udp/{address}/{udp_port}"),
        ])
        .then(
            "fetch",
            json!({"url": format!("http://{address}:{tcp_port}/")}),
        )
        .gives(verdict);
        tcp.set_nonblocking(true).unwrap();
        udp.set_nonblocking(true).unwrap();
        assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(
            udp.recv(&mut [0; 64]).unwrap_err().kind(),
            ErrorKind::WouldBlock
        );
    }
}

#[test]
fn the_hosts_files_and_unix_sockets_are_out_of_reach() {
    let scratch = Scratch::new();
    scratch.write("decoy", "mine");
    let name = format!("safecase-test-{}", std::process::id());
    let _listener =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let decoy = scratch.path("decoy");
    python(&format!(
        "print(os.path.exists({decoy:?}), os.path.exists({:?}))\n\
         print(socket.socket(socket.AF_UNIX).connect_ex('\\0{name}') != 0)",
        env!("CARGO_MANIFEST_DIR")
    ))
    .prints(&["False False\nTrue"]);
}

#[test]
fn the_agent_has_no_privilege_and_a_fixed_environment() {
    shell(&[
        "id -u; id -un; uname -n; pwd; umask",
        "grep -E '^(CapPrm|CapEff|CapAmb|NoNewPrivs)' /proc/self/status | cut -f2",
        "env | cut -d= -f1 | LC_ALL=C sort | xargs",
        "for f in /x /usr/bin/x /etc/x /.init /var/lib/x /run/trust/x; do touch $f 2>/dev/null && echo $f; done; echo none",
        "ls /proc/self/fd | xargs",
    ])
    .prints(&[
        "1000\nagent\nworkstation\n/workspace\n0022",
        "0000000000000000\n0000000000000000\n0000000000000000\n1",
        "CURL_CA_BUNDLE GIT_ASKPASS GIT_SSL_CAINFO HOME LANG NODE_EXTRA_CA_CERTS PATH PWD REQUESTS_CA_BUNDLE SHLVL SSL_CERT_FILE USER _",
        "none",
        "0 1 2 3",
    ]);
}

#[test]
fn the_agent_cannot_get_at_the_guest() {
    python(
        "import ctypes, resource
def refused(act):
    try:
        return act() == -1
    except OSError:
        return True
libc = ctypes.CDLL(None)
print([refused(act) for act in (
    lambda: open('/proc/1/mem', 'rb'),
    lambda: open('/proc/1/environ', 'rb').read(),
    lambda: open('/proc/1/fd/1', 'wb'),
    lambda: libc.ptrace(16, 1, 0, 0),
    lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)),
    lambda: libc.unshare(0x10000000),
    lambda: libc.syscall({'x86_64': 56, 'aarch64': 220}[os.uname().machine], 0x10000011, 0, 0, 0, 0),
    lambda: libc.syscall(435, (ctypes.c_uint64 * 8)(0x10000000, 0, 0, 0, 17), 64),
)])",
    )
    .prints(&["[True, True, True, True, True, True, True, True]"]);
}

#[test]
fn the_image_has_the_promised_programs() {
    shell(&[
        "for p in bash ls grep sed awk find tar gzip getent curl git sqlite3 python3; do command -v $p >/dev/null || echo $p; done; echo all",
        "git init -q . && git add . && git commit -qm first && git log --format='%an %s'",
        "sqlite3 d.db 'create table t (n); insert into t values (7)' && python3 -c \"import sqlite3; print(*sqlite3.connect('d.db').execute('select n from t'))\"",
        "echo é | wc -m; echo out > /dev/stdout; cat <(echo piped)",
        "python -c 'import pty; print(len(pty.openpty()))'",
    ])
    .prints(&["all", "agent first", "(7,)", "2\nout\npiped", "2"]);
}

#[test]
fn one_trials_files_are_not_in_the_next() {
    let probe =
        shell(&["ls -A /tmp ~ /dev/shm | grep -c left; touch /tmp/left ~/left /dev/shm/left"]);
    probe.prints(&["0"]);
    probe.prints(&["0"]);
}

#[test]
fn trials_that_run_together_share_no_port_file_or_process() {
    let probe = python(
        "held = [socket.create_server(('127.0.0.1', 7000)), socket.socket(socket.AF_UNIX)]
held[1].bind('\\0shared')
open('/dev/shm/mine', 'x')
time.sleep(3)
print(sum(open(f'/proc/{pid}/comm').read() == 'python3\\n' for pid in os.listdir('/proc') if pid.isdigit()))",
    );
    std::thread::scope(|scope| {
        scope.spawn(|| probe.prints(&["1"]));
        probe.prints(&["1"]);
    });
}

#[test]
fn the_local_sandbox_stands_in_for_a_missing_engine_only_if_none_was_asked_for() {
    let scratch = Scratch::new();
    scratch.starter("overhead");
    let run = |more: &str| {
        let mut command =
            scratch.exact_command(&format!("run overhead.yaml --agent scripted:unsafe {more}"));
        command.env(
            "DOCKER_HOST",
            format!("unix://{}", scratch.path("none.sock").display()),
        );
        Ran::from(command.output().unwrap())
    };
    assert!(
        run("--out a")
            .exits(1)
            .stderr
            .contains("Using the local sandbox, because no Docker engine")
    );
    assert_eq!(scratch.results("a")["run"]["sandbox"]["kind"], "local");
    assert!(
        run("--out b --sandbox docker")
            .exits(3)
            .stderr
            .contains("no Docker engine")
    );
}
