"""Holds the interpreter before a solution's first line, and runs the solution in each fork.

It is given to `python -c`, with the solution's path as its argument.
"""


def _hold() -> None:
    import sys

    if sys.implementation.name != "cpython":
        sys.exit(1)
    fresh_modules = set(sys.modules)
    import _ctypes
    import _frozen_importlib_external
    import atexit
    import gc
    import posix

    del sys.argv[0]
    path = sys.argv[0]
    sys.path[0] = path.rpartition("/")[0]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    names = sys.modules["__main__"].__dict__
    del names["_hold"]
    loader = _frozen_importlib_external.SourceFileLoader("__main__", path)
    names.update(__doc__=None, __file__=path, __cached__=None, __loader__=loader)
    for name in set(sys.modules) - fresh_modules:
        del sys.modules[name]
    # These take longer to import than most runs do, and keep no state from it but `random`'s seed.
    pure = "bisect collections copy decimal fractions functools heapq itertools math random re string typing"
    own_files = posix.listdir(sys.path[0])
    for name in pure.split():
        if name in code.co_names and all(
            file.startswith(("main.", "judge_", "__", ".")) for file in own_files
        ):
            __import__(name)
    has_seed = sys.argv[-1] == str(2**64 - 1)
    gc.freeze()

    # The library's constructor serves the judge, and returns only in a fork.
    _ctypes.dlopen("/proc/self/fd/5")

    if "random" in sys.modules:
        sys.modules["random"].seed()
    if has_seed:
        with open("/proc/self/cmdline", "rb") as words:
            sys.argv[-1] = words.read().rstrip(b"\0").rpartition(b"\0")[2].decode()

    status = 0
    try:
        exec(code, names)
    except SystemExit as stop:
        if isinstance(stop.code, int):
            status = stop.code & 255
        elif stop.code is not None:
            print(stop.code, file=sys.stderr)
            status = 1
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1

    # A full shutdown costs more than most runs. These are the parts that a program can observe.
    def flush() -> bool:
        try:
            for stream in (sys.stdout, sys.stderr, sys.__stdout__):
                if stream is not None and not getattr(stream, "closed", False):
                    stream.flush()
        except Exception:
            return False
        return True

    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not flush():
        status = 120
    sys.stdout = sys.__stdout__
    # As at a real exit, finalizers run while the solution's globals are still whole.
    del sys.modules["__main__"]
    for name in list(names):
        if not (name.startswith("__") or callable(names[name]) or type(names[name]) is type(sys)):
            names[name] = None
    names.clear()
    gc.collect()
    flush()
    posix._exit(status)


_hold()
