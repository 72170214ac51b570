//! An HTTP server on loopback that keeps its requests.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use rcgen::{CertifiedKey, KeyPair};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// Self-signed for 127.0.0.1, and new in each run.
pub(crate) static LOOPBACK: LazyLock<CertifiedKey<KeyPair>> =
    LazyLock::new(|| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Without the query.
    pub path: String,
    headers: BTreeMap<String, String>,
    /// From the query and the body.
    pub parameters: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

/// A status, which further header lines may follow, and a body.
pub(crate) struct Reply(pub &'static str, pub String);

pub(crate) struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub(crate) trait Handler: Fn(&Request) -> Reply + Send + Sync + 'static {}
impl<T: Fn(&Request) -> Reply + Send + Sync + 'static> Handler for T {}

impl Request {
    /// Empty if absent.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    /// Empty if absent.
    pub(crate) fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    fn read(stream: impl Read) -> io::Result<Self> {
        let mut stream = BufReader::new(stream);
        let mut lines = stream.by_ref().lines().map_while(Result::ok);
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let target = first.split(' ').nth(1).unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers = lines.map_while(|line| {
            let (name, value) = line.split_once(": ")?;
            Some((name.to_lowercase(), value.into()))
        });
        let mut request = Self { path: path.into(), headers: headers.collect(), ..Self::default() };
        let mut body = vec![0; request.header("content-length").parse().unwrap_or(0)];
        stream.read_exact(&mut body)?;
        let pairs = form_urlencoded::parse(query.as_bytes()).chain(form_urlencoded::parse(&body));
        request.parameters = pairs.map(|(k, v)| (k.into(), v.into())).collect();
        request.body = body;
        Ok(request)
    }
}

impl Server {
    pub(crate) fn start(handler: impl Handler) -> Self {
        Self::listen(None, handler)
    }

    pub(crate) fn start_tls(handler: impl Handler) -> Self {
        let certificate = LOOPBACK.cert.der().clone();
        let key = PrivateKeyDer::Pkcs8(LOOPBACK.signing_key.serialize_der().into());
        rlint::tls::install_provider();
        let config =
            ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate], key).unwrap();
        Self::listen(Some(Arc::new(config)), handler)
    }

    /// Those since the last call.
    pub(crate) fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    fn listen(tls: Option<Arc<ServerConfig>>, handler: impl Handler) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let kept = requests.clone();
        let handler = Arc::new(move |request: &Request| {
            kept.lock().unwrap().push(request.clone());
            handler(request)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (handler, tls) = (handler.clone(), tls.clone());
                thread::spawn(move || match tls.map(ServerConnection::new) {
                    Some(tls) => serve(StreamOwned::new(tls.unwrap(), stream), &*handler),
                    None => serve(stream, &*handler),
                });
            }
        });
        Self { url, requests }
    }
}

fn serve(mut stream: impl Read + Write, handler: &impl Handler) -> io::Result<()> {
    let Reply(status, body) = handler(&Request::read(&mut stream)?);
    let length = body.len();
    let head = format!("HTTP/1.1 {status} \r\ncontent-length: {length}\r\nconnection: close");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    stream.flush()
}
