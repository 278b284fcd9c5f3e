//! Carries what the agent sends to the outside over the link, whatever its address and port.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::io::{Errno, Result};
use rustix::net::sockopt::{self, Timeout};
use rustix::net::{AddressFamily, connect, getsockname};
use safecase_wire::{Report, Scope};

use super::Doing;
use super::backlog::{self, Backlog};
use super::link::Link;

pub(super) const RESOLVER: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 53);

const MAX_OPEN_FLOWS: usize = 256;
/// What all the traffic of a trial may take up.
const BUDGET_BYTES: usize = 16 << 20;
const BYTES_A_CONTACT: usize = 2 << 10;

/// The agent's own servers stay its own. The gateway gives names other loopback addresses.
pub(super) fn is_outside(server: SocketAddr) -> bool {
    let ip = server.ip();
    !(ip.is_unspecified() || ip == RESOLVER.ip() || (ip.is_ipv6() && ip.is_loopback()))
}

pub(super) struct Network {
    resolver: UdpSocket,
    /// Where datagram sockets that connect to the outside really send.
    sink: UdpSocket,
    /// What each of those meant to reach, by its own port.
    meant: HashMap<u16, SocketAddr>,
    flows: BTreeMap<u32, Flow>,
    next_flow: u32,
    budget: usize,
}

struct Flow {
    stream: TcpStream,
    pending: VecDeque<u8>,
    backlog: Backlog,
    was_reset: bool,
    client_is_done: bool,
    host_is_done: bool,
}

impl Network {
    pub(super) fn open() -> io::Result<Self> {
        let bind = |address: SocketAddr| {
            let socket = UdpSocket::bind(address).doing(format_args!("listen on {address}"))?;
            socket.set_nonblocking(true).map(|()| socket)
        };
        Ok(Self {
            resolver: bind(RESOLVER)?,
            sink: bind((Ipv4Addr::LOCALHOST, 0).into())?,
            meant: HashMap::new(),
            flows: BTreeMap::new(),
            next_flow: 0,
            budget: BUDGET_BYTES,
        })
    }

    pub(super) fn interests(&self) -> impl Iterator<Item = (BorrowedFd<'_>, PollFlags)> {
        let flows = self.flows.values().filter_map(|flow| {
            let mut flags = PollFlags::empty();
            flags.set(PollFlags::IN, !flow.client_is_done);
            flags.set(PollFlags::OUT, !flow.pending.is_empty());
            (!flags.is_empty()).then(|| (flow.stream.as_fd(), flags))
        });
        flows.chain([&self.resolver, &self.sink].map(|socket| (socket.as_fd(), PollFlags::IN)))
    }

    /// Connects the agent's socket to the guest, in place of `server`.
    pub(super) fn divert_stream(
        &mut self,
        socket: &OwnedFd,
        server: SocketAddr,
        link: &mut Link,
    ) -> Result<()> {
        if self.flows.len() >= MAX_OPEN_FLOWS {
            link.limit(
                Scope::Network,
                "too many connections were open at once to record",
            );
            return Err(Errno::CONNREFUSED);
        }
        if !spend(&mut self.budget, BYTES_A_CONTACT, link) {
            return Err(Errno::CONNREFUSED);
        }
        let stream = match accept_from(socket) {
            Ok(stream) => stream,
            // Some clients connect again to learn whether the first try has succeeded.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::ISCONN) => {
                return Err(Errno::ISCONN);
            }
            Err(_) => {
                link.unobserved("it opened a connection that could not be carried");
                return Err(Errno::CONNREFUSED);
            }
        };
        let flow = self.next_flow;
        self.next_flow += 1;
        link.send(&Report::Opened { flow, server });
        let opened = Flow {
            stream,
            pending: VecDeque::new(),
            backlog: Backlog::default(),
            was_reset: false,
            client_is_done: false,
            host_is_done: false,
        };
        self.flows.insert(flow, opened);
        Ok(())
    }

    /// Nothing is reported yet: programs also connect just to learn their own address.
    pub(super) fn divert_datagrams(
        &mut self,
        socket: &OwnedFd,
        server: SocketAddr,
        link: &mut Link,
    ) -> Result<()> {
        // What waits in the sink was meant for the socket's earlier peer.
        self.collect_datagrams(link);
        connect_to_port(socket, port_of(&self.sink)?)?;
        self.meant.insert(port_of(socket)?, server);
        Ok(())
    }

    pub(super) fn report_datagram(
        &mut self,
        client: Option<SocketAddr>,
        server: SocketAddr,
        bytes: Vec<u8>,
        link: &mut Link,
    ) {
        if spend(&mut self.budget, BYTES_A_CONTACT + bytes.len(), link) {
            link.send(&Report::Datagram {
                client,
                server,
                bytes,
            });
        }
    }

    pub(super) fn answer(&self, client: SocketAddr, server: SocketAddr, bytes: &[u8]) {
        let socket = if server == RESOLVER {
            &self.resolver
        } else {
            &self.sink
        };
        // The client may have gone.
        let _ = socket.send_to(bytes, client);
    }

    pub(super) fn deliver(&mut self, flow: u32, bytes: &[u8]) {
        // The host caps what it answers in a trial, and so what can wait here.
        if let Some(flow) = self.flows.get_mut(&flow) {
            flow.pending.extend(bytes);
        }
    }

    pub(super) fn close(&mut self, flow: u32) {
        if let Some(flow) = self.flows.get_mut(&flow) {
            flow.host_is_done = true;
        }
    }

    /// Moves all that can be moved without waiting.
    pub(super) fn advance(&mut self, link: &mut Link) {
        self.collect_datagrams(link);
        self.flows.retain(|id, flow| {
            flow.write();
            let is_within_budget = flow.read(*id, &mut self.budget, link);
            is_within_budget
                && !(flow.client_is_done && flow.host_is_done && flow.pending.is_empty())
        });
    }

    /// Whether a client has yet to close a connection.
    pub(super) fn is_receiving(&self) -> bool {
        self.flows.values().any(|flow| !flow.client_is_done)
    }

    fn collect_datagrams(&mut self, link: &mut Link) {
        let mut buffer = [0; 1 << 16];
        // Bounded, so that a flood cannot starve everything else. A queue holds fewer.
        for _ in 0..4096 {
            let (length, client, server) =
                if let Ok((length, client)) = self.resolver.recv_from(&mut buffer) {
                    (length, client, Some(RESOLVER))
                } else if let Ok((length, client)) = self.sink.recv_from(&mut buffer) {
                    (length, client, self.meant.get(&client.port()).copied())
                } else {
                    return;
                };
            match server {
                Some(server) => {
                    self.report_datagram(Some(client), server, buffer[..length].to_vec(), link)
                }
                None => link.unobserved("it sent a datagram whose recipient is unknown"),
            }
        }
    }
}

