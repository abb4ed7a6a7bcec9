//! Finding the `prim_func`s among a file's other Python, and the names that they can see.

use crate::object::Object;
use crate::python::{Action, Definition, Expression, Form, Statement};
use crate::scope::{Binding, Scope, Scopes};
use std::rc::Rc;
use terrace_ir::{Loc, Map, Name, recurse};

pub(crate) struct PrimFunc {
    pub definition: Rc<Definition>,
    pub scope: Scope,
    /// The class or function that holds it.
    pub owner: Option<Name>,
}

#[derive(Default)]
pub(crate) struct Found {
    pub scopes: Scopes,
    pub functions: Vec<PrimFunc>,
    pub relax_functions: Vec<Rc<Definition>>,
    /// Where each name is assigned to, in order.
    pub assignments: Map<Name, Vec<usize>>,
    /// Whether the file imports `tirx`, in which an assignment changes a variable.
    pub imports_tirx: bool,
}

/// Where a body of Python stands.
#[derive(Clone, Copy)]
struct Context {
    owner: Option<Name>,
    /// In a class, the scope around it.
    outside_class: Option<Scope>,
}

pub(crate) fn find(statements: &[Statement]) -> Found {
    let mut found = Found::default();
    let mut scope = found.scopes.open(None);
    for statement in statements {
        found.note_assignments(statement);
        found.visit(statement, &mut scope, Context { owner: None, outside_class: None }, &mut Vec::new());
    }
    found
}

/// The decorator whose last word is one of these.
pub(crate) fn decorator<'a>(definition: &'a Definition, words: &[&str]) -> Option<&'a Expression> {
    definition.decorators.iter().find(|each| each.last_word().is_some_and(|word| words.contains(&word)))
}

/// The path that an import names, where each module of TVM's script dialect is `T`.
pub(crate) fn canonical(path: &str) -> Name {
    let mut words =
        path.split('.').filter(|word| !["script", "parser", "ir_builder", "builder"].contains(word));
    match (words.next(), words.next()) {
        (Some("tvm"), Some("tir" | "tirx" | "s_tir" | "te")) => {
            itertools::join(["T"].into_iter().chain(words), ".")
        }
        _ => path.into(),
    }
    .into()
}

pub(crate) fn start_of(loc: Loc) -> usize {
    loc.span().map_or(0, |(_, range)| range.start)
}

impl Found {
    fn note_assignments(&mut self, statement: &Statement) {
        let mut names = Vec::new();
        let inner = match &statement.is {
            Action::Function(definition) | Action::Class(definition) => definition.body.iter().collect(),
            Action::Assign { target, annotation: None, .. } => {
                target.bound_names(&mut names);
                Vec::new()
            }
            action => action.inner(),
        };
        names
            .into_iter()
            .for_each(|name| self.assignments.entry(name).or_default().push(start_of(statement.loc)));
        inner.into_iter().for_each(|each| recurse(|| self.note_assignments(each)));
    }

    /// Adds the names to which the statement gives values to `changed`.
    fn visit(&mut self, statement: &Statement, scope: &mut Scope, context: Context, changed: &mut Vec<Name>) {
        let loc = statement.loc;
        match &statement.is {
            Action::Import(names) => {
                for &(name, path) in names {
                    self.imports_tirx |= path.split('.').any(|word| word == "tirx");
                    self.scopes.bind(scope, name, Binding::Known(Object::Path(canonical(&path))));
                }
            }
            Action::Assign { target, value: Some(value), .. } => {
                target.bound_names(changed);
                self.assign(target, (value, *scope), Vec::new(), scope, changed);
            }
            Action::Evaluate(call) => {
                if let Form::Call(callee, _) = &call.is {
                    self.mutate(callee, scope, changed);
                }
            }
            Action::Function(definition) => self.function(definition, scope, context),
            Action::Class(class) => {
                let mut inside = self.scopes.open(Some(*scope));
                let itself = Binding::Known(Object::Class(inside.finished()));
                self.scopes.bind(scope, class.name, itself.clone());
                let context = Context { owner: Some(class.name), outside_class: Some(*scope) };
                self.scopes.bind(&mut inside, class.name, itself);
                self.visit_all(&class.body, &mut inside, context);
            }
            _ => self.control(statement, loc, scope, context, changed),
        }
    }

    fn visit_all(&mut self, body: &[Statement], scope: &mut Scope, context: Context) {
        body.iter().for_each(|each| recurse(|| self.visit(each, scope, context, &mut Vec::new())));
    }

