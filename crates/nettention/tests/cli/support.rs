//! A scratch folder in which to run the binary.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use nettention::{Network, ReadOptions, Vectors};
use nettention_graph::generate::Planted;

/// The twelve people of `tests/fixtures`, as arguments.
pub const PEOPLE: &str = "edges.csv --nodes people.csv";

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A file, or a folder with all in it.
pub fn copy(from: &Path, to: &Path) {
    if !from.is_dir() {
        return std::fs::copy(from, to).map(drop).unwrap();
    }
    std::fs::create_dir_all(to).unwrap();
    from.read_dir()
        .unwrap()
        .map(Result::unwrap)
        .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
}

/// Starts with `edges.csv` and `people.csv`, and has caches of its own elsewhere.
pub struct Folder(tempfile::TempDir, tempfile::TempDir);

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for name in ["edges.csv", "people.csv"] {
            std::fs::copy(fixture(name), folder.path(name)).unwrap();
        }
        folder
    }

    /// Replaces the two files by three communities of 50, with the columns `id`, `team` and `words`.
    pub fn planted() -> Self {
        let mut planted = Planted::default();
        (planted.nodes, planted.communities, planted.edges) = (150, 3, 600);
        (planted.attributes, planted.attributes_per_node) = (60, 8);
        let (graph, teams) = planted.generate(100);
        let (mut edges, mut people) = (String::from("source,target\n"), String::from("id,team,words\n"));
        graph.edges().for_each(|(a, b)| writeln!(edges, "n{a},n{b}").unwrap());
        for (node, row) in graph.attributes().matrix().outer_iterator().enumerate() {
            let words: Vec<String> = row.indices().iter().map(|word| format!("word{word}")).collect();
            writeln!(people, "n{node},team{},{}", teams[node], words.join(" ")).unwrap();
        }
        let folder = Self::new();
        folder.write("edges.csv", edges);
        folder.write("people.csv", people);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.1.path().join("cache")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn vectors(&self, name: &str) -> Vectors {
        nettention::read_vectors(&self.path(name)).unwrap()
    }

    /// What the binary reads for [`PEOPLE`].
    pub fn network(&self) -> Network {
        let mut options = ReadOptions::default();
        options.nodes = vec![self.path("people.csv")];
        Network::load(self.path("edges.csv"), &options).unwrap()
    }

    /// The sorted names of all files but the two that it started with.
    pub fn new_files(&self) -> Vec<String> {
        let names =
            self.0.path().read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> =
            names.filter(|name| name != "edges.csv" && name != "people.csv").collect();
        names.sort();
        names
    }

    /// The binary with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nettention"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
            .env("HF_HOME", self.cache())
            .env("HF_HUB_CACHE", self.cache().join("hub"))
            .env("NETTENTION_TEXT_CACHE", self.cache().join("texts"));
        for name in [
            "HF_TOKEN",
            "HF_TOKEN_PATH",
            "HF_HUB_OFFLINE",
            "TRANSFORMERS_OFFLINE",
            "ALL_PROXY",
            "HTTPS_PROXY",
            "HTTP_PROXY",
        ] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command
    }

    /// The binary, started by a shell after `first`, such as a `ulimit`.
    #[cfg(unix)]
    pub fn command_after(&self, first: &str, arguments: &str) -> Command {
        let script = format!("{first}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_nettention")]);
        shell
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, expected: i32) -> Printed {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let printed =
            Printed { out: String::from_utf8(stdout).unwrap(), err: String::from_utf8(stderr).unwrap() };
        assert_eq!(status.code(), Some(expected), "nettention {arguments}\n{}", printed.err);
        printed
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Printed {
        self.run(arguments, 0)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(arguments).out).unwrap()
    }

    /// Expects `status`, a message that holds `cause`, no result and no new file.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, cause: &str) {
        let before = self.new_files();
        let Printed { out, err } = self.run(arguments, status);
        assert!(err.contains(cause), "nettention {arguments}\nexpected {cause:?} in: {err}");
        assert_eq!((out.as_str(), self.new_files()), ("", before), "nettention {arguments}");
    }
}

/// The largest difference between a vector of `expected` and the one of the same id in `found`.
pub fn largest_difference(expected: &Vectors, found: &Vectors) -> f32 {
    let differences =
        expected.ids().iter().flat_map(|id| &expected.get(id).unwrap() - &found.get(id).unwrap());
    differences.map(f32::abs).max_by(f32::total_cmp).unwrap()
}
