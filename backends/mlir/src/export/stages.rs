//! `te.compute` as `linalg.generic`, and `te.scan` as loops that carry tensors.

use super::writer::{Theirs, Writer, array_type, segments};
use itertools::Itertools;
use melior::ir::ValueLike;
use terrace_dialects::Shaped;
use terrace_dialects::te::{Compute, Read, Scan};
use terrace_ir::{Atom, Body, Expr, Result, Type, Value};

/// An operand of a generic op, with the results of its map and the type of its elements.
struct Operand<'c> {
    tensor: Theirs<'c>,
    subscripts: String,
    scalar: String,
}

fn dimensions(loops: impl IntoIterator<Item = usize>) -> String {
    loops.into_iter().map(|each| format!("d{each}")).join(", ")
}

/// The results of a map that says what a read does. Upstream takes a loop's extent from an axis
/// that it alone subscripts, and checks other subscripts as if no loop were empty.
fn affine_subscripts(ir: &Body, read: Read, axes: &[Value], extents: &[Expr]) -> Option<String> {
    read.guard(ir).is_empty().then_some(())?;
    let position = |value: Value| axes.iter().position(|&axis| axis == value);
    let subscript = |(index, size): (&Expr, &Expr)| {
        if let Some(each) = index.as_var().and_then(position) {
            return (extents[each] == *size).then(|| format!("d{each}"));
        }
        let term = |(atoms, factor): &(terrace_ir::Monomial, i64)| match atoms[..] {
            [Atom::Var(axis)] if *factor > 0 => Some(format!("d{} * {factor} + ", position(axis)?)),
            _ => None,
        };
        (index.constant_term() >= 0 && !extents.iter().any(|extent| extent.is(0))).then_some(())?;
        Some(format!(
            "{}{}",
            index.terms().iter().map(term).collect::<Option<String>>()?,
            index.constant_term()
        ))
    };
    let shape = Shaped::of(ir.ty(read.tensor(ir)))?.shape;
    Some(read.indices(ir).iter().zip(&shape).map(subscript).collect::<Option<Vec<_>>>()?.join(", "))
}