    /// What a branch or a loop assigns is known in the rest of that body, and nowhere else.
    fn control(
        &mut self,
        statement: &Statement,
        loc: Loc,
        scope: &mut Scope,
        context: Context,
        changed: &mut Vec<Name>,
    ) {
        let mut own = Vec::new();
        match &statement.is {
            Action::For { target, .. } => target.bound_names(&mut own),
            Action::With(items, _) => {
                items.iter().flat_map(|item| &item.1).for_each(|it| it.bound_names(&mut own))
            }
            Action::Other(_, names, _) => own.extend(names),
            _ => {}
        }
        let bodies = match &statement.is {
            Action::If(branches, otherwise) => branches
                .iter()
                .map(|branch| &branch.1)
                .chain([otherwise])
                .map(|body| body.iter().collect())
                .collect(),
            action => vec![action.inner()],
        };
        if matches!(statement.is, Action::For { .. } | Action::While(..)) {
            assigned_within(statement, &mut own);
        }
        for body in bodies {
            self.forget(&own, loc, scope);
            body.into_iter().for_each(|each| recurse(|| self.visit(each, scope, context, &mut own)));
            own.sort_unstable();
            own.dedup();
        }
        if !matches!(statement.is, Action::With(..)) {
            self.forget(&own, loc, scope);
        }
        changed.extend(own);
    }

    fn forget(&mut self, names: &[Name], loc: Loc, scope: &mut Scope) {
        for &name in names {
            self.scopes.bind(scope, name, Binding::Unknown(loc, "depends on this statement"));
        }
    }

    fn assign(
        &mut self,
        target: &Expression,
        value: (&Expression, Scope),
        path: Vec<usize>,
        scope: &mut Scope,
        changed: &mut Vec<Name>,
    ) {
        match &target.is {
            Form::Name(name) => {
                self.scopes.bind(scope, *name, Binding::Deferred(value.0.clone(), path, value.1))
            }
            Form::List(parts) if !parts.iter().any(|part| matches!(part.is, Form::Starred(_))) => {
                for (position, part) in parts.iter().enumerate() {
                    self.assign(part, value, [&path[..], &[position]].concat(), scope, changed);
                }
            }
            Form::List(_) => {
                let mut names = Vec::new();
                target.bound_names(&mut names);
                self.forget(&names, target.loc, scope);
            }
            _ => self.mutate(target, scope, changed),
        }
    }

    /// After `sizes[0] = 1` or `sizes.append(1)`, the text no longer tells what `sizes` is.
    fn mutate(&mut self, part: &Expression, scope: &mut Scope, changed: &mut Vec<Name>) {
        let mut whole = part;
        while let Form::Attribute(inner, _) | Form::Subscript(inner, _) = &whole.is {
            whole = inner;
        }
        if let Form::Name(name) = whole.is
            && !Rc::ptr_eq(whole, part)
            && let Some(Binding::Deferred(..) | Binding::Default(..)) = self.scopes.find(*scope, name)
        {
            self.scopes.bind(scope, name, Binding::Unknown(part.loc, "may be changed here"));
            changed.push(name);
        }
    }

    fn function(&mut self, definition: &Rc<Definition>, scope: &mut Scope, context: Context) {
        let when_called = context.outside_class.unwrap_or(*scope).finished();
        let object = if decorator(definition, &["prim_func"]).is_some() {
            self.functions.push(PrimFunc {
                definition: definition.clone(),
                scope: *scope,
                owner: context.owner,
            });
            Object::Function(self.functions.len() - 1)
        } else if decorator(definition, &["function"]).is_some() {
            self.relax_functions.push(definition.clone());
            return self.scopes.bind(
                scope,
                definition.name,
                Binding::Unknown(definition.loc, "is a Relax function"),
            );
        } else {
            let mut inside = self.scopes.open(Some(when_called));
            for parameter in &definition.parameters {
                let binding = match &parameter.default {
                    Some(default) => Binding::Default(parameter.loc, default.clone(), *scope),
                    None => Binding::Unknown(parameter.loc, "is a parameter of a Python function"),
                };
                self.scopes.bind(&mut inside, parameter.name, binding);
            }
            self.visit_all(
                &definition.body,
                &mut inside,
                Context { owner: Some(definition.name), outside_class: None },
            );
            let is_macro = decorator(definition, &["macro", "inline"]).is_some();
            Object::Macro(definition.clone(), if is_macro { *scope } else { when_called })
        };
        self.scopes.bind(scope, definition.name, Binding::Known(object));
    }
}

/// The names that a later iteration of a loop may find changed.
fn assigned_within(statement: &Statement, names: &mut Vec<Name>) {
    if let Action::Assign { target, .. } = &statement.is {
        target.bound_names(names);
    }
    statement.is.inner().into_iter().for_each(|each| recurse(|| assigned_within(each, names)));
}
