/* Each target sends any bytes through the commands that read them, and aborts if one of those breaks a promise: to
 * report why it fails, and to print no control character. The sanitizers watch for the rest. */
#ifndef ILK_TESTS_FUZZ_TARGETS_H
#define ILK_TESTS_FUZZ_TARGETS_H

#include "format/cursor.h"

#define SYMBOLS_MARK "\n--symbols--\n"

typedef struct fuzzed_files {
    byte_span assembly, symbols;
} fuzzed_files;

fuzzed_files split_input(byte_span input);
/* Changes a few cells, signatures, instructions or names of such an input, in place. */
void damage_image(byte_span input, uint32_t seed);

/* An assembly and, after SYMBOLS_MARK, its PDB or MDB: for dis, verify, explain, abi, weave and the type loader. */
void fuzz_image(byte_span input);

/* "abi:" and a signature, "pattern:" and a method pattern or a word, or "edit:" and code for the rewriter. Anything
 * else is ILAsm, whose assembly goes on to fuzz_image. */
void fuzz_text(byte_span input);

#endif
