//! Files that are replaced whole, alone and together.

use std::io::{self, Write};
use std::path::Path;

use nettention_system::{together, write_whole};

fn write(path: &Path, text: &str) -> io::Result<()> {
    write_whole(path, |file| file.write_all(text.as_bytes()))
}

fn text(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn files_written_together_are_all_new_or_all_old() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    together(|| write(&first, "old").and(write(&second, "old"))).unwrap();
    let failed = together(|| {
        write(&first, "new")?;
        write_whole(&second, |_| Err(io::ErrorKind::StorageFull.into()))
    });
    assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!((text(&first), text(&second)), ("old".into(), "old".into()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    write(&first, "alone").unwrap();
    assert_eq!(text(&first), "alone");
}

#[cfg(unix)]
#[test]
fn links_stay_links_whether_or_not_their_file_is_there() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("runs")).unwrap();
    symlink("runs/newest", path("out")).unwrap();
    symlink("today", path("runs/newest")).unwrap();
    for contents in ["first", "second"] {
        write(&path("out"), contents).unwrap();
        assert!(path("out").is_symlink() && path("runs/newest").is_symlink());
        assert_eq!(text(&path("runs/today")), contents);
    }
    symlink("circle", path("circle")).unwrap();
    symlink("absent/file", path("astray")).unwrap();
    for name in ["circle", "astray"] {
        assert!(write(&path(name), "text").is_err() && path(name).is_symlink(), "{name}");
    }
}
