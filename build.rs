//! Compiles the library that holds a program for warm starts, which the judge then embeds.

const SOURCE: &str = "src/sys/linux/hold.c";

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    let library =
        std::path::Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("hold.so");
    // With no libc of its own, it uses whichever one the held program has.
    let flags = ["-O2", "-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", "-s", SOURCE, "-o"];
    let status = cc::Build::new().get_compiler().to_command().args(flags).arg(library).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot compile {SOURCE}");
}
