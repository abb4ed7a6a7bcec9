//! From text to a tape of tokens, cut into statements whose shape the grammar has checked.

mod brackets;
mod lexer;
mod statements;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/syntax/grammar.rs"
);

use std::ops::Range;

use lalrpop_util::ParseError;

pub(crate) use brackets::{Braces, Imbalance};
pub(crate) use lexer::tokenize;
pub(crate) use statements::Statements;
pub(crate) use token::{Kind, Token};

/// An op, a block label, or a definition at the top of a file.
pub(crate) struct Statement {
    pub form: Form,
    /// Its place on the tape.
    pub tokens: Range<u32>,
}

impl Statement {
    /// Its tokens, of which there is at least one.
    pub(crate) fn on<'t>(&self, tape: &'t [Token]) -> &'t [Token] {
        &tape[self.tokens.start as usize..self.tokens.end as usize]
    }
}

/// The shape of a statement.
pub(crate) enum Form {
    Op,
    Label,
    AttributeAlias,
    TypeAlias,
    Metadata,
    Malformed(Box<Unexpected>),
}

/// Where a statement left the grammar.
pub(crate) struct Unexpected {
    /// An index into the tape, which is the statement's end if it stops too early.
    pub at: u32,
    /// What could have come there, in the user's words.
    pub expected: String,
}

impl Unexpected {
    fn new(error: ParseError<u32, Kind, &'static str>) -> Box<Unexpected> {
        let ParseError::UnrecognizedToken { token: (at, ..), expected } = error else {
            unreachable!("every terminal is known to the grammar and every statement has an `End`")
        };
        Box::new(Unexpected { at, expected: describe_terminals(&expected) })
    }
}

fn describe_terminals(terminals: &[String]) -> String {
    let allows = |name: &str| terminals.iter().any(|terminal| terminal == name);
    let in_custom_op = allows("ATOMS") || allows("\"[\"") && !allows("WORD") && !allows("\":\"");
    let mut words: Vec<String> = Vec::new();
    // Each phrase stands for all the terminals that can start it.
    let covered: &[&str] = if allows("METADATA") {
        return "an op".to_string();
    } else if allows("OP_NAME") {
        return "the name of an op".to_string();
    } else if in_custom_op {
        &["ATOMS", "(", "[", "{"]
    } else if allows("SYMBOL") && allows("WORD") {
        words.push("an attribute".to_string());
        &[
            "WORD", "BANG", "HASH", "SYMBOL", "STRING", "INTEGER", "FLOAT", "REGION", "LOCATION", "(", "[",
            "{", "-",
        ]
    } else if allows("BANG") && !allows("WORD") {
        return "a function type such as `(i32) -> i32`".to_string();
    } else if allows("BANG") {
        words.push("a type".to_string());
        &["WORD", "BANG", "("]
    } else if allows("WORD") {
        return "the name of an attribute".to_string();
    } else if allows("\"{\"") {
        &["REGION"]
    } else {
        &["PARAMETERS", "LOCATION"]
    };
    for terminal in terminals.iter().map(|terminal| terminal.trim_matches('"')) {
        words.push(match terminal {
            _ if covered.contains(&terminal) => continue,
            "VALUE" => "a value such as `%x`".to_string(),
            "LABEL" => "a block such as `^bb1`".to_string(),
            "SYMBOL" => "a symbol such as `@f`".to_string(),
            "INTEGER" => "an integer".to_string(),
            "FLOAT" => "a float".to_string(),
            "REGION" => "a region".to_string(),
            "END" => "the end of the statement".to_string(),
            punctuation => format!("`{punctuation}`"),
        });
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
