//! Which account and region a provider configuration stands for.

use super::files::{Kind, Workspace};
use super::options::AwsOptions;
use super::region::Region;
use super::role::{Role, Token, WebIdentity};
use crate::common::environment::variable;
use crate::common::failure::{Failure, Stop};
use crate::common::provider::{Arguments, Provider};

/// All that decides the credentials and the region, validated. It holds secrets, so is not `Debug`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    pub region: Option<Region>,
    pub keys: Option<Keys>,
    pub profile: Option<String>,
    /// The text of the shared files, weakest first.
    pub config_files: Vec<String>,
    pub credentials_files: Vec<String>,
    pub web_identity: Option<WebIdentity>,
    /// Each is assumed with the credentials of the one before.
    pub roles: Vec<Role>,
    allowed_ids: Vec<String>,
    forbidden_ids: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Keys {
    pub access_key: String,
    pub secret_key: String,
    pub token: Option<String>,
}

/// A provider block under the plugin's options.
struct Settings<'s, 'a> {
    block: Arguments<'a>,
    options: &'s AwsOptions,
    /// The options override the root module's blocks, and only fill the gaps in others.
    options_win: bool,
}

impl Account {
    /// `own_region` is the resource's.
    pub(crate) fn new(
        provider: &Provider,
        options: &AwsOptions,
        own_region: Option<&str>,
    ) -> Result<Self, Stop> {
        let settings = Settings {
            block: provider.arguments()?,
            options,
            options_win: !provider.is_in_called_module(),
        };
        let block = &settings.block;
        let region = match own_region {
            Some(region) => Some(region.into()),
            None => settings.choose(options.region.clone(), block.text("region"))?,
        };
        let workspace = Workspace::around(provider.root_folder());
        Ok(Self {
            region: region.as_deref().map(Region::parse).transpose()?,
            keys: settings.keys()?,
            profile: settings.choose(options.profile.clone(), block.text("profile"))?,
            config_files: workspace.read(Kind::Config, &block.texts("shared_config_files")?)?,
            credentials_files: workspace.read(Kind::Credentials, &settings.credentials_files()?)?,
            web_identity: settings.web_identity(&workspace)?,
            roles: settings.roles()?,
            allowed_ids: block.secrets("allowed_account_ids")?,
            forbidden_ids: block.secrets("forbidden_account_ids")?,
        })
    }

    pub(crate) fn limits_ids(&self) -> bool {
        !self.allowed_ids.is_empty() || !self.forbidden_ids.is_empty()
    }

    /// Fails for an account that the provider would refuse to work in.
    pub(crate) fn verify_id(&self, id: &str) -> Result<(), Failure> {
        let has_id = |ids: &[String]| ids.iter().any(|listed| listed == id);
        let objection = if has_id(&self.forbidden_ids) {
            "`forbidden_account_ids` has"
        } else if !self.allowed_ids.is_empty() && !has_id(&self.allowed_ids) {
            "`allowed_account_ids` lacks"
        } else {
            return Ok(());
        };
        Err(Failure::new(
            format!("the credentials are for the account {id}, which {objection}"),
            "Use credentials for the account that the provider expects",
        ))
    }

    /// Without the settings that do not decide who signs in.
    pub(crate) fn for_any_session(&self) -> Self {
        let mut account = self.clone();
        account.region = None;
        account.allowed_ids.clear();
        account.forbidden_ids.clear();
        let web_role = account.web_identity.as_mut().map(|web| &mut web.role);
        for role in account.roles.iter_mut().chain(web_role) {
            role.session_name = None;
        }
        account
    }
}

impl Settings<'_, '_> {
    fn choose<T>(
        &self,
        option: Option<T>,
        written: Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        match option {
            Some(_) if self.options_win => Ok(option),
            _ => Ok(written?.or(option)),
        }
    }

    fn keys(&self) -> Result<Option<Keys>, Stop> {
        let Self { block, options, .. } = self;
        let access_key = self.choose(options.access_key.clone(), block.secret("access_key"))?;
        let secret_key = self.choose(options.secret_key.clone(), block.secret("secret_key"))?;
        // A session token belongs to the key beside it.
        let token = if access_key == options.access_key { None } else { block.secret("token")? };
        match (access_key, secret_key) {
            (None, None) => Ok(None),
            (Some(access_key), Some(secret_key)) => {
                Ok(Some(Keys { access_key, secret_key, token }))
            }
            _ => {
                let cause = "only one of `access_key` and `secret_key` is set";
                Err(Failure::new(cause, "Set both or neither").into())
            }
        }
    }

    fn credentials_files(&self) -> Result<Vec<String>, Stop> {
        let written = || {
            let mut paths = self.block.texts("shared_credentials_files")?;
            // Its name before version 4 of the provider.
            paths.extend(self.block.text("shared_credentials_file")?);
            Ok(Some(paths).filter(|paths| !paths.is_empty()))
        };
        let option = self.options.shared_credentials_file.clone();
        let paths = self.choose(option.map(|path| vec![path]), written())?;
        Ok(paths.unwrap_or_default())
    }

    fn roles(&self) -> Result<Vec<Role>, Stop> {
        let written = || {
            let blocks = self.block.blocks("assume_role")?;
            let roles: Vec<_> = blocks.iter().map(Role::read).collect::<Result<_, _>>()?;
            Ok(Some(roles).filter(|roles| !roles.is_empty()))
        };
        let option = self.options.assume_role.clone();
        let roles = self.choose(option.map(|role| vec![role]), written())?;
        // Without an ARN the provider assumes no role.
        let roles = roles.into_iter().flatten();
        (roles.filter(|role| !role.role_arn.is_empty())).map(Role::validated).collect()
    }

    fn web_identity(&self, workspace: &Workspace) -> Result<Option<WebIdentity>, Stop> {
        let Some(block) = self.block.blocks("assume_role_with_web_identity")?.pop() else {
            return Ok(None);
        };
        let mut role = Role::read(&block)?;
        if role.role_arn.is_empty() {
            role.role_arn = variable("AWS_ROLE_ARN").unwrap_or_default();
        }
        let token = if let Some(text) = block.secret("web_identity_token")? {
            Some(Token::Text(text))
        } else if let Some(path) = block.text("web_identity_token_file")? {
            workspace.small_file(&path)?.map(Token::File)
        } else if let Some(text) = variable("TF_AWS_WEB_IDENTITY_TOKEN") {
            Some(Token::Text(text))
        } else {
            variable("AWS_WEB_IDENTITY_TOKEN_FILE").map(|path| Token::File(path.into()))
        };
        let unknown = || Stop::unknown("the token of `assume_role_with_web_identity`");
        Ok(Some(WebIdentity { token: token.ok_or_else(unknown)?, role: role.validated()? }))
    }
}
