/* A host that loads, replaces and unloads scripts. Usage: embed_reloading ILK CLASS_LIBRARY ROUNDS */
#include "harness/unit.h"
#include "ilk/embed.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char last_error[1000];
static int round_count;

static const char engine[] = ".assembly extern mscorlib {} .assembly engine {}"
                             ".class public Engine extends [mscorlib]System.Object {"
                             "  .method public static int32 Gravity() { ldc.i4 10 ret }"
                             "  .method public static void Collect() {"
                             "    call void [mscorlib]System.GC::Collect()"
                             "    call void [mscorlib]System.GC::WaitForPendingFinalizers() ret } }";

static void note_error(void *context, const ilk_diagnostic *diagnostic)
{
    (void)context;
    if (diagnostic->severity == ILK_ERROR)
        (void)snprintf(last_error, sizeof last_error, "%s", diagnostic->message);
}

static int twice(int value)
{
    return 2 * value;
}

static ilk_script *load_version(int version)
{
    char text[2000];
    (void)snprintf(
        text, sizeof text,
        ".assembly extern mscorlib {} .assembly extern engine {} .assembly game {}"
        ".class public Game extends [mscorlib]System.Object {"
        "  .field static class Game latest"
        "  .method public specialname rtspecialname instance void .ctor() {"
        "    ldarg.0 call instance void [mscorlib]System.Object::.ctor() ldarg.0 stsfld class Game Game::latest ret }"
        "  .method public virtual instance string ToString() { ldstr \"a game\" ret }"
        "  .method public static int32 Twice(int32) cil managed internalcall {}"
        "  .method public static int32 Step(int32) {"
        "    ldarg.0 call int32 Game::Twice(int32) call int32 [engine]Engine::Gravity() add ldc.i4 %d add ret }"
        "  .method public static float64 Fail() { ldnull throw } }",
        version);
    ilk_script *script = ilk_load_script_text("game.il", text);
    assert_int_equal(ilk_script_bind(script, "Game::Twice", (ilk_function)twice), ILK_OK);
    return script;
}

static void collect(void)
{
    ILK_FUNCTION("Engine::Collect", void, void)();
}

static void versions_run_side_by_side(void **state)
{
    (void)state;
    ilk_script *old = load_version(100), *new = load_version(200);
    int (*old_step)(int) = ILK_SCRIPT_FUNCTION(old, "Game::Step", int, int);
    int (*new_step)(int) = ILK_SCRIPT_FUNCTION(new, "Game::Step(int32)", int, int);
    assert_int_equal(old_step(1), 112);
    assert_int_equal(new_step(1), 212);
    assert_true(ILK_SCRIPT_FUNCTION(old, "Game::Fail", double, void)() == 0);
    assert_non_null(strstr(ilk_text(ilk_catch()), "game.il"));
    ilk_handle game = ilk_hold(ILK_SCRIPT_FUNCTION(old, "Game::.ctor", ilk_object *, void)());

    ilk_unload_script(old);
    collect();
    assert_int_equal(old_step(1), 0);
    assert_non_null(strstr(ilk_text(ilk_catch()), "a script that has been unloaded"));
    assert_string_equal(ilk_text(ilk_held(game)), "a game");
    ilk_release(&game);
    collect();
    assert_int_equal(old_step(1), 0);
    assert_non_null(ilk_catch());
    assert_int_equal(new_step(2), 214);
    assert_null(ilk_catch());
    ilk_unload_script(new);
}

static void csharp_needs_no_main(void **state)
{
    (void)state;
    ilk_script *script = ilk_load_script("script.cs");
    assert_int_equal(ILK_SCRIPT_FUNCTION(script, "Script::Fall", int, int)(3), 60);
    assert_null(ilk_script_function(script, "Script::Rise"));
    assert_non_null(strstr(last_error, "no method named 'Script::Rise'"));
    ilk_unload_script(script);
}

static void bad_scripts_are_reported(void **state)
{
    (void)state;
    assert_null(ilk_load_script("absent.dll"));
    assert_non_null(strstr(last_error, "absent.dll"));
    assert_null(ilk_load_script_image("short", "MZ", 2));
    assert_non_null(strstr(last_error, "cannot load short"));
    assert_null(ilk_load_script_text("bad.il", ".class {"));
    assert_null(ilk_script_function(NULL, "Game::Step"));
    ilk_unload_script(NULL);
}

static long resident_kilobytes(void)
{
    char line[100] = "";
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status) && strncmp(line, "VmRSS:", strlen("VmRSS:")) != 0)
        continue;
    assert_true(status && fclose(status) == 0);
    return strtol(line + strlen("VmRSS:"), NULL, 10);
}

static int (*_Atomic current_step)(int);
static _Atomic bool is_done;

/* A call that races with an unloading either runs or throws. */
static void *keep_stepping(void *wrong_count)
{
    while (!is_done) {
        int (*step)(int) = current_step;
        *(int *)wrong_count += step && (step(0) == 0) != (ilk_catch() != NULL);
        usleep(50);
    }
    return NULL;
}

static void memory_stays_flat(void **state)
{
    (void)state;
    enum { ROUNDS_PER_COLLECTION = 100 };
    int wrong_count = 0;
    pthread_t stepper;
    assert_int_equal(pthread_create(&stepper, NULL, keep_stepping, &wrong_count), 0);
    long halfway_kilobytes = 0;
    for (int round = 1; round <= round_count; round++) {
        ilk_script *script = load_version(round);
        current_step = ILK_SCRIPT_FUNCTION(script, "Game::Step", int, int);
        assert_int_equal(current_step(1), round + 12);
        assert_non_null(ILK_SCRIPT_FUNCTION(script, "Game::.ctor", ilk_object *, void)());
        ilk_unload_script(script);
        if (round % ROUNDS_PER_COLLECTION == 0)
            collect();
        if (round == round_count / 2)
            halfway_kilobytes = resident_kilobytes();
    }
    is_done = true;
    assert_int_equal(pthread_join(stepper, NULL), 0);
    assert_int_equal(wrong_count, 0);
    printf("%ld kB halfway, %ld kB at the end\n", halfway_kilobytes, resident_kilobytes());
#ifndef __SANITIZE_ADDRESS__ /* there, the memory of units is never used again */
    assert_in_range(resident_kilobytes(), 0, halfway_kilobytes + 5000);
#endif
}

int main(int count, char **arguments)
{
    if (count != 4)
        return EXIT_FAILURE;
    round_count = (int)strtol(arguments[3], NULL, 10);
    ilk_run_options options = {.path = "engine.il",
                               .text = engine,
                               .launcher = arguments[1],
                               .class_library = arguments[2],
                               .reporter = {.report = note_error}};
    if (ilk_open(&options) != ILK_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {cmocka_unit_test(versions_run_side_by_side),
                                       cmocka_unit_test(csharp_needs_no_main),
                                       cmocka_unit_test(bad_scripts_are_reported), cmocka_unit_test(memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
