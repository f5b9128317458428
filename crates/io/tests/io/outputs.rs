use std::{fs, io};

use ndarray::array;
use nettention_graph::{Ids, Vectors};
use nettention_io::{VectorFormat, check_output, read_vectors, write_vectors, write_whole};

use crate::{assert_all, assert_refused, fixture};

fn vectors(ids: [&str; 3]) -> Vectors {
    Vectors::new(Ids::from_distinct(ids).unwrap(), array![[0.1, -2.0], [1e-9, 3.25], [0.0, 1e20]]).unwrap()
}

#[test]
fn stored_vectors_stay_readable() {
    let mut names = vec!["vectors.csv", "vectors.tsv", "vectors.txt", "vectors.npz"];
    names.extend(cfg!(feature = "parquet").then_some("vectors.parquet"));
    let (expected, folder) = (vectors(["007", "=x", "東京"]), tempfile::tempdir().unwrap());
    for name in names {
        write_vectors(&folder.path().join(name), &expected).unwrap();
        assert_eq!(read_vectors(&folder.path().join(name)).unwrap(), expected, "{name}");
        assert_eq!(read_vectors(&fixture(name)).unwrap(), expected, "{name}");
    }
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v.csv");
    write_vectors(&path, &vectors(["=SUM(A1,A2)", "-5", "@ada"])).unwrap();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "id,0,1\n\"'=SUM(A1,A2)\",0.1,-2.0\n-5,1e-9,3.25\n'@ada,0.0,1e+20\n"
    );
}

#[test]
fn vectors_of_other_tools() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        "2 2\n0 0.5 -1\n1 2 0.25\n",
        "0 0.5 -1\n1 2 0.25\n",
        "0.5 -1\n2 0.25\n",
        ",0,1\n0,0.5,-1\n1,2,0.25\n",
        "0,1\n0.5,-1\n2,0.25\n",
        "node;x;y\r\n0;0,5;-1\r\n1;2;0,25\r\n",
        "x,y,id\n0.5,-1,0\n2,0.25,1\n",
        "x,y\n0.5,-1\n2,0.25\n",
    ];
    assert_all(files, r#"["0", "1"] [0.5, -1.0, 2.0, 0.25]"#, |text| {
        fs::write(folder.path().join("v.txt"), text).unwrap();
        let found = read_vectors(&folder.path().join("v.txt"))?;
        Ok(format!("{:?} {:?}", Vec::from_iter(found.ids().iter()), Vec::from_iter(found.values())))
    });
    fs::write(folder.path().join("v.csv"), "id,0,1\na,1,2\nb,1,nan\n").unwrap();
    assert_refused(read_vectors(&folder.path().join("v.csv")), &["v.csv:3:", "\"nan\""]);
}

#[test]
fn ids_that_a_format_cannot_hold_are_refused() {
    assert_refused(
        VectorFormat::Word2Vec.check_ids(vectors(["a", "New York", "b"]).ids()),
        &["\"New York\""],
    );
    assert_refused(VectorFormat::of("v.xlsx".as_ref()), &["v.xlsx", ".csv"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v.csv");
    fs::write(&path, "old").unwrap();
    let full =
        write_whole(&path, |file| file.write_all(&[0; 200_000]).and(Err(io::ErrorKind::StorageFull.into())));
    assert_eq!(full.unwrap_err().io_kind(), Some(io::ErrorKind::StorageFull));
    assert_eq!(
        (fs::read_to_string(&path).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
        ("old", 1)
    );
}

#[test]
fn outputs_are_checked_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [folder.path().join("edges.csv")];
    fs::write(&inputs[0], "a,b\n").unwrap();
    assert_refused(check_output(&folder.path().join("./edges.csv"), &inputs), &["replace an input"]);
    assert_refused(check_output(&folder.path().join("no/v.csv"), &inputs), &["does not exist"]);
    assert_refused(check_output(folder.path(), &inputs), &["folder"]);
    check_output(&folder.path().join("v.csv"), &inputs).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
