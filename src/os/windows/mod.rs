//! Windows: the counterparts of `unix.rs`.

pub mod job;

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

use super::INTERRUPTED;

/// Variables without which programs find no DLLs, and `rustc` no linker.
#[rustfmt::skip]
pub const ESSENTIAL_VARIABLES: &[&str] = &[
    "PATH", "PATHEXT", "SystemRoot", "SystemDrive", "ComSpec", "ProgramData", "ProgramFiles", "ProgramFiles(x86)",
    "APPDATA", "LOCALAPPDATA", "INCLUDE", "LIB", "VCINSTALLDIR", "JAVA_HOME",
];

pub const PRINTS_CRLF: bool = true;

pub const PATH_SEPARATOR: &str = ";";

pub const SYSTEM_PATH: &[&str] = &[];

/// What makes a linker give the main thread 512 MiB of stack. The memory limit still bounds its use.
pub fn stack_flag(compiler: &Path) -> Option<&'static str> {
    // rustup's GNU toolchains say so in their path. MSYS2's rustc does not, but has no library for MSVC.
    let library = format!("../lib/rustlib/{}-pc-windows-msvc", std::env::consts::ARCH);
    let is_msvc = compiler.ends_with("rustc.exe")
        && !compiler.to_string_lossy().contains("-gnu")
        && compiler.with_file_name("").join(library.replace("x86-", "i686-")).is_dir();
    Some(if is_msvc { "/STACK:536870912" } else { "-Wl,--stack,536870912" })
}

/// Makes the first Ctrl-C set the returned flag. A second one ends the judge at once.
pub fn catch_interrupt() -> Arc<AtomicBool> {
    extern "system" fn note(event: u32) -> i32 {
        i32::from(event == 0 && !INTERRUPTED.swap(true, Ordering::SeqCst))
    }
    // SAFETY: the handler only sets a flag.
    unsafe { SetConsoleCtrlHandler(Some(note), 1) };
    INTERRUPTED.clone()
}

pub fn allow_many_files() -> io::Result<()> {
    Ok(())
}

pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

pub fn cache_home() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub fn disk_is_full(folder: &Path) -> bool {
    let path: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut free = u64::MAX;
    // SAFETY: the path ends in a NUL, and the other two answers are optional.
    unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut()) };
    free < 1 << 20
}

/// A user's temporary and cache folders are private already.
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn user_id() -> u32 {
    0
}

pub fn is_own(_: &Metadata) -> bool {
    true
}

pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && ["exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn is_dynamically_linked(_: &Path) -> bool {
    false
}

pub fn make_fifo(_: &Path) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "Windows has no FIFOs"))
}

pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedHandle::from(reader).into(), OwnedHandle::from(writer).into()))
}

pub fn own_streams() -> io::Result<[File; 3]> {
    let copy = |stream: &dyn AsHandle| stream.as_handle().try_clone_to_owned().map(File::from);
    Ok([copy(&io::stdin())?, copy(&io::stdout())?, copy(&io::stderr())?])
}

/// Keeps a Ctrl-C at the terminal from reaching the process.
pub fn detach(command: &mut std::process::Command) {
    let flag = windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
    std::os::windows::process::CommandExt::creation_flags(command, flag);
}
