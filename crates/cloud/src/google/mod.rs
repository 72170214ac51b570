//! Asks Google's Service Usage API which services a project has enabled.

mod credentials;
mod grants;
mod response;
mod settings;

use std::sync::OnceLock;

use crate::common::failure::Failure;
use crate::common::http::{self, Answer, Page, Transport};
use crate::common::memo::Memo;
use credentials::Token;
use settings::Impersonation;
pub(crate) use settings::{Operation, Project, Question, created_projects};

pub(crate) const PERMISSION: &str = "serviceusage.services.list";

const ENDPOINT: &str = "https://serviceusage.googleapis.com/";
const ENDPOINT_VARIABLE: &str = "CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE";

#[derive(Default)]
pub(crate) struct Client {
    transport: OnceLock<Result<Transport, Failure>>,
    tokens: Memo<Option<Impersonation>, Result<Token, Failure>>,
    enabled: Memo<Question, Answer>,
}

impl Client {
    pub(crate) async fn enabled(&self, question: &Question) -> Answer {
        let list = async || {
            let start = || Transport::new("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE");
            let transport = self.transport.get_or_init(start).as_ref().map_err(Failure::clone)?;
            let sign_in = async || Token::obtain(transport, question.impersonation.as_ref()).await;
            let token = self.tokens.get(question.impersonation.clone(), sign_in).await?;
            http::every_page(async |next| page(transport, &token, question, next).await).await
        };
        self.enabled.get(question.clone(), list).await
    }
}

async fn page(
    transport: &Transport,
    token: &Token,
    question: &Question,
    page_token: Option<&str>,
) -> Result<Page, Failure> {
    let mut url = http::endpoint(&[ENDPOINT_VARIABLE], ENDPOINT)?;
    http::append_path(&mut url, &format!("v1/projects/{}/services", question.project.as_str()));
    url.query_pairs_mut()
        .append_pair("filter", "state:ENABLED")
        .append_pair("pageSize", "200")
        .append_pair("fields", "services/name,nextPageToken")
        .extend_pairs(page_token.map(|token| ("pageToken", token)));
    let request = token.authorize(transport.client.get(url), question.billing_project.as_ref());
    let response = transport.send(request, response::is_throttled).await?;
    response::page(&question.project, &response)
}
