fn main() {
    println!("cargo::rerun-if-changed=c");
    cc::Build::new().file("c/all.c").std("c11").opt_level(2).compile("terrace_c_runtime");
    println!("cargo::rustc-link-lib=gomp");
}
