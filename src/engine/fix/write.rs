//! Replaces files so that a failure at any moment leaves each one whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use diagnostic::Error;

use super::draft::Draft;
use crate::staging::stage;

/// Writes all the drafts of one module, or none if one cannot be: a declaration may have been
/// deleted from one file only because its use was deleted from another.
pub(super) fn write_all(drafts: &[&Draft]) -> Result<(), Error> {
    let failed = |draft: &Draft, cause| Error::io("fix", Path::new(&draft.name), &cause);
    let staged = drafts
        .iter()
        .map(|draft| stage(&draft.real, &draft.text).map_err(|cause| failed(draft, cause)));
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    // After the slow part, to leave another writer the least time.
    for draft in drafts {
        check_unchanged(draft).map_err(|cause| failed(draft, cause))?;
    }
    for (draft, copy) in drafts.iter().zip(staged) {
        copy.persist(&draft.real).map_err(|cause| failed(draft, cause))?;
    }
    Ok(())
}

/// Another rlint, such as a hook's other batch, may have made the same fixes meanwhile.
fn check_unchanged(draft: &Draft) -> io::Result<()> {
    // Opened for writing too, since a rename would replace even a read-only file.
    let mut file = File::options().read(true).write(true).open(&draft.real)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if bytes != draft.original.as_bytes() && bytes != draft.text.as_bytes() {
        return Err(io::Error::other("it changed while rlint ran; run rlint again"));
    }
    Ok(())
}

/// Replacing such a file would leave its other names with the old text.
#[cfg(unix)]
pub(super) fn has_hard_links(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
}

#[cfg(windows)]
pub(super) fn has_hard_links(file: &Path) -> bool {
    let information = File::open(file).and_then(winapi_util::file::information);
    information.is_ok_and(|it| it.number_of_links() > 1)
}

#[test]
fn a_file_that_changed_holds_back_its_whole_module() {
    use std::fs;

    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.tf", "b.tf"].map(|name| Draft {
        split_variables: Vec::new(),
        name: name.into(),
        real: files::FileSystem::at(folder.path()).unwrap().absolute(name.as_ref()),
        original: "old".into(),
        text: "new".into(),
        readers: std::collections::BTreeSet::new(),
    });
    let on_disk = || [&first, &second].map(|draft| fs::read_to_string(&draft.real).unwrap());
    fs::write(&first.real, "old").unwrap();
    fs::write(&second.real, "own").unwrap();

    let error = write_all(&[&first, &second]).unwrap_err();
    assert!(error.message.starts_with("Cannot fix b.tf: it changed"), "{error}");
    assert_eq!(on_disk(), ["old", "own"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);

    fs::write(&second.real, "old").unwrap();
    write_all(&[&first, &second]).unwrap();
    assert_eq!(on_disk(), ["new", "new"]);
}
