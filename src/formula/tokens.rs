//! Cuts a formula's text into numbers, names and symbols.

use super::functions::{CONSTANTS, FUNCTIONS, Function};
use crate::{Error, Result, printable};

/// The most characters in a formula.
const MAX_LENGTH: usize = 10_000;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number(f64),
    Constant(f64),
    Variable(usize),
    Function(&'static Function),
    /// An operator, a bracket or a comma, in one spelling.
    Symbol(char),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub column: usize,
}

pub fn fault(column: usize, cause: impl ToString) -> Error {
    Error::Formula { column, cause: cause.to_string() }
}

/// The tokens of a formula, the last of which is `End`. `variables` are in lower case.
pub fn split(text: &str, variables: &[String]) -> Result<Vec<Token>> {
    let text: Vec<char> = text.chars().take(MAX_LENGTH + 1).map(plain).collect();
    if text.len() > MAX_LENGTH {
        return Err(fault(text.len(), format!("a formula may have at most {MAX_LENGTH} characters")));
    }
    let mut tokens = Vec::new();
    let mut at = left_side(&text, variables);
    while at < text.len() {
        let (rest, column) = (&text[at..], at + 1);
        let (kind, length) = match *rest {
            [space, ..] if space.is_whitespace() => {
                at += 1;
                continue;
            }
            ['0'..='9' | '.', ..] => number(rest, column)?,
            ['*', '*', ..] => (Kind::Symbol('^'), 2),
            ['<', '=', ..] => (Kind::Symbol('≤'), 2),
            ['>', '=', ..] => (Kind::Symbol('≥'), 2),
            [symbol, ..] if "+-*/%^()[]{}|,<>≤≥".contains(symbol) => (Kind::Symbol(symbol), 1),
            [digit, ..] if superscript(digit).is_some() => {
                let digits: Vec<f64> = rest.iter().map_while(|&digit| superscript(digit)).collect();
                tokens.push(Token { kind: Kind::Symbol('^'), column });
                (Kind::Number(digits.iter().fold(0.0, |sum, digit| sum * 10.0 + digit)), digits.len())
            }
            _ => name(&text, at, variables)?,
        };
        tokens.push(Token { kind, column });
        at += length;
    }
    tokens.push(Token { kind: Kind::End, column: text.len() + 1 });
    Ok(tokens)
}

/// Lower case, and the keyboard's form of what a word processor writes.
fn plain(character: char) -> char {
    match character {
        '−' | '–' => '-',
        '×' | '·' | '⋅' => '*',
        '÷' => '/',
        other => other.to_lowercase().next().unwrap_or(other),
    }
}

fn superscript(character: char) -> Option<f64> {
    SUPERSCRIPTS.chars().position(|digit| digit == character).map(|digit| digit as f64)
}

/// The length of a leading `z =` or `f(x, y) =`, if there is one.
fn left_side(text: &[char], variables: &[String]) -> usize {
    let Some(equals) = text.iter().position(|&character| character == '=') else { return 0 };
    let left: String = text[..equals].iter().filter(|character| !character.is_whitespace()).collect();
    let (name, arguments) = left.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((&left, ""));
    let is_variable = |word: &str| variables.iter().any(|variable| variable == word);
    let is_new_name = name.chars().all(char::is_alphabetic)
        && !is_variable(name)
        && !FUNCTIONS.iter().any(|function| function.names.contains(&name));
    if is_new_name && arguments.split_terminator(',').all(is_variable) { equals + 1 } else { 0 }
}

fn number(text: &[char], column: usize) -> Result<(Kind, usize)> {
    let digits = |from: usize| from + text[from..].iter().take_while(|c| matches!(c, '0'..='9' | '.')).count();
    let mantissa = digits(0);
    let length = match text[mantissa..] {
        ['e', '0'..='9', ..] => digits(mantissa + 1),
        ['e', '+' | '-', '0'..='9', ..] => digits(mantissa + 2),
        _ => mantissa,
    };
    let word: String = text[..length].iter().collect();
    let value = word.parse().map_err(|_| fault(column, format!("`{word}` is not a number")))?;
    Ok((Kind::Number(value), length))
}

/// The longest known name that starts at `at`, so that `xy` and `2pix` are products and `sinh` is not.
fn name(text: &[char], at: usize, variables: &[String]) -> Result<(Kind, usize)> {
    let functions = FUNCTIONS.iter().flat_map(|one| one.names.iter().map(move |&name| (name, Kind::Function(one))));
    let constants = CONSTANTS.iter().map(|&(name, value)| (name, Kind::Constant(value)));
    let unknowns = variables.iter().enumerate().map(|(index, name)| (name.as_str(), Kind::Variable(index)));
    let found = (functions.chain(constants).chain(unknowns))
        .filter(|(name, _)| !name.is_empty() && name.chars().eq(text[at..].iter().copied().take(name.chars().count())))
        .map(|(name, kind)| (kind, name.chars().count()))
        .max_by_key(|&(_, length)| length);
    found.ok_or_else(|| match text[at] {
        '=' => fault(at + 1, format!("give what the result equals, in terms of {}", variables.join(", "))),
        letter if letter.is_alphabetic() => {
            let start = at - text[..at].iter().rev().take_while(|c| c.is_alphabetic()).count();
            let word: String = text[start..].iter().take_while(|c| c.is_alphabetic()).collect();
            fault(start + 1, format!("`{word}` is not a function or a variable ({})", variables.join(", ")))
        }
        other => fault(at + 1, format!("`{}` has no meaning here", printable(&other.to_string()))),
    })
}
