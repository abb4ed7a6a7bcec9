use crate::{line, parse};
use terrace_dialects::arith::AddI;
use terrace_ir::{Attr, Body, Result, Severity, bail, ensure};
use terrace_rewrite::{Instrument, Pass, PassContext, PassManager, Pipeline, Step, pass};

pass! {
    /// Labels each function.
    static LABEL = Function("label", label) {
        /// The label.
        "text": String = "plain",
        /// Whether to refuse the function instead.
        "refuse": bool = "false",
    }
}

fn label(function: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let root = function.root();
    context.remark(function.loc(root), "labelling");
    ensure!(!context.option::<bool>("refuse"), function.loc(root), "refused");
    function.set_attr(root, "test.label", Attr::string(&context.option::<String>("text")));
    Ok(())
}

pass! {
    /// Erases sums that are still used.
    static VANDAL = Function("vandal", |function, _| {
        function.all::<AddI>(function.root()).into_iter().for_each(|sum| function.erase(sum));
        Ok(())
    });
}

pass! {
    /// Reports the target.
    static AIM = Module("aim", |module, context| {
        context.warn(module.loc(module.root()), context.target()?.to_string());
        Ok(())
    });
}

/// Functions of two lines each, then a declaration.
fn functions(count: usize) -> Body {
    let function = |at| {
        format!("func.func @f{at}(%x: i32) -> i32 {{ %y = arith.addi %x, %x : i32 \n return %y : i32 }}\n")
    };
    parse(&((0..count).map(function).collect::<String>() + "func.func private @declared()"))
}

#[test]
fn a_pipeline_prints_as_it_parses() {
    let text = r#"builtin.module(aim,func.func(label{text="a b" refuse=true},vandal),builtin.module(any(label),aim))"#;
    assert_eq!(Pipeline::parse(text).unwrap().to_string(), text);
    let built = Pipeline::new().then(&AIM).then(LABEL.with("text", "").with("refuse", true));
    assert_eq!(built.to_string(), r#"builtin.module(aim,label{text="" refuse=true})"#);
    assert_eq!(Pass::all().iter().map(|pass| pass.name).collect::<Vec<_>>(), ["aim", "label", "vandal"]);
}

#[test]
fn every_truncation_of_a_pipeline_is_refused_at_a_place_in_it() {
    let text = "builtin.module(func.func(label{text='é' refuse}), aim)";
    for (end, _) in text.char_indices() {
        let Err(error) = Pipeline::parse(&text[..end]) else { panic!("accepted {}", &text[..end]) };
        assert!(error.loc().span().is_some_and(|(_, range)| range.end <= end), "{error}");
    }
}

#[test]
fn a_function_pass_reaches_each_defined_function_with_its_options() {
    let mut module = functions(3);
    let pipeline = Pipeline::new().then(LABEL.with("text", "seen"));
    assert_eq!(PassManager::new(None).run(&pipeline, &mut module).unwrap().len(), 3);
    assert_eq!(crate::text(&module).matches("test.label = \"seen\"").count(), 3);
}

#[test]
fn diagnostics_come_in_the_order_of_the_text_whatever_the_threads() {
    let pipeline = Pipeline::new().then(LABEL.with("refuse", true)).then(&VANDAL);
    let diagnostics = PassManager::new(None).run(&pipeline, &mut functions(2000)).unwrap_err();
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    assert!(errors.map(|error| line(error.loc())).eq((1..4000).step_by(2)));
    assert_eq!(diagnostics.len(), 4000);
}

#[test]
fn a_pass_that_breaks_the_ir_is_named() {
    let pipeline = Pipeline::new().then(&VANDAL);
    let errors = PassManager::new(None).run(&pipeline, &mut functions(1)).unwrap_err();
    assert!(errors[0].notes()[0].1.contains("the pass `vandal`"), "{errors:?}");
    assert!(PassManager::new(None).verify_each(false).run(&pipeline, &mut functions(1)).is_ok());
}

#[test]
fn a_pass_that_needs_a_target_says_so() {
    let pipeline = Pipeline::new().then(&AIM);
    let errors = PassManager::new(None).run(&pipeline, &mut functions(1)).unwrap_err();
    assert_eq!(errors[0].message(), "the pass `aim` needs a target: give --target");
    let target = "llvm:cortex-a76".parse().unwrap();
    let warnings = PassManager::new(Some(&target)).run(&pipeline, &mut functions(1)).unwrap();
    assert_eq!(warnings[0].message(), "llvm:cortex-a76");
}

#[test]
fn an_instrument_sees_the_whole_module_after_each_step_and_can_stop_the_run() {
    struct StopAtSecond(Vec<usize>);
    impl Instrument for StopAtSecond {
        fn after(&mut self, step: &Step, module: &Body) -> Result<()> {
            self.0.push(crate::text(module).matches("\"second\"").count());
            if self.0.len() == 2 {
                bail!(module.loc(module.root()), "stopped after {step}");
            }
            Ok(())
        }
    }
    let pipeline = Pipeline::parse("builtin.module(func.func(label,label{text=second},vandal))").unwrap();
    let mut watcher = StopAtSecond(Vec::new());
    let diagnostics =
        PassManager::new(None).instrument(&mut watcher).run(&pipeline, &mut functions(4)).unwrap_err();
    assert_eq!(diagnostics.last().unwrap().message(), "stopped after label{text=second}");
    assert_eq!(watcher.0, [0, 4]);
}
