//! Nothing is lost, on disk or in the editor.

use std::fs;

use ppart_gallery::GALLERY;
use ppart_studio::editing::{Disk, Gesture, Project, Watch, copy_from_gallery};

use crate::{LINKED, MAIN, folder, text, until};

/// What is on disk after a change and a save, and whether that was refused.
fn after_saving(bytes: &[u8], change: impl Fn(&str) -> String) -> (Vec<u8>, bool) {
    let (_folder, path) = folder(&[("a.ppart", bytes)]);
    let mut project = Project::open(&path).unwrap();
    project.set_text(MAIN, &change(text(&project)), Gesture::Single);
    let is_refused = project.save().is_err();
    assert_eq!(project.is_unsaved(), is_refused);
    (fs::read(path).unwrap(), is_refused)
}

#[test]
fn a_file_is_saved_the_way_it_was_stored() {
    let stores: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let before = "# é 🔥\nx = 1\n\ny = 2\nz = 3";
    for after in
        ["# è 🔥\nx = 15\n\ny = 2\nz = 3\n", "\ndrag = 1\nx = 1\nz = 3", "z = 3\n\n\nx = 1\n# é 🔥\n", ""]
    {
        stores.iter().for_each(|store| {
            assert_eq!(after_saving(&store(before), |_| after.into()), (store(after), false))
        });
    }
    assert_eq!(
        after_saving(b"x = 1\r\ny = 2\nz = 3\r", |text| text.replace('2', "5")).0,
        b"x = 1\r\ny = 5\nz = 3\r"
    );
}

#[test]
fn stray_bytes_are_kept_or_the_save_is_refused() {
    let latin = b"x = 1 # caf\xe9\ny = 2 # na\xefve\n";
    assert_eq!(
        after_saving(latin, |text| text.replace(['1', '2'], "77")),
        (b"x = 77 # caf\xe9\ny = 77 # na\xefve\n".into(), false)
    );
    assert_eq!(after_saving(latin, |text| text.repeat(2)), (latin.into(), true));
    assert_eq!(
        after_saving(latin, |text| text.replace('\u{fffd}', "e")),
        (b"x = 1 # cafe\ny = 2 # naeve\n".into(), false)
    );
    assert_eq!(
        after_saving(b"\xff\xfe1\0#\0\0\xd8", |text| text.replace('1', "2")),
        (b"\xff\xfe2\0#\0\0\xd8".into(), false)
    );
    assert_eq!(after_saving(b"x = 1", |_| "#".repeat(2 << 20)), (b"x = 1".into(), true));
}

#[test]
fn a_change_on_disk_is_picked_up_but_never_over_unsaved_work() {
    let (_folder, path) = folder(&[("a.ppart", b"x = 1")]);
    let mut project = Project::open(&path).unwrap();
    fs::write(&path, "x = 2").unwrap();
    project.refresh();
    assert!(text(&project) == "x = 2" && !project.is_unsaved());

    project.set_text(MAIN, "x = 3", Gesture::Single);
    fs::write(&path, "x = 4").unwrap();
    assert!(project.save().is_err(), "it must notice without being told");
    project.refresh();
    assert_eq!((text(&project), fs::read_to_string(&path).unwrap().as_str()), ("x = 3", "x = 4"));
    project.load_theirs(MAIN);
    assert_eq!(text(&project), "x = 4");
    project.undo();

    fs::write(&path, "x = 5").unwrap();
    project.refresh();
    project.keep_mine(MAIN);
    project.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "x = 3");
}

#[test]
fn a_deleted_file_counts_as_unsaved_and_can_be_saved_again() {
    let (folder, path) = folder(&[("a.ppart", b"x = 1\r\n")]);
    let mut project = Project::open(&path).unwrap();
    fs::remove_dir_all(folder.path()).unwrap();
    project.refresh();
    assert!(*project.document(MAIN).disk() == Disk::Missing && project.is_unsaved());
    project.save().unwrap();
    assert_eq!(fs::read(path).unwrap(), b"x = 1\r\n");
}

#[test]
fn what_cannot_be_edited_is_refused_with_a_reason() {
    let (folder, _) = folder(&[("big.ppart", &vec![b'#'; 2 << 20]), ("a.ppartb", b"")]);
    fs::create_dir(folder.path().join("folder.ppart")).unwrap();
    for (name, reason) in
        [("big.ppart", "over 1 MiB"), ("a.ppartb", "must end in"), ("folder.ppart", "not a file")]
    {
        let error = format!("{:#}", Project::open(&folder.path().join(name)).err().unwrap());
        assert!(error.contains(name) && error.contains(reason), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_respects_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, real) = folder(&[("real.ppart", b"x = 1")]);
    let link = folder.path().join("link.ppart");
    symlink(&real, &link).unwrap();
    let mut project = Project::open(&link).unwrap();
    project.set_text(MAIN, "x = 2", Gesture::Single);
    project.save().unwrap();
    assert!(link.is_symlink() && fs::read(&real).unwrap() == b"x = 2");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
    project.set_text(MAIN, "x = 3", Gesture::Single);
    assert!(format!("{:#}", project.save().unwrap_err()).contains("read-only"));
}

#[test]
fn a_profile_that_is_no_longer_named_keeps_its_unsaved_work() {
    let (folder, path) = folder(&[("a.peffect", LINKED.as_bytes()), ("spark.ppart", b"x = 1")]);
    let mut project = Project::open(&path).unwrap();
    project.set_text(project.linked("spark.ppart").unwrap(), "x = 2", Gesture::Single);
    project.set_text(MAIN, "", Gesture::Single);
    project.save().unwrap();
    assert_eq!(fs::read(folder.path().join("spark.ppart")).unwrap(), b"x = 2");
}

#[test]
fn a_file_that_is_renamed_into_place_is_noticed() {
    let (_folder, path) = folder(&[("a.ppart", b""), ("a.tmp", b"x = 1")]);
    let watch = Watch::new(&[path.canonicalize().unwrap()].into(), || {}).unwrap();
    fs::rename(path.with_extension("tmp"), path).unwrap();
    until(|| watch.has_news());
}

#[test]
fn a_gallery_effect_comes_with_its_images_and_overwrites_nothing() {
    let (folder, image) = folder(&[("puff.png", b"mine")]);
    let smoke = GALLERY.iter().find(|entry| entry.name == "smoke").unwrap();
    let copy = |name: &str| copy_from_gallery(smoke, &folder.path().join(name));
    assert!(copy("a").unwrap_err().to_string().contains("puff.png"));
    assert!(fs::read(image).unwrap() == b"mine" && fs::read_dir(folder.path()).unwrap().count() == 1);
    ppart::Effect::load(copy("new/a").unwrap()).unwrap();
    assert!(copy("new/a.peffect").is_err() && copy("new/b").is_ok());
}
