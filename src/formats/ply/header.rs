//! The header of a PLY file.

use crate::Result;
use crate::formats::limits;
use crate::formats::scalar::Scalar;
use crate::formats::source::Source;
use crate::formats::words::{BYTE_ORDER_MARK, Words, quoted};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Default)]
pub struct Header {
    pub elements: Vec<Element>,
    /// The pictures that MeshLab's `TextureFile` comments name.
    pub textures: Vec<String>,
    /// In bytes.
    pub length: u64,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub list: Option<Scalar>,
}

pub fn read(source: &Source) -> Result<(Header, Encoding)> {
    let mut buffer = Vec::new();
    let text = source.read(0..limits::HEADER_BYTES, &mut buffer)?;
    let mut words = Words::new(text, 0);
    words.eat(BYTE_ORDER_MARK);
    if !words.find_word() || lower_case(&mut words) != "ply" {
        return Err(source.error("does not start with `ply`"));
    }
    let (mut header, mut encoding) = (Header::default(), None);
    while words.find_word() {
        let (offset, keyword) = (words.offset(), lower_case(&mut words));
        let parsed = header.line(&keyword, words, &mut encoding);
        words.next_line();
        if keyword == "end_header" {
            header.length = words.offset();
            return Ok((header, encoding.ok_or_else(|| source.error("has no `format` line"))?));
        } else if words.offset() < text.len() as u64 {
            parsed.map_err(|cause| source.error_at_line(offset, cause))?;
        }
    }
    Err(source.error(match source.length > limits::HEADER_BYTES {
        true => format!("has no `end_header` within the limit of {} bytes", limits::HEADER_BYTES),
        false => "is cut short: it ends within the header".into(),
    }))
}

fn lower_case(words: &mut Words) -> String {
    String::from_utf8_lossy(words.word()).to_ascii_lowercase()
}

impl Header {
    fn line(&mut self, keyword: &str, mut words: Words, encoding: &mut Option<Encoding>) -> Result<(), String> {
        let first = lower_case(&mut words);
        match keyword {
            "format" => {
                *encoding = Some(match first.as_str() {
                    "ascii" => Encoding::Text,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(format!("{} is not a PLY format", quoted(first))),
                });
            }
            "element" => {
                let count = lower_case(&mut words);
                let count = count.parse().map_err(|_| format!("{} is not a count", quoted(count)))?;
                limits::within(count, limits::ELEMENTS, &format!("{} elements", quoted(&first)))?;
                self.elements.push(Element { name: first, count, properties: Vec::new() });
            }
            "property" => {
                let list = (first == "list").then(|| scalar(&lower_case(&mut words))).transpose()?;
                let scalar = scalar(&if list.is_some() { lower_case(&mut words) } else { first })?;
                let element = self.elements.last_mut().ok_or("a property comes before any element")?;
                element.properties.push(Property { name: lower_case(&mut words), scalar, list });
            }
            "comment" if first == "texturefile" => self.textures.push(String::from_utf8_lossy(words.name()).into()),
            // Some programs write their name on a line of its own, which changes nothing before the first element.
            _ if keyword.starts_with("comment") || keyword == "obj_info" || self.elements.is_empty() => {}
            _ => return Err(format!("{} does not belong in a PLY header", quoted(keyword))),
        }
        Ok(())
    }
}

fn scalar(name: &str) -> Result<Scalar, String> {
    Ok(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return Err(format!("{} is not a PLY type", quoted(name))),
    })
}