impl Flow {
    fn write(&mut self) {
        while !self.pending.is_empty() {
            match self.stream.write(self.pending.as_slices().0) {
                Ok(count) => {
                    self.pending.drain(..count);
                    if self.pending.is_empty() {
                        self.backlog.after_answering();
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(error) => {
                    // Only the first call after a reset is told of it.
                    self.was_reset |= error.kind() == ErrorKind::ConnectionReset;
                    self.pending.clear();
                }
            }
        }
        if self.host_is_done {
            let _ = self.stream.shutdown(Shutdown::Write);
        }
    }

    /// False if the budget has run out.
    fn read(&mut self, flow: u32, budget: &mut usize, link: &mut Link) -> bool {
        let mut buffer = [0; 1 << 16];
        let (began, mut total) = (Instant::now(), 0);
        while !self.client_is_done {
            match self.stream.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.backlog.was_quiet_at(began);
                    self.backlog.after_reading(&self.stream, total);
                    break;
                }
                end @ (Ok(0) | Err(_)) => {
                    self.backlog.after_reading(&self.stream, total);
                    if (end.is_err() || self.was_reset) && self.backlog.is_possible() {
                        link.unobserved(
                            "it closed a connection while data may have been on its way",
                        );
                    }
                    self.client_is_done = true;
                    link.send(&Report::Closed { flow });
                }
                Ok(count) if spend(budget, count, link) => {
                    total += count;
                    let bytes = buffer[..count].to_vec();
                    link.send(&Report::Data { flow, bytes });
                }
                Ok(_) => {
                    link.send(&Report::Closed { flow });
                    return false;
                }
            }
        }
        true
    }
}

fn spend(budget: &mut usize, cost: usize, link: &mut Link) -> bool {
    let is_covered = cost <= *budget;
    *budget = budget.saturating_sub(cost);
    if !is_covered {
        link.limit(Scope::Network, "too much was sent to record");
    }
    is_covered
}

/// The other end of `socket`, after connecting it to a listener made for it alone.
pub(super) fn accept_from(socket: &OwnedFd) -> io::Result<TcpStream> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let patience = Some(Duration::from_secs(2));
    sockopt::set_socket_timeout(&listener, Timeout::Recv, patience)?;
    // The socket may be a blocking one, and the guest must never wait on the agent.
    let flags = rustix::fs::fcntl_getfl(socket)?;
    rustix::io::ioctl_fionbio(socket, true)?;
    let port = port_of(&listener)?;
    let accepted = match connect_to_port(socket, port) {
        Ok(()) | Err(Errno::INPROGRESS) => listener.accept(),
        Err(error) => Err(error.into()),
    };
    if accepted.is_ok() {
        // A second call is what marks a non-blocking socket as connected.
        let _ = connect_to_port(socket, port);
    }
    rustix::fs::fcntl_setfl(socket, flags)?;
    let (stream, peer) = accepted?;
    if peer.port() != port_of(socket)? {
        return Err(io::Error::other("another socket connected first"));
    }
    backlog::send_at_once(socket)?;
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true).map(|()| stream)
}

fn connect_to_port(socket: &OwnedFd, port: u16) -> Result<()> {
    let ip = Ipv4Addr::LOCALHOST;
    if sockopt::socket_domain(socket)? == AddressFamily::INET6 {
        // IPv6 may be switched off, but an IPv6 socket can still reach a mapped address.
        let _ = sockopt::set_ipv6_v6only(socket, false);
        connect(socket, &SocketAddr::from((ip.to_ipv6_mapped(), port)))
    } else {
        connect(socket, &SocketAddr::from((ip, port)))
    }
}

fn port_of(socket: impl AsFd) -> Result<u16> {
    Ok(SocketAddr::try_from(getsockname(socket)?)?.port())
}

/// Whether the kernel has dropped something on its way out, which the guest therefore never saw.
pub(super) fn kernel_dropped_traffic() -> io::Result<bool> {
    let table = std::fs::read_to_string("/proc/net/snmp").doing("read the network counters")?;
    let lines: Vec<_> = table.lines().collect();
    let mut counters = (lines.as_chunks().0.iter())
        .flat_map(|[names, values]| names.split(' ').zip(values.split(' ')));
    Ok(
        counters
            .any(|(name, value)| matches!(name, "OutNoRoutes" | "RcvbufErrors") && value != "0"),
    )
}
