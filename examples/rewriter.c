/* Makes every method of a program say when it is entered and left.
 *
 *     cc examples/rewriter.c -Iinclude -Lbuild -lilk -Wl,-rpath,build -o rewriter
 *     ./rewriter examples/hello.il noisy.exe    writes the edited program
 *     ./rewriter examples/hello.il              runs it, edited as it loads
 */
#include <ilk/rewrite.h>
#include <ilk/runtime.h>

#define PRINT " call void [mscorlib]System.Console::WriteLine(string, object)"

static void add_logging(ilk_rewriter *rewriter, const char *assembly_name, void *pattern)
{
    (void)assembly_name;
    ilk_selection methods = ilk_find_methods(rewriter, pattern);
    ilk_insert_after(rewriter, methods, "ldstr \"leave {0}\" $name" PRINT);
    ilk_insert_before(rewriter, methods, "ldstr \"enter {0}\" $name" PRINT);
}

int main(int argc, char **argv)
{
    static char pattern[] = "*";
    ilk_reporter reporter = ilk_stream_reporter(stderr);
    if (argc == 3) {
        ilk_rewriter *rewriter = ilk_rewriter_open(&(ilk_rewriter_options){.path = argv[1], .reporter = reporter});
        add_logging(rewriter, NULL, pattern);
        ilk_status status = ilk_rewriter_save(rewriter, argv[2]);
        ilk_rewriter_close(rewriter);
        return status != ILK_OK;
    }
    if (argc == 2) {
        static const ilk_load_edits edits = {.edit = add_logging, .data = pattern};
        static ilk_run_options options = {.edits = &edits};
        options.path = argv[1];
        options.reporter = reporter;
        int exit_status;
        return ilk_run(&options, &exit_status) == ILK_OK ? exit_status : 1;
    }
    (void)fputs("Usage: rewriter FILE [OUT]\n", stderr);
    return 2;
}
