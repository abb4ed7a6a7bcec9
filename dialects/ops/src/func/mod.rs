//! The `func` dialect, spelled as upstream spells it.

mod call;
mod extents;
mod outline;
mod syntax;

pub(crate) use call::verify_substituting_call;
pub use call::{Call, callee, reached_symbols};
pub use extents::{EXTENT_ATTR, ExtentBinding, call_extents, extent_bindings};
pub use outline::{Outline, extents_used};

use crate::regions::verify_types;
use terrace::{
    Attr, Block, Body, Dict, Loc, Name, Region, Result, Type, Value, Verify, bail, ensure, interface, op,
};

/// A function. Its parameters bind the extents that it names. One without a body is declared only.
/// It is written `func.func private @f(%x: f32) -> f32 {...}`, where `private` is optional.
#[op("func.func", isolated, symbol, custom_syntax)]
pub struct Func {
    #[attr]
    sym_name: Name,
    #[attr]
    function_type: Type,
    #[attr]
    sym_visibility: Option<Name>,
    #[attr]
    arg_attrs: Option<Vec<Dict>>,
    #[attr]
    res_attrs: Option<Vec<Dict>>,
    /// Keeps `--inline` from inlining it.
    #[attr(flag)]
    no_inline: bool,
    #[region]
    body: Region,
}

impl Func {
    /// The body of a new function whose entry block is empty.
    pub fn create(name: Name, inputs: &[Type], results: &[Type], loc: Loc) -> Body {
        let mut ir = Body::new();
        let entry = ir.new_block(inputs);
        let region = ir.new_region([entry]);
        let state = Func::state(&mut ir, name, Type::function(inputs.to_vec(), results.to_vec()), region);
        ir.create_root(state, loc);
        ir
    }

    /// The function that a body is, if it is one.
    pub fn of(ir: &Body) -> Option<Func> {
        ir.cast(ir.root())
    }

    /// The types of its parameters.
    pub fn input_types(self, ir: &Body) -> &'static [Type] {
        self.function_type(ir).signature().map_or(&[], |(inputs, _)| inputs)
    }

    /// The types of its results.
    pub fn result_types(self, ir: &Body) -> &'static [Type] {
        self.function_type(ir).signature().map_or(&[], |(_, results)| results)
    }

    /// Its first block, unless it is declared only.
    pub fn entry(self, ir: &Body) -> Option<Block> {
        ir.blocks(self.body(ir)).first().copied()
    }

    /// Its parameters; none if it is declared only.
    pub fn parameters(self, ir: &Body) -> &[Value] {
        self.entry(ir).map_or(&[], |entry| ir.arguments(entry))
    }

    /// The attributes of one parameter.
    pub fn parameter_attrs(self, ir: &Body, position: usize) -> Dict {
        self.arg_attrs(ir).and_then(|all| all.get(position).copied()).unwrap_or_default()
    }

    /// Sets or removes an attribute of one parameter.
    pub fn set_parameter_attr(self, ir: &mut Body, position: usize, name: &str, attr: Option<Attr>) {
        let mut all = self.arg_attrs(ir).unwrap_or_default();
        all.resize(self.input_types(ir).len(), Dict::default());
        all[position] = all[position].with(name, attr);
        self.set_arg_attrs(ir, all.iter().any(|attrs| !attrs.is_empty()).then_some(all));
    }

    /// Makes its type follow its entry block, with these results. Parameters keep their
    /// attributes by position.
    pub fn update_type(self, ir: &mut Body, results: &[Type]) {
        let inputs = ir.types(self.parameters(ir));
        let resized =
            |all: Vec<Dict>, len| (0..len).map(|at| all.get(at).copied().unwrap_or_default()).collect();
        self.set_arg_attrs(ir, self.arg_attrs(ir).map(|all| resized(all, inputs.len())));
        self.set_res_attrs(ir, self.res_attrs(ir).filter(|all| all.len() == results.len()));
        self.set_function_type(ir, Type::function(inputs, results.to_vec()));
    }
}

#[interface]
impl Verify for Func {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, ty) = (ir.loc(*self), self.function_type(ir));
        let Some((inputs, results)) = ty.signature() else {
            bail!(loc, "expected a function type, found {ty}")
        };
        for (attrs, types, what) in
            [(self.arg_attrs(ir), inputs, "arg_attrs"), (self.res_attrs(ir), results, "res_attrs")]
        {
            let (expected, found) = (types.len(), attrs.map_or(types.len(), |all| all.len()));
            ensure!(expected == found, loc, "expected {expected} entries in `{what}`, found {found}");
        }
        if let Some(visibility) = self.sym_visibility(ir) {
            let is_known = syntax::VISIBILITIES.contains(&visibility.as_str());
            ensure!(
                is_known,
                loc,
                "expected public, private or nested as the visibility, found {visibility:?}"
            );
        }
        crate::hls::verify_interface(ir, *self)?;
        if self.entry(ir).is_none() {
            ensure!(!ir.is_public(self.op()), loc, "expected `private` on a function without a body");
            return Ok(());
        }
        verify_types(ir, self.op(), "the arguments of the entry block", self.parameters(ir), inputs)?;
        for last in ir.blocks(self.body(ir)).iter().filter_map(|&block| ir.last_op(block)) {
            if let Some(exit) = ir.cast::<Return>(last) {
                let checked = verify_types(ir, last, "the function's results", exit.values(ir), results);
                checked.map_err(|fault| fault.with_note(loc, "the function is declared here"))?;
            } else {
                let (name, is_branch) = (ir.name(last), !ir.successors(last).is_empty());
                let is_ours = matches!(name.dialect(), "te" | "tir") && name.def().is_some();
                ensure!(
                    is_branch || !is_ours,
                    ir.loc(last),
                    "expected `return` to end the function, found `{name}`"
                );
            }
        }
        extents::verify_bound(ir, *self)
    }
}

/// Leaves the function with these results.
#[op("func.return", pure, terminator, format = "attr-dict {$values : type($values)}")]
pub struct Return {
    #[operand]
    values: Vec<Value>,
}

#[interface]
impl Verify for Return {
    fn verify(&self, ir: &Body) -> Result<()> {
        let is_direct = ir.parent(self.op()).is_some_and(|parent| ir.is::<Func>(parent));
        ensure!(is_direct, ir.loc(*self), "expected `return` directly inside a function");
        Ok(())
    }
}

/// Which of its function's parameters a value is.
pub fn position_of_parameter(ir: &Body, value: Value) -> Option<usize> {
    Func::of(ir)?.parameters(ir).iter().position(|&parameter| parameter == value)
}

/// The attributes of a value that is one of its function's parameters.
pub fn attrs_of_parameter(ir: &Body, value: Value) -> Option<Dict> {
    Some(Func::of(ir)?.parameter_attrs(ir, position_of_parameter(ir, value)?))
}
