//! The launcher: the judge's own binary, run again, which starts programs for one runner.
//!
//! A child's peak memory starts at its parent's, so the parent must be small. The launcher also
//! inherits every orphan, and ends them all when a run ends or the judge dies.

use std::ffi::{c_int, c_ulong};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{mem, ptr};

use super::channel::{self, Report};
use super::family::Family;
use super::seccomp::{self, Filter};
use super::spawn::Plan;
use crate::sys::unix::{checked, cpu_time};
use crate::sys::{Launch, scratch};

pub const ARGUMENT: &str = "--launcher";

/// Serves and exits if this process is a launcher, and otherwise returns at once.
pub fn serve_if_launcher() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    let Ok(folder) = std::env::current_dir() else { std::process::exit(2) };
    if !scratch::is_work_folder(&folder) {
        return;
    }
    // SAFETY: the judge made its channel this process's stdin, which nothing else uses.
    let channel = unsafe { UnixStream::from_raw_fd(0) };
    // It ends with an error when the judge is gone, which is the only way that it ends.
    let _ = Launcher::new(channel).and_then(|launcher| launcher.serve(&folder));
    scratch::remove(folder.parent().unwrap_or(&folder));
    std::process::exit(0);
}

struct Launcher {
    channel: UnixStream,
    /// Readable when a child has ended.
    child_signals: File,
    spare_user: Option<libc::uid_t>,
}

impl Launcher {
    fn new(channel: UnixStream) -> io::Result<Self> {
        // SAFETY: these calls only set this process's own state, and it has one thread and no other open file.
        let child_signals = unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
            // In a session of its own it outlives a Ctrl-C for long enough to clean up.
            libc::setsid();
            checked(libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as c_ulong))?;
            checked(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1 as c_ulong, 0usize, 0usize, 0usize))?;
            let mut signals = mem::zeroed();
            libc::sigfillset(&mut signals);
            libc::sigprocmask(libc::SIG_SETMASK, &signals, ptr::null_mut());
            // An ignored signal would stay ignored in every program.
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::sigemptyset(&mut signals);
            libc::sigaddset(&mut signals, libc::SIGCHLD);
            File::from_raw_fd(checked(libc::signalfd(-1, &signals, libc::SFD_CLOEXEC))?)
        };
        let spare_user = give_up_root()?;
        if seccomp::is_supported() {
            Filter::common().install()?;
        }
        Ok(Self { channel, child_signals, spare_user })
    }

    fn serve(self, folder: &Path) -> io::Result<()> {
        let mut plan = Err(io::ErrorKind::InvalidInput.into());
        loop {
            let (request, descriptors) = channel::receive(&self.channel)?;
            match request {
                channel::STOP => continue,
                channel::AGAIN => {}
                length => {
                    let mut text = vec![0; length as usize];
                    (&self.channel).read_exact(&mut text)?;
                    plan = Plan::new(&serde_json::from_slice::<Launch>(&text)?, folder, self.spare_user);
                    drop(text);
                    forget_own_memory();
                }
            }
            let errno = |error: &io::Error| error.raw_os_error().unwrap_or(libc::EINVAL);
            let started = plan
                .as_ref()
                .map_err(errno)
                .and_then(|plan| plan.spawn(&descriptors).map_err(|error| errno(&error)));
            drop(descriptors);
            let mut report = Report { errno: started.err().unwrap_or(0), ..Report::default() };
            if let Ok(program) = started {
                self.wait_for(program, &mut report);
            }
            end_descendants(&mut report);
            report.write(&self.channel)?;
        }
    }

    /// Returns once the program has ended, by itself or because the judge spoke or died.
    fn wait_for(&self, program: libc::pid_t, report: &mut Report) {
        let mut options = libc::WNOHANG;
        loop {
            if options == libc::WNOHANG {
                let [stop, ended] =
                    channel::poll([self.channel.as_raw_fd(), self.child_signals.as_raw_fd()], None);
                if ended {
                    let _ = (&self.child_signals).read(&mut [0; size_of::<libc::signalfd_siginfo>()]);
                }
                if stop {
                    kill_with_group(program, program);
                    options = 0;
                }
            }
            while let Ok(Some((id, status))) = reap(options, report) {
                if id == program {
                    report.status = status;
                    return;
                }
            }
        }
    }
}

