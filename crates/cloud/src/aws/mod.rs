//! Asks AWS, over the query protocol that EC2, IAM, RDS and ElastiCache share.

mod account;
mod chain;
mod connector;
mod files;
mod login;
mod operations;
mod options;
mod profiles;
mod region;
mod request;
mod response;
mod role;
mod session;
mod sources;
mod sts;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;

use crate::common::failure::{Failure, Stop};
use crate::common::http::{self, Answer, Names, Transport};
use crate::common::memo::Memo;
pub(crate) use account::Account;
pub(crate) use operations::Operation;
pub use options::AwsOptions;
use request::Question;
use session::{Principal, Session};

#[derive(Default)]
pub(crate) struct Client {
    transport: OnceLock<Result<Arc<Transport>, Failure>>,
    sessions: Memo<Account, Result<Arc<Session>, Stop>>,
    /// Roles in one account share nothing, or a denial would show only if that role asked first.
    answers: Memo<(Principal, Question), Answer>,
}

impl Client {
    /// Those of `names` that `operation` finds.
    pub(crate) async fn existing(
        &self,
        account: &Account,
        operation: &'static Operation,
        names: &BTreeSet<&str>,
    ) -> Result<Names, Stop> {
        let start = || Transport::new("AWS_CA_BUNDLE").map(Arc::new);
        let transport = self.transport.get_or_init(start).clone()?;
        let sign_in = async || Session::start(account, &transport).await.map(Arc::new);
        let session = self.sessions.get(account.clone(), sign_in).await?;

        let find = async |written: &&str| {
            let name = operation.service.normalize(written);
            let question = Question {
                action: operation.action,
                region: session.region.serving(operation.service),
                name: operation.by_name.is_some().then(|| name.clone()),
            };
            let listed = self.ask(&transport, &session, operation, question).await?;
            Ok(if listed.contains(&name) { Some((*written).to_owned()) } else { None })
        };
        let found = join_all(names.iter().map(find)).await.into_iter();
        let found: Result<_, _> = found.filter_map(Result::transpose).collect();
        found.map(Arc::new)
    }

    async fn ask(
        &self,
        transport: &Transport,
        session: &Session,
        operation: &Operation,
        question: Question,
    ) -> Answer {
        let page = async |token: Option<&str>| {
            let request = request::signed(transport, session, operation, &question, token)?;
            let response = transport.send(request, response::is_throttled).await?;
            response::page(operation, &response)
        };
        let key = (session.principal.clone(), question.clone());
        let every_page = async || http::every_page(&page).await;
        self.answers.get(key, every_page).await
    }
}
