//! Files that do not come from the disk, and reports that cover several files.

use std::{
    cell::{Cell, RefCell},
    io,
    path::{Path, PathBuf},
};

use ppart::{
    Compiler, Error, Report, Severity,
    files::{Files, normalize_path},
};

use crate::blocks;

const PUFF: &[u8] = include_bytes!("../../../../examples/gallery/puff.png");

/// Files in memory, with a log of the paths that were read.
#[derive(Default)]
struct Memory {
    files: Vec<(&'static str, &'static [u8])>,
    version: Cell<Option<u64>>,
    reads: RefCell<Vec<PathBuf>>,
}

impl Memory {
    fn new(files: &[(&'static str, &'static [u8])]) -> Self {
        Self { files: files.into(), ..Self::default() }
    }

    fn check(&self, emitters: &[(&str, &str)]) -> Report {
        Compiler::new().check_from(self, "a.peffect", blocks("3D", emitters))
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.reads.borrow_mut().push(path.into());
        if path.ends_with("locked.ppart") {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let found = self.files.iter().find(|(name, _)| normalize_path(path) == Path::new(name));
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let paths = self.files.iter().map(|(name, _)| PathBuf::from(name));
        paths.filter(|path| path.parent() == Some(folder)).collect()
    }

    fn version(&self, _: &Path) -> Option<u64> {
        self.version.get()
    }
}

/// The file, the line and the code of each diagnostic.
fn places(report: &Report) -> Vec<(&str, usize, &str)> {
    report.diagnostics().iter().map(|found| (found.file.as_str(), found.line, found.code)).collect()
}

#[test]
fn scenes_profiles_and_images_all_come_from_the_given_files() {
    let files = Memory::new(&[
        ("game/res/camp.scn", b"[Fire]\nroot_of = \"res://fx/fire.scn\"\n[/Fire]"),
        (
            "game/res/fx/fire.scn",
            b"$root = @A\n[A]\n[ParticleEmitter2D]\nprofile = \"smoke.ppart\"\n[/ParticleEmitter2D]\n[/A]",
        ),
        ("game/res/fx/smoke.ppart", b"texture = \"res://puff.png\""),
        ("game/res/puff.png", PUFF),
    ]);
    let asset = Compiler::new().load_from(&files, "game/res/camp.scn").unwrap();
    assert_eq!(asset.looks()[0].images, [Path::new("game/res/puff.png")]);
    assert_eq!(files.reads.take(), files.files.iter().map(|(name, _)| Path::new(name)).collect::<Vec<_>>());
}

#[test]
fn res_is_the_top_folder_outside_a_res_folder_unless_a_root_is_set() {
    let files = Memory::new(&[("puff.png", PUFF), ("art/puff.png", PUFF)]);
    let image = |compiler: Compiler| {
        let asset = compiler.compile_from(&files, "fx/a.ppart", "texture = \"res://puff.png\"").unwrap();
        asset.looks()[0].images[0].clone()
    };
    assert_eq!(image(Compiler::new()), Path::new("puff.png"));
    assert_eq!(image(Compiler::new().root("art")), Path::new("art/puff.png"));
}

#[test]
fn the_disk_does_not_stand_in_for_a_missing_file() {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/fountain.ppart");
    assert!(Compiler::new().load(on_disk).is_ok());
    let files = Memory::default();
    assert!(matches!(Compiler::new().load_from(&files, on_disk), Err(Error::Read { .. })));
    let report = files.check(&[("A", &format!("profile = \"{on_disk}\""))]);
    assert_eq!(places(&report), [("a.peffect", 3, "missing-file")]);
}

#[test]
fn a_file_that_cannot_be_had_gets_its_cause() {
    let files = Memory::new(&[("spark.ppart", b"")]);
    let report = files.check(&[("A", "profile = \"sprak.ppart\""), ("B", "profile = \"locked.ppart\"")]);
    let [misspelt, locked] = report.diagnostics() else { panic!("{report}") };
    assert_eq!(misspelt.help, "did you mean `spark.ppart`?");
    assert_eq!(locked.message, "cannot read `locked.ppart`: permission denied");
}

#[test]
fn an_image_is_read_again_only_when_its_version_changes() {
    let (files, compiler) = (Memory::new(&[("puff.png", PUFF)]), Compiler::new());
    let reads_at = |version| {
        files.version.set(version);
        assert!(compiler.check_from(&files, "a.ppart", "texture = \"puff.png\"").is_empty());
        files.reads.take().len()
    };
    assert_eq!([Some(1), Some(1), Some(2), None, None].map(reads_at), [1, 0, 1, 1, 1]);
}

#[test]
fn a_named_profile_in_blocks_gets_one_error_in_its_own_file() {
    let files = Memory::new(&[("old.ppart", b"[Profile]\nkind: spiral\nturns: 3\n[/Profile]")]);
    let report = files.check(&[("A", "profile = \"old.ppart\""), ("B", "profile = \"old.ppart\"")]);
    assert_eq!(places(&report), [("old.ppart", 1, "bad-entry")]);
    let parts: Vec<_> = report.split().map(|part| (part.path().to_owned(), part.error_count())).collect();
    assert_eq!(parts, [("a.peffect".into(), 0), ("old.ppart".into(), 1)]);
}

#[test]
fn an_idle_key_is_reported_unless_some_emitter_of_its_profile_has_a_use_for_it() {
    let files = Memory::new(&[("a.ppart", b"y = life\ndrag = 2"), ("b.ppart", b"y = life\ntick_rate = 20")]);
    let (plain, falling) = ("profile = \"a.ppart\"", "profile = \"a.ppart\"\ngravity = (0, -9.8, 0)");
    assert_eq!(places(&files.check(&[("A", plain), ("B", plain)])), [("a.ppart", 2, "no-effect")]);
    assert!(files.check(&[("A", plain), ("B", falling)]).is_empty());
    assert!(files.check(&[("A", falling), ("B", plain)]).is_empty());

    let parent = |fields: &str| format!("profile = {{ y = life }}\non_death = {{ emitter = @B{fields} }}");
    let report = files.check(&[("A", &parent("")), ("B", plain)]);
    assert_eq!(places(&report), [("a.ppart", 2, "no-effect")]);
    assert!(files.check(&[("A", &parent(", inherit_velocity = 1")), ("B", plain)]).is_empty());

    let ticked = "profile = \"b.ppart\"";
    assert_eq!(places(&files.check(&[("A", ticked)])), [("b.ppart", 2, "no-effect")]);
    assert!(files.check(&[("A", &format!("{ticked}\nbounds = ((-1, -1, -1), (1, 1, 1))"))]).is_empty());
}

#[test]
fn an_idle_key_is_reported_in_an_inline_profile_and_can_be_silenced() {
    let files = Memory::new(&[("a.ppart", b"y = life\ndrag = 2 # ppart: allow(no-effect)")]);
    let inline = "profile = { y = life, max_speed = 2 }";
    assert_eq!(places(&files.check(&[("A", inline)])), [("a.peffect", 3, "no-effect")]);
    assert!(files.check(&[("A", &format!("{inline} # ppart: allow(no-effect)"))]).is_empty());
    assert!(files.check(&[("A", "profile = \"a.ppart\"")]).is_empty());
}

#[test]
fn only_an_effect_is_advised_to_declare_a_param() {
    let text = blocks("3D", &[("A", "profile = { y = life }\nspawn_rate = power")]);
    let help =
        |name, text: &str| Compiler::new().check(name, text).diagnostics().last().unwrap().help.clone();
    assert!(help("a.peffect", &text).contains("`param power = 1`"));
    assert!(help("a.scn", &text).starts_with("a scene has no `param`s"));
    assert!(help("a.scn", &format!("param power = 1\n{text}")).starts_with("a scene has no `param`s"));
}

#[test]
fn a_warning_can_be_allowed_or_denied_by_its_code() {
    let text = "y = life\ndrag = 2";
    assert!(Compiler::new().allow("no-effect").unwrap().check("a.ppart", text).is_empty());
    let profile = Compiler::new().deny("no-effect").unwrap().compile("a.ppart", text).unwrap();
    assert_eq!(profile.warnings().diagnostics()[0].severity, Severity::Error);
    for code in ["no-efect", "unknown-key"] {
        assert!(matches!(Compiler::new().allow(code), Err(Error::UnknownWarning { .. })), "{code}");
    }
}
