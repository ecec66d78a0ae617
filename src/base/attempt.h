/* How a call of the public interface outlives a failed allocation.
 *
 * Allocation never returns NULL. Instead, while a thread makes an attempt, a ledger lists each block, mapping and open
 * file that it holds, and memory_exhausted jumps back to the attempt's start, from where all of them are released.
 *
 *     attempt a;
 *     if (ATTEMPT_FAILS(&a))
 *         return attempt_give_up(&a, reporter, path);
 *     return attempt_end(&a, work(options));
 *
 * The ledger also holds the work to an allowance that grows with its input, as a last guard against a small file that
 * multiplies itself.
 *
 * The work must release its blocks with memory_free, and must not hang one on anything that is older than the
 * ledger. The runtime, which threads share and which lasts for good, cannot be undone: see attempt_forget_all. */
#ifndef ILK_BASE_ATTEMPT_H
#define ILK_BASE_ATTEMPT_H

#include "base/memory.h"
#include "ilk/common.h"

#include <setjmp.h>

typedef struct holding {
    void *address;
    size_t size_bytes;
    void (*release)(void *address, size_t size_bytes);
} holding;

/* A set of holdings, by address. A zeroed ledger is empty. */
typedef struct ledger {
    holding *slots;
    size_t count, capacity;
    uint64_t held_bytes, input_bytes;
    bool is_overdrawn; /* it was the allowance that ran out */
} ledger;

/* Frees the list, and with `releases` what is on it. */
void ledger_close(ledger *l, bool releases);

typedef struct attempt {
    jmp_buf start;
    ledger own, *ledger;
    struct attempt *outer;
} attempt;

/* `kept` is for an object that lasts through several attempts; NULL gives this one a ledger of its own. */
attempt *attempt_begin(attempt *a, ledger *kept);

/* Each is false at first, and true when memory has run out. */
#define ATTEMPT_FAILS(a) _setjmp(attempt_begin(a, NULL)->start)
#define ATTEMPT_FAILS_WITH(a, kept) _setjmp(attempt_begin(a, kept)->start)

/* What its own ledger still lists now belongs to the caller. Returns `status`. */
ilk_status attempt_end(attempt *a, ilk_status status);
/* Releases what its own ledger lists, reports, and returns ILK_OUT_OF_MEMORY. */
ilk_status attempt_give_up(attempt *a, ilk_reporter reporter, const char *path);

/* Outside an attempt, these do nothing. If there is no room to list a holding, it is released and the attempt fails. */
void attempt_hold(holding held);
void attempt_let_go(const void *address);
/* Fails the attempt unless its allowance has room for a block of this size. */
void attempt_ask(size_t size_bytes);
/* Raises the allowance, in proportion. */
void attempt_note_input(size_t size_bytes);
/* Like realloc, for a block that may be listed. */
void *attempt_resize(void *block, size_t size_bytes);

bool attempt_is_under_way(void);
/* Makes the thread's innermost attempt fail. Returns only if there is none. */
void attempt_fail(void);
/* From here on, the attempts that the thread is making cannot be undone, and a failed allocation is fatal. */
void attempt_forget_all(void);

#endif
