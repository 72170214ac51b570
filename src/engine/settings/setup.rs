//! What the settings of every run start from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cloud::Cloud;
use diagnostic::Error;
use files::{FileSystem, RelativePath};
use rules::Registry;

use super::providers::Providers;
use super::var_pipes;
use crate::config::Flags;
use crate::engine::discover::Targets;
use crate::plugin::{CloudPolicy, Host};

pub(crate) struct Setup {
    pub files: FileSystem,
    /// The working folder.
    pub folder: RelativePath,
    /// `--config`.
    pub config: Option<PathBuf>,
    pub flags: Flags,
    pub(super) registry: Arc<Registry>,
    pub(super) host: Host,
    pub go_sessions: Arc<tflint::Sessions>,
    pub(super) providers: Providers,
}

impl Setup {
    pub(crate) fn new(
        mut files: FileSystem,
        working: &Path,
        config: Option<PathBuf>,
        flags: Flags,
        registry: Registry,
        cloud: &Arc<Cloud>,
    ) -> Result<Self, Error> {
        let folder = files.relative(working);
        if *folder != *"." {
            // The last `.` makes this fail for a file.
            let target = files.target(&Path::join(&folder, "."));
            target.map_err(|error| Error::io("work in", working, &error))?;
        }
        var_pipes::read(&mut files, &folder, &flags.var_files)?;
        let mut host = Host::default();
        if !flags.no_deep_check {
            let allowed = flags.allow_cloud.clone();
            host.cloud_policy = Some(CloudPolicy { cloud: Arc::clone(cloud), allowed });
        }
        let providers = Providers::read(&files, &flags, &registry, &folder)?;
        let (registry, go_sessions) = (Arc::new(registry), Arc::default());
        Ok(Self { files, folder, config, flags, registry, host, go_sessions, providers })
    }

    /// `files` for a run on `targets`.
    pub(crate) fn files_for(&self, files: &FileSystem, targets: &Targets) -> FileSystem {
        let mut given = vec![self.folder.clone()];
        if let Targets::Paths(paths) = targets {
            given.extend(paths.iter().map(|path| self.folder.join(path)));
        }
        files.with_given_folders(given.iter().map(|path| &**path))
    }

    pub(crate) fn load_native_plugin(&mut self, library: &Path) -> Result<(), Error> {
        let plugin = self.host.load_native(&self.files.absolute(&self.folder.join(library)))?;
        self.flags.enable_plugins.push(plugin.name().into());
        Ok(())
    }
}
