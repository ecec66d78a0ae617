/* Usage: calls GUEST.dll COUNT. Calls into IL through libilk or, with -DON_MONO, through libmono, for ../tools. */
#include <stdio.h>
#include <stdlib.h>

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

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    open_library(argv[1]);
    long long sum = divide(1, 1);
    for (int i = (int)strtol(argv[2], NULL, 10); i > 0; i--)
        sum += divide(i, 7);
    printf("%lld\n", sum);
    return 0;
}
