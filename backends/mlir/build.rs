//! Supplies the `libMLIR-C` that `mlir-sys` asks for beside the shared `libMLIR`. Debian has the C
//! API only as archives, so this is a linker script that names them.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let Some(prefix) = env::var_os("CARGO_FEATURE_MLIR").and(env::var_os("MLIR_SYS_220_PREFIX")) else {
        return Ok(());
    };
    let folder = PathBuf::from(prefix).join("lib");
    if folder.join("libMLIR-C.so").exists() {
        return Ok(());
    }
    let mut archives = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with("libMLIRCAPI") && name.ends_with(".a") {
            archives.push(format!("\"{}\"", folder.join(name).display()));
        }
    }
    archives.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("libMLIR-C.so"), format!("GROUP({} -lMLIR)\n", archives.join(" ")))?;
    println!("cargo::rustc-link-search=native={}", out.display());
    Ok(())
}
