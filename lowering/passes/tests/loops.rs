//! Random tiled nests compute the same after every step of the pipeline, at every size.

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use terrace_interp::{Coverage, Extents, Interpreter, Reference, Signature, Values};
use terrace_ir::{Body, PrintOptions, print};
use terrace_passes::pipeline;
use terrace_rewrite::{PassManager, Pipeline};
use terrace_target::Target;

/// Writes a function that fills `%out` from the matrices `%a` and `%b`, tile by tile.
struct Writer {
    random: SmallRng,
    ty: &'static str,
    /// The indices that the block's body may use.
    indices: Vec<String>,
    values: usize,
    text: String,
}

impl Writer {
    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among.choose(&mut self.random).unwrap().clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.random_ratio(1, count)
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{line}\n");
    }

    fn fresh(&mut self) -> String {
        self.values += 1;
        format!("%t{}", self.values)
    }

    fn define(&mut self, op: &str) -> String {
        let name = self.fresh();
        self.line(&format!("{name} = {op}"));
        name
    }

    fn by_type(&self, integer: &'static str, float: &'static str) -> &'static str {
        if self.ty.starts_with('i') { integer } else { float }
    }

    fn constant(&mut self) -> String {
        let literal = self.pick(&[0, 1, -2, 3]);
        self.define(&format!("arith.constant {literal}{} : {}", self.by_type("", ".0"), self.ty))
    }

    fn index(&mut self, depth: u32) -> String {
        let (variable, constant) = (self.pick(&self.indices.clone()), self.pick(&[-3, -1, 1, 2, 3, 4]));
        match self.random.random_range(0..if depth == 0 { 5 } else { 12 }) {
            0..3 => variable,
            3 => format!("({variable} + {constant})"),
            4 => format!("({} - {variable})", self.pick(&["n", "m - 1", "7"])),
            5 => format!("({} * {constant})", self.index(depth - 1)),
            6 => format!("({} floordiv {constant})", self.index(depth - 1)),
            7 => format!("({} mod {})", self.index(depth - 1), self.pick(&["4", "3", "n"])),
            8 => format!("{}({}, {})", self.pick(&["min", "max"]), self.index(depth - 1), self.index(0)),
            9 => format!("({variable} * {})", self.pick(&["n", "%vi"])),
            _ => format!("({} + {})", self.index(depth - 1), self.index(0)),
        }
    }

    fn guard(&mut self) -> String {
        let condition = |writer: &mut Writer| {
            let (lhs, relation) = (writer.index(1), writer.pick(&["<", "<", "<=", ">=", ">=", "==", "!="]));
            let other = writer.index(0);
            format!("{lhs} {relation} {}", writer.pick(&["n", "m", "2", "0", &other]))
        };
        let first = condition(self);
        if self.one_in(3) { format!("[{first}, {}]", condition(self)) } else { format!("[{first}]") }
    }

    fn test(&mut self) -> String {
        let compare = |writer: &mut Writer| {
            let (a, b) = (writer.value(0), writer.constant());
            writer.define(&format!(
                "arith.{}, {a}, {b} : {}",
                writer.by_type("cmpi slt", "cmpf olt"),
                writer.ty
            ))
        };
        match self.random.random_range(0..6) {
            0 => compare(self),
            1 => format!("{} {}", compare(self), self.guard()),
            2 => {
                let guard = self.guard();
                self.define(&format!("tir.holds {guard}"))
            }
            _ => self.guard(),
        }
    }

    fn load(&mut self) -> String {
        if self.one_in(3) {
            let element = self.pick(&["%a[%vi, %vj]", "%b[%vj, %vi]", "%a[%vi, n - 1 - %vj]", "%b[0, %vi]"]);
            return self.define(&format!("tir.load {element}"));
        }
        let (buffer, rows, columns) = self.pick(&[("%a", "m", "n"), ("%b", "n", "m")]);
        let (row, column, otherwise) = (self.index(1), self.index(2), self.constant());
        let guard = format!("{row} >= 0, {row} < {rows}, {column} >= 0, {column} < {columns}");
        self.define(&format!("tir.load {buffer}[{row}, {column}] if [{guard}] else {otherwise}"))
    }

    fn add(&mut self, a: &str, b: &str) -> String {
        self.define(&format!("arith.{} {a}, {b} : {}", self.by_type("addi", "addf"), self.ty))
    }

    fn value(&mut self, depth: u32) -> String {
        let ty = self.ty;
        match self.random.random_range(0..if depth == 0 { 4 } else { 10 }) {
            0..3 => self.load(),
            3 => {
                let index = self.index(2);
                let index = self.define(&format!("tir.index {index}"));
                let narrow = self.define(&format!("arith.index_cast {index} : index to i4"));
                self.define(&format!("arith.{} {narrow} : i4 to {ty}", self.by_type("extsi", "sitofp")))
            }
            4..7 => {
                let (a, b) = (self.value(depth - 1), self.value(depth - 1));
                let op = self.pick(&[self.by_type("subi", "subf"), self.by_type("muli", "mulf")]);
                self.define(&format!("arith.{op} {a}, {b} : {ty}"))
            }
            7 => {
                let test = self.test();
                let result = self.define(&format!("tir.if {test} -> ({ty}) {{"));
                for end in ["} else {", "}"] {
                    let value = self.value(depth - 1);
                    self.line(&format!("tir.yield {value}\n{end}"));
                }
                result
            }
            8 => self.looked_up(),
            _ => self.summed(depth - 1),
        }
    }

    /// An element whose column is data.
    fn looked_up(&mut self) -> String {
        let (test, otherwise) = (self.guard(), self.constant());
        let holds = self.define(&format!("tir.holds {test}"));
        let column = self.define(&format!("arith.select {holds}, %vi, %vj : index"));
        self.define(&format!("tir.load %a[%vi, {column}] if [{column} < n] else {otherwise}"))
    }

    /// A sum over an inner loop, in a buffer of its own.
    fn summed(&mut self, depth: u32) -> String {
        let sum = self.define(&format!("tir.alloc : !tir.buffer<[], {}>", self.ty));
        let (start, variable, test) = (self.constant(), self.fresh(), self.one_in(2));
        let (kind, range) = self.pick(&[("", "m"), ("", "3"), ("unroll", "3"), ("unroll", "-1 to 1")]);
        self.line(&format!("tir.store {start}, {sum}[]\ntir.for {kind} {variable} : {range} {{"));
        self.indices.extend([variable.clone(), variable]);
        let test = if test { self.test() } else { "[1 > 0]".into() };
        self.line(&format!("tir.if {test} {{"));
        let (term, old) = (self.value(depth), self.define(&format!("tir.load {sum}[]")));
        let new = self.add(&old, &term);
        self.line(&format!("tir.store {new}, {sum}[]\n}}\n}}"));
        self.indices.truncate(self.indices.len() - 2);
        self.define(&format!("tir.load {sum}[]"))
    }

    /// Opens the loops, and returns their number with the row and the column that they reach.
    fn loops(&mut self, reduces: bool) -> (usize, String, String) {
        let (height, width) = (self.pick(&[1, 2, 4, 6, 8]), self.pick(&[1, 3, 4, 8, 16]));
        let (start, slack) = (self.pick(&[0, 0, 5]), self.pick(&[0, 0, 2]));
        let mut kinds = [self.pick(&["", "unroll", "unroll"]), self.pick(&["vector", "vector", "unroll"])];
        kinds.shuffle(&mut self.random);
        let outer = self.pick(&["", "parallel"]);
        let mut loops = vec![
            format!("{} %ii : {height}", kinds[0]),
            format!("{} %ji : {start} to {}", kinds[1], start + width),
        ];
        let (row, column) = if self.one_in(5) {
            loops.push(format!("{outer} %o : (m * n + {0} - 1) floordiv {0}", height * width));
            let fused = format!("((%o * {height} + %ii) * {width} + %ji - {start})");
            (format!("{fused} floordiv n"), format!("{fused} mod n"))
        } else {
            loops.push(format!("{outer} %io : (m + {height} - 1) floordiv {height} + {slack}"));
            loops.push(format!("%jo : (n + {width} - 1) floordiv {width}"));
            let column = format!("%jo * {width} + %ji - {start}");
            (
                format!("%io * {height} + %ii"),
                self.pick(&[&column, &column, &format!("n - 1 - ({column})")]).clone(),
            )
        };
        loops.reverse();
        if self.one_in(4) {
            loops.shuffle(&mut self.random);
        }
        let reduce_loops = ["%ko : (m + 1) floordiv 3", self.pick(&["%ki : 3", "unroll %ki : 3"])];
        for each in reduce_loops.iter().filter(|_| reduces) {
            loops.insert(self.random.random_range(0..=loops.len()), each.to_string());
        }
        for each in &loops {
            let claims = each.starts_with("vector") || each.starts_with("parallel");
            self.line(&format!("tir.for {each} {} {{", if claims { "assume_independent" } else { "" }));
        }
        (loops.len(), row, column)
    }

    fn function(&mut self) {
        let (ty, reduces) = (self.ty, self.one_in(3));
        let (shape, element) = self.pick(&[("m, n", "%out[%vi, %vj]"), ("n, m", "%out[%vj, %vi]")]);
        self.line(&format!(
            "func.func @f(%a: !tir.buffer<[m, n], {ty}>, %b: !tir.buffer<[n, m], {ty}>, \
             %out: !tir.buffer<[{shape}], {ty}>) {{"
        ));
        let (depth, row, column) = self.loops(reduces);
        let (axis, bound) =
            if reduces { ("reduce [%vk = %ko * 3 + %ki]", ", %ko * 3 + %ki < m - 1") } else { ("", "") };
        let guard = format!("{row} < m, {column} >= 0, {column} < n{bound}");
        self.line(&format!(
            "tir.block \"f\" [%vi = {row}, %vj = {column}] {axis} where [{guard}] assume_independent {{"
        ));
        if reduces {
            self.line("tir.init {");
            let start = self.value(0);
            self.line(&format!("tir.store {start}, {element}\n}}"));
            self.indices.push("%vk".into());
            let (term, old) = (self.value(2), self.define(&format!("tir.load {element}")));
            let new = self.add(&old, &term);
            self.line(&format!("tir.store {new}, {element}"));
        } else {
            let ends = self.pick(&[&[""][..], &[""], &["}"], &["} else {", "}"]]);
            if ends != [""] {
                let test = self.test();
                self.line(&format!("tir.if {test} {{"));
            }
            for end in ends {
                let depth = self.pick(&[0, 1, 2]);
                let value = self.value(depth);
                self.line(&format!("tir.store {value}, {element}\n{end}"));
            }
        }
        self.line(&format!("{}return\n}}", "}\n".repeat(depth + 1)));
    }
}

