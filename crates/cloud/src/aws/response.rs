//! Reads a page of names, or an error, from a response.

use roxmltree::{Document, Node};

use super::operations::Operation;
use crate::common::failure::Failure;
use crate::common::http::{Page, Response};

/// The codes that botocore tries again after, of those that these services send.
const THROTTLED: [&str; 8] = [
    "EC2ThrottledException",
    "PriorRequestNotComplete",
    "RequestLimitExceeded",
    "RequestThrottled",
    "RequestThrottledException",
    "RequestTimeout",
    "Throttling",
    "ThrottlingException",
];

const BAD_CREDENTIALS: [&str; 9] = [
    "AuthFailure",
    "ExpiredToken",
    "ExpiredTokenException",
    "IncompleteSignature",
    "InvalidClientTokenId",
    "InvalidIdentityToken",
    "MissingAuthenticationToken",
    "RequestExpired",
    "SignatureDoesNotMatch",
];

const DENIED: [&str; 3] = ["AccessDenied", "AccessDeniedException", "UnauthorizedOperation"];

pub(super) fn is_throttled(response: &Response) -> bool {
    !response.status().is_success() && THROTTLED.contains(&&*error_code(response))
}

pub(super) fn page(operation: &Operation, response: &Response) -> Result<Page, Failure> {
    if response.status().is_success() {
        return read_page(operation, response).ok_or_else(Failure::garbled);
    }
    match &operation.by_name {
        Some(by_name) if error_code(response).starts_with(by_name.absent) => {
            Ok(Page { names: Vec::new(), token: None })
        }
        _ => Err(failure(response)),
    }
}

/// What an unsuccessful response means.
pub(super) fn failure(response: &Response) -> Failure {
    let (status, code) = (response.status(), &*error_code(response));
    if BAD_CREDENTIALS.contains(&code) || status == 401 {
        Failure::new(
            "the credentials have expired or are not valid",
            "Renew them, as with `aws sso login`, and check the clock",
        )
        .answered(status, code)
    } else if DENIED.contains(&code) || status == 403 {
        Failure::new("the call was denied", "Allow it in the IAM policy of these credentials")
            .answered(status, code)
    } else {
        Failure::refused(status, code)
    }
}

fn read_page(operation: &Operation, response: &Response) -> Option<Page> {
    let (action, service) = (operation.action, operation.service);
    let document = parse(response)?;
    let root = select(document.root(), &format!("{action}Response")).pop()?;
    // EC2 alone has no wrapper.
    let result = match service.name {
        "ec2" => root,
        _ => select(root, &format!("{action}Result")).pop()?,
    };
    let texts = |path| select(result, path).into_iter().filter_map(|n| n.text());
    let token = texts(service.token_element).next().map(String::from);
    if token.is_none() && texts("IsTruncated").any(|text| text == "true") {
        return None;
    }
    let names = operation.paths.iter().flat_map(|path| texts(path));
    let names = names.map(|name| service.normalize(name)).collect();
    Some(Page { names, token })
}

/// Empty if there is none. EC2 nests it one level deeper than the others.
fn error_code(response: &Response) -> String {
    let code = parse(response).and_then(|document| {
        let code = document.descendants().find(|n| n.has_tag_name("Code"))?;
        code.text().map(String::from)
    });
    code.unwrap_or_default()
}

fn parse(response: &Response) -> Option<Document<'_>> {
    Document::parse(str::from_utf8(response.body()).ok()?).ok()
}

/// The elements at `path` beneath `start`.
fn select<'d, 't>(start: Node<'d, 't>, path: &str) -> Vec<Node<'d, 't>> {
    path.split('/').fold(vec![start], |parents, name| {
        let children = parents.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}
