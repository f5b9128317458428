//! The formats that have no reader, so that they are refused by their names and not misread as tables.

use nettention_events::refuse;

use crate::{Input, Result, text};

const AS_TABLE: &str = "save its table as CSV, Parquet or xlsx";
const AS_GRAPH: &str = "save it as GraphML, GML, GEXF or an edge list";
const AS_ARRAYS: &str = "save its arrays with numpy.savez, or its tables as CSV or Parquet";
const AS_TRIPLES: &str = "save its triples as a table with the columns source, type and target";
const UNPACK: &str = "unpack it and name the file inside";

/// The name, what to do instead, the first bytes, and the extensions.
type Known = (&'static str, &'static str, &'static [&'static [u8]], &'static [&'static str]);

/// A file of text is none of these, whatever it is called.
#[rustfmt::skip]
const BINARY: [Known; 24] = [
    ("an old or locked Excel workbook", AS_TABLE, &[b"\xd0\xcf\x11\xe0"], &["xls"]),
    ("a binary Excel workbook", AS_TABLE, &[], &["xlsb"]),
    ("an OpenDocument spreadsheet", AS_TABLE, &[], &["ods"]),
    ("a Numbers spreadsheet", AS_TABLE, &[], &["numbers"]),
    ("HDF5", AS_ARRAYS, &[b"\x89HDF"], &["h5", "hdf5", "h5ad"]),
    ("NetCDF", AS_ARRAYS, &[b"CDF\x01", b"CDF\x02"], &[]),
    ("an Arrow or Feather file", AS_TABLE, &[b"ARROW1", b"FEA1"], &["feather", "arrow", "arrows"]),
    ("an Avro file", AS_TABLE, &[b"Obj\x01"], &["avro"]),
    ("an ORC file", AS_TABLE, &[], &["orc"]),
    ("an SQLite database", AS_TABLE, &[b"SQLite format"], &["sqlite"]),
    ("a DuckDB database", AS_TABLE, &[], &["duckdb"]),
    ("an RData or RDS file", AS_TABLE, &[b"RDX2", b"RDX3", b"X\n\0\0"], &["rdata", "rda", "rds"]),
    ("a Stata file", AS_TABLE, &[b"<stata_dta>"], &["dta"]),
    ("an SPSS file", AS_TABLE, &[b"$FL2", b"$FL3"], &["sav"]),
    ("a SAS file", AS_TABLE, &[], &["sas7bdat"]),
    ("a PyTorch file", AS_ARRAYS, &[], &["pt", "pth"]),
    ("a safetensors file", AS_ARRAYS, &[], &["safetensors"]),
    ("a Python pickle", AS_ARRAYS, &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"], &["pkl", "pickle", "gpickle", "joblib"]),
    ("a graph-tool file", AS_GRAPH, &[b"\xe2\x9b\xbe gt"], &["gt"]),
    ("a Gephi or Cytoscape project", AS_GRAPH, &[], &["gephi", "cys"]),
    ("a binary UCINET file", AS_GRAPH, &[], &["##h", "##d"]),
    ("a 7z archive", UNPACK, &[b"7z\xbc\xaf"], &[]),
    ("a RAR archive", UNPACK, &[b"Rar!\x1a"], &[]),
    ("a tar archive", UNPACK, &[], &["tar", "tgz"]),
];

#[rustfmt::skip]
const ANY: [Known; 18] = [
    ("packed with xz", UNPACK, &[b"\xfd7zXZ"], &[]),
    ("packed with zstd", UNPACK, &[b"\x28\xb5\x2f\xfd"], &[]),
    ("packed with LZ4", UNPACK, &[b"\x04\x22\x4d\x18"], &[]),
    ("packed with gzip twice", UNPACK, &[b"\x1f\x8b"], &[]),
    ("a PDF document", AS_TABLE, &[b"%PDF-"], &[]),
    ("a Python pickle", AS_ARRAYS, &[b"ccopy_reg\n", b"(dp0\n", b"(lp0\n"], &[]),
    ("a Git LFS pointer", "fetch the file that it stands for with git lfs pull", &[b"version https://git-lfs"], &[]),
    (DOT, AS_GRAPH, &[], &["dot", "gv"]),
    ("a GUESS GDF file", AS_GRAPH, &[b"nodedef>"], &["gdf"]),
    ("a NetDraw VNA file", AS_GRAPH, &[b"*node data", b"*Node data", b"*tie data", b"*Tie data"], &["vna"]),
    ("a Tulip file", AS_GRAPH, &[b"(tlp "], &["tlp"]),
    ("a LEDA file", AS_GRAPH, &[b"LEDA.GRAPH"], &["leda"]),
    ("graph6 or sparse6", AS_GRAPH, &[b">>graph6<<", b">>sparse6<<", b">>digraph6<<"], &["g6", "s6", "d6"]),
    ("an LGL file", AS_GRAPH, &[], &["lgl"]),
    ("a METIS file", AS_GRAPH, &[], &["metis"]),
    ("a Trivial Graph Format file", AS_GRAPH, &[], &["tgf"]),
    (RDF, AS_TRIPLES, &[], &["ttl", "nt", "nq", "n3", "trig", "jsonld"]),
    ("YAML, SQL or Cypher", AS_TABLE, &[], &["yaml", "yml", "sql", "cypher", "cql"]),
];

const DOT: &str = "a Graphviz DOT file";
const RDF: &str = "RDF";

/// Refuses a file in one of these formats. `start` is the start of its text.
pub(super) fn check(input: &Input, start: &str) -> Result<()> {
    let bytes = &*input.bytes;
    let is_binary =
        !bytes.is_empty() && (!input.is_text() || start.chars().take(64).any(|c| c == '\u{fffd}'));
    let known = || ANY.iter().chain(BINARY.iter().filter(|_| is_binary && !has_byte_order_mark(bytes)));
    let by_bytes = known().find(|known| known.2.iter().any(|first| bytes.starts_with(first)));
    let by_extension = || known().find(|known| known.3.contains(&&*input.extension));
    let named = |known: &Known| (known.0, known.1);
    let found = by_bytes.map(named).or_else(|| by_inside(bytes)).or_else(|| by_text(start));
    found.or_else(|| by_extension().map(named)).map_or(Ok(()), |(name, remedy)| refuse_as(name, remedy))
}

fn has_byte_order_mark(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// Refuses XML whose outermost element is `root`.
pub fn refuse_xml<T>(root: &str) -> Result<T> {
    match &*root.to_ascii_lowercase() {
        "rdf" | "ontology" => refuse_as(RDF, AS_TRIPLES),
        "html" | "table" => {
            refuse_as("an HTML page", "if it was downloaded, fetch the raw file that it shows")
        }
        "graph" => refuse_as("XGMML", AS_GRAPH),
        "workbook" => refuse_as("an old Excel workbook in XML", AS_TABLE),
        _ => refuse_as(&format!("XML of the kind {}", nettention_events::shown(root)), AS_GRAPH),
    }
}

fn refuse_as<T>(name: &str, remedy: &str) -> Result<T> {
    refuse!("this is {name}, which is not read; {remedy}")
}

/// By a signature that is not at the very start.
fn by_inside(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let has = |at: usize, word: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(word));
    let first_member = |name: &str| {
        has(0, b"PK\x03\x04")
            && memchr::memmem::find(&bytes[..bytes.len().min(200)], name.as_bytes()).is_some()
    };
    Some(match () {
        () if has(0, b"BZh") && has(4, b"1AY&SY") => ("packed with bzip2", UNPACK),
        () if has(257, b"ustar\0") || has(257, b"ustar  \0") => ("a tar archive", UNPACK),
        () if has(8, b"DUCK") && bytes[..20.min(bytes.len())].contains(&0) => ("a DuckDB database", AS_TABLE),
        () if has(0, b"ORC") && bytes.len() > 8 && has(bytes.len() - 4, b"ORC") && bytes.contains(&0) => {
            ("an ORC file", AS_TABLE)
        }
        () if first_member("/data.pkl") => ("a PyTorch file", AS_ARRAYS),
        () if first_member("opendocument") => ("an OpenDocument file", AS_TABLE),
        () => return None,
    })
}

/// By the first line that is no comment.
fn by_text(start: &str) -> Option<(&'static str, &'static str)> {
    let start = start.trim_start();
    let start =
        start.strip_prefix("/*").and_then(|rest| rest.split_once("*/")).map_or(start, |parts| parts.1);
    let mut lines = text::lines(start)
        .map(|line| line.0)
        .filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let first = lines.next()?;
    let words = Vec::from_iter(
        first.split(|c: char| c.is_whitespace() || c == '{').take(3).map(str::to_ascii_lowercase),
    );
    let opens =
        first.contains('{') && !first.contains("{'") && !first.ends_with("{}") || lines.next() == Some("{");
    let is_triple =
        first.starts_with(['<', '_']) && first.ends_with('.') && first.contains(" <") && first.contains("> ");
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["graph" | "digraph", ..] | ["strict", "graph" | "digraph", ..] if opens => Some((DOT, AS_GRAPH)),
        ["@prefix" | "@base" | "prefix", ..] if first.contains(" <") => Some((RDF, AS_TRIPLES)),
        _ if is_triple => Some((RDF, AS_TRIPLES)),
        ["leda.graph"] => Some(("a LEDA file", AS_GRAPH)),
        _ => None,
    }
}
