"""Holds `ilk abi` to gcc on random structs with members that take no room: flexible and zero-length arrays, and empty
structs. gcc's code passes each with two markers after it to a function that reports where the markers arrived."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ILK = os.environ["ILK"]
CASE_COUNT = 150
SCALARS = ["char", "short", "int", "long", "float", "float", "float", "double"]
INTEGER_REGISTERS = ["RDI", "RSI", "RDX", "RCX", "R8", "R9"]

PROBE = r"""
#include <stdio.h>
#ifdef __i386__
static void probe(long first) {
    for (int i = 0;; i++)
        if (((long *)__builtin_frame_address(0))[2 + i] == MARKER) { printf("%d\n", 4 * i); return; }
}
#else
static void probe(long a, long b, long c, long d, double x, double y, double z) {
    printf("%d %d\n", a == MARKER ? 0 : b == MARKER ? 1 : c == MARKER ? 2 : 3, x == MARKER ? 0 : y == MARKER ? 1 : 2);
}
#endif
static void (*volatile target)() = (void (*)())probe;
"""


def aggregate(source: random.Random, depth: int) -> str:
    is_union = source.random() < 0.1
    members = []
    for index in range(source.choice([0, 1, 2, 2, 3, 3])):
        base = aggregate(source, depth + 1) if depth < 2 and source.random() < 0.25 else source.choice(SCALARS)
        members.append(f"{base} m{index}{source.choice(['', '', '', '[0]', '[0]', '[2]', '[0][2]'])};")
    if members and not is_union and not depth and source.random() < 0.4:
        members.append(f"{source.choice(SCALARS)} rest[]{source.choice(['', '[2]'])};")
    packing = " __attribute__((packed))" if not depth and source.random() < 0.15 else ""
    return f"{'union' if is_union else 'struct'} {{ {' '.join(members)} }}{packing}"


def by_gcc(types: list[str], word_option: str) -> list[str]:
    text = "#define MARKER 123456789\n" + PROBE
    for n, spelling in enumerate(types):
        text += f'typedef {spelling} t{n}; static t{n} v{n};\nstatic void case{n}(void) {{ printf("%zu ", sizeof v{n});'
        text += f" ((t{n} (*)(t{n}, long, double))target)(v{n}, MARKER, MARKER); }}\n"
    text += "int main(void) {" + "".join(f" case{n}();" for n in range(len(types))) + " }\n"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "oracle"
        command = ["gcc", word_option, "-w", "-Wno-psabi", "-x", "c", "-", "-o", program]
        subprocess.run(command, input=text, text=True, check=True)
        return subprocess.check_output([program], text=True).splitlines()


def by_ilk(spelling: str) -> dict[str, str]:
    signature = f"typedef {spelling} t; t f(t value, long integer, double real)"
    call = json.loads(subprocess.check_output([ILK, "abi", "--json", "--no-code", signature]))["calls"][0]
    value, integer, real = call["x86-64"]["arguments"]
    registers = INTEGER_REGISTERS.index(integer["places"][0]["register"]), real["places"][0]["register"][-1]
    answers = {"-m64": f"{value['size']} {registers[0]} {registers[1]}"}
    value, integer, _ = call["x86"]["arguments"]
    return answers | {"-m32": f"{value['size']} {integer['places'][0]['stack_offset']}"}


def main() -> int:
    source = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    types = [aggregate(source, 0) for _ in range(CASE_COUNT)]
    answers = [by_ilk(spelling) for spelling in types]
    failure_count = 0
    for word_option in ["-m64", "-m32"] if Path(ILK + "32").exists() else ["-m64"]:
        for spelling, answer, wanted in zip(types, answers, by_gcc(types, word_option), strict=True):
            if answer[word_option] != wanted:
                print(f"{word_option} {spelling}: gcc has {wanted}, and ilk {answer[word_option]}")
                failure_count += 1
    return failure_count > 0


if __name__ == "__main__":
    sys.exit(main())
