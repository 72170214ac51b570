//! A plugin that speaks tflint's protocol as the SDK does, and whose rules are a test's functions.

mod runner;
mod show;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{env, fs, process, thread};

use bytes::Bytes;
use tflint::wire::grpc::{self, Client, Frame, Incoming, Status};
use tflint::wire::messages::{
    AttributeSchema, BlockSchema, BodySchema, CheckRequest, ConnInfo, Content, GlobalConfig,
    GlobalConfigRequest, JUST_ATTRIBUTES, Names, Schema, Text,
};
use tflint::wire::socket::Address;
use tflint::wire::{COOKIE, VERSION};
use tokio::runtime::{Builder, Handle};
use tokio::sync::watch;

pub(crate) use runner::{Runner, range};
pub(crate) use show::{outline, outline_with_ranges};

/// The folder of the plugin's journals. It is set only in the process that plays the plugin.
pub(crate) const JOURNALS: &str = "RLINT_TEST_JOURNALS";

pub(crate) type Outcome = Result<(), String>;
pub(crate) type Rule = (&'static str, fn(&mut Runner) -> Outcome);

pub(crate) struct Probe {
    pub rules: Vec<Rule>,
    /// The schema of its `plugin` block. If it has one, it says what it got.
    pub options: Option<BodySchema>,
    pub sdk: &'static str,
    pub constraint: &'static str,
    pub uses_tcp: bool,
}

struct Served {
    probe: Probe,
    config: Mutex<GlobalConfig>,
    addresses: watch::Sender<BTreeMap<u32, Address>>,
}

impl Probe {
    /// Its one rule is `probe_rule`.
    pub(crate) fn new(check: fn(&mut Runner) -> Outcome) -> Self {
        let rules = vec![("probe_rule", check)];
        Self { rules, options: None, sdk: "0.23.1", constraint: ">= 0.46", uses_tcp: false }
    }

    pub(crate) fn serve(self) -> ! {
        assert_eq!(env::var(COOKIE.0).unwrap(), COOKIE.1);
        assert_eq!(env::var("PLUGIN_PROTOCOL_VERSIONS").unwrap(), VERSION);
        write("starts", &process::id().to_string());
        let mut address = if self.uses_tcp {
            Address::Tcp(([127, 0, 0, 1], 0).into())
        } else {
            let folder = env::var_os("PLUGIN_UNIX_SOCKET_DIR").map_or_else(journals, PathBuf::from);
            Address::Unix(folder.join(format!("probe{}", process::id())))
        };
        let (config, addresses) = Default::default();
        let served = Arc::new(Served { probe: self, config, addresses });
        Builder::new_current_thread().enable_io().build().unwrap().block_on(async {
            let listener = address.listen().unwrap();
            let (network, address) = address.parts();
            // The test harness has standard output, so the script passes the host's pipe as 3.
            fs::write("/dev/fd/3", format!("1|{VERSION}|{network}|{address}|grpc|\n")).unwrap();
            grpc::serve(listener, move |incoming| Arc::clone(&served).handle(incoming)).await;
        });
        process::exit(1)
    }
}

impl Served {
    async fn handle(self: Arc<Self>, mut incoming: Incoming) {
        while let Ok(Some(request)) = incoming.requests.receive().await {
            match &*incoming.method {
                "plugin.GRPCBroker/StartStream" => {
                    let ConnInfo { service_id, network, address } = grpc::decode(request).unwrap();
                    let address = Address::parse(&network, &address).unwrap();
                    self.addresses.send_modify(|all| _ = all.insert(service_id, address));
                }
                "plugin.GRPCController/Shutdown" => {
                    write("shutdowns", "");
                    process::exit(0);
                }
                "proto.RuleSet/Check" => {
                    let CheckRequest { runner: id } = grpc::decode(request).unwrap();
                    let mut addresses = self.addresses.subscribe();
                    let address =
                        addresses.wait_for(|it| it.contains_key(&id)).await.unwrap()[&id].clone();
                    let (client, runtime) =
                        (Client::connect(&address).await.unwrap(), Handle::current());
                    thread::spawn(move || incoming.answer(self.check(client, runtime)));
                    return;
                }
                method => {
                    let answer = self.answer(method.trim_start_matches("proto.RuleSet/"), request);
                    return incoming.answer(answer);
                }
            }
        }
    }

    fn answer(&self, method: &str, request: Bytes) -> grpc::Result<Frame> {
        let Probe { rules, options, sdk, constraint, .. } = &self.probe;
        let text = |text: &str| Frame::of(&Text { text: text.into() });
        Ok(match method {
            "GetName" => text("probe"),
            "GetVersion" => text("1.2.3"),
            "GetSDKVersion" => text(sdk),
            "GetVersionConstraint" => text(constraint),
            "GetRuleNames" => {
                Frame::of(&Names { names: rules.iter().map(|it| it.0.into()).collect() })
            }
            "GetConfigSchema" => Frame::of(&Schema { schema: options.clone().unwrap_or_default() }),
            "ApplyGlobalConfig" => {
                *self.config.lock().unwrap() = grpc::decode::<GlobalConfigRequest>(request)?.config;
                Frame::of(&())
            }
            "ApplyConfig" => {
                if options.is_some() {
                    say(outline(&grpc::decode::<Content>(request)?.content));
                }
                Frame::of(&())
            }
            _ => return Err(Status::Unimplemented),
        })
    }

    fn check(&self, client: Client, runtime: Handle) -> grpc::Result<Frame> {
        let config = self.config.lock().unwrap().clone();
        let mut runner = Runner::new(client, runtime, config.fix);
        for &(name, check) in &self.probe.rules {
            let named = config.rules.iter().find(|it| it.key == name).map(|it| it.value.enabled);
            let is_enabled = if config.only.is_empty() {
                named.unwrap_or(!config.disabled_by_default)
            } else {
                config.only.iter().any(|it| it == name)
            };
            if is_enabled {
                runner.run(name, check).map_err(Status::Refused)?;
            }
        }
        Ok(Frame::of(&()))
    }
}

/// Tells the test what the plugin saw.
pub(crate) fn say(text: impl AsRef<str>) {
    write("said", text.as_ref());
}

fn write(journal: &str, entry: &str) {
    let file = fs::File::options().create(true).append(true).open(journals().join(journal));
    file.unwrap().write_all(format!("{entry}\0").as_bytes()).unwrap();
}

pub(crate) fn journals() -> PathBuf {
    env::var_os(JOURNALS).unwrap().into()
}

/// A schema, written as HCL: `a = 0` asks for an argument, `a = 1` requires it, and `all = 0` asks
/// for every argument.
pub(crate) fn schema(text: &str) -> BodySchema {
    fn of(body: hcl::Body) -> BodySchema {
        if body.attribute("all").is_some() {
            return BodySchema { mode: JUST_ATTRIBUTES, ..BodySchema::default() };
        }
        let attributes = body.attributes().map(|it| AttributeSchema {
            name: it.name().into(),
            required: it.value().source() == "1",
        });
        let blocks = body.blocks().map(|it| BlockSchema {
            kind: it.kind().into(),
            label_names: it.labels().map(|label| label.text.into()).collect(),
            body: of(it.body()),
        });
        BodySchema { attributes: attributes.collect(), blocks: blocks.collect(), mode: 1 }
    }
    let file = hcl::File::parse(
        "schema",
        text.replace(';', "\n").replace('{', "{\n").replace('}', "\n}\n"),
    );
    assert_eq!(file.errors(), []);
    of(file.body())
}
