//! Starts one confined process from the launcher, at the cost of `vfork` and `exec`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::{fs, io, mem, ptr};

use super::landlock;
use super::seccomp::{self, Filter};
use crate::sys::unix::{checked, limit};
use crate::sys::{Launch, MAX_THREADS};

/// A launch with everything worked out, since the child may not allocate.
pub struct Plan {
    arguments: CStrings,
    environment: CStrings,
    limits: [(c_int, libc::rlimit); 4],
    ruleset: Option<OwnedFd>,
    filters: Vec<Filter>,
    has_scoped_signals: bool,
    user: Option<libc::uid_t>,
}

struct CStrings {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStrings {
    fn new(items: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let strings = items.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            pointers: strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect(),
            _strings: strings,
        })
    }
}

impl Plan {
    /// `spare_user` is an id that nothing else runs as, when the launcher can change to one.
    pub fn new(launch: &Launch, folder: &Path, spare_user: Option<libc::uid_t>) -> io::Result<Self> {
        // What compilers write is kept, so it must belong to the user.
        let user = spare_user.filter(|_| !launch.is_compiler);
        // The kernel counts threads by user. The judge stops a run at `MAX_THREADS`; this is the backstop.
        let threads = 2 * MAX_THREADS as u64 + if user.is_some() { 0 } else { threads_on_machine() };
        let mut filters = Vec::new();
        if seccomp::is_supported() {
            filters.extend(launch.is_compiler.then(Filter::for_compilers));
            filters.extend((!landlock::scopes_signals()).then(Filter::for_early_landlock));
        }
        let variables =
            launch.env.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
        Ok(Self {
            arguments: CStrings::new(launch.command.iter().map(|word| word.as_bytes().to_vec()))?,
            environment: CStrings::new(variables)?,
            limits: [
                limit(libc::RLIMIT_STACK as c_int, launch.stack_bytes, false),
                limit(libc::RLIMIT_FSIZE as c_int, launch.file_bytes, true),
                limit(libc::RLIMIT_NPROC as c_int, threads, true),
                // Unlike 0, a size of 1 also keeps a crash from a core-dump handler.
                limit(libc::RLIMIT_CORE as c_int, 1, true),
            ],
            ruleset: landlock::ruleset(launch, folder)?,
            filters,
            has_scoped_signals: landlock::scopes_signals(),
            user,
        })
    }

    /// Starts the process with `descriptors` as its 0, 1, 2 and so on. It returns the new id,
    /// which must be waited for even when the start failed.
    pub fn spawn(&self, descriptors: &[OwnedFd]) -> io::Result<libc::pid_t> {
        struct Start<'a>(&'a Plan, &'a [OwnedFd], Option<io::Error>);
        extern "C" fn child(start: *mut c_void) -> c_int {
            // SAFETY: the launcher is suspended, so nothing else uses its `Start`.
            let Start(plan, descriptors, error) = unsafe { &mut *start.cast::<Start>() };
            *error = plan.become_program(descriptors).err();
            127
        }
        let mut start = Start(self, descriptors, None);
        let mut stack = mem::MaybeUninit::<[u128; 2048]>::uninit();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child runs on its own stack, and the single-threaded launcher waits until it has left this memory.
        let id = checked(unsafe {
            libc::clone(child, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut start).cast())
        })?;
        start.2.map_or(Ok(id), Err)
    }

    fn become_program(&self, descriptors: &[OwnedFd]) -> io::Result<()> {
        // SAFETY: these are bare system calls on memory that the plan owns. None allocates or takes a lock.
        unsafe {
            // A session costs more than a group, and is needed only to keep it from joining the launcher's.
            checked(if self.has_scoped_signals { libc::setpgid(0, 0) } else { libc::setsid() })?;
            for (resource, limit) in &self.limits {
                checked(libc::setrlimit(*resource as _, limit))?;
            }
            if let Some(user) = self.user {
                // In a container that maps no such id, it stays root, without root's powers.
                libc::syscall(libc::SYS_setresuid, user, user, user);
            }
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            if let Some(ruleset) = &self.ruleset {
                checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
            }
            self.filters.iter().try_for_each(Filter::install)?;
            // They arrived in rising order above 2, so none is overwritten before its turn.
            for (target, descriptor) in descriptors.iter().enumerate() {
                checked(libc::dup2(descriptor.as_raw_fd(), target as c_int))?;
            }
            libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
            let (arguments, environment) = (&self.arguments.pointers, &self.environment.pointers);
            checked(libc::execve(arguments[0], arguments.as_ptr(), environment.as_ptr())).map(drop)
        }
    }
}

fn threads_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split_once('/').and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap_or(u32::MAX.into())
}
