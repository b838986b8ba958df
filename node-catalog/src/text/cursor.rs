//! The tokens of the text form. The cursor always rests on a token, never on a space.

use alloc::{format, string::String};
use core::ops::Range;

use winnow::Parser;
use winnow::combinator::{alt, delimited, opt, preceded};
use winnow::error::EmptyError;
use winnow::stream::AsChar;
use winnow::token::{one_of, take_till, take_while};

use super::error::{Fault, Parse};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub text: &'t str,
    rest: &'t [u8],
}

/// A piece of the text, and its offset.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    const WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
            byte += 1;
        }
        table
    };
    WORD_BYTES[usize::from(byte)]
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Cursor::at(text, text.len() - text.trim_start_matches('\u{feff}').len())
    }

    pub fn at(text: &'t str, offset: usize) -> Self {
        let mut cursor = Cursor { text, rest: text.get(offset..).unwrap_or_default().as_bytes() };
        cursor.skip_spaces();
        cursor
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    /// The text from `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..start + self.text[start..self.offset()].trim_end().len()
    }

    /// Passes over what `parser` accepts, if anything.
    #[inline]
    fn skip<T>(&mut self, parser: impl Parser<&'t [u8], T, EmptyError>) -> bool {
        matches!(opt(parser).parse_next(&mut self.rest), Ok(Some(_)))
    }

    #[inline]
    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) {
        let mut rest = self.rest;
        while let [byte, after @ ..] = rest
            && accepts(*byte)
        {
            rest = after;
        }
        self.rest = rest;
    }

    #[inline]
    fn skip_spaces(&mut self) {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
    }

    #[inline]
    fn finish_token(&mut self, start: usize) -> Token<'t> {
        let text = &self.text[start..self.offset()];
        self.skip_spaces();
        Token { text, start }
    }

    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let found = self.peek() == Some(mark);
        if found {
            self.rest = &self.rest[1..];
            self.skip_spaces();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Parse<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", mark as char))) }
    }

    #[inline]
    pub fn eat_arrow(&mut self) -> bool {
        self.rest.starts_with(b"->") && self.eat(b'-') && self.eat(b'>')
    }

    #[inline]
    fn skip_word(&mut self) {
        self.skip_while(is_word_byte);
        if self.peek().is_some_and(|byte| !byte.is_ascii()) {
            self.skip_unicode_word();
        }
    }

    #[cold]
    fn skip_unicode_word(&mut self) {
        let is_letter = |letter| letter == '.' || unicode_ident::is_xid_continue(letter);
        self.rest = self.text[self.offset()..].trim_start_matches(is_letter).as_bytes();
    }

    /// An opcode, type, field, variant or keyword.
    #[inline]
    pub fn word(&mut self, wanted: &str) -> Parse<Token<'t>> {
        let start = self.offset();
        self.skip_word();
        if self.offset() == start {
            Err(self.unexpected(wanted))
        } else {
            Ok(self.finish_token(start))
        }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_word();
        let found = ahead.finish_token(self.offset()).text == word;
        if found {
            *self = ahead;
        }
        found
    }

    /// A result's name, with its `%`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn name(&mut self) -> Parse<Token<'t>> {
        let start = self.offset();
        let [b'%', rest @ ..] = self.rest else {
            return Err(self.unexpected("a name such as `%x`"));
        };
        self.rest = rest;
        self.skip_word();
        if self.offset() == start + 1 {
            return Err(self.unexpected("a name after `%`"));
        }
        Ok(self.finish_token(start))
    }

    /// All that could be one lane, such as `-1.5e-3`, `true` or `nan(0x7fc00001)`.
    pub fn lane(&mut self) -> Option<Token<'t>> {
        let start = self.offset();
        if !self.skip((b'n', &b"an("[..], take_while(0.., is_word_byte), b')')) {
            self.skip_while(|byte| is_word_byte(byte) || matches!(byte, b'+' | b'-'));
        }
        (self.offset() > start).then(|| self.finish_token(start))
    }

    /// A string with Rust's escapes.
    pub fn string(&mut self) -> Parse<String> {
        let (start, mut string) = (self.offset(), String::new());
        if !self.skip(b'"') {
            return Err(self.unexpected("a string in double quotes"));
        }
        loop {
            let run = self.offset();
            self.skip(take_till(0.., (b'"', b'\\', is_line_end)));
            let end = self.offset();
            string.push_str(&self.text[run..end]);
            if self.eat(b'"') {
                return Ok(string);
            }
            if self.peek() != Some(b'\\') {
                return Err(Fault::new(start..end, "this string does not end on its line"));
            }
            string.push(escape(&mut self.rest).map_err(|EmptyError| {
                Fault::new(end..end + 1, "unknown escape")
                    .help(r#"the escapes are \n \r \t \0 \\ \" \' and \u{e9}"#)
            })?);
        }
    }

    /// Items with commas, up to and including `close`.
    pub fn items(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Parse<()>) -> Parse<()> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(b',') && self.peek() != Some(close) {
                return Err(self.unexpected(&format!("`,` or `{}`", close as char)));
            }
        }
        Ok(())
    }

    /// Passes a comment and the end of the line, if nothing else is left on it.
    #[inline]
    pub fn eat_line_end(&mut self) -> bool {
        if self.peek() == Some(b'/') {
            self.skip((&b"//"[..], take_till(0.., is_line_end)));
        }
        self.eat(b'\n') || self.eat(b'\r') || self.rest.is_empty()
    }

    pub fn end_of_text(&mut self) -> Parse<()> {
        while self.peek().is_some() {
            if !self.eat_line_end() {
                return Err(self.unexpected("nothing more"));
            }
        }
        Ok(())
    }

    /// The fault of finding the next token where `wanted` should be.
    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Fault {
        let (start, mut ahead) = (self.offset(), *self);
        ahead.skip(b'%');
        ahead.skip_word();
        let token = &self.text[start..ahead.offset()];
        let (found, len) = match self.text[start..].chars().next() {
            None | Some('\n' | '\r') => ("the end of the line".into(), 0),
            _ if !token.is_empty() => (format!("`{token:.40}`"), token.len()),
            Some(mark) if mark.is_ascii_graphic() => (format!("`{mark}`"), 1),
            Some(' ') => ("a space".into(), 1),
            Some(other) => (format!("the character U+{:04X}", other as u32), other.len_utf8()),
        };
        let fault = Fault::new(start..start + len, format!("expected {wanted}, found {found}"));
        match self.peek() {
            Some(b'#' | b';') => fault.help("a comment starts with `//`"),
            _ => fault,
        }
    }
}

fn escape(input: &mut &[u8]) -> Result<char, EmptyError> {
    let code = take_while(1..=6, AsChar::is_hex_digit).verify_map(|digits| {
        char::from_u32(u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?)
    });
    let escaped = alt((
        b'n'.value('\n'),
        b'r'.value('\r'),
        b't'.value('\t'),
        b'0'.value('\0'),
        one_of([b'\\', b'"', b'\'']).map(char::from),
        delimited(&b"u{"[..], code, b'}'),
    ));
    preceded(b'\\', escaped).parse_next(input)
}
