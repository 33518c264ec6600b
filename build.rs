//! Compiles the small C parts of the Linux runner, which the judge then embeds.

use std::env;
use std::path::PathBuf;

const FOLDER: &str = "src/os/linux/c";

fn main() {
    println!("cargo::rerun-if-changed={FOLDER}");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    compile("launcher", "launcher", if is_static { &["-static"] } else { &[] });
    compile("hold", "hold.o", &["-c", "-DLINKED"]);
    // With no libc of their own, libraries use whichever one the program has. Few segments make a cheaper fork.
    let library =
        ["-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", "-Wl,-z,noseparate-code,-z,norelro"];
    compile("hold", "hold.so", &library);
    compile("hold_jvm", "hold_jvm.so", &library);
    compile("clock", "clock.so", &library);
    compile("sampler", "sampler.so", &library);
}

fn compile(name: &str, output: &str, flags: &[&str]) {
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(output);
    let mut command = cc::Build::new().opt_level(2).get_compiler().to_command();
    command.args(flags).args(["-s", &format!("{FOLDER}/{name}.c"), "-o"]).arg(output);
    assert!(command.status().is_ok_and(|status| status.success()), "cannot compile {name}.c");
}
