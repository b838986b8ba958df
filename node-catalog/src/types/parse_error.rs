use core::fmt;

/// Text that names no opcode, class, lane or type.
#[derive(Clone, PartialEq, Eq)]
pub struct ParseError {
    wanted: &'static str,
    // Inline, because opcodes parse without an allocator.
    text: [u8; Self::KEPT],
    len: u8,
    shortened: bool,
}

impl ParseError {
    const KEPT: usize = 46;

    pub(crate) fn new(wanted: &'static str, found: &str) -> Self {
        let len = found.floor_char_boundary(Self::KEPT);
        let mut text = [0; Self::KEPT];
        text[..len].copy_from_slice(&found.as_bytes()[..len]);
        Self { wanted, text, len: len as u8, shortened: len < found.len() }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = str::from_utf8(&self.text[..self.len.into()]).unwrap_or_default();
        write!(f, "unknown {} `{text}{}`", self.wanted, if self.shortened { "…" } else { "" })
    }
}

impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for ParseError {}
