//! Expressions and literals.

use super::{Action, Converter, Definition, Expression, Form, Located, field, parts};
use crate::limits::MAX_DEPTH;
use crate::operator::Operator;
use std::rc::Rc;
use terrace_ir::recurse;
use tree_sitter::Node;

impl Converter<'_> {
    pub(super) fn expression(&self, node: Node, depth: usize) -> Expression {
        if depth > MAX_DEPTH {
            return self.at(node, too_deep());
        }
        recurse(|| match (node.kind(), node.named_child(0)) {
            ("parenthesized_expression" | "type" | "as_pattern_target", Some(inner)) => {
                self.expression(inner, depth + 1)
            }
            ("binary_operator", _) if is_and_or_xor(node) => self.ands_and_xors(node, depth + 1),
            _ => self.at(node, self.form(node, depth + 1)),
        })
    }

    fn at(&self, node: Node, form: Form) -> Expression {
        Rc::new(Located { loc: self.loc(node), is: form })
    }

    fn form(&self, node: Node, depth: usize) -> Form {
        let convert = |child| self.expression(child, depth);
        let named = |name| convert(field(node, name));
        let all = |nodes: &[Node]| nodes.iter().map(|&each| self.expression(each, depth)).collect::<Vec<_>>();
        let symbol = || field(node, "operator");
        match (node.kind(), &parts(node)[..]) {
            ("none", _) => Form::None,
            ("true" | "false", _) => Form::Bool(node.kind() == "true"),
            ("integer" | "float", _) => number(self.text(node), node.kind() == "float"),
            ("string", _) => self.string(&[node]),
            ("concatenated_string", pieces) => self.string(pieces),
            ("identifier" | "as_pattern_target", _) => Form::Name(self.text(node).into()),
            ("attribute" | "member_type", &[object, name]) => {
                Form::Attribute(convert(object), self.text(name).into())
            }
            ("call", &[callee, arguments]) if arguments.kind() == "argument_list" => {
                let argument = |each| match Node::kind(&each) {
                    "keyword_argument" => {
                        (Some(self.text(field(each, "name")).into()), convert(field(each, "value")))
                    }
                    _ => (None, convert(each)),
                };
                Form::Call(convert(callee), parts(arguments).into_iter().map(argument).collect())
            }
            ("call", &[_, generator]) => Form::Other(self.kind(generator)),
            ("subscript", &[object, index]) => Form::Subscript(convert(object), convert(index)),
            ("subscript", &[object, ref indices @ ..]) => {
                Form::Subscript(convert(object), self.at(node, Form::List(all(indices))))
            }
            ("generic_type", &[object, indices]) => {
                Form::Subscript(convert(object), self.at(indices, Form::List(all(&parts(indices)))))
            }
            ("slice", _) => {
                let (mut bounds, mut position) = ([None, None, None], 0);
                for child in node.children(&mut node.walk()) {
                    if child.kind() == ":" { position += 1 } else { bounds[position] = Some(convert(child)) }
                }
                Form::Slice(bounds)
            }
            // `(a) = 1` assigns to `a`.
            ("tuple_pattern", &[only]) if node.child_count() == 3 && only.kind() == "identifier" => {
                self.form(only, depth)
            }
            (
                "list" | "tuple" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern",
                items,
            ) => Form::List(all(items)),
            ("dictionary", pairs) if pairs.iter().all(|pair| pair.kind() == "pair") => Form::Dict(
                pairs
                    .iter()
                    .map(|&pair| (convert(field(pair, "key")), convert(field(pair, "value"))))
                    .collect(),
            ),
            ("list_splat" | "list_splat_pattern", &[inner]) => Form::Starred(convert(inner)),
            ("not_operator", _) => Form::Not(named("argument")),
            ("unary_operator", _) => match symbol().kind() {
                "-" => Form::Negative(named("argument")),
                "~" => Form::Inverted(named("argument")),
                _ => Form::Binary(Operator::Mul, self.at(node, Form::Int(1)), named("argument")),
            },
            ("binary_operator" | "boolean_operator", _) => {
                self.binary(symbol(), named("left"), named("right"))
            }
            ("comparison_operator", operands) if depth + operands.len() > MAX_DEPTH => too_deep(),
            ("comparison_operator", operands) => {
                let (operands, mut cursor) = (all(operands), node.walk());
                let symbols = node.children_by_field_name("operators", &mut cursor);
                let tests = symbols
                    .zip(operands.windows(2))
                    .map(|(symbol, pair)| self.binary(symbol, pair[0].clone(), pair[1].clone()));
                let both = |a, b| Form::Binary(Operator::And, self.at(node, a), self.at(node, b));
                tests.reduce(both).expect("a comparison has an operator")
            }
            ("conditional_expression", &[then, test, otherwise]) => {
                Form::Conditional { test: convert(test), then: convert(then), otherwise: convert(otherwise) }
            }
            ("lambda", _) => Form::Lambda(Rc::new(Definition {
                name: "lambda".into(),
                loc: self.loc(node),
                decorators: Vec::new(),
                type_parameters: Vec::new(),
                parameters: self.parameters(node, depth),
                returns: None,
                body: vec![Located { loc: self.loc(node), is: Action::Return(Some(named("body"))) }],
            })),
            _ => Form::Other(self.kind(node)),
        }
    }

    fn binary(&self, symbol: Node, left: Expression, right: Expression) -> Form {
        match Operator::of_symbol(symbol.kind()) {
            Some(operator) => Form::Binary(operator, left, right),
            None => Form::Other(self.kind(symbol)),
        }
    }

    /// The grammar binds `^` tighter than `&`, and Python does the reverse, so a run of them is regrouped.
    fn ands_and_xors(&self, node: Node, depth: usize) -> Expression {
        let (mut pending, mut groups) = (vec![node], vec![Vec::new()]);
        while let Some(next) = pending.pop() {
            match next.kind() {
                "&" => {}
                "^" => groups.push(Vec::new()),
                _ if is_and_or_xor(next) => {
                    pending.extend(["right", "operator", "left"].map(|it| field(next, it)))
                }
                _ => groups.last_mut().expect("never empty").push(next),
            }
        }
        let depth = depth + groups.iter().map(Vec::len).sum::<usize>();
        if depth > MAX_DEPTH {
            return self.at(node, too_deep());
        }
        let join = |operator| move |a, b| self.at(node, Form::Binary(operator, a, b));
        let ands = groups.into_iter().filter_map(|group| {
            group.into_iter().map(|operand| self.expression(operand, depth)).reduce(join(Operator::BitAnd))
        });
        ands.reduce(join(Operator::BitXor)).expect("an operator has operands")
    }

    fn string(&self, pieces: &[Node]) -> Form {
        let mut text = String::new();
        for &piece in pieces {
            let inner = parts(piece);
            if inner.iter().any(|part| part.kind() == "interpolation") {
                return Form::Other("an f-string".into());
            }
            for content in inner.into_iter().filter(|part| part.kind() == "string_content") {
                let mut at = content.start_byte();
                for escape in parts(content) {
                    text.extend([&self.text[at..escape.start_byte()], unescaped(self.text(escape))]);
                    at = escape.end_byte();
                }
                text += &self.text[at..content.end_byte()];
            }
        }
        Form::Text(text.into())
    }
}

fn too_deep() -> Form {
    Form::Other(format!("an expression that nests past the limit of {MAX_DEPTH}"))
}

fn is_and_or_xor(node: Node) -> bool {
    node.kind() == "binary_operator" && matches!(field(node, "operator").kind(), "&" | "^")
}

/// Strings are only names and messages here, so an escape by number stays as it is written.
fn unescaped(escape: &str) -> &str {
    match escape {
        "\\n" => "\n",
        "\\t" => "\t",
        "\\\n" | "\\\r\n" => "",
        "\\\\" | "\\'" | "\\\"" | "{{" | "}}" => &escape[1..],
        _ => escape,
    }
}

fn number(text: &str, is_float: bool) -> Form {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| digits.starts_with(prefix));
    let integer = match radix {
        Some((prefix, radix)) => i128::from_str_radix(&digits[prefix.len()..], radix).ok(),
        None => digits.parse().ok().filter(|_| !is_float),
    };
    // An integer past 127 bits can only be meant for a float.
    let form = integer.map(Form::Int).or_else(|| digits.parse().ok().map(Form::Float));
    form.unwrap_or_else(|| Form::Other("a number of this kind".into()))
}