fn program(seed: u64) -> String {
    let (random, indices) = (SmallRng::seed_from_u64(seed), vec!["%vi".into(), "%vj".into()]);
    let mut writer = Writer { random, ty: "", indices, values: 0, text: String::new() };
    writer.ty = writer.pick(&["i8", "i32", "i64", "f16", "f32"]);
    writer.function();
    writer.text
}

/// Reads a program as the commands do.
fn load(text: &str, case: &str) -> Body {
    let checked = terrace_parser::parse_text("random.mlir", text).and_then(|module| {
        terrace_ir::verify(&module)?;
        terrace_analysis::check(&module).map(|()| module)
    });
    checked.unwrap_or_else(|faults| panic!("{case}: {faults:?}\n{text}"))
}

#[test]
fn every_step_keeps_the_results_of_random_nests() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    let (target, entry): (Target, _) = ("interp:x86-64-v3".parse().unwrap(), "f".into());
    let mut lowered = String::new();
    for seed in 0..cases {
        let mut text = program(seed);
        let mut module = load(&text, &format!("seed {seed}"));
        let signature = Signature::of(&module, entry).unwrap();
        let runs = [(0, 3), (2, 0), (1, 1), (9, 17), (16, 8)].map(|(m, n)| {
            let extents = Extents::from_iter([("m".into(), m), ("n".into(), n)]);
            let inputs = signature.random_arguments(&module, &extents, seed, Values::Exact).unwrap();
            let reference = Reference::new(&module, entry, &inputs, Coverage::All);
            (reference.unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{text}")), inputs)
        });
        for step in pipeline::lower(&target).steps() {
            let case = format!("seed {seed}, after {step}");
            let warnings =
                PassManager::new(Some(&target)).run(&Pipeline::new().then(step.clone()), &mut module);
            assert_eq!(warnings, Ok(Vec::new()), "{case}\n{text}");
            let before = std::mem::replace(&mut text, print(&module, PrintOptions::default()));
            if before == text {
                continue;
            }
            let interpreter = Interpreter::new(&load(&text, &case), entry).unwrap();
            for (reference, inputs) in &runs {
                let mut arguments = inputs.try_clone().unwrap();
                let outcome = interpreter.run(&mut arguments).and_then(|()| reference.compare(&arguments));
                outcome.unwrap_or_else(|fault| {
                    panic!("{case}, {:?}: {fault}\n{before}\n{text}", inputs.extents)
                });
            }
        }
        assert!(!text.contains("for vector") && !text.contains("for unroll") && !text.contains("tir.block"));
        lowered += &text;
    }
    for made in ["tir.vload", "tir.vstore", "tir.gather", "tir.scatter", "tir.shuffle", "tir.pack", " mask "]
    {
        assert!(lowered.contains(made), "no case made {made}");
    }
}
