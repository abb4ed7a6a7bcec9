//! The tokens of the text format.

use logos::Logos;

/// What a token is. The kinds without a pattern are made by [`super::lexer`] and [`super::statements`].
#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub(crate) enum Kind {
    #[regex(r"\n[ \t]*")]
    Newline,

    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*")]
    Word,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*\.[a-zA-Z0-9_$.]*")]
    DottedWord,
    #[regex(r"%([0-9]+|[a-zA-Z$._-][a-zA-Z0-9$._-]*)(#[0-9]+)?")]
    Value,
    #[regex(r"\^([0-9]+|[a-zA-Z$._-][a-zA-Z0-9$._-]*)")]
    Label,
    #[regex(r"#([0-9]+|[a-zA-Z$._-][a-zA-Z0-9$._-]*)")]
    Hash,
    #[regex(r"!([0-9]+|[a-zA-Z$._-][a-zA-Z0-9$._-]*)")]
    Bang,
    #[regex(r"@[a-zA-Z_][a-zA-Z0-9_$.]*")]
    #[regex(r#"@"([^"\\\n]|\\[^\n])*""#)]
    Symbol,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    String,
    #[regex(r#"@?"([^"\\\n]|\\[^\n])*"#)]
    UnclosedString,
    #[regex(r"[0-9]+|0x[0-9a-fA-F]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)")]
    Float,

    /// A word or value with a character outside ASCII, which the lexer has yet to check is a letter.
    #[regex(r"[%a-zA-Z_]?[a-zA-Z0-9_$.]*[^\x00-\x7F]([a-zA-Z0-9_$.]|[^\x00-\x7F])*(#[0-9]+)?")]
    ForeignName,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    /// Opens a dictionary: a brace that opens a region becomes part of a [`Kind::Region`].
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token("=")]
    Equals,
    #[token("->")]
    Arrow,
    #[token("-")]
    Minus,
    /// Punctuation that only custom syntax uses.
    #[regex(r"[+*?|/]|[<>=!]=|\.\.\.")]
    Operator,

    /// `{ ops }`, whose inside is read when the op that owns it asks.
    Region,
    /// `<...>` after the name of a type or attribute, whose inside is read unless its text is known.
    Parameters,
    /// A `<` that would start [`Kind::Parameters`] if it were closed.
    UnclosedParameters,
    /// `loc(...)`
    Location,
    /// `{-# ... #-}`
    Metadata,
    /// A bracket past the limit on nesting, with all that follows it.
    TooDeep,
    /// A character that starts no token.
    Invalid,

    /// The word that names a custom op.
    OpName,
    /// A run of tokens in a custom op that holds no bracket.
    Atoms,
    /// The end of a statement.
    End,
}

impl Kind {
    pub(crate) fn is_word(self) -> bool {
        matches!(self, Kind::Word | Kind::DottedWord)
    }

    pub(crate) fn opens_group(self) -> bool {
        matches!(self, Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace)
    }

    pub(crate) fn closes_group(self) -> bool {
        matches!(self, Kind::CloseParen | Kind::CloseSquare | Kind::CloseBrace)
    }

    /// Whether something has to follow, so that no statement ends here.
    pub(crate) fn is_infix(self) -> bool {
        use Kind::*;
        matches!(self, Comma | Colon | DoubleColon | Equals | Arrow | Minus | Less | Operator)
    }

    pub(crate) fn is_malformed(self) -> bool {
        matches!(self, Kind::Invalid | Kind::UnclosedString | Kind::UnclosedParameters | Kind::TooDeep)
    }
}

/// One entry of the tape. Offsets count from the start of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub(crate) fn text(self, source: &str) -> &str {
        &source[self.start as usize..self.end as usize]
    }

    /// How a message names this token after "found".
    pub(crate) fn describe(self, source: &str) -> String {
        const SHOWN: usize = 40;
        let text = self.text(source);
        match self.kind {
            Kind::Region if text.len() > SHOWN || text.contains('\n') => "a region".to_string(),
            Kind::Invalid => {
                match text.chars().find(|&c| !c.is_ascii_graphic() && !terrace_ir::is_name_letter(c)) {
                    Some(c) => format!("the character U+{:04X}", c as u32),
                    None => format!("`{text}`"),
                }
            }
            _ => {
                let shown: String = text.chars().take_while(|&c| c != '\n').take(SHOWN).collect();
                format!("`{shown}{}`", if shown.len() < text.len() { "..." } else { "" })
            }
        }
    }
}
