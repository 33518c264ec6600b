//! What Linux and macOS share.

use std::ffi::{CStr, CString};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::INTERRUPTED;
use crate::model::Ending;

/// Variables without which no program works on this system.
pub const ESSENTIAL_VARIABLES: &[&str] = &["LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR", "CONDA_PREFIX"];

/// Whether programs here write a newline as CRLF.
pub const PRINTS_CRLF: bool = false;

/// What stands between the folders of a list such as PATH.
pub const PATH_SEPARATOR: &str = ":";

pub const SYSTEM_PATH: &[&str] = &["/usr/local/bin", "/usr/bin", "/bin"];

/// What makes a linker give the main thread 512 MiB of stack, where no limit can. The memory limit still bounds its use.
pub fn stack_flag(_compiler: &Path) -> Option<&'static str> {
    if cfg!(target_os = "macos") { Some("-Wl,-stack_size,0x20000000") } else { None }
}

/// Makes the first Ctrl-C set the returned flag. A second one ends the judge at once.
pub fn catch_interrupt() -> Arc<AtomicBool> {
    // It is made here, since the handler may not allocate.
    let flag = INTERRUPTED.clone();
    extern "C" fn note(signal: libc::c_int) {
        INTERRUPTED.store(true, Ordering::SeqCst);
        // SAFETY: `signal` may be called from a handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler does only what is safe in one.
        unsafe { libc::signal(signal, note as extern "C" fn(libc::c_int) as libc::sighandler_t) };
    }
    flag
}

/// Lets the judge and its programs open as many files as the system allows. It fails if that is too few to judge fairly.
pub fn allow_many_files() -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the calls only read and fill in `limit`.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        // macOS refuses more than this.
        limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(10_240));
        libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
    }
    if limit.rlim_cur < 32 {
        Err(io::Error::other("too few files may be open: raise `ulimit -n`"))
    } else {
        Ok(())
    }
}

pub fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the buffer is longer than the length given, so it keeps a final NUL.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
}

/// Where this user's programs keep what they can make again.
pub fn cache_home() -> Option<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(std::env::home_dir()?.join(usual)))
}

/// Whether the disk that holds `folder` has less than 1 MiB free.
pub fn disk_is_full(folder: &Path) -> bool {
    let Ok(path) = CString::new(folder.as_os_str().as_bytes()) else { return false };
    // SAFETY: `statvfs` is plain data, and the path is a C string.
    let disk = unsafe {
        let mut disk: libc::statvfs = std::mem::zeroed();
        (libc::statvfs(path.as_ptr(), &mut disk) == 0).then_some(disk)
    };
    disk.is_some_and(|disk| disk.f_blocks > 0 && (disk.f_bavail as u128 * disk.f_frsize as u128) < 1 << 20)
}

/// Gives the owner every right to a file or folder, and others none.
pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

pub fn user_id() -> u32 {
    // SAFETY: `geteuid` cannot fail.
    unsafe { libc::geteuid() }
}

pub fn is_own(metadata: &Metadata) -> bool {
    metadata.uid() == user_id()
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o111 != 0)
}

/// Whether the executable names an ELF loader, which can then preload a library into it.
pub fn is_dynamically_linked(path: &Path) -> bool {
    let mut head = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head));
    head.starts_with(b"\x7fELF") && memchr::memmem::find(&head, b"/ld-").is_some()
}

pub fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// The reading and the writing end of a new pipe.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// The judge's own stdin, stdout and stderr.
pub fn own_streams() -> io::Result<[File; 3]> {
    let copy = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
    Ok([copy(&io::stdin())?, copy(&io::stdout())?, copy(&io::stderr())?])
}

/// What a `wait4` status says.
pub(super) fn decode_status(status: libc::c_int) -> Ending {
    if libc::WIFEXITED(status) {
        return Ending::Exited(libc::WEXITSTATUS(status));
    }
    let words = match libc::WTERMSIG(status) {
        libc::SIGSEGV => "segmentation fault (SIGSEGV): a bad index or pointer, or endless recursion",
        libc::SIGABRT => "aborted (SIGABRT): a failed assertion or an uncaught exception",
        libc::SIGFPE => "arithmetic fault (SIGFPE): often a division by zero",
        libc::SIGILL => "illegal instruction (SIGILL): often a function that returns no value",
        libc::SIGTRAP => "trap (SIGTRAP): often a function that returns no value",
        libc::SIGBUS => "bus error (SIGBUS): a bad pointer",
        libc::SIGPIPE => "broken pipe (SIGPIPE): it wrote where nobody was reading",
        libc::SIGXFSZ => "file too large (SIGXFSZ): it wrote past the judge's bound on file size",
        libc::SIGSYS => "forbidden system call (SIGSYS)",
        libc::SIGKILL => return Ending::Killed("killed (SIGKILL)".to_owned()),
        libc::SIGTERM => return Ending::Killed("terminated (SIGTERM)".to_owned()),
        libc::SIGINT => return Ending::Killed("interrupted (SIGINT)".to_owned()),
        libc::SIGHUP => return Ending::Killed("hung up (SIGHUP)".to_owned()),
        libc::SIGALRM => "alarm (SIGALRM)",
        other => return Ending::Crashed(format!("killed by signal {other}")),
    };
    Ending::Crashed(words.to_owned())
}

/// Turns a C call's -1 into its error.
pub(super) fn checked<T: From<i8> + PartialEq>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Keeps a Ctrl-C at the terminal from reaching the process.
pub fn detach(command: &mut std::process::Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}
