//! Loading an object file into this process with LLVM's ORC, which inkwell does not wrap. The JIT
//! therefore runs the very bytes that `--emit object` writes.

use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;

use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;

/// Machine code in this process's memory, which is released on drop.
pub(crate) struct Loaded(LLVMOrcLLJITRef);

// SAFETY: ORC's sessions lock internally, and belong to no thread.
unsafe impl Send for Loaded {}
// SAFETY: as above.
unsafe impl Sync for Loaded {}

impl Loaded {
    /// Undefined symbols resolve to `symbols`, and then to those of the process, such as libm's.
    pub(crate) fn new(object: &[u8], symbols: &[(&str, *const c_void)]) -> Result<Loaded, String> {
        let mut jit = null_mut();
        // SAFETY: a null builder asks for the host's defaults.
        check(unsafe { LLVMOrcCreateLLJIT(&mut jit, null_mut()) })?;
        let loaded = Loaded(jit);
        let mut definitions = Vec::new();
        for (name, address) in symbols {
            let flags = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8
                | LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsCallable as u8;
            let name = c_string(name)?;
            definitions.push(LLVMOrcCSymbolMapPair {
                // SAFETY: the JIT is live, and the name is copied.
                Name: unsafe { LLVMOrcLLJITMangleAndIntern(jit, name.as_ptr()) },
                Sym: LLVMJITEvaluatedSymbol {
                    Address: address.expose_provenance() as u64,
                    Flags: LLVMJITSymbolFlags { GenericFlags: flags, TargetFlags: 0 },
                },
            });
        }
        // SAFETY: the JIT is live, and takes over the interned names, the unit and the buffer.
        unsafe {
            let library = LLVMOrcLLJITGetMainJITDylib(jit);
            let unit = LLVMOrcAbsoluteSymbols(definitions.as_mut_ptr(), definitions.len());
            check(LLVMOrcJITDylibDefine(library, unit))?;
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                c"jit".as_ptr(),
            );
            check(LLVMOrcLLJITAddObjectFile(jit, library, buffer))?;
        }
        Ok(loaded)
    }

    /// The address of an exported symbol. The first look-up links the object.
    pub(crate) fn address(&self, symbol: &str) -> Result<*const c_void, String> {
        let (symbol, mut address) = (c_string(symbol)?, 0);
        // SAFETY: the JIT is live, and the name is terminated.
        check(unsafe { LLVMOrcLLJITLookup(self.0, &mut address, symbol.as_ptr()) })?;
        Ok(std::ptr::with_exposed_provenance(address as usize))
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: every entry point borrows `self`, so none outlives it. Nobody can act on a failure.
        let _ = check(unsafe { LLVMOrcDisposeLLJIT(self.0) });
    }
}

fn c_string(symbol: &str) -> Result<CString, String> {
    CString::new(symbol).map_err(|_| format!("the symbol {symbol:?} contains a zero byte"))
}

/// Consumes the error that an ORC function has just returned.
fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: the error is consumed once, and its message is copied before it is disposed of.
    unsafe {
        let text = LLVMGetErrorMessage(error);
        let message = CStr::from_ptr(text).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(text);
        Err(message)
    }
}