impl<'c> Writer<'c> {
    fn empty(&mut self, shape: &[Expr], element: Type) -> Theirs<'c> {
        let sizes = self.open_sizes(shape);
        self.value("tensor.empty", &sizes, array_type("tensor", shape, element, ""), &[])
    }

    /// A generic op whose last `outputs` operands are outputs, over `rank` parallel loops and then `reduced` more.
    fn generic(
        &mut self,
        operands: &[Operand<'c>],
        outputs: usize,
        (rank, reduced): (usize, usize),
        body: impl FnOnce(&mut Self, &[Theirs<'c>]) -> Result<Vec<Theirs<'c>>>,
    ) -> Result<Vec<Theirs<'c>>> {
        let (loops, inputs) = (dimensions(0..rank + reduced), operands.len() - outputs);
        let maps =
            operands.iter().map(|it| format!("affine_map<({loops}) -> ({})>", it.subscripts)).join(", ");
        let kind =
            |each| format!("#linalg.iterator_type<{}>", if each < rank { "parallel" } else { "reduction" });
        let attrs = [
            ("indexing_maps", format!("[{maps}]")),
            ("iterator_types", format!("[{}]", (0..rank + reduced).map(kind).join(", "))),
            segments(&[inputs, outputs]),
        ];
        let body =
            self.region(&operands.iter().map(|it| it.scalar.clone()).collect_vec(), "linalg.yield", body)?;
        let tensors = operands.iter().map(|it| it.tensor).collect_vec();
        let results = tensors[inputs..].iter().map(|tensor| tensor.r#type().to_string()).collect_vec();
        Ok(self.add("linalg.generic", &tensors, &results, &attrs, vec![body]))
    }

    fn widen(&mut self, value: Theirs<'c>, wide: Type) -> Theirs<'c> {
        if value.r#type().to_string() == wide.to_string() {
            value
        } else {
            self.value("arith.extf", &[value], wide, &[])
        }
    }

    /// The tensor that a result is computed or accumulated in.
    fn destination(&mut self, stage: Compute, result: usize) -> Result<Operand<'c>> {
        let (ir, shape, ty) = (self.ir, stage.shape(self.ir), stage.accumulator(self.ir, result));
        let mut tensor = self.empty(&shape, ty);
        if stage.is_reduction(ir) {
            let start = match (stage.init(ir).get(result), stage.combiner(ir)) {
                (Some(&given), _) => self.widen(self.get(given), ty),
                (None, combiner) => {
                    self.constant(&combiner.expect("a custom combiner has `init`").start(ty), ty)
                }
            };
            let body =
                self.region(&[ty.to_string(), ty.to_string()], "linalg.yield", |_, both| Ok(vec![both[0]]))?;
            tensor = self.add(
                "linalg.fill",
                &[start, tensor],
                &[tensor.r#type().to_string()],
                &[segments(&[1, 1])],
                vec![body],
            )[0];
        }
        Ok(Operand { tensor, subscripts: dimensions(0..shape.len()), scalar: ty.to_string() })
    }

    pub(super) fn compute(&mut self, stage: Compute) -> Result<Vec<Theirs<'c>>> {
        let (ir, shape, reduced) = (self.ir, stage.shape(self.ir), stage.reduced(self.ir));
        let (axes, extents) = (ir.arguments(stage.body(ir)), [&shape[..], &reduced].concat());
        let (mut reads, mut operands) = (Vec::new(), Vec::new());
        for read in ir.ops(stage.body(ir)).filter_map(|op| ir.cast::<Read>(op)) {
            let Some(subscripts) = affine_subscripts(ir, read, axes, &extents) else { continue };
            let Some(&tensor) = self.values.get(&read.tensor(ir)) else { continue };
            operands.push(Operand { tensor, subscripts, scalar: ir.ty(read.result(ir)).to_string() });
            reads.push(read);
        }
        let is_measured =
            |&each: &usize| reads.iter().any(|read| read.indices(ir).contains(&axes[each].into()));
        let unmeasured = (shape.len()..axes.len()).filter(|each| !is_measured(each)).collect_vec();
        if !unmeasured.is_empty() {
            // As in upstream's pooling ops, an operand that is never read gives the loops their extents.
            let tensor =
                self.empty(&unmeasured.iter().map(|&each| extents[each].clone()).collect_vec(), Type::bool());
            operands.push(Operand { tensor, subscripts: dimensions(unmeasured), scalar: "i1".into() });
        }
        let (inputs, count) = (operands.len(), stage.results(ir).len());
        for result in 0..count {
            operands.push(self.destination(stage, result)?);
        }
        let results = self.generic(&operands, count, (shape.len(), reduced.len()), |this, elements| {
            this.bind(&reads.iter().map(|read| read.result(ir)).collect_vec(), elements);
            for (each, &axis) in axes.iter().enumerate() {
                let index = this.value("linalg.index", &[], "index", &[("dim", each.to_string())]);
                this.bind(&[axis], &[index]);
            }
            let terms = this.ops_but(stage.body(ir), |op| reads.iter().any(|&read| op == read.into()))?;
            this.combine(stage, &elements[inputs..], terms)
        })?;
        results.into_iter().enumerate().map(|(at, sums)| self.round(stage, at, sums)).collect()
    }

    fn combine(
        &mut self,
        stage: Compute,
        so_far: &[Theirs<'c>],
        terms: Vec<Theirs<'c>>,
    ) -> Result<Vec<Theirs<'c>>> {
        let ir = self.ir;
        if let Some(custom) = stage.combine(ir) {
            self.bind(ir.arguments(custom), &[so_far, &terms].concat());
            return self.ops(custom);
        }
        let Some(combiner) = stage.combiner(ir) else { return Ok(terms) };
        let next = |(at, term): (usize, Theirs<'c>)| {
            let ty = stage.accumulator(ir, at);
            let term = match stage.widened_product(ir, at) {
                Some(product) => {
                    let factors =
                        [product.lhs(ir), product.rhs(ir)].map(|factor| self.widen(self.get(factor), ty));
                    self.calculate("arith.mulf", &factors)
                }
                None => self.widen(term, ty),
            };
            self.calculate(combiner.op_name(ty).expect("the stage is verified").as_str(), &[so_far[at], term])
        };
        Ok(terms.into_iter().enumerate().map(next).collect())
    }

    /// Rounds a result that was accumulated in a wider type.
    fn round(&mut self, stage: Compute, result: usize, sums: Theirs<'c>) -> Result<Theirs<'c>> {
        let (ir, shape, wide) = (self.ir, stage.shape(self.ir), stage.accumulator(self.ir, result));
        let narrow = Shaped::scalar_of(ir.ty(stage.results(ir)[result])).expect("it is a tensor");
        if narrow == wide {
            return Ok(sums);
        }
        let operands = [(sums, wide), (self.empty(&shape, narrow), narrow)].map(|(tensor, ty)| Operand {
            tensor,
            subscripts: dimensions(0..shape.len()),
            scalar: ty.to_string(),
        });
        let round = |this: &mut Self, sum: &[Theirs<'c>]| {
            Ok(vec![this.value("arith.truncf", &sum[..1], narrow, &[])])
        };
        Ok(self.generic(&operands, 1, (shape.len(), 0), round)?[0])
    }

    pub(super) fn scan(&mut self, stage: Scan) -> Result<Vec<Theirs<'c>>> {
        let results = self.ir.types(stage.results(self.ir)).into_iter().filter_map(Shaped::of);
        let empty = results.map(|Shaped { shape, element }| self.empty(&shape, element)).collect_vec();
        self.scan_from(stage, 0, &empty)
    }

    /// The loops over the axes from `axis` on.
    fn scan_from(&mut self, stage: Scan, axis: usize, so_far: &[Theirs<'c>]) -> Result<Vec<Theirs<'c>>> {
        let (ir, (axes, earlier)) = (self.ir, stage.arguments(self.ir));
        let types = self.types_of(earlier);
        if axis == axes.len() {
            self.bind(earlier, so_far);
            let (elements, point) = (self.ops(stage.body(ir))?, self.get_all(axes));
            let insert = |(element, &tensor, ty)| {
                self.value("tensor.insert", &[&[element, tensor], &point[..]].concat(), ty, &[])
            };
            return Ok(itertools::izip!(elements, so_far, types).map(insert).collect());
        }
        let bounds = self.indices(&[0.into(), stage.shape(ir).swap_remove(axis), 1.into()]);
        let body =
            self.region(&[vec!["index".into()], types.clone()].concat(), "scf.yield", |this, arguments| {
                this.bind(&axes[axis..=axis], arguments);
                this.scan_from(stage, axis + 1, &arguments[1..])
            })?;
        Ok(self.add("scf.for", &[&bounds, so_far].concat(), &types, &[], vec![body]))
    }
}
