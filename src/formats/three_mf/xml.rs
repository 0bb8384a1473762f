//! The tags of an XML part, one at a time.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use quick_xml::NsReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;

use super::MATERIALS;
use crate::formats::words::quoted;

pub struct Tag<'a> {
    start: BytesStart<'a>,
    /// Whether it belongs to an extension that torno does not read, whose names may be the same as the core's.
    pub is_foreign: bool,
}

/// What follows a tag.
pub struct Rest<'a, R> {
    bytes: &'a mut BufReader<R>,
    /// Where it starts in its part.
    pub offset: u64,
}

/// Calls `visit` with each tag that opens an element. An error names the part and the place.
pub fn each_tag<R: Read>(
    part: R,
    name: &str,
    mut visit: impl FnMut(&Tag, &mut Rest<R>) -> Result<(), String>,
) -> Result<(), String> {
    let mut reader = NsReader::from_reader(BufReader::with_capacity(1 << 16, part));
    let (mut buffer, mut depth, mut taken, mut own_namespace) = (Vec::new(), 0i64, 0, None);
    loop {
        buffer.clear();
        let event = reader.read_resolved_event_into(&mut buffer).map(|(namespace, event)| match namespace {
            ResolveResult::Bound(uri) => {
                (*own_namespace.get_or_insert_with(|| uri.0.to_owned()) != uri.0 && uri.0 != MATERIALS, event)
            }
            _ => {
                own_namespace = own_namespace.take().or(matches!(event, Event::Start(_)).then(String::new));
                (false, event)
            }
        });
        let parsed = reader.buffer_position();
        let mut rest = Rest { bytes: reader.get_mut(), offset: parsed + taken };
        depth += i64::from(matches!(event, Ok((_, Event::Start(_)))));
        depth -= i64::from(matches!(event, Ok((_, Event::End(_)))));
        let visited = match event {
            Ok((is_foreign, Event::Start(start) | Event::Empty(start))) => visit(&Tag { start, is_foreign }, &mut rest),
            Ok((_, Event::Eof)) if depth == 0 => return Ok(()),
            Ok((_, Event::Eof)) => Err("it is cut short".into()),
            Ok((_, Event::DocType(_))) => Err("3MF does not allow a document type".into()),
            Ok(_) => Ok(()),
            Err(cause) => Err(crate::printable(&cause.to_string())),
        };
        taken = rest.offset - parsed;
        visited.map_err(|cause| format!("in {}, before byte {}: {cause}", quoted(name), rest.offset))?;
    }
}

impl<R: Read> Rest<'_, R> {
    /// Takes the next tag if it is just three values after these `leads`, and then `"/>`.
    ///
    /// Nearly all of a large file is such tags, and a whole XML parser takes several times as long over them.
    #[inline(always)]
    pub fn plain_tag<T>(&mut self, leads: [&[u8]; 3], parse: impl Fn(&[u8]) -> Option<(T, usize)>) -> Option<[T; 3]> {
        let mut text = self.bytes.buffer().trim_ascii_start();
        let mut value = |lead: &[u8]| {
            let (value, length) = parse(text.strip_prefix(lead)?)?;
            text = &text[lead.len() + length..];
            Some(value)
        };
        let values = [value(leads[0])?, value(leads[1])?, value(leads[2])?];
        let length =
            self.bytes.buffer().len() - text.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b"/>")?.len();
        self.bytes.consume(length);
        self.offset += length as u64;
        Some(values)
    }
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
