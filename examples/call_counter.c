/* Embeds libilk, runs a program, and counts the calls of the methods that a pattern matches.
 *
 *     cc examples/call_counter.c -Iinclude -Lbuild -lilk -Wl,-rpath,build -o call_counter
 *     ./call_counter 'Account::*' examples/this.il
 */
#include <ilk/hooks.h>

#include <stdatomic.h>

static void count(ilk_frame *frame, void *calls)
{
    (void)frame;
    atomic_fetch_add((atomic_long *)calls, 1);
}

int main(int argc, char **argv)
{
    static ilk_run_options options;
    static atomic_long calls;
    if (argc != 3) {
        (void)fputs("Usage: call_counter PATTERN FILE\n", stderr);
        return 2;
    }
    options = (ilk_run_options){.path = argv[2], .reporter = ilk_stream_reporter(stderr)};
    int status;
    if (ilk_load(&options) != ILK_OK || !ilk_attach(argv[1], &(ilk_hook){.enter = count, .data = &calls}) ||
        ilk_start(&status) != ILK_OK)
        return 1;
    printf("%ld calls\n", atomic_load(&calls));
    return status;
}
