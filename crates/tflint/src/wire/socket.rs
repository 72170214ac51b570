//! The local sockets that a host and a plugin talk over.

use std::io;
use std::net::SocketAddr;
#[cfg(unix)]
use std::path::PathBuf;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
#[cfg(unix)]
use tokio::net::{UnixListener, UnixStream};

#[derive(Clone, Debug)]
pub enum Address {
    #[cfg(unix)]
    Unix(PathBuf),
    Tcp(SocketAddr),
}

pub(super) trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Socket for T {}

pub enum Listener {
    #[cfg(unix)]
    Unix(UnixListener),
    Tcp(TcpListener),
}

impl Address {
    /// Nothing unless it is on this machine.
    pub fn parse(network: &str, address: &str) -> Option<Self> {
        match network {
            #[cfg(unix)]
            "unix" => Some(Self::Unix(address.into())),
            "tcp" => {
                address.parse().ok().filter(|it: &SocketAddr| it.ip().is_loopback()).map(Self::Tcp)
            }
            _ => None,
        }
    }

    /// The network and the address, as [`Self::parse`] takes them.
    pub fn parts(&self) -> (&'static str, String) {
        match self {
            #[cfg(unix)]
            Self::Unix(path) => ("unix", files::path_text(path).into_owned()),
            Self::Tcp(address) => ("tcp", address.to_string()),
        }
    }

    pub(super) async fn connect(&self) -> io::Result<Box<dyn Socket>> {
        match self {
            #[cfg(unix)]
            Self::Unix(path) => Ok(Box::new(UnixStream::connect(path).await?)),
            Self::Tcp(address) => without_delay(TcpStream::connect(address).await?),
        }
    }

    /// It must be called in a runtime. Port 0 becomes the port that the system chose.
    pub fn listen(&mut self) -> io::Result<Listener> {
        match self {
            #[cfg(unix)]
            Self::Unix(path) => UnixListener::bind(path).map(Listener::Unix),
            Self::Tcp(address) => {
                let listener = std::net::TcpListener::bind(*address)?;
                listener.set_nonblocking(true)?;
                *address = listener.local_addr()?;
                TcpListener::from_std(listener).map(Listener::Tcp)
            }
        }
    }
}

impl Listener {
    pub(super) async fn accept(&self) -> io::Result<Box<dyn Socket>> {
        match self {
            #[cfg(unix)]
            Self::Unix(listener) => Ok(Box::new(listener.accept().await?.0)),
            Self::Tcp(listener) => without_delay(listener.accept().await?.0),
        }
    }
}

/// Each message waits for the answer to the last, so none may wait for more to send.
fn without_delay(stream: TcpStream) -> io::Result<Box<dyn Socket>> {
    stream.set_nodelay(true)?;
    Ok(Box::new(stream))
}

#[test]
fn an_address_on_another_machine_is_refused() {
    assert!(Address::parse("tcp", "127.0.0.1:10000").is_some());
    assert!(Address::parse("tcp", "192.0.2.1:10000").is_none());
    assert!(Address::parse("udp", "127.0.0.1:10000").is_none());
}
