/* What the rewriter's tests share: opening a file with its messages kept, and running what comes out. */
#ifndef ILK_TESTS_WEAVE_WORKBENCH_H
#define ILK_TESTS_WEAVE_WORKBENCH_H

#include "harness/unit.h"
#include "ilk/rewrite.h"

#define SAY " call void [mscorlib]System.Console::WriteLine(string) "
#define SHOW " call void [mscorlib]System.Console::WriteLine(int32) "
#define SHOW_OBJECT " call void [mscorlib]System.Console::WriteLine(object) "

/* Forgets the earlier messages, and keeps the new ones. */
ilk_reporter fresh_reporter(void);
const char *messages(void);
ilk_rewriter *open_file(const char *path);

/* A path of this process's own. The text lasts until the next call. */
const char *scratch_path(const char *extension);
/* Runs `action` in a child process, which must succeed. The text lasts until the next call. */
const char *output_of(int (*action)(const void *context), const void *context);
const char *output_on_ilk(const char *path);
const char *output_on_mono(const char *path);

/* Each closes the rewriter. The first requires that there was no message, and runs the result on ilk and on Mono. */
void assert_prints(ilk_rewriter *rewriter, const char *expected);
void assert_refused(ilk_rewriter *rewriter, const char *message);

/* For cmocka_run_group_tests. */
int remove_scratch_files(void **state);

#endif
