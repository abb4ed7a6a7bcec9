//! Faults in LLVM itself, and how they are kept from users.

/// Whether x86 code may hold `vmovmskps`, `vmovmskpd` or `vpmovmskb`. It may say so of data too.
///
/// With AVX-512VL, LLVM 22.1's last pass merges a `vpmov*2m` and a `kmov` into one of these even
/// when the mask register is read again, which then holds stale lanes. The pass cannot be turned
/// off, so code that holds one is generated afresh without that extension.
pub(crate) fn may_hold_move_mask(code: &[u8]) -> bool {
    let is_move_mask = |rest: &[u8]| {
        // No second source in the VEX prefix, the opcode, and then a register operand.
        matches!(*rest, [prefix, 0x50 | 0xd7, 0xc0..=0xff, ..] if prefix & 0x78 == 0x78)
    };
    (0..code.len()).any(|at| match &code[at..] {
        [0xc5, rest @ ..] => is_move_mask(rest),
        [0xc4, map, rest @ ..] => map & 0x1f == 1 && is_move_mask(rest),
        _ => false,
    })
}

/// The same, for assembly.
pub(crate) fn may_name_move_mask(text: &[u8]) -> bool {
    text.windows(b"movmsk".len()).any(|word| word == b"movmsk")
}
