//! The reference of the ops, types, attributes and passes that a tool links, in Markdown.

use itertools::Itertools;
use terrace_ir::__private::Known;
use terrace_ir::{
    Arity, Field, FieldKind, IndexShape, OpDef, OpName, ParametricDef, Presence, Sigil, Syntax, TypeRule,
};
use terrace_rewrite::{Anchor, Pass};

pub(super) fn markdown(program: &str) -> String {
    let declared = [Sigil::Type, Sigil::Attr].into_iter().flat_map(|sigil| {
        ParametricDef::all(sigil).sorted_by_key(|def| def.name).map(|def| (def.name, parametric(def)))
    });
    let ops = OpName::all().into_iter().filter_map(OpName::def).map(|def| (def.name, op(def)));
    let dialects =
        declared.chain(ops).into_group_map_by(|(name, _)| name.split('.').next().unwrap_or_default());
    let dialects = dialects.into_iter().sorted_by_key(|&(dialect, _)| dialect).collect_vec();
    let links = dialects.iter().map(|(dialect, _)| format!("[{dialect}](#{dialect})")).join(", ");
    let sections = dialects.iter().map(|(dialect, entries)| {
        format!("## {dialect}\n\n{}", entries.iter().map(|(_, text)| text).format(""))
    });
    let text = format!(
        "# Reference\n\n`{program} --print-reference` writes this page from the declarations.\n\n\
         Dialects: {links}. [Passes](#passes) come last.\n\n{}## Passes\n\n{}",
        sections.format(""),
        Pass::all().into_iter().map(pass).format(""),
    );
    format!("{}\n", text.trim_end())
}

fn op(def: &OpDef) -> String {
    let syntax = match def.syntax {
        Syntax::Format(format, _) => format!("Syntax: `{}`.", format!("{} {format}", def.name).trim_end()),
        Syntax::Custom(..) => "Syntax: its own.".into(),
        Syntax::Generic => "Syntax: the generic form.".into(),
    };
    let traits = def.traits.iter_names().map(|(name, _)| name.to_lowercase()).join(", ");
    let traits = if traits.is_empty() { traits } else { format!(" Traits: {traits}.") };
    let fields = def
        .fields
        .iter()
        .map(|field| [format!("`{}`", field.name), holds(field, def.fields.len()), field.doc.into()]);
    let fields = table(["Field", "Holds", "Meaning"], fields);
    format!("### `{}`\n\n{}{syntax}{traits}\n\n{fields}", def.name, prose(def.doc))
}

/// What one of an op's `fields` holds.
fn holds(field: &Field, fields: usize) -> String {
    let counted = |arity: Arity, noun: &str| match arity {
        Arity::One => noun.to_owned(),
        Arity::Optional => format!("optional {noun}"),
        Arity::Many => format!("{noun}s"),
    };
    let typed = |what: String, rule: &TypeRule| match (rule, field.same_type_as) {
        (TypeRule::Is(constraint), _) => format!("{what}: {}", constraint.description),
        (TypeRule::Derived(_), Some(other)) => format!("{what}: the type of `{other}`"),
        (TypeRule::Derived(derive), None) => {
            match derive(&Known { types: &vec![None; fields], attrs: Default::default() }) {
                Some(fixed) => format!("{what}: `{fixed}`"),
                None => format!("{what}: a type that the other fields decide"),
            }
        }
    };
    match &field.kind {
        FieldKind::Operand(arity, rule) => typed(counted(*arity, "operand"), rule),
        FieldKind::Result(arity, rule) => typed(counted(*arity, "result"), rule),
        FieldKind::Attr(_, Presence::Flag) => "flag".into(),
        FieldKind::Attr(codec, Presence::Required) => format!("attribute: {}", codec.description()),
        FieldKind::Attr(codec, Presence::Optional) => format!("optional attribute: {}", codec.description()),
        FieldKind::Attr(codec, Presence::Default(value)) => {
            format!("attribute: {}; by default `{}`", codec.description(), codec.text(value()))
        }
        FieldKind::Index(IndexShape::One) => "index expression".into(),
        FieldKind::Index(IndexShape::List) => "index expressions".into(),
        FieldKind::Index(IndexShape::Guard) => "conditions on indices".into(),
        FieldKind::Region(Arity::Many) => "region".into(),
        FieldKind::Region(arity) => counted(*arity, "block"),
        FieldKind::Successor(arity) => counted(*arity, "successor"),
    }
}

fn parametric(def: &ParametricDef) -> String {
    let parameters = def.parameters.iter().map(|parameter| {
        let default =
            parameter.default.map(|value| format!("; by default `{}`", parameter.codec.text(value())));
        let holds = parameter.codec.description() + &default.unwrap_or_default();
        [format!("`{}`", parameter.name), holds, parameter.doc.into()]
    });
    let sigil = if def.sigil == Sigil::Type { '!' } else { '#' };
    let parameters = table(["Parameter", "Holds", "Meaning"], parameters);
    format!("### `{sigil}{}`\n\n{}{parameters}", def.name, prose(def.doc))
}

fn pass(pass: &Pass) -> String {
    let anchor = match pass.anchor {
        Anchor::Module => "the module",
        Anchor::Function => "each function",
        Anchor::Any => "each isolated op",
    };
    let options = pass
        .options
        .iter()
        .map(|option| [format!("`{}`", option.name), format!("`{}`", option.default), option.doc.into()]);
    let options = table(["Option", "Default", "Meaning"], options);
    format!("### `--{}`\n\n{}It runs on {anchor}.\n\n{options}", pass.name, prose(pass.doc))
}

/// A doc comment, as paragraphs.
fn prose(doc: &str) -> String {
    let text = doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n");
    if text.is_empty() { text } else { text + "\n\n" }
}

/// Leaves out the columns that are empty, and is empty without rows.
fn table(heads: [&str; 3], rows: impl Iterator<Item = [String; 3]>) -> String {
    let rows = rows.collect_vec();
    let columns = (0..heads.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect_vec();
    if columns.is_empty() {
        return String::new();
    }
    let line = |cells: [&str; 3]| {
        let cells = columns.iter().map(|&at| cells[at].split_whitespace().join(" ").replace('|', "\\|"));
        format!("| {} |\n", cells.format(" | "))
    };
    let body = rows.iter().map(|row| line(row.each_ref().map(String::as_str))).join("");
    format!("{}|{}\n{body}\n", line(heads), "---|".repeat(columns.len()))
}
