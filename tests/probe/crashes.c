/* The ways in which a C library ends a process, for crashing.cs. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((visibility("default"))) void crash(const char *how);

/* The C library finds this out while it holds its heap's lock. */
static void free_twice(void)
{
    static void *volatile blocks[2];
    for (int i = 0; i < 2; i++)
        blocks[i] = malloc(50000);
    free(blocks[0]);
#ifdef ILK_TEST_SANITIZED
    abort();
#else
    free(blocks[0]); /* NOLINT(clang-analyzer-unix.Malloc) */
#endif
}

void crash(const char *how)
{
    static volatile int zero, seven = 7;
    static int *volatile nowhere = (int *)-4096;
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "fault") == 0)
        *nowhere = 1;
    if (strcmp(how, "divide") == 0)
        zero = seven / zero; /* NOLINT(clang-analyzer-core.DivideZero) */
    if (strcmp(how, "trap") == 0)
        __builtin_trap();
    if (strcmp(how, "free_twice") == 0)
        free_twice();
    if (strcmp(how, "leave") == 0)
        _exit(7);
    if (strcmp(how, "fork") == 0 && fork() == 0)
        exit(0);
    (void)wait(NULL);
}
