/* cc examples/embed.c -Iinclude -Lbuild -lilk -Wl,-rpath,build -o embed */
#include <ilk/embed.h>

static const char il[] = ".assembly sums {}\n"
                         ".method static int32 divide(int32, int32) { ldarg.0 ldarg.1 div ret }";

int main(void)
{
    ilk_open(&(ilk_run_options){.path = "sums.il", .text = il, .reporter = ilk_stream_reporter(stderr)});
    int (*divide)(int, int) = ILK_FUNCTION("divide", int, int, int);
    if (!divide)
        return 1;
    printf("%d\n", divide(84, 2));
    divide(1, 0);
    puts(ilk_text(ilk_catch()));
    return 0;
}
