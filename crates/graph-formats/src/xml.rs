//! Walking the elements of an XML file.

use std::borrow::Cow;

use encoding_rs::UTF_8;
use nettention_events::{refusal, refuse};
use nettention_table_formats::{Input, encoding_called, limits, line_at};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::{Error, Options, Result};

/// The text in the encoding that it declares. UTF-8 is often declared wrongly, so there the options decide.
pub(super) fn text<'a>(input: &'a Input, options: &Options) -> Result<Cow<'a, str>> {
    let declared = || {
        let start = String::from_utf8_lossy(&input.bytes[..input.bytes.len().min(200)]);
        let Ok(Event::Decl(declaration)) = Reader::from_str(start.trim_start()).read_event() else {
            return None;
        };
        Some(encoding_called(&declaration.encoding()?.ok()?)?.output_encoding())
    };
    match declared().filter(|&encoding| encoding != UTF_8) {
        Some(encoding) => input.decoded(encoding),
        None => input.text(&options.table),
    }
}

/// The name of the outermost element, in the start of a file.
pub(super) fn root(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => return Some(Tag(element).name().into()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The start of an element.
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// Without its namespace.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn get(&self, attribute: &str) -> Result<Option<Cow<'_, str>>> {
        let Some(found) = self.0.try_get_attribute(attribute).map_err(Error::damaged)? else {
            return Ok(None);
        };
        found.normalized_value(XmlVersion::Implicit1_0).map(Some).map_err(Error::damaged)
    }

    pub fn required(&self, attribute: &str) -> Result<Cow<'_, str>> {
        self.get(attribute)?.ok_or_else(|| refusal!("<{}> has no {attribute}", self.name()))
    }
}

pub(super) trait Visitor {
    /// What is kept of an element until it closes.
    type Open;

    /// `within` are the elements around it, from the outermost.
    fn start(&mut self, tag: &Tag, within: &[Self::Open]) -> Result<Self::Open>;

    /// `text` is all the text inside the element, without the spaces around it.
    fn end(&mut self, element: Self::Open, text: &str, within: &[Self::Open]) -> Result<()>;
}

pub(super) fn walk<V: Visitor>(document: &str, visitor: &mut V) -> Result<()> {
    let mut reader = Reader::from_str(document);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut starts, mut text) = (Vec::new(), Vec::new(), String::new());
    let mut handle = |event| {
        match event {
            Event::Start(_) if open.len() >= limits::DEPTH => {
                refuse!("elements nest past the limit of {}", limits::DEPTH)
            }
            Event::Start(element) => {
                open.push(visitor.start(&Tag(element), &open)?);
                starts.push(text.len());
            }
            Event::End(_) => {
                if let Some((element, start)) = open.pop().zip(starts.pop()) {
                    visitor.end(element, text[start..].trim(), &open)?;
                }
            }
            Event::Text(more) => text.push_str(&more.xml10_content()),
            Event::CData(more) => text.push_str(&more.xml10_content()),
            Event::GeneralRef(name) => {
                let spelled = format!("&{};", name.xml10_content());
                text.push_str(&quick_xml::escape::unescape(&spelled).map_err(Error::damaged)?);
            }
            Event::Eof if !open.is_empty() => return Err(Error::damaged("an element never closes")),
            Event::Eof => return Ok(false),
            _ => {}
        }
        Ok(true)
    };
    loop {
        match reader.read_event().map_err(Error::damaged).and_then(&mut handle) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => return Err(error.at(line_at(document, reader.buffer_position() as usize))),
        }
    }
}
