//! Tells `terrace-translate` where the shared MLIR is, since Debian keeps it off the loader's path.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    if let Ok(prefix) = env::var("CARGO_FEATURE_MLIR").and(env::var("MLIR_SYS_220_PREFIX")) {
        println!("cargo::rustc-link-arg-bin=terrace-translate=-Wl,-rpath,{prefix}/lib");
    }
}