/// Collects one ended child, and adds its figures. It fails when there is no child at all.
fn reap(options: c_int, report: &mut Report) -> io::Result<Option<(libc::pid_t, c_int)>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, which the call fills in.
    let (id, usage) = unsafe {
        let mut usage = mem::zeroed();
        (checked(libc::wait4(-1, &mut status, options | libc::__WALL, &mut usage))?, usage)
    };
    report.cpu += cpu_time(&usage);
    report.peak_kib = report.peak_kib.max(usage.ru_maxrss as u64);
    Ok((id > 0).then_some((id, status)))
}

/// Kills children until none is left. As each dies, its own children become the launcher's.
fn end_descendants(report: &mut Report) {
    let own_id = std::process::id() as i32;
    let mut family = None;
    while let Ok(reaped) = reap(libc::WNOHANG, report) {
        if reaped.is_none() {
            let members = family.get_or_insert_with(|| Family::of(own_id)).members();
            for child in members.iter().filter(|process| process.parent == own_id) {
                kill_with_group(child.id, child.group);
            }
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    }
}

fn kill_with_group(child: libc::pid_t, group: libc::pid_t) {
    // SAFETY: an id cannot be reused while its child is unreaped, and every child's group
    // lies in a session that this launcher or one of its programs began.
    unsafe {
        if group > 1 && group != libc::getpgrp() {
            libc::kill(-group, libc::SIGKILL);
        }
        libc::kill(child, libc::SIGKILL);
    }
}

/// Drops the pages of code and constants that this process has mapped, and resets its peak,
/// since that peak is the least that any child can report. They come back as they are needed.
fn forget_own_memory() {
    const STRIDE: usize = 256 << 10;
    unsafe extern "C" fn drop_pages(
        object: *mut libc::dl_phdr_info,
        _: usize,
        _: *mut libc::c_void,
    ) -> c_int {
        // SAFETY: the loader lists mapped segments, and read-only ones hold nothing that their file does not.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            for segment in std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()) {
                if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0 {
                    let start = ((*object).dlpi_addr + segment.p_vaddr) as usize;
                    let (start, length) = (start - start % page, segment.p_memsz as usize);
                    // A fault maps a whole folio of up to 2 MiB, unless the mapping is split within it.
                    for offset in (page..length.saturating_sub(STRIDE)).step_by(2 * STRIDE) {
                        libc::madvise((start + offset) as *mut _, STRIDE, libc::MADV_RANDOM);
                    }
                    libc::madvise(start as *mut _, length, libc::MADV_DONTNEED);
                }
            }
        }
        0
    }
    // SAFETY: the callback has the signature that the loader expects.
    unsafe { libc::dl_iterate_phdr(Some(drop_pages), ptr::null_mut()) };
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

/// Under root, leaves programs only the power to pass file permissions, which Landlock then narrows.
/// Returns a user id for them to run as, since the kernel puts no bound on root's processes.
fn give_up_root() -> io::Result<Option<libc::uid_t>> {
    const DAC_OVERRIDE: u32 = 1;
    /// `DAC_OVERRIDE`, `KILL` and `SETUID`.
    const LAUNCHER_NEEDS: u32 = 1 << DAC_OVERRIDE | 1 << 5 | 1 << 7;
    /// `exec` grants root nothing, and a change of user takes nothing; both are locked.
    const SECURE_BITS: c_ulong = 0b1111;
    // SAFETY: the header asks for version 3, whose data is two triples: effective, permitted and inheritable.
    unsafe {
        if libc::geteuid() != 0 {
            return Ok(None);
        }
        let (header, mut held) = ([0x2008_0522u32, 0], [0u32; 6]);
        checked(libc::syscall(libc::SYS_capget, &header, &mut held))?;
        let secured = libc::prctl(libc::PR_SET_SECUREBITS, SECURE_BITS) == 0;
        let passed_on = held[1] & 1 << DAC_OVERRIDE;
        let kept = if secured { held[1] & LAUNCHER_NEEDS } else { passed_on };
        checked(libc::syscall(libc::SYS_capset, &header, &[kept, kept, passed_on, 0, 0, 0]))?;
        let raise = libc::PR_CAP_AMBIENT_RAISE as c_ulong;
        let raised =
            libc::prctl(libc::PR_CAP_AMBIENT, raise, c_ulong::from(DAC_OVERRIDE), 0usize, 0usize) == 0;
        Ok((kept == LAUNCHER_NEEDS && raised).then(|| 2_000_000_000 + std::process::id()))
    }
}
