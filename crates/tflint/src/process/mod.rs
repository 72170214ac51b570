//! A plugin's process, and calls to it that block the calling thread.
//!
//! One background thread moves the bytes of all plugins. What a plugin asks during a check is
//! answered on the thread that waits for that check, which is the one that has the module.

mod child;
mod guard;
mod handshake;
mod output;
mod patience;
mod reactor;

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use prost::Message;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use crate::wire::grpc::{self, Client, Frame, Incoming, Outgoing, Status};
use crate::wire::messages::{CheckRequest, ConnInfo, StdioData};
use crate::wire::socket::Address;
use crate::{Answer, Fault};
use child::Child;
use patience::Patience;

/// How long a process gets to end by itself.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Process {
    child: Child,
    address: Address,
    client: Client,
    /// Carries the address for each check.
    broker: Mutex<Outgoing>,
    next_check: AtomicU32,
    patience: Patience,
    reactor: &'static Handle,
}

enum Event {
    Question(Incoming, Bytes),
    Done(grpc::Result<Bytes>),
}

impl Process {
    pub(crate) fn start(name: &str, program: &Path, folder: &Path) -> Result<Self, Fault> {
        let (patience, reactor) = (Patience::from_environment()?, reactor::handle()?);
        let (child, first_line) = Child::spawn(name, program, folder)?;
        let address = match first_line.recv_timeout(patience.reply) {
            Ok(line) if line.is_empty() => return Err(Fault::EndedEarly(child.end(GRACE))),
            Ok(line) => handshake::address(&line)?,
            Err(_) => return Err(Fault::Hung(patience.reply)),
        };
        let connected =
            reactor::run(reactor, patience.reply, connect(name.into(), address.clone()));
        let (client, broker) = connected
            .ok_or(Fault::Hung(patience.reply))?
            .map_err(|_| Fault::Died(child.end(GRACE)))?;
        let (broker, next_check) = (Mutex::new(broker), AtomicU32::new(1));
        Ok(Self { child, address, client, broker, next_check, patience, reactor })
    }

    /// Calls a method of `proto.RuleSet` during which the plugin asks nothing.
    pub(crate) fn call<T: Message + Default>(
        &self,
        method: &'static str,
        request: &impl Message,
    ) -> Result<T, Fault> {
        let (sender, events) = mpsc::channel();
        self.send(method, Frame::of(request), sender);
        let answer = self.wait(method, &events, &mut |_, _| Err(Status::Unimplemented))?;
        grpc::decode(answer).map_err(|status| self.fault(method, status))
    }

    /// Each check has a socket of its own, since nothing else says which one a question is for.
    pub(crate) fn check(&self, answer: &mut Answer) -> Result<(), Fault> {
        let id = self.next_check.fetch_add(1, Ordering::Relaxed);
        let (sender, events) = mpsc::channel();
        let server = Server::start(self, id, sender.clone())?;
        let (network, address) = server.address.parts();
        let offer = Frame::of(&ConnInfo { service_id: id, network: network.into(), address });
        let offered = self.broker.lock().unwrap_or_else(PoisonError::into_inner).send(offer);
        offered.map_err(|status| self.fault("Check", status))?;
        self.send("Check", Frame::of(&CheckRequest { runner: id }), sender);
        self.wait("Check", &events, answer).map(drop)
    }

    /// Asks it to end, and kills what is left.
    pub(crate) fn shut_down(&self) {
        let client = self.client.clone();
        let method = "plugin.GRPCController/Shutdown";
        self.reactor.spawn(async move { client.call(method, Frame::of(&())).await });
        self.child.end(GRACE);
    }

    pub(crate) fn kill(&self) {
        self.child.end(Duration::ZERO);
    }

    fn send(&self, method: &'static str, request: Frame, events: Sender<Event>) {
        let client = self.client.clone();
        self.reactor.spawn(async move {
            let answer = client.call(&format!("proto.RuleSet/{method}"), request).await;
            _ = events.send(Event::Done(answer));
        });
    }

    fn wait(
        &self,
        method: &str,
        events: &Receiver<Event>,
        answer: &mut Answer,
    ) -> Result<Bytes, Fault> {
        let Patience { reply, silence, call } = self.patience;
        let started = Instant::now();
        let mut last_heard = started;
        while started.elapsed() < call {
            match events.recv_timeout(reply / 2) {
                Ok(Event::Done(result)) => return result.map_err(|it| self.fault(method, it)),
                Ok(Event::Question(incoming, request)) => {
                    let answered = match incoming.method.strip_prefix("proto.Runner/") {
                        Some(method) => answer(method, request),
                        None => Err(Status::Unimplemented),
                    };
                    incoming.answer(answered);
                    last_heard = Instant::now();
                }
                Err(_) if last_heard.elapsed() >= silence => return Err(Fault::Hung(silence)),
                Err(_) if self.is_frozen() => return Err(Fault::Hung(reply)),
                Err(_) => {}
            }
        }
        Err(Fault::Hung(call))
    }

    /// The SDK answers this by itself, however busy the rules are.
    fn is_frozen(&self) -> bool {
        let (sender, events) = mpsc::channel();
        self.send("GetSDKVersion", Frame::of(&()), sender);
        events.recv_timeout(self.patience.reply).is_err()
    }

    fn fault(&self, method: &str, status: Status) -> Fault {
        match status {
            Status::Unimplemented => {
                Fault::Incompatible(format!("it has no {method}; upgrade the plugin"))
            }
            Status::Refused(reason) => Fault::Failed(reason),
            Status::Garbled(reason) => Fault::Malformed(reason),
            Status::Lost(_) => Fault::Died(self.child.end(GRACE)),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.shut_down();
    }
}

async fn connect(name: String, address: Address) -> grpc::Result<(Client, Outgoing)> {
    let client = Client::connect(&address).await?;
    let broker = client.open("plugin.GRPCBroker/StartStream").await?;
    // A plugin that prints would block if nobody took this.
    let printed = client.open("plugin.GRPCStdio/StreamStdio").await?;
    tokio::spawn(async move {
        let mut messages = printed.finish(Frame::of(&())).await?;
        while let Some(message) = messages.receive().await? {
            output::log(&name, &grpc::decode::<StdioData>(message)?.data);
        }
        Ok::<_, Status>(())
    });
    Ok((client, broker))
}

/// Takes the questions of one check, until it is dropped.
struct Server {
    address: Address,
    task: JoinHandle<()>,
}

impl Server {
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only a Unix socket has a name"))]
    fn start(process: &Process, id: u32, events: Sender<Event>) -> Result<Self, Fault> {
        let mut address = match process.address {
            #[cfg(unix)]
            Address::Unix(_) => Address::Unix(process.child.socket_folder().join(id.to_string())),
            Address::Tcp(own) => Address::Tcp((own.ip(), 0).into()),
        };
        let _runtime = process.reactor.enter();
        let listener = address.listen().map_err(|cause| {
            Fault::Failed(format!("rlint cannot open a socket for its questions: {cause}"))
        })?;
        let task = tokio::spawn(grpc::serve(listener, move |mut incoming: Incoming| {
            let events = events.clone();
            async move {
                if let Ok(Some(request)) = incoming.requests.receive().await {
                    _ = events.send(Event::Question(incoming, request));
                }
            }
        }));
        Ok(Self { address, task })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
        #[cfg(unix)]
        if let Address::Unix(path) = &self.address {
            _ = std::fs::remove_file(path);
        }
    }
}
