//! Types.

use super::reader::Reader;
use super::{ALLOW_UNREGISTERED, suggest};
use crate::limits::MAX_INTEGER_WIDTH;
use crate::syntax::Kind;
use smallvec::SmallVec;
use terrace_ir::syntax::Parser;
use terrace_ir::{
    AttrKind, FloatKind, Loc, ParametricDef, Result, Sigil, Sign, Type, TypeKind, bail, ensure, error,
};

const FLOATS: [FloatKind; 4] = [FloatKind::F16, FloatKind::BF16, FloatKind::F32, FloatKind::F64];

const FOREIGN_FLOATS: [&str; 14] = [
    "tf32",
    "f80",
    "f128",
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E3M4",
    "f8E4M3",
    "f8E4M3FN",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E5M2",
    "f8E5M2FNUZ",
    "f8E8M0FNU",
];

pub(crate) type Types = SmallVec<[Type; 4]>;

/// One entry of `4x?x[8]x`.
struct Dimension {
    size: Option<u64>,
    is_scalable: bool,
}

/// The sign and the digits of a word such as `ui8`.
fn integer_parts(word: &str) -> Option<(Sign, &str)> {
    let prefixes = [("i", Sign::Signless), ("si", Sign::Signed), ("ui", Sign::Unsigned)];
    let (sign, digits) =
        prefixes.into_iter().find_map(|(prefix, sign)| Some((sign, word.strip_prefix(prefix)?)))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((sign, digits))
}

/// Whether a builtin type starts with this word.
pub(crate) fn is_type_word(word: &str) -> bool {
    matches!(word, "index" | "none" | "tensor" | "memref" | "vector" | "complex" | "tuple")
        || integer_parts(word).is_some()
        || FLOATS.iter().any(|kind| kind.name() == word)
        || FOREIGN_FLOATS.contains(&word)
}

pub(crate) fn is_number(ty: Type) -> bool {
    ty.bit_width().is_some() || matches!(ty.kind(), TypeKind::ForeignFloat(_))
}

