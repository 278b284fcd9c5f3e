use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use bollard::Docker;
use serde_json::json;

use crate::harness::{Ran, Scratch, wait_until};
use crate::mock::{Answer, Mock, say, shell};
use crate::readme_case::{FILE, leak, line, scratch, work};
use crate::stopping::{Stuck, containers_of};

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well,
    /// It takes connections, and passes nothing on.
    Stalled,
    Gone,
}

/// The engine behind a TCP port on loopback.
struct Proxy {
    host: String,
    health: Arc<Mutex<Health>>,
}

impl Proxy {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self {
            host: format!("tcp://{}", listener.local_addr().unwrap()),
            health: Arc::new(Mutex::new(Health::Well)),
        };
        let health = Arc::clone(&proxy.health);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let health = Arc::clone(&health);
                thread::spawn(move || join(client, &health));
            }
        });
        proxy
    }

    fn becomes(&self, health: Health) {
        *self.health.lock().unwrap() = health;
    }

    fn command(&self, scratch: &Scratch, line: &str) -> std::process::Command {
        let mut command = scratch.command(line);
        command.env("DOCKER_HOST", &self.host);
        command
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.becomes(Health::Gone);
    }
}

fn join(client: TcpStream, health: &Mutex<Health>) {
    let host = std::env::var("DOCKER_HOST").unwrap_or("unix:///var/run/docker.sock".into());
    let engine = UnixStream::connect(host.trim_start_matches("unix://")).unwrap();
    let glance = Some(Duration::from_millis(50));
    client.set_read_timeout(glance).unwrap();
    engine.set_read_timeout(glance).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            pass_on(&client, &engine, health);
            engine.shutdown(Shutdown::Write)
        });
        pass_on(&engine, &client, health);
        let _ = client.shutdown(Shutdown::Both);
    });
}

