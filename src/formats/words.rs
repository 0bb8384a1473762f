//! Words and numbers in lines of text.
//!
//! Plain numbers are read eight digits at a time. Anything else takes a slow path, which works on a copy of the cursor
//! so that the cursor itself can stay in registers.

use glam::DVec3;

pub const BYTE_ORDER_MARK: &[u8; 3] = b"\xef\xbb\xbf";

const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Text from a file, made short and safe to show in a message.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    // Bytes that are not text say nothing more at length.
    let most = if text.iter().take(120).any(u8::is_ascii_control) { 16 } else { 120 };
    let shown = crate::printable(&String::from_utf8_lossy(&text[..text.len().min(most)]));
    format!("`{shown}{}`", if text.len() > most { "..." } else { "" })
}

/// A cursor in some lines. `#` starts a comment, and a backslash at the end of a line joins the next to it.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    rest: &'a [u8],
    end: u64,
}

impl<'a> Words<'a> {
    /// `text` starts at `offset` in its file.
    pub fn new(text: &'a [u8], offset: u64) -> Self {
        Self { rest: text, end: offset + text.len() as u64 }
    }

    #[inline(always)]
    pub fn offset(&self) -> u64 {
        self.end - self.rest.len() as u64
    }

    /// The next byte. The text ends as a line does.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.rest.first().copied().unwrap_or(b'\n')
    }

    /// Whether not even a line end is left.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Passes `prefix`, if that comes next.
    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, prefix: &[u8; N]) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Moves to the next word, and says whether this line has one.
    #[inline(always)]
    pub fn more(&mut self) -> bool {
        self.eat(b" ");
        match self.peek() {
            b'-'..=b'9' => true,
            b'\n' | b'\r' => false,
            _ => {
                self.rest = after_blanks(self.rest);
                !matches!(self.peek(), b'\n' | b'\r' | b'#')
            }
        }
    }

    /// Moves past the end of this line.
    #[inline(always)]
    pub fn next_line(&mut self) {
        if !self.eat(b"\n") && !self.eat(b"\r\n") {
            self.rest = memchr::memchr2(b'\n', b'\r', self.rest).map_or(&[], |end| &self.rest[end + 1..]);
        }
    }

    /// Moves past the end of this line if that is near and neither letter comes first, and says whether it has.
    #[inline(always)]
    pub fn pass_short_line_without(&mut self, [a, b]: [u8; 2]) -> bool {
        let near = &self.rest[..self.rest.len().min(128)];
        let end = memchr::memchr3(b'\n', a, b, near).filter(|&end| near[end] == b'\n');
        end.map(|end| self.rest = &self.rest[end + 1..]).is_some()
    }

    /// Moves to the next word on this line or a later one, and says whether there is one.
    #[inline(always)]
    pub fn find_word(&mut self) -> bool {
        while !self.peek().is_ascii_alphanumeric() && !self.more() {
            if self.rest.is_empty() {
                return false;
            }
            self.next_line();
        }
        true
    }

    /// The next word on this line; empty if there is none.
    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        self.more();
        self.take_while(|byte| !ends_word(byte))
    }

    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    /// The rest of the line as a name, which may hold spaces and `#`. A `#` between spaces starts a comment.
    #[inline(always)]
    pub fn name(&mut self) -> &'a [u8] {
        self.more();
        let line = self.take_while(|byte| byte != b'\n' && byte != b'\r');
        let comment = line.windows(3).position(|three| matches!(three, [b' ' | b'\t', b'#', b' ' | b'\t']));
        line[..comment.unwrap_or(line.len())].trim_ascii()
    }

    /// The value of the digits here and how many they are, up to eight; none within eight bytes of the end.
    #[inline(always)]
    fn eight_digits(&mut self) -> Option<(u64, usize)> {
        let values = u64::from_le_bytes(*self.rest.first_chunk()?) ^ 0x3030_3030_3030_3030;
        let not_digits = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
        let count = not_digits.trailing_zeros() / 8;
        self.rest = &self.rest[count as usize..];
        let digits = values.unbounded_shl(64 - 8 * count);
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize))
    }

    /// The whole number whose digits start here, or the greatest there is if it is greater.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<u64> {
        let mut ahead = *self;
        if let Some((value, 1..8)) = ahead.eight_digits() {
            *self = ahead;
            return Some(value);
        }
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let append = |value: u64, digit: &u8| value.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        (!digits.is_empty()).then(|| digits.iter().fold(0, append))
    }

    /// The next word as a number, which may be infinite or NaN.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64, String> {
        self.more();
        let mut ahead = *self;
        if let Some(value) = ahead.plain_number() {
            *self = ahead;
            return Ok(value);
        }
        let (value, length) = any_number(self.rest)?;
        self.rest = &self.rest[length..];
        Ok(value)
    }

    #[inline(always)]
    pub fn three_numbers(&mut self) -> Result<DVec3, String> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// Under 16 digits and a power of ten are both exact in 64 bits, so their quotient is rounded as it should be.
    #[inline(always)]
    fn plain_number(&mut self) -> Option<f64> {
        let negative = self.peek() == b'-';
        self.rest = &self.rest[usize::from(negative)..];
        let (mut digits, mut scale) = match *self.rest {
            [digit @ b'0'..=b'9', b'.', ..] => {
                self.rest = &self.rest[1..];
                (u64::from(digit - b'0'), 1)
            }
            _ => (self.eight_digits().filter(|(_, count)| (1..8).contains(count))?.0, 1),
        };
        if self.eat(b".") {
            let (fraction, count) = self.eight_digits()?;
            scale = POWERS_OF_TEN[count];
            digits = digits * scale + fraction;
            if count == 8 {
                let (fraction, count) = self.eight_digits()?;
                scale *= POWERS_OF_TEN[count];
                digits = digits.checked_mul(POWERS_OF_TEN[count]).filter(|&digits| digits < 1 << 52)? + fraction;
            }
        }
        let size = digits as i64 as f64 / scale as i64 as f64;
        (self.peek() <= b' ').then_some(f64::from_bits(size.to_bits() | u64::from(negative) << 63))
    }
}