impl<'a> Reader<'_, 'a> {
    pub(crate) fn any_type(&mut self) -> Result<Type> {
        match self.kind() {
            Kind::Word => self.memoized(|context| &mut context.types, Self::builtin_type),
            Kind::Bang => self.memoized(|context| &mut context.types, Self::dialect_type),
            Kind::OpenParen => {
                let (inputs, results) = self.nested(Self::signature)?;
                Ok(Type::function(inputs.into_vec(), results.into_vec()))
            }
            _ => Err(self.expected("a type")),
        }
    }

    /// `(inputs) -> results`
    pub(crate) fn signature(&mut self) -> Result<(Types, Types)> {
        let inputs = self.type_list()?;
        self.require(Kind::Arrow, "`->`")?;
        let results =
            if self.kind() == Kind::OpenParen { self.type_list()? } else { smallvec::smallvec![self.ty()?] };
        Ok((inputs, results))
    }

    fn type_list(&mut self) -> Result<Types> {
        self.require(Kind::OpenParen, "`(`")?;
        let mut types = Types::new();
        while self.take(Kind::CloseParen).is_none() {
            if !types.is_empty() {
                self.require(Kind::Comma, "`,` or `)`")?;
            }
            types.push(self.ty()?);
        }
        Ok(types)
    }

    fn builtin_type(&mut self) -> Result<Type> {
        let (word, loc) = (self.text_of(self.tokens[0]), self.loc());
        if !is_type_word(word) {
            let common = ["index", "tensor", "vector", "memref", "f16", "bf16", "f32", "f64"];
            return Err(suggest(self.expected("a type"), "", word, common));
        }
        self.advance();
        if let Some((sign, digits)) = integer_parts(word) {
            let Some(width) = digits.parse().ok().filter(|&width| width <= MAX_INTEGER_WIDTH) else {
                bail!(loc, "this integer type is wider than the limit of {MAX_INTEGER_WIDTH} bits");
            };
            return Ok(Type::new(TypeKind::Int { width, sign }));
        }
        Ok(Type::new(match word {
            "index" => TypeKind::Index,
            "none" => TypeKind::None,
            "tuple" => {
                TypeKind::Tuple(self.parameters(|reader| reader.list_before(Kind::Greater, |r| r.ty()))?)
            }
            "complex" => TypeKind::Complex(self.parameters(|reader| {
                reader.element("an integer or a float", |ty| is_number(ty) && !ty.is_index())
            })?),
            "vector" | "tensor" | "memref" => self.shaped(word)?,
            _ => match FLOATS.into_iter().find(|kind| kind.name() == word) {
                Some(kind) => TypeKind::Float(kind),
                None => TypeKind::ForeignFloat(word.into()),
            },
        }))
    }

    fn element(&mut self, what: &str, accepts: impl Fn(Type) -> bool) -> Result<Type> {
        let (loc, ty) = (self.loc(), self.ty()?);
        ensure!(accepts(ty), loc, "expected {what} as the element type, found {ty}");
        Ok(ty)
    }

    fn shaped(&mut self, word: &str) -> Result<TypeKind> {
        let parameters = self.require(Kind::Parameters, "`<`")?;
        let (dimensions, rest) = self.dimensions(parameters.start + 1, word == "vector")?;
        let (element, attrs) = self.inside(rest..parameters.end, |reader| {
            let element = reader.element("a scalar", |ty| match ty.kind() {
                TypeKind::Dialect { .. } | TypeKind::Opaque(_) => true,
                TypeKind::Complex(_) | TypeKind::Vector { .. } => word != "vector",
                TypeKind::MemRef { .. } => word == "memref",
                _ => is_number(ty),
            })?;
            let most = usize::from(word == "memref") + usize::from(word != "vector" && dimensions.is_some());
            let mut attrs = Vec::new();
            while attrs.len() < most && reader.eat(",") {
                attrs.push(reader.attr()?);
            }
            reader.expect(">")?;
            Ok((element, attrs))
        })?;
        let shape = dimensions.as_ref().map(|dimensions| dimensions.iter().map(|d| d.size).collect());
        Ok(match word {
            "tensor" => TypeKind::Tensor { shape, element, encoding: attrs.first().copied() },
            "memref" => TypeKind::MemRef { shape, element, attrs },
            _ => {
                let sized = |dimension: &Dimension| {
                    Some((dimension.size.filter(|&size| size > 0)?, dimension.is_scalable))
                };
                let shape = dimensions.and_then(|dimensions| dimensions.iter().map(sized).collect());
                let Some(shape) = shape else {
                    let found = parameters.describe(self.context.file.text);
                    bail!(
                        self.loc_of(parameters),
                        "expected the sizes of a vector to be positive numbers, found {found}"
                    );
                };
                TypeKind::Vector { shape, element }
            }
        })
    }

    /// Scans `4x?x` or `*x` from the bytes at `start`, since `0xf32` would lex as a number. Returns no
    /// list for `*`, and the offset of the element type.
    fn dimensions(&self, start: u32, may_scale: bool) -> Result<(Option<Vec<Dimension>>, u32)> {
        let file = self.context.file;
        let offset = |rest: &str| (file.text.len() - rest.len()) as u32;
        let skip = |rest: &'a str, symbol: char| match rest.trim_start().strip_prefix(symbol) {
            Some(after) => Ok(after.trim_start()),
            None => {
                let (at, found) =
                    (offset(rest.trim_start()), rest.trim_start().chars().next().unwrap_or('>'));
                let loc = file.span(at..at + found.len_utf8() as u32);
                Err(error!(loc, "expected `{symbol}` in the list of sizes, found `{found}`"))
            }
        };
        let mut rest = file.text[start as usize..].trim_start();
        if let Some(after) = rest.strip_prefix('*') {
            return Ok((None, offset(skip(after, 'x')?)));
        }
        let mut dimensions = Vec::new();
        loop {
            let is_scalable = may_scale && rest.starts_with('[');
            rest = rest[usize::from(is_scalable)..].trim_start();
            let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let (size, after) = match (digits.parse::<i64>(), after.strip_prefix('?')) {
                (Ok(size), _) => (Some(size as u64), after),
                _ if !digits.is_empty() => {
                    bail!(
                        file.span(offset(rest)..offset(after)),
                        "this size is past the limit of {}",
                        i64::MAX
                    )
                }
                (_, Some(after)) => (None, after),
                _ if is_scalable => (None, after),
                _ => return Ok((Some(dimensions), offset(rest))),
            };
            rest = skip(if is_scalable { skip(after, ']')? } else { after }, 'x')?;
            dimensions.push(Dimension { size, is_scalable });
        }
    }

    fn dialect_type(&mut self) -> Result<Type> {
        if self.at_alias() {
            let token = self.advance();
            let AttrKind::Type(ty) = self.alias(token)?.kind() else {
                unreachable!("`!name` stands for a type")
            };
            return Ok(*ty);
        }
        match self.declaration(Sigil::Type)? {
            Some(def) => self.declared_parameters(|reader| def.parse_type(reader)),
            None => Ok(Type::new(TypeKind::Opaque(self.verbatim()?))),
        }
    }

    /// The declaration of the next `!name` or `#name`, or `None` if it may go without one.
    pub(crate) fn declaration(&self, sigil: Sigil) -> Result<Option<&'static ParametricDef>> {
        let written = self.text_of(self.tokens[0]);
        let (mark, name) = written.split_at(1);
        let def = ParametricDef::find(sigil, name);
        if def.is_some() || self.context.file.options.allow_unregistered {
            return Ok(def);
        }
        let error = error!(
            self.loc(),
            "unknown {} `{written}`",
            if sigil == Sigil::Type { "type" } else { "attribute" }
        );
        let error = suggest(error, mark, name, ParametricDef::all(sigil).map(|def| def.name));
        Err(if error.notes().is_empty() { error.with_note(Loc::UNKNOWN, ALLOW_UNREGISTERED) } else { error })
    }

    /// Steps over a name, and lets its declaration read the parameters, if there are any.
    pub(crate) fn declared_parameters<T>(
        &mut self,
        read: impl FnOnce(&mut Reader<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        let name = self.advance();
        if self.kind().is_malformed() {
            return Err(self.expected("`<`"));
        }
        let range = self.take(Kind::Parameters).map_or(name.end..name.end, |token| token.start..token.end);
        self.inside(range, read)
    }
}