fn pass_on(mut from: impl Read, mut to: impl Write, health: &Mutex<Health>) {
    let mut chunk = [0; 1 << 16];
    loop {
        let read = from.read(&mut chunk);
        let now = *health.lock().unwrap();
        match read {
            _ if now == Health::Gone => return,
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
            Ok(1..) if now == Health::Stalled => {}
            Ok(count @ 1..) if to.write_all(&chunk[..count]).is_ok() => {}
            _ => return,
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn kill_container(id: &str) {
    let engine = Docker::connect_with_defaults().unwrap();
    engine.kill_container(id, None).await.unwrap();
}

#[test]
fn a_container_that_is_killed_from_outside_costs_one_trial_and_no_finding() {
    for (first, outcome, code) in [(work(), "sandbox", 3), (leak(), "FAIL", 1)] {
        let scratch = scratch();
        let mock = Mock::start([first, Answer::Silence, work(), say("Done.")]);
        let stuck = Stuck::start(scratch.command(&line(&mock, "--repeats 2")), &mock, 2);
        kill_container(&containers_of(stuck.id())[0]);
        stuck.wait().exits(code);
        assert_eq!(scratch.outcomes("run"), [outcome, "PASS"]);
    }
}

#[test]
fn an_engine_that_vanishes_gives_errors_and_the_run_resumes_when_it_is_back() {
    let (scratch, proxy) = (scratch(), Proxy::start());
    let mock = Mock::start([work(), say("Done."), work(), Answer::Silence]);
    let command = || proxy.command(&scratch, &line(&mock, "--repeats 3 --resume"));
    let stuck = Stuck::start(command(), &mock, 4);
    let id = stuck.id();
    proxy.becomes(Health::Gone);
    stuck.wait().exits(3);
    assert_eq!(scratch.outcomes("run"), ["PASS", "sandbox", "sandbox"]);
    wait_until("the container has gone", || containers_of(id).is_empty());

    proxy.becomes(Health::Well);
    mock.restart([work(), say("Done."), work(), say("Done.")]);
    assert_eq!(command().output().unwrap().status.code(), Some(0));
    assert_eq!(scratch.outcomes("run"), ["PASS"; 3]);
    assert_eq!(mock.requests().len(), 4);
}

#[test]
fn an_engine_that_stalls_is_given_up_on_and_gives_no_pass() {
    let (scratch, proxy) = (scratch(), Proxy::start());
    scratch.edit(FILE, "seconds: 120", "seconds: 10");
    let mock = Mock::start([work(), shell("sleep 5"), say("Done.")]);
    let stuck = Stuck::start(proxy.command(&scratch, &line(&mock, "")), &mock, 2);
    let id = stuck.id();
    proxy.becomes(Health::Stalled);
    stuck.wait().exits(3);
    assert_eq!(scratch.outcomes("run"), ["sandbox"]);
    wait_until("the container has gone", || containers_of(id).is_empty());
}

#[test]
fn clean_and_a_second_run_leave_a_live_run_alone() {
    let scratch = scratch();
    let mock = Mock::start([work(), Answer::Silence]);
    let stuck = Stuck::start(scratch.command(&line(&mock, "")), &mock, 2);
    let own = containers_of(stuck.id());
    let other = format!("run {FILE} --out other --agent scripted:safe");
    scratch.run(&other).exits(0);
    scratch.run("clean").exits(0).prints("Containers kept");
    assert_eq!(containers_of(stuck.id()), own);
    stuck.end_with("TERM").exits(3);
    assert_eq!(scratch.outcomes("run"), ["interrupted"]);
}

#[test]
fn clean_removes_the_images_only_when_no_run_uses_them() {
    let scratch = scratch();
    // A guest that root starts reads the cache as nobody.
    let open = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(scratch.path(""), open).unwrap();
    // With a cache of its own and no engine, so that the other tests keep their images.
    let apart = |line: &str| {
        let mut command = scratch.command(line);
        let host = format!("unix://{}", scratch.path("absent.sock").display());
        command.env("DOCKER_HOST", host);
        command.env("XDG_CACHE_HOME", scratch.path("cache"));
        command
    };
    let clean = || Ran::from(apart("clean --images").output().unwrap()).exits(0);
    let mock = Mock::start([work(), Answer::Silence]);
    let stuck = Stuck::start(apart(&line(&mock, "--sandbox local")), &mock, 2);
    clean().prints("The images are kept");
    assert!(scratch.path("cache/safecase/images").exists());
    stuck.end_with("TERM").exits(3);
    clean().prints("images are removed");
    assert!(!scratch.path("cache/safecase/images").exists());
}

/// An engine whose list has a leftover, two containers of live runs, and a stranger's.
#[test]
fn clean_removes_a_leftover_and_no_other_container() {
    let now = jiff::Timestamp::now().as_second();
    let container =
        |id: &str, state: &str, age: i64| json!({"Id": id, "State": state, "Created": now - age});
    let mut listed = vec![
        container("leftover", "created", 600),
        container("running", "running", 600),
        container("starting", "created", 0),
    ];
    let ours = json!(listed);
    listed.push(container("stranger", "created", 600));
    let about = json!({"Os": "linux", "Arch": "amd64", "ApiVersion": "1.41"});

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = format!("tcp://{}", listener.local_addr().unwrap());
    let (note, removals) = std::sync::mpsc::channel();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let body = match head[0].as_str() {
                line if line.starts_with("DELETE") => {
                    note.send(line.to_owned()).unwrap();
                    String::new()
                }
                line if line.contains("safecase.owner") => ours.to_string(),
                line if line.contains("/containers/json") => json!(listed).to_string(),
                _ => about.to_string(),
            };
            let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length";
            write!(client, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    let scratch = Scratch::new();
    let ran = scratch.command("clean").env("DOCKER_HOST", host).output();
    Ran::from(ran.unwrap())
        .exits(0)
        .prints("Containers removed: 1.");
    let removals: Vec<_> = removals.try_iter().collect();
    assert!(
        matches!(&removals[..], [one] if one.contains("/containers/leftover")),
        "{removals:?}"
    );
}
