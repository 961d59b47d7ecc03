use tempfile::TempDir;

use super::*;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Each entry as `name=text`, hidden ones too.
    fn listing(&self) -> String {
        let describe = |path: PathBuf| {
            let text = fs::read_to_string(&path).unwrap_or_default();
            format!("{}={text}", path.file_name().unwrap().display())
        };
        let mut entries: Vec<_> =
            self.0.path().read_dir().unwrap().map(|entry| describe(entry.unwrap().path())).collect();
        entries.sort();
        entries.join(" ")
    }

    /// Makes `new`, and rewrites `a` and `b`.
    fn rewrite(&self) -> Transaction {
        let mut files = Transaction::default();
        files.add(self.path("new"), "N", Replace::Nothing);
        files.add(self.path("a"), "A", Replace::Only("1".into()));
        files.add(self.path("b"), "B", Replace::Only("2".into()));
        files
    }
}

const OLD: &[(&str, &str)] = &[("a", "1"), ("b", "2")];

#[test]
fn a_commit_writes_everything_and_leaves_nothing_else() {
    let folder = Folder::with(OLD);
    folder.rewrite().commit().unwrap();
    assert_eq!(folder.listing(), "a=A b=B new=N");
}

#[test]
fn an_edit_that_is_saved_after_staging_undoes_the_whole_commit() {
    let folder = Folder::with(OLD);
    let files = folder.rewrite();
    let staged = stage(&files.checked().ok().unwrap(), &mut NewFolders::default()).ok().unwrap();
    fs::write(folder.path("b"), "edited").unwrap();
    assert!(matches!(install(staged), Err((_, Cause::Changed))));
    assert_eq!(folder.listing(), "a=1 b=edited");
}

#[cfg(unix)]
#[test]
fn an_edit_through_a_file_that_was_open_during_the_rename_is_noticed() {
    use std::io::Write;

    let folder = Folder::with(OLD);
    let (target, replace) = (folder.path("a"), Replace::Only("1".into()));
    let mut editor = fs::File::options().append(true).open(&target).unwrap();
    let mut staged = Staged::new(&target, b"A", &replace).unwrap();
    staged.install().unwrap();
    editor.write_all(b"+").unwrap();
    assert!(matches!(staged.confirm(), Err(Cause::Changed)));
    staged.undo(b"A");
    assert_eq!(folder.listing(), "a=1+ b=2");
}

#[test]
fn undoing_keeps_an_edit_of_the_new_file() {
    let folder = Folder::with(OLD);
    let target = folder.path("a");
    let mut staged = Staged::new(&target, b"A", &Replace::Anything).unwrap();
    staged.install().unwrap();
    fs::write(&target, "edited").unwrap();
    staged.undo(b"A");
    assert_eq!(folder.listing(), "a=edited b=2");
}

#[test]
fn a_failure_takes_away_the_folders_that_were_made() {
    let folder = Folder::with(OLD);
    let mut files = folder.rewrite();
    files.add(folder.path("deep/er/c"), "C", Replace::Anything);
    // The output before makes this a folder.
    files.add(folder.path("deep"), "D", Replace::Anything);
    let error = files.commit().unwrap_err();
    assert!(error.to_string().ends_with("deep: it is a folder; no file was changed"), "{error}");
    assert_eq!(folder.listing(), "a=1 b=2");
}

#[test]
fn each_refusal_has_its_cause() {
    let folder = Folder::with(OLD);
    let cause = |name: &str, replace| {
        let mut files = Transaction::default();
        files.protect([folder.path("b")]).add(folder.path("new"), "N", Replace::Nothing);
        files.add(folder.path(name), "X", replace).commit().unwrap_err().cause
    };
    assert!(matches!(cause("a", Replace::Nothing), Cause::Exists));
    assert!(matches!(cause("a", Replace::Only("0".into())), Cause::Changed));
    assert!(matches!(cause("gone", Replace::Only("1".into())), Cause::Changed));
    assert!(matches!(cause("nowhere/../b", Replace::Anything), Cause::Input(_)));
    assert!(matches!(cause("./new", Replace::Anything), Cause::SameFile(_)));
    assert!(matches!(cause("a/inside", Replace::Anything), Cause::System(_)));
    assert_eq!(folder.listing(), "a=1 b=2");
}

#[test]
fn a_shared_file_that_is_there_is_left_out() {
    let folder = Folder::with(OLD);
    let mut files = Transaction::default();
    files.add_shared(folder.path("a"), "1", Replace::Nothing).add_shared(
        folder.path("b"),
        "B",
        Replace::Anything,
    );
    assert_eq!(files.paths().collect::<Vec<_>>(), [folder.path("b")]);
}

#[cfg(unix)]
#[test]
fn links_stay_links_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(OLD);
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("a"), PermissionsExt::from_mode(0o660)).unwrap();
    for (link, target) in [("to_a", "a"), ("chain", "to_a"), ("dangling", "c"), ("circle", "circle")] {
        symlink(target, folder.path(link)).unwrap();
    }
    let write = |name| Transaction::default().add(folder.path(name), name, Replace::Anything).commit();
    write("chain").unwrap();
    write("dangling").unwrap();
    assert!(matches!(write("circle").unwrap_err().cause, Cause::System(_)));
    assert_eq!(folder.listing(), "a=chain b=2 c=dangling chain=chain circle= dangling=dangling to_a=chain");
    assert!(["to_a", "chain", "dangling", "circle"].iter().all(|link| folder.path(link).is_symlink()));
    assert_eq!([mode("a"), mode("c")], [0o660, mode("b")]);
}
