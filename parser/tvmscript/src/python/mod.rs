//! Python's syntax, as far as TVMScript uses it. The rest is kept only by its name and place, so that
//! it is refused inside a `prim_func` and costs nothing outside.

mod expressions;
mod lines;
mod statements;

use crate::operator::Operator;
use std::rc::Rc;
use terrace_ir::{Loc, Name, Result, Source, bail, error, recurse};
use tree_sitter::{Node, Parser, Tree};

pub(crate) type Expression = Rc<Located<Form>>;
pub(crate) type Statement = Located<Action>;

pub(crate) struct Located<T> {
    pub loc: Loc,
    pub is: T,
}

pub(crate) enum Form {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(Name),
    Name(Name),
    Attribute(Expression, Name),
    Call(Expression, Vec<(Option<Name>, Expression)>),
    Subscript(Expression, Expression),
    Slice([Option<Expression>; 3]),
    /// A list or a tuple.
    List(Vec<Expression>),
    Dict(Vec<(Expression, Expression)>),
    Starred(Expression),
    Negative(Expression),
    Not(Expression),
    Inverted(Expression),
    Binary(Operator, Expression, Expression),
    Conditional {
        test: Expression,
        then: Expression,
        otherwise: Expression,
    },
    Lambda(Rc<Definition>),
    Other(String),
}

pub(crate) enum Action {
    Pass,
    Evaluate(Expression),
    Assign {
        target: Expression,
        annotation: Option<Expression>,
        value: Option<Expression>,
    },
    For {
        target: Expression,
        over: Expression,
        body: Vec<Statement>,
    },
    While(Expression, Vec<Statement>),
    /// Each test with its body, then the body of `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    With(Vec<(Expression, Option<Expression>)>, Vec<Statement>),
    Assert(Expression, Option<Expression>),
    Return(Option<Expression>),
    Function(Rc<Definition>),
    Class(Rc<Definition>),
    /// Each new name with the dotted path that it stands for.
    Import(Vec<(Name, Name)>),
    /// What it is, the names that it may bind, and the statements that it holds.
    Other(String, Vec<Name>, Vec<Statement>),
}

/// A function, a class or a lambda.
pub(crate) struct Definition {
    pub name: Name,
    pub loc: Loc,
    pub decorators: Vec<Expression>,
    pub type_parameters: Vec<Name>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Expression>,
    pub body: Vec<Statement>,
}

pub(crate) struct Parameter {
    pub name: Name,
    pub loc: Loc,
    pub is_starred: bool,
    pub annotation: Option<Expression>,
    pub default: Option<Expression>,
}

impl Located<Form> {
    /// The last word of a name, an attribute, or a call of either.
    pub(crate) fn last_word(&self) -> Option<&'static str> {
        let named = if let Form::Call(callee, _) = &self.is { callee } else { self };
        match named.is {
            Form::Name(word) | Form::Attribute(_, word) => Some(word.as_str()),
            _ => None,
        }
    }

    /// The names that assigning to it binds.
    pub(crate) fn bound_names(&self, into: &mut Vec<Name>) {
        match &self.is {
            Form::Name(name) => into.push(*name),
            Form::Starred(inner) => recurse(|| inner.bound_names(into)),
            Form::List(parts) => parts.iter().for_each(|part| recurse(|| part.bound_names(into))),
            _ => {}
        }
    }
}

impl Action {
    /// The statements directly inside it, other than those of a function or a class.
    pub(crate) fn inner(&self) -> Vec<&Statement> {
        match self {
            Action::For { body, .. }
            | Action::While(_, body)
            | Action::With(_, body)
            | Action::Other(.., body) => body.iter().collect(),
            Action::If(branches, otherwise) => {
                branches.iter().flat_map(|(_, body)| body).chain(otherwise).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The statements of a file.
pub(crate) fn parse(source: Source) -> Result<Vec<Statement>> {
    let text = source.text();
    let place = |range| Loc::new(source, range);
    let converter = Converter { text: &text, place: &place };
    Ok(converter.suite(converter.tree()?.root_node()))
}

/// The expression that a string holds, such as the size `"n + 1"`. All its parts are at `loc`.
pub(crate) fn parse_quoted(text: &str, loc: Loc) -> Result<Expression> {
    let converter = Converter { text, place: &|_| loc };
    match converter.tree().map(|tree| converter.suite(tree.root_node())).as_deref() {
        Ok([Located { is: Action::Evaluate(expression), .. }]) => Ok(expression.clone()),
        _ => bail!(loc, "expected an expression in this string, found {text:?}"),
    }
}

/// Makes our tree from tree-sitter's.
struct Converter<'a> {
    text: &'a str,
    place: &'a dyn Fn(std::ops::Range<usize>) -> Loc,
}

impl<'a> Converter<'a> {
    fn tree(&self) -> Result<Tree> {
        let lines = lines::logical_lines(self.text)
            .map_err(|(range, message)| error!((self.place)(range), "{message}"))?;
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).expect("the grammar suits the parser");
        let tree = parser.parse(lines, None).expect("nothing cancels the parser");
        if !tree.root_node().has_error() {
            return Ok(tree);
        }
        let mut node = tree.root_node();
        while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
            node = inner;
        }
        if node.is_missing() {
            bail!(self.loc(node), "this is not valid Python: expected {} here", self.kind(node));
        }
        // The statements that an error has swallowed are whole, so the fault lies after them.
        let is_whole =
            |child: &Node| ["_statement", "_definition"].iter().any(|end| child.kind().ends_with(end));
        let after_whole = node.children(&mut node.walk()).skip_while(is_whole).last();
        let spans_lines = node.start_position().row != node.end_position().row;
        bail!(self.loc(after_whole.filter(|_| spans_lines).unwrap_or(node)), "this is not valid Python")
    }

    fn loc(&self, node: Node) -> Loc {
        (self.place)(node.byte_range())
    }

    fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// What a node is, in words.
    fn kind(&self, node: Node) -> String {
        if !node.is_named() {
            return format!("`{}`", node.kind());
        }
        match node.kind().strip_suffix("_statement") {
            Some(keyword) => format!("`{keyword}`"),
            None if node.kind().starts_with(['a', 'e', 'i']) => {
                format!("an {}", node.kind().replace('_', " "))
            }
            None => format!("a {}", node.kind().replace('_', " ")),
        }
    }
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// A field that the grammar requires.
fn field<'t>(node: Node<'t>, name: &str) -> Node<'t> {
    node.child_by_field_name(name).expect("the tree has no errors")
}
