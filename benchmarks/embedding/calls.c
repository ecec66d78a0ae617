/* Times calls from C into IL: through libilk or, with -DON_MONO, through libmono. See docs/embedding.md. */
#include <stdio.h>
#include <time.h>

enum { CALL_COUNT = 20000000 };

#ifdef ON_MONO
#include <mono/jit/jit.h>
#include <mono/metadata/assembly.h>
#include <mono/metadata/debug-helpers.h>

static int (*thunk)(int, int, MonoException **);

static void open_library(const char *path)
{
    MonoImage *image = mono_assembly_get_image(mono_domain_assembly_open(mono_jit_init(path), path));
    MonoMethodDesc *name = mono_method_desc_new("Guest:Divide", 0);
    thunk = mono_method_get_unmanaged_thunk(mono_method_desc_search_in_image(name, image));
}

static int divide(int a, int b)
{
    MonoException *exception;
    return thunk(a, b, &exception);
}
#else
#include <ilk/embed.h>

static int (*divide)(int, int);

static void open_library(const char *path)
{
    ilk_open(&(ilk_run_options){.path = path, .reporter = ilk_stream_reporter(stderr)});
    divide = ILK_FUNCTION("Guest::Divide", int, int, int);
}
#endif

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    open_library(argv[1]);
    long long sum = divide(1, 1);
    double ready = cpu_seconds();
    for (int i = 0; i < CALL_COUNT; i++)
        sum += divide(i, 7);
    printf("first call at %.1f ms, then %.1f ns a call; sum %lld\n", ready * 1e3,
           (cpu_seconds() - ready) * 1e9 / CALL_COUNT, sum);
    return 0;
}
