//! NumPy's zip archives of arrays.

use std::io::{self, Read, Seek, Write};
use std::path::Path;

use nettention_events::{refuse, shown};
use nettention_graph::{Graph, Sparse};
use nettention_table_formats::{limits, write_seekable};
use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::arrays::Arrays;
use super::{npy, scipy};
use crate::{Error, Result};

pub(crate) fn arrays(bytes: &[u8]) -> Result<Arrays> {
    let archive = limits::open_zip(bytes)?;
    let member = |index| {
        let mut archive = archive.clone();
        let file = archive.by_index(index).map_err(Error::damaged)?;
        let name = String::from_utf8_lossy(file.name_raw());
        let (name, size) = (name.strip_suffix(".npy").unwrap_or(&name).to_owned(), file.size());
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(size + 1).read_to_end(&mut bytes).map_err(Error::damaged)?;
        let array = npy::array(bytes, name.ends_with("data"));
        Ok((name, array))
    };
    let members: Vec<Result<_>> = (0..archive.len()).into_par_iter().map(member).collect();
    let mut arrays = Arrays(members.into_iter().collect::<Result<_>>()?);
    scipy::join_parts(&mut arrays);
    Ok(arrays)
}

/// Writes arrays unpacked, as `numpy.savez` does.
pub(crate) struct Writer<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Writer<W> {
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new(out))
    }

    pub fn array<const SIZE: usize>(
        &mut self,
        name: &str,
        descr: &str,
        shape: &[usize],
        mut values: impl Iterator<Item = [u8; SIZE]>,
    ) -> io::Result<()> {
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        self.0.start_file(format!("{name}.npy"), options)?;
        npy::write_header(&mut self.0, descr, shape)?;
        let mut block = Vec::new();
        loop {
            block.clear();
            block.extend(values.by_ref().take(1 << 15));
            if block.is_empty() {
                return Ok(());
            }
            self.0.write_all(block.as_flattened())?;
        }
    }

    pub fn texts<'a>(
        &mut self,
        name: &str,
        texts: impl ExactSizeIterator<Item = &'a str> + Clone,
    ) -> io::Result<()> {
        let width = texts.clone().map(|text| text.chars().count()).max().unwrap_or(0).max(1);
        let padded = texts.clone().flat_map(|text| text.chars().chain(std::iter::repeat('\0')).take(width));
        self.array(name, &format!("<U{width}"), &[texts.len()], padded.map(|c| u32::from(c).to_le_bytes()))
    }

    fn sparse(&mut self, name: &str, matrix: &Sparse) -> io::Result<()> {
        let long = |value: usize| (value as i64).to_le_bytes();
        let (count, starts) = ([matrix.nnz()], matrix.proper_indptr());
        self.array(
            &format!("{name}_data"),
            "<f4",
            &count,
            matrix.data().iter().map(|value| value.to_le_bytes()),
        )?;
        self.array(
            &format!("{name}_indices"),
            "<i4",
            &count,
            matrix.indices().iter().map(|index| index.to_le_bytes()),
        )?;
        self.array(&format!("{name}_indptr"), "<i8", &[starts.len()], starts.iter().copied().map(long))?;
        self.array(
            &format!("{name}_shape"),
            "<i8",
            &[2],
            [matrix.rows(), matrix.cols()].into_iter().map(long),
        )
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.0.finish().map(drop)?)
    }
}

/// Refuses text that NumPy's padded strings would lose, or blow up.
pub(crate) fn check_texts<'a>(texts: impl ExactSizeIterator<Item = &'a str> + Clone) -> Result<()> {
    if let Some(text) = texts.clone().find(|text| text.ends_with('\0')) {
        refuse!("NumPy cannot hold the id {}, which ends in a null character; write Parquet", shown(text));
    }
    let longest = texts.clone().max_by_key(|text| text.len()).unwrap_or_default();
    let (padded, plain) = (4 * longest.len() as u64 * texts.len() as u64, texts.map(str::len).sum());
    if limits::check_expanded("the ids", padded, plain).is_err() {
        refuse!(
            "NumPy would pad every id to the {} bytes of {}; write CSV or Parquet",
            longest.len(),
            shown(longest)
        );
    }
    Ok(())
}

/// Writes a graph as the CSR arrays `adj_*` and `attr_*`, with `node_names`, `labels` and `class_names`. `labels` are
/// each node's class and the names of the classes.
pub fn write_graph(path: &Path, graph: &Graph, labels: Option<(&[Option<u32>], &[String])>) -> Result<()> {
    check_texts(graph.ids().iter())?;
    write_seekable(path, |file| {
        let mut archive = Writer::new(file);
        archive.sparse("adj", &graph.adjacency())?;
        if graph.attributes().matrix().cols() > 0 {
            archive.sparse("attr", graph.attributes().matrix())?;
        }
        archive.texts("node_names", graph.ids().iter())?;
        if let Some((labels, names)) = labels {
            let classes = labels.iter().map(|class| class.map_or(-1, |class| class as i32).to_le_bytes());
            archive.array("labels", "<i4", &[labels.len()], classes)?;
            archive.texts("class_names", names.iter().map(String::as_str))?;
        }
        archive.finish()
    })
}
