//! Making vectors and taking them apart. A lane of padding is computed like any other, guards
//! included, and is never stored or reduced.

use super::Speller;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::Combiner;
use terrace_ir::Type;

impl Speller<'_> {
    /// A vector of scalars of its lane type. The last one also fills the padding.
    pub(super) fn vector_of(&mut self, scalars: &[Term], ty: CType) -> Term {
        let lanes = 0..ty.lanes.expect("a vector") as usize;
        let lanes = lanes.map(|lane| scalars[lane.min(scalars.len() - 1)].text.clone()).collect_vec();
        self.ty(ty);
        Term::primary(self.flavour.vector(ty, &lanes), ty)
    }

    pub(super) fn splat(&mut self, scalar: &Term, ty: CType) -> Term {
        let name = self.helper("splat", ty, |spell| {
            let vector = spell.vector_of(&[Term::primary("a", ty.scalar())], ty);
            (spell.ty(ty), format!("{} a", spell.ty(ty.scalar())), format!("return {vector};"))
        });
        Term::call(&name, [scalar], ty).like(scalar)
    }

    pub(crate) fn broadcast(&mut self, scalar: &Term, ty: Type) -> Term {
        match &scalar.constant {
            Some(constant) => self.literal(constant, CType::of(ty), scalar.width),
            None => {
                let lane = self.as_lane(scalar);
                self.splat(&lane, CType::of(ty))
            }
        }
    }

    pub(crate) fn pack(&mut self, scalars: &[Term], ty: Type) -> Term {
        let (ty, mut lanes) =
            (CType::of(ty), scalars.iter().map(|scalar| self.as_lane(scalar)).collect_vec());
        lanes.push(Term::primary("0", ty.scalar()));
        self.vector_of(&lanes, ty).exact(scalars[0].width)
    }

    fn as_lane(&mut self, scalar: &Term) -> Term {
        if scalar.ty == CType::BOOL { self.signed_as(scalar, true) } else { self.canonical(scalar) }
    }

    pub(crate) fn ramp(&mut self, base: &Term, stride: &Term, ty: Type) -> Term {
        let (ty, [base, stride]) = (CType::of(ty), [base, stride].map(|index| self.canonical(index)));
        let name = self.helper("ramp", ty, |spell| {
            let (index, wrapping) = (spell.ty(CType::INDEX), ty.with_sign(false));
            let lanes =
                (0..ty.lanes.expect("a vector")).map(|lane| Term::primary(lane.to_string(), CType::INDEX));
            let [base, stride] = ["base", "stride"]
                .map(|name| spell.convert(&Term::primary(name, CType::INDEX), wrapping.scalar()));
            let ramp = spell.vector_of(&lanes.collect_vec(), wrapping).infix("*", &stride).infix("+", &base);
            let body = format!("return {};", spell.convert(&ramp, ty));
            (spell.ty(ty), format!("{index} base, {index} stride"), body)
        });
        Term::call(&name, [base, stride], ty)
    }

    pub(crate) fn lane(&self, vector: &Term, lane: &str) -> Term {
        Term::primary(self.flavour.lane(vector, lane), vector.ty.scalar()).like(vector)
    }

    /// The listed lanes of two vectors that each have `count` lanes before their padding.
    pub(crate) fn shuffle(&mut self, first: &Term, second: &Term, count: u32, lanes: &[u32]) -> Term {
        let [first, second] = self.unify(first, second);
        let (padded, length) = (count.next_power_of_two(), lanes.len().next_power_of_two());
        let lanes = (0..length).map(|at| lanes[at.min(lanes.len() - 1)]);
        let lanes = lanes.map(|lane| lane / count * padded + lane % count).collect_vec();
        Term::primary(self.simd().shuffle(&first, &second, &lanes), first.ty.with_lanes(length as u32))
            .like(&first)
    }

    /// Combines the first `count` lanes into a `result`, by halves while they divide evenly.
    pub(crate) fn reduce(&mut self, combiner: Combiner, vector: &Term, count: u32, result: Type) -> Term {
        let vector =
            if vector.width == 1 { self.mask(vector, vector.ty.bits()) } else { self.canonical(vector) };
        let op = combiner.op_name(result).expect("verified to suit the type").as_str();
        let mut stem = format!("reduce_{combiner}");
        if !count.is_power_of_two() {
            stem += &format!("_first{count}");
        }
        if vector.width != vector.ty.bits() {
            stem += &format!("_low{}", vector.width);
        }
        let (ty, width) = (CType::of(result), vector.width);
        let total = self.call_helper(&stem, &[vector], ty, |spell, x| {
            let combine = |spell: &mut Self, operands: [Term; 2], ty: Type| {
                let operands = operands.map(|operand| spell.settle(operand));
                let combined = spell.arithmetic(op, &operands, ty).expect("a combiner is plain arithmetic");
                spell.settle(combined)
            };
            if count.is_power_of_two() && count > 2 {
                let half = count / 2;
                let halves = [0..half, half..count].map(|lanes| spell.shuffle(&x[0], &x[0], count, &lanes.collect_vec()));
                let combined = combine(spell, halves, Type::vector(half as usize, result));
                return format!("return {};", spell.reduce(combiner, &combined, half, result));
            }
            let first = spell.settle(spell.lane(&x[0], "0"));
            let operands = [Term::primary("total", ty).exact(width), spell.lane(&x[0], "lane")];
            let next = combine(spell, operands, result);
            let (ty, first, next) = (spell.ty(ty), spell.canonical(&first), spell.canonical(&next));
            format!("{ty} total = {first};\nfor (int lane = 1; lane < {count}; lane++) total = {next};\nreturn total;")
        });
        total.exact(width)
    }

    pub(super) fn exceeds_register(&self, ty: CType) -> bool {
        ty.is_vector() && ty.bytes() > self.simd().register_bytes()
    }

    /// Calls a helper function that applies `each` to pieces of the vectors that fit in a register.
    pub(super) fn by_pieces(
        &mut self,
        stem: &str,
        vectors: &[Term],
        result: CType,
        each: impl FnOnce(&mut Self, &[Term]) -> Term,
    ) -> Term {
        let count = (vectors[0].ty.bytes().max(result.bytes()) / self.simd().register_bytes()) as u32;
        let piece = |ty: CType| ty.with_lanes(ty.lanes.map(|lanes| lanes / count));
        self.call_helper(stem, vectors, result, |spell, vectors| {
            let mut cut = |ty: CType| format!("union {{ {} whole; {} pieces[{count}]; }}", spell.ty(ty), spell.ty(piece(ty)));
            let inputs = vectors.iter().map(|x| format!("cut_{x} = {{{x}}}")).join(", ");
            let declarations = format!("{} {inputs};\n{} result;", cut(vectors[0].ty), cut(result));
            let pieces = vectors.iter().map(|x| Term::primary(format!("cut_{x}.pieces[i]"), piece(x.ty)));
            let value = each(spell, &pieces.collect_vec());
            format!(
                "{declarations}\nfor (int i = 0; i < {count}; i++) result.pieces[i] = {value};\nreturn result.whole;"
            )
        })
    }
}
