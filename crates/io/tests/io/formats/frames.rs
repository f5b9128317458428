//! Tables as pandas and pyarrow write them.

use super::{NAMED, NAMES, written};
use crate::{assert_all, edges, fields, row};

#[test]
fn edges_in_every_layout() {
    let mut names = vec![
        "edges-split.json",
        "edges-records.json",
        "edges-columns.json",
        "edges-index.json",
        "edges-values.json",
    ];
    names.extend(
        ["brotli.parquet", "grouped.parquet", "unnamed-levels.parquet"]
            .iter()
            .filter(|_| cfg!(feature = "parquet")),
    );
    names.extend(cfg!(feature = "xlsx").then_some("grouped.xlsx"));
    assert_all(names, NAMED, |name| Ok(edges(&written(name, &[])?)));
}

#[test]
fn node_tables_in_every_layout_of_json() {
    let rows = |table: &str| {
        let loaded = written("edges-records.json", &[table])?;
        Ok(format!("{} {:?}", fields(&loaded), NAMES.map(|id| row(&loaded, id))))
    };
    let layouts = ["split", "table", "columns", "index", "rows", "lists", "nan"]
        .map(|layout| format!("people-{layout}.json"));
    let names = layouts.into_iter().chain(["node-link.json".into()]);
    assert_all(names, &rows("people.csv").unwrap(), |name| rows(name));
}

#[cfg(feature = "parquet")]
mod parquet {
    use nettention_io::{Reading, read_bytes};

    use super::{edges, fields, row, written};
    use crate::{assert_noted, fixture, options};

    #[test]
    fn ids_keep_all_their_digits_and_hyphens() {
        let edges = |name| edges(&written(name, &[]).unwrap());
        assert_eq!(
            edges("decimals.parquet"),
            "900719925474099300-900719925474099301=2.5 900719925474099301-900719925474099302=1"
        );
        assert_eq!(
            edges("uuids.parquet"),
            "00000000-0000-0000-0000-000000000041-80000000-0000-0000-0000-000000000000=1"
        );
    }

    #[test]
    fn an_index_from_one_is_the_key() {
        let with_id = |id: Option<&str>| {
            let options = options(|options| {
                (options.nodes, options.id) = (vec![fixture("written/from-one.parquet")], id.map(Into::into));
                options.label = Some("pay".into());
            });
            read_bytes("edges.csv", b"1,2\n2,3\n", &options).unwrap()
        };
        let classes = |id| super::super::classes(&with_id(id));
        assert_eq!([None, Some("index"), Some("floor")].map(classes), [[1, 1, 0], [1, 1, 0], [1, 0, 1]]);
        assert_noted(&with_id(None), "--id floor");
    }

    #[test]
    fn lists_of_a_fixed_size_are_vectors() {
        let with = |saved_reading| {
            let options = options(|options| {
                (options.nodes, options.saved_reading) =
                    (vec![fixture("written/vectors.parquet")], saved_reading);
                options.ignore = vec!["tags".into()];
            });
            read_bytes("edges.csv", b"from,to\nAda,Bo\n", &options).unwrap()
        };
        assert_eq!(row(&with(None), "Ada"), [3.0, 9.0]);
        assert_eq!(row(&with(Some(Reading::default())), "Ada"), [3.0, 9.0]);
        let both = written("edges-records.json", &["vectors.parquet"]).unwrap();
        assert_eq!(row(&both, "Ada").len(), 12, "{}", fields(&both));
    }
}
