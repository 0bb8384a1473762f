//! The tags of an XML part, one at a time.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::formats::words::quoted;

pub struct Tag<'a> {
    start: BytesStart<'a>,
    /// Where it ends in its part.
    pub offset: u64,
}

/// Calls `visit` with each tag that opens an element. An error names the part and the place.
pub fn each_tag(part: impl Read, name: &str, mut visit: impl FnMut(&Tag) -> Result<(), String>) -> Result<(), String> {
    let mut reader = Reader::from_reader(BufReader::with_capacity(1 << 16, part));
    let (mut buffer, mut depth) = (Vec::new(), 0i64);
    loop {
        buffer.clear();
        let (event, offset) = (reader.read_event_into(&mut buffer), reader.buffer_position());
        depth += i64::from(matches!(event, Ok(Event::Start(_)))) - i64::from(matches!(event, Ok(Event::End(_))));
        let visited = match event {
            Ok(Event::Start(start) | Event::Empty(start)) => visit(&Tag { start, offset }),
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("it is cut short".into()),
            Ok(Event::DocType(_)) => Err("3MF does not allow a document type".into()),
            Ok(_) => Ok(()),
            Err(cause) => Err(crate::printable(&cause.to_string())),
        };
        visited.map_err(|cause| located(name, offset, &cause))?;
    }
}

pub fn located(part: &str, offset: u64, cause: &str) -> String {
    format!("in {}, before byte {offset}: {cause}", quoted(part))
}

impl Tag<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// The attributes with these names, less any prefix, as they are written.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Cow<'_, str>>; N], String> {
        let mut values = [const { None }; N];
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| cause.to_string())?;
            let (name, prefix) = attribute.key.decompose();
            // Of the attributes that torno reads, only this one and the namespaces have prefixes.
            let name = if prefix.is_some() && name.into_inner() == "path" { "path" } else { attribute.key.0 };
            if let Some(place) = names.iter().position(|&wanted| wanted == name) {
                values[place] = Some(attribute.value);
            }
        }
        Ok(values)
    }

    /// An attribute as the text that it stands for; empty if it is missing.
    pub fn text(&self, name: &str) -> Result<String, String> {
        let [value] = self.values([name])?;
        let value = value.unwrap_or_default();
        Ok(quick_xml::escape::unescape(&value).map_err(|cause| crate::printable(&cause.to_string()))?.into_owned())
    }

    /// The attributes with these names as whole numbers, where they are there.
    pub fn indices<const N: usize>(&self, names: [&str; N]) -> Result<[Option<u32>; N], String> {
        let mut indices = [None; N];
        for (index, text) in indices.iter_mut().zip(self.values(names)?) {
            let parse = |text: Cow<str>| text.trim().parse().map_err(|_| format!("{} is not an index", quoted(&*text)));
            *index = text.map(parse).transpose()?;
        }
        Ok(indices)
    }

    /// The attributes with these names as numbers. All must be there.
    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> Result<[f64; N], String> {
        let mut numbers = [0.0; N];
        for ((value, text), name) in numbers.iter_mut().zip(self.values(names)?).zip(names) {
            *value = number(&text.ok_or_else(|| self.lacks(name))?)?;
        }
        Ok(numbers)
    }

    pub fn required_index(&self, name: &str) -> Result<u32, String> {
        self.indices([name])?[0].ok_or_else(|| self.lacks(name))
    }

    pub fn lacks(&self, attribute: &str) -> String {
        format!("{} has no `{attribute}`", quoted(self.name()))
    }
}

pub fn number(text: &str) -> Result<f64, String> {
    fast_float2::parse(text.trim()).map_err(|_| format!("{} is not a number", quoted(text)))
}