#[inline(always)]
fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\\'
}

fn after_blanks(mut text: &[u8]) -> &[u8] {
    let blanks = |text: &[u8]| text.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0c')).count();
    loop {
        text = &text[blanks(text)..];
        let [b'\\', after @ ..] = text else { return text };
        match &after[blanks(after)..] {
            [b'\r', b'\n', next @ ..] | [b'\n' | b'\r', next @ ..] | next @ [] => text = next,
            _ => return text,
        }
    }
}

/// A number in any spelling, and its length.
#[inline(never)]
fn any_number(text: &[u8]) -> Result<(f64, usize), String> {
    if let Ok((value, length)) = fast_float2::parse_partial(text)
        && text.get(length).is_none_or(|&next| ends_word(next) || next == b'#' && text[length - 1] != b'.')
    {
        return Ok((value, length));
    }
    let word = Words::new(text, 0).take_while(|byte| !ends_word(byte));
    if word.is_empty() || word[0] == b'#' {
        return Err("a number is missing".into());
    }
    let spelling = String::from_utf8_lossy(word).to_ascii_lowercase();
    // As C libraries print what is not finite.
    if ["nan(", "1.#ind", "1.#inf", "1.#qnan", "1.#snan"]
        .iter()
        .any(|start| spelling.trim_start_matches(['+', '-']).starts_with(start))
    {
        return Ok((f64::NAN, word.len()));
    }
    // A decimal comma, or Fortran's letter for the exponent.
    let value = fast_float2::parse(spelling.replace(',', ".").replace('d', "e"));
    value.map(|value| (value, word.len())).map_err(|_| format!("{} is not a number", quoted(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_agree_with_the_standard_library() {
        let digits = "9071823645509918273640";
        for (whole, fraction) in (0..20).flat_map(|whole| (0..20).map(move |fraction| (whole, fraction))) {
            for (sign, after) in [("", ""), ("-", " 1 2 3 4 5 6 7 8 9"), ("+", "\n        "), ("-", "e-3         ")] {
                let text = format!("{sign}{}.{}{after}", &digits[..whole], &digits[2..2 + fraction]);
                let expected = text.split_whitespace().next().unwrap().parse::<f64>().ok();
                assert_eq!(Words::new(text.as_bytes(), 0).number().ok(), expected, "{text}");
            }
            let text = format!("{}/{}", &digits[..whole], &digits[..fraction]);
            assert_eq!(Words::new(text.as_bytes(), 0).digits(), digits[..whole].parse().ok());
        }
    }

    #[test]
    fn a_number_is_never_read_in_part() {
        for text in ["1.5.2         ", "12abc         ", "1,234.5", "1,2,3", "0x10          ", "-          ", "1-2"] {
            assert!(Words::new(text.as_bytes(), 0).number().is_err(), "{text}");
        }
    }
}
