//! Statements and definitions.

use super::{Action, Converter, Definition, Expression, Form, Located, Parameter, Statement, field, parts};
use crate::operator::Operator;
use std::rc::Rc;
use terrace_ir::{Name, recurse};
use tree_sitter::Node;

impl Converter<'_> {
    pub(super) fn suite(&self, node: Node) -> Vec<Statement> {
        let statement = |each| Located { loc: self.loc(each), is: recurse(|| self.action(each)) };
        parts(node).into_iter().map(statement).collect()
    }

    fn body(&self, node: Node) -> Vec<Statement> {
        self.suite(field(node, "body"))
    }

    fn whole(&self, node: Node) -> Expression {
        self.expression(node, 0)
    }

    fn optional(&self, node: Node, name: &str) -> Option<Expression> {
        node.child_by_field_name(name).map(|child| self.whole(child))
    }

    fn action(&self, node: Node) -> Action {
        let has_else = node.child_by_field_name("alternative").is_some();
        match (node.kind(), &parts(node)[..]) {
            ("pass_statement" | "future_import_statement", _) => Action::Pass,
            ("expression_statement", &[only]) => self.simple(only),
            ("for_statement" | "while_statement", _) if has_else => {
                self.other(node, "`else` after a loop".into())
            }
            ("for_statement", _) => Action::For {
                target: self.whole(field(node, "left")),
                over: self.whole(field(node, "right")),
                body: self.body(node),
            },
            ("while_statement", _) => Action::While(self.whole(field(node, "condition")), self.body(node)),
            ("if_statement", _) => self.branches(node),
            ("with_statement", &[clause, _]) => {
                let items = parts(clause).into_iter().map(|item| self.with_item(field(item, "value")));
                Action::With(items.collect(), self.body(node))
            }
            ("assert_statement", &[test, ref message @ ..]) => {
                Action::Assert(self.whole(test), message.first().map(|&message| self.whole(message)))
            }
            ("return_statement", value) => Action::Return(value.first().map(|&value| self.whole(value))),
            ("function_definition" | "class_definition", _) => self.definition(node, &[]),
            ("decorated_definition", &[ref decorators @ .., defined]) => self.definition(defined, decorators),
            ("import_statement" | "import_from_statement", _) => self.import(node),
            _ => self.other(node, self.kind(node)),
        }
    }

    fn simple(&self, node: Node) -> Action {
        if !node.kind().ends_with("assignment") {
            return Action::Evaluate(self.whole(node));
        }
        if node.child_by_field_name("right").is_some_and(|right| right.kind().ends_with("assignment")) {
            return self.other(node, "a chain of assignments".into());
        }
        let (target, mut value) = (self.whole(field(node, "left")), self.optional(node, "right"));
        if let Some(symbol) = node.child_by_field_name("operator") {
            let form = match Operator::of_symbol(symbol.kind().trim_end_matches('=')).zip(value) {
                Some((operator, value)) => Form::Binary(operator, target.clone(), value),
                None => Form::Other(self.kind(symbol)),
            };
            value = Some(Rc::new(Located { loc: self.loc(node), is: form }));
        }
        Action::Assign { target, annotation: self.optional(node, "type"), value }
    }

    fn branches(&self, node: Node) -> Action {
        let branch = |node| (self.whole(field(node, "condition")), self.suite(field(node, "consequence")));
        let (mut branches, mut otherwise) = (vec![branch(node)], Vec::new());
        for clause in node.children_by_field_name("alternative", &mut node.walk()) {
            if clause.kind() == "elif_clause" {
                branches.push(branch(clause));
            } else {
                otherwise = self.body(clause);
            }
        }
        Action::If(branches, otherwise)
    }

    fn with_item(&self, node: Node) -> (Expression, Option<Expression>) {
        match (node.kind(), &parts(node)[..]) {
            ("as_pattern", &[value, target]) => (self.whole(value), Some(self.whole(target))),
            ("parenthesized_expression", &[inner]) => self.with_item(inner),
            _ => (self.whole(node), None),
        }
    }

    fn definition(&self, node: Node, decorators: &[Node]) -> Action {
        let (name, generics) = (field(node, "name"), node.child_by_field_name("type_parameters"));
        let first_word = |each| self.text(each).split([':', ' ', '=']).next().map(Name::from);
        let definition = Rc::new(Definition {
            name: self.text(name).into(),
            loc: self.loc(name),
            decorators: decorators
                .iter()
                .flat_map(|&each| parts(each))
                .map(|each| self.whole(each))
                .collect(),
            type_parameters: generics.into_iter().flat_map(parts).filter_map(first_word).collect(),
            parameters: self.parameters(node, 0),
            returns: self.optional(node, "return_type"),
            body: self.body(node),
        });
        if node.kind() == "class_definition" {
            Action::Class(definition)
        } else {
            Action::Function(definition)
        }
    }

    pub(super) fn parameters(&self, definition: Node, depth: usize) -> Vec<Parameter> {
        let parameter = |node: Node| {
            let name =
                if node.kind().ends_with("parameter") { node.named_child(0).unwrap_or(node) } else { node };
            let part = |name| node.child_by_field_name(name).map(|child| self.expression(child, depth));
            Parameter {
                name: self.text(name).trim_start_matches('*').into(),
                loc: self.loc(name),
                is_starred: name.kind() != "identifier",
                annotation: part("type"),
                default: part("value"),
            }
        };
        let all = definition.child_by_field_name("parameters").into_iter().flat_map(parts);
        all.filter(|node| !node.kind().ends_with("separator")).map(parameter).collect()
    }

    fn import(&self, node: Node) -> Action {
        let module = node.child_by_field_name("module_name").map(|module| self.text(module));
        let binding = |each: Node| {
            let path = self.text(each.child_by_field_name("name").unwrap_or(each));
            let alias = each.child_by_field_name("alias").map(|alias| self.text(alias));
            let package = path.split('.').next().unwrap_or(path);
            match (module, alias) {
                (Some(module), _) => (alias.unwrap_or(path).into(), format!("{module}.{path}").into()),
                (None, Some(alias)) => (alias.into(), path.into()),
                (None, None) => (package.into(), package.into()),
            }
        };
        Action::Import(node.children_by_field_name("name", &mut node.walk()).map(binding).collect())
    }

    /// A statement that is no TVMScript. Any name in it, outside its bodies, may be one that it binds.
    fn other(&self, node: Node, what: String) -> Action {
        let (mut names, mut body, mut pending) = (Vec::new(), Vec::new(), vec![node]);
        while let Some(next) = pending.pop() {
            match next.kind() {
                "block" => body.extend(self.suite(next)),
                "identifier" => names.push(self.text(next).into()),
                "call" | "attribute" => {}
                _ => pending.extend(parts(next).into_iter().rev()),
            }
        }
        Action::Other(what, names, body)
    }
}
