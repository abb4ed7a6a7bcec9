//! The namer. It avoids the words of every language in the family, so that a program's names are the
//! same in all of them. No language or library reserves a name that ends in an underscore and does not
//! start with one, and neither does the printer, so adding one makes any word safe.

use crate::types::CType;
use std::sync::LazyLock;
use terrace_ir::{Map, Set};

/// Keywords of C and C++; words of OpenCL; of CUDA and HLS; and of the C library.
static WORDS: LazyLock<Set<&str>> =
    LazyLock::new(|| include_str!("reserved.txt").split_whitespace().collect());

const PREFIXES: [&str; 15] = [
    "terrace_",
    "omp_",
    "M_",
    "PRI",
    "SCN",
    "cl_",
    "as_",
    "convert_",
    "get_global_",
    "get_group_",
    "get_local_",
    "get_num_",
    "vload",
    "vstore",
    "ap_",
];

/// libm's functions, which also have forms that end in `f` and `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 \
                    fabs floor fma fmax fmin fmod isfinite isinf islessgreater isnan isunordered log log10 log1p \
                    log2 nan pow rint round rsqrt signbit sin sinh sqrt tan tanh trunc";

/// The scalars of OpenCL and CUDA, which with a lane count are their vectors.
const SCALARS: &str = "bool char uchar short ushort int uint long ulong longlong ulonglong half float double";

fn is_reserved(name: &str) -> bool {
    // The printer's own types, and its helper functions, whose names end in a type.
    is_taken_by_language(name) || name.rsplit('_').next().is_some_and(CType::is_code)
}

pub(crate) fn is_taken_by_language(name: &str) -> bool {
    let is_among = |words: &str, word: &str| words.split(' ').any(|listed| listed == word);
    let looks_like_macro = name.len() > 2
        && !name.bytes().any(|byte| byte.is_ascii_lowercase())
        && name.bytes().filter(u8::is_ascii_uppercase).count() > 1;
    WORDS.contains(name)
        || looks_like_macro
        || name.ends_with("_t")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || is_among(MATH, name)
        || name.strip_suffix(['f', 'l']).is_some_and(|stem| is_among(MATH, stem))
        || is_among(
            SCALARS,
            name.trim_start_matches("make_").trim_end_matches(|letter: char| letter.is_ascii_digit()),
        )
}

/// ASCII words joined by single underscores, starting with a letter.
pub(crate) fn stem_of(wish: &str) -> String {
    let spell = |letter: char| match letter.is_ascii() {
        true => letter.to_string(),
        false => format!("u{:04x}", u32::from(letter)),
    };
    let words = wish.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
    let words = words.filter(|word| !word.is_empty()).map(|word| word.chars().map(spell).collect::<String>());
    let stem = itertools::join(words, "_");
    if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { stem } else { format!("v{stem}") }
}

/// Gives out names that are legal, and distinct from every name in scope.
#[derive(Clone, Default)]
pub(crate) struct Namer {
    taken: Set<String>,
    /// The names in scope, oldest first, each with its stem and the number it had before.
    claims: Vec<(String, String, u32)>,
    /// For each stem, the number to try next.
    numbers: Map<String, u32>,
}

impl Namer {
    pub(crate) fn claim(&mut self, wish: &str) -> String {
        let stem = stem_of(wish);
        let next = self.numbers.entry(stem.clone()).or_default();
        let first = *next;
        loop {
            let separator = if stem == "t" { "" } else { "_" };
            let mut name = if *next == 0 { stem.clone() } else { format!("{stem}{separator}{next}") };
            *next += 1;
            if is_reserved(&name) {
                name.push('_');
            }
            if self.taken.insert(name.clone()) {
                self.claims.push((name.clone(), stem, first));
                return name;
            }
        }
    }

    /// A mark for [`Namer::release`].
    pub(crate) fn mark(&self) -> usize {
        self.claims.len()
    }

    /// Ends the scope of the names claimed since the mark.
    pub(crate) fn release(&mut self, mark: usize) {
        for (name, stem, number) in self.claims.drain(mark..).rev() {
            self.taken.remove(&name);
            self.numbers.insert(stem, number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(wishes: &str) -> String {
        let mut namer = Namer::default();
        itertools::join(wishes.split('|').map(|wish| namer.claim(wish)), " ")
    }

    #[test]
    fn names_become_legal_and_stay_recognisable() {
        assert_eq!(named("kernel|half|int|threadIdx|2x|a b"), "kernel_ half_ int_ threadIdx_ v2x a_b");
        assert_eq!(named("__x__y|_Bool|π|%|NAN|M_PIf|size_t"), "x_y Bool u03c0 v NAN_ M_PIf_ size_t_");
        assert_eq!(named("float4|sinf|f32x4|load_f32x4|i0|A|B1"), "float4_ sinf_ f32x4_ load_f32x4_ i0 A B1");
    }

    #[test]
    fn names_in_scope_are_distinct() {
        assert_eq!(named("a.b|a_b|a_b_1|int|int_|t|t|t1"), "a_b a_b_1 a_b_1_1 int_ int_1 t t1 t1_1");
    }

    #[test]
    fn a_name_is_free_again_after_its_scope() {
        let mut namer = Namer::default();
        namer.claim("i");
        let mark = namer.mark();
        assert_eq!(namer.claim("i"), "i_1");
        namer.release(mark);
        assert_eq!(namer.claim("i"), "i_1");
    }
}
