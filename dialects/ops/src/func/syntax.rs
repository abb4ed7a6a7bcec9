//! The custom form of `func.func`.

use super::Func;
use terrace::syntax::{CustomSyntax, Next, OpParser, Parameter, delimited};
use terrace::{Attr, Dict, OpState, Printer, Result, Symbol, Type, TypedOp, VISIBILITY, ensure};

pub(super) const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

fn type_with_attrs(parser: &mut (impl OpParser + ?Sized)) -> Result<(Type, Dict)> {
    let ty = parser.ty()?;
    Ok((ty, if parser.peek() == Next::Dictionary { parser.dictionary()? } else { Dict::default() }))
}

fn unzip(entries: Vec<(Type, Dict)>) -> (Vec<Type>, Option<Attr>) {
    let (types, attrs): (_, Vec<Dict>) = entries.into_iter().unzip();
    (types, attrs.iter().any(|attrs| !attrs.is_empty()).then(|| attrs.to_attr()))
}

impl CustomSyntax for Func {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let visibility = VISIBILITIES.into_iter().find(|word| parser.eat(word));
        let (loc, name) = (parser.loc(), parser.symbol()?);
        let mut arguments = Vec::new();
        let inputs = delimited(parser, ["(", ")"], |parser| {
            if parser.peek() != Next::Value {
                return type_with_attrs(parser);
            }
            let mut argument = parser.argument(Type::none())?;
            parser.expect(":")?;
            let input = type_with_attrs(parser)?;
            (argument.ty, argument.loc) = (input.0, parser.optional_location()?.unwrap_or(argument.loc));
            arguments.push(argument);
            Ok(input)
        })?;
        let results = match parser.eat("->") {
            true if parser.peek() == Next::Punctuation("(") => {
                delimited(parser, ["(", ")"], type_with_attrs)?
            }
            true => vec![(parser.ty()?, Dict::default())],
            false => Vec::new(),
        };
        let extra = if parser.eat("attributes") {
            Func::op_name().parse_dictionary(parser, &["no_inline"])?
        } else {
            Dict::default()
        };
        let body = if parser.peek() == Next::End {
            parser.ir().new_region([])
        } else {
            ensure!(
                arguments.len() == inputs.len(),
                loc,
                "expected a name, as in `%x: f32`, for each parameter"
            );
            parser.region(&arguments)?
        };
        let ((inputs, arg_attrs), (results, res_attrs)) = (unzip(inputs), unzip(results));
        let mut state = Func::state(parser.ir(), name, Type::function(inputs, results), body);
        state.attrs = state.attrs.entries().iter().chain(extra.entries()).copied().collect();
        state.attrs = state.attrs.with(VISIBILITY, visibility.map(Attr::string));
        state.attrs = state.attrs.with("arg_attrs", arg_attrs).with("res_attrs", res_attrs);
        Ok(state)
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let ir = printer.ir();
        let with_attrs = |printer: &mut Printer<'_>, ty: Type, attrs: Option<&Dict>| {
            printer.ty(ty);
            if let Some(attrs) = attrs.filter(|attrs| !attrs.is_empty()) {
                printer.text(" ").parameter(attrs);
            }
        };
        if let Some(visibility) = self.sym_visibility(ir) {
            printer.text(" ").text(&visibility);
        }
        let [arg_attrs, res_attrs] = [self.arg_attrs(ir), self.res_attrs(ir)].map(Option::unwrap_or_default);
        printer.text(" ").parameter(&Symbol(self.sym_name(ir))).text("(");
        printer.list(self.input_types(ir).iter().enumerate(), |printer, (position, &ty)| {
            let parameter = self.parameters(ir).get(position);
            if let Some(&parameter) = parameter {
                printer.value(parameter).text(": ");
            }
            with_attrs(printer, ty, arg_attrs.get(position));
            match parameter {
                Some(&parameter) => printer.location(ir.value_loc(parameter)),
                None => printer,
            }
        });
        printer.text(")");
        match self.result_types(ir) {
            [] => {}
            &[only] if only.signature().is_none() && res_attrs.iter().all(|attrs| attrs.is_empty()) => {
                printer.text(" -> ").ty(only);
            }
            results => {
                printer.text(" -> (").list(results.iter().enumerate(), |printer, (position, &ty)| {
                    with_attrs(printer, ty, res_attrs.get(position));
                    printer
                });
                printer.text(")");
            }
        }
        printer.dictionary(self.op(), " attributes ", &["no_inline"]);
        if self.entry(ir).is_some() {
            printer.text(" ").region(self.body(ir));
        }
    }
}
