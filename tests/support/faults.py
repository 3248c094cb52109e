"""Plants a fault in the real engine, by way of the board's `python`."""

import shlex
import sys
import textwrap

_HOOK = """
import os, signal, sys, time

if "engine" in sys.orig_argv:
    import llama_cpp

    def once(name="once"):
        try:
            os.close(os.open(os.path.join(os.path.dirname(__file__), name), os.O_CREAT | os.O_EXCL))
        except FileExistsError:
            return False
        return True

    def die(number=signal.SIGKILL):
        os.kill(os.getpid(), number)

    kept, real_decode = [], llama_cpp.llama_decode

    def decode(context, batch):
        length, size = llama_cpp.llama_n_ctx(context), batch.n_tokens
        at = llama_cpp.llama_memory_seq_pos_max(llama_cpp.llama_get_memory(context), 0) + 1
        outputs = sum(batch.logits[index] for index in range(size))
        began = time.perf_counter()
        status = real_decode(context, batch)
{fault}
        return status

    llama_cpp.llama_decode = decode
{startup}
"""


def faulty_python(folder, fault="pass", *, startup="pass", shell=""):
    """`fault` runs after each batch, and sees its `length`, `at`, `size`, `outputs` and when it `began`."""
    folder = folder / "fault"
    folder.mkdir(exist_ok=True)
    indented = {
        "fault": textwrap.indent(textwrap.dedent(fault), " " * 8),
        "startup": textwrap.indent(textwrap.dedent(startup), " " * 4),
    }
    (folder / "sitecustomize.py").write_text(_HOOK.format(**indented))
    script = folder / "python"
    script.write_text(
        f"#!/bin/sh\n{shell}\nPYTHONDONTWRITEBYTECODE=1 PYTHONPATH={shlex.quote(str(folder))} "
        f'exec {shlex.quote(sys.executable)} "$@"\n'
    )
    script.chmod(0o755)
    return script
