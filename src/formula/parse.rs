//! Recursive descent from tokens to a program. Each rule binds tighter than the one before it.

use super::functions::{self, Function, Kernel};
use super::program::{Program, Step};
use super::tokens::{Kind, Token, fault};
use crate::{Error, Result};

/// The deepest nesting, which bounds the parser's stack.
const MAX_DEPTH: usize = 100;

const COMPARISONS: [(char, Kernel); 4] =
    [('<', functions::LESS), ('≤', functions::AT_MOST), ('>', functions::GREATER), ('≥', functions::AT_LEAST)];
const SUMS: [(char, Kernel); 2] = [('+', functions::ADD), ('-', functions::SUBTRACT)];
const PRODUCTS: [(char, Kernel); 3] = [('*', functions::MULTIPLY), ('/', functions::DIVIDE), ('%', functions::MODULO)];
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

/// `tokens` must end with `End`.
pub fn parse(tokens: &[Token]) -> Result<Program> {
    let mut parser = Parser { tokens, program: Program::default(), depth: 0, between_bars: false };
    parser.comparison()?;
    match parser.next().kind {
        Kind::End => Ok(parser.program),
        _ => Err(parser.unexpected()),
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    program: Program,
    depth: usize,
    /// Whether a `|` after a value closes an absolute value, and does not open another.
    between_bars: bool,
}

impl Parser<'_> {
    fn next(&self) -> Token {
        self.tokens[0]
    }

    fn advance(&mut self) {
        self.tokens = &self.tokens[1..];
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = matches!(self.next().kind, Kind::Symbol(next) if next == symbol);
        if found {
            self.advance();
        }
        found
    }

    /// Takes the next token if it is one of the table's symbols.
    fn take_from<T: Copy>(&mut self, table: &[(char, T)]) -> Option<T> {
        table.iter().find(|(symbol, _)| self.take(*symbol)).map(|&(_, meaning)| meaning)
    }

    fn apply(&mut self, kernel: Kernel) {
        self.program.push(Step::Apply(kernel));
    }

    /// The fault in a token that follows a whole value and cannot continue it.
    fn unexpected(&self) -> Error {
        let cause = match self.next().kind {
            Kind::Symbol(',') => "a comma only separates a function's arguments; write decimals with a point".into(),
            Kind::Symbol(close @ (')' | ']' | '}')) => format!("this `{close}` has no opening parenthesis to match"),
            _ => "an operator is missing here, such as `*` or `^`".into(),
        };
        fault(self.next().column, cause)
    }

    fn comparison(&mut self) -> Result<()> {
        self.sum()?;
        if let Some(kernel) = self.take_from(&COMPARISONS) {
            self.sum()?;
            self.apply(kernel);
            let column = self.next().column;
            if self.take_from(&COMPARISONS).is_some() {
                return Err(fault(column, "comparisons do not chain: write (a < x)(x < b)"));
            }
        }
        Ok(())
    }

    fn sum(&mut self) -> Result<()> {
        self.product()?;
        while let Some(kernel) = self.take_from(&SUMS) {
            self.product()?;
            self.apply(kernel);
        }
        Ok(())
    }

    fn product(&mut self) -> Result<()> {
        self.signed()?;
        while let Some(kernel) =
            self.take_from(&PRODUCTS).or_else(|| self.factor_follows().then_some(functions::MULTIPLY))
        {
            self.signed()?;
            self.apply(kernel);
        }
        Ok(())
    }

    /// Whether a factor follows with no `*`. A number may not: `x2` is more likely a slip for `x^2`.
    fn factor_follows(&self) -> bool {
        match self.next().kind {
            Kind::Constant(_) | Kind::Variable(_) | Kind::Function(_) | Kind::Symbol('(' | '[' | '{') => true,
            Kind::Symbol('|') => !self.between_bars,
            _ => false,
        }
    }

    /// Signs, then a power. Every cycle of rules passes through here.
    fn signed(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(fault(self.next().column, format!("it nests more than {MAX_DEPTH} deep")));
        }
        if self.take('-') {
            self.signed()?;
            self.apply(functions::NEGATE);
        } else if self.take('+') {
            self.signed()?;
        } else {
            self.value()?;
            if self.take('^') {
                self.signed()?;
                self.program.push_power();
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn value(&mut self) -> Result<()> {
        let Token { kind, column } = self.next();
        if let Some(close) = self.take_from(&BRACKETS) {
            return self.enclosed(column, close, false).map(drop);
        }
        match kind {
            Kind::Number(value) | Kind::Constant(value) => self.program.push(Step::Constant(value)),
            Kind::Variable(index) => self.program.push(Step::Variable(index)),
            Kind::Function(function) => return self.call(function),
            Kind::Symbol('|') => {
                self.advance();
                self.enclosed(column, '|', false)?;
                self.apply(functions::ABS);
                return Ok(());
            }
            Kind::Symbol(symbol) => return Err(fault(column, format!("a value is missing before `{symbol}`"))),
            Kind::End => return Err(fault(column, "it ends where a value should be")),
        }
        self.advance();
        Ok(())
    }

    /// Reads up to and including `close`, and returns how many values there were.
    fn enclosed(&mut self, opened: usize, close: char, is_list: bool) -> Result<usize> {
        let outer = std::mem::replace(&mut self.between_bars, close == '|');
        let mut count = 0;
        while count == 0 || is_list && self.take(',') {
            self.comparison()?;
            count += 1;
        }
        self.between_bars = outer;
        match self.next().kind {
            _ if self.take(close) => Ok(count),
            Kind::End => Err(fault(opened, format!("this is never closed: a `{close}` is missing"))),
            _ => Err(self.unexpected()),
        }
    }

    /// `sin(x)`, `sin 2x` or `sin^2(x)`.
    fn call(&mut self, function: &Function) -> Result<()> {
        let (name, column) = (function.names[0], self.next().column);
        self.advance();
        let exponent = match (self.take('^'), self.next().kind) {
            (false, _) => None,
            (true, Kind::Number(exponent)) => Some(exponent),
            (true, _) => return Err(fault(column, format!("write {name}(x)^n for a power, or name the inverse"))),
        };
        if exponent.is_some() {
            self.advance();
        }

        let opened = self.next().column;
        let count = match self.take_from(&BRACKETS) {
            Some(close) => self.enclosed(opened, close, true)?,
            None => self.bare_argument().map(|()| 1)?,
        };
        let wanted = function.kernel.operands();
        if count < wanted || count > wanted && !function.folds {
            let plural = if wanted > 1 { "s" } else { "" };
            let more = if function.folds { " or more" } else { "" };
            return Err(fault(column, format!("`{name}` takes {wanted}{more} argument{plural}, not {count}")));
        }
        (wanted..=count).for_each(|_| self.apply(function.kernel));
        if let Some(exponent) = exponent {
            self.program.push(Step::Constant(exponent));
            self.program.push_power();
        }
        Ok(())
    }

    /// The factors up to the next operator or function, as in `sin 2x cos y`.
    fn bare_argument(&mut self) -> Result<()> {
        self.signed()?;
        while matches!(self.next().kind, Kind::Constant(_) | Kind::Variable(_)) {
            self.signed()?;
            self.apply(functions::MULTIPLY);
        }
        Ok(())
    }
}
