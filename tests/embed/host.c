/* Embeds guest.cs through libilk.so. Usage: host GUEST.dll MODE [LIBRARY] */
#include "harness/unit.h"

#include <ilk/embed.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static ilk_run_options options;
static char reported[4096];
static uint32_t reported_line;
static atomic_int report_count;

static void remember(void *context, const ilk_diagnostic *diagnostic)
{
    (void)context;
    (void)snprintf(reported, sizeof reported, "%s: %s", diagnostic->path, diagnostic->message);
    reported_line = diagnostic->line;
    report_count++;
}

static void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text ? text : "(null)");
}

static void assert_reported(const char *part)
{
    assert_contains(reported, part);
    *reported = '\0';
}

static void assert_thrown(const char *part)
{
    assert_contains(ilk_text(ilk_catch()), part);
    assert_null(ilk_catch());
}

static void call(const char *name)
{
    void (*function)(void) = ILK_FUNCTION(name, void, void);
    assert_non_null(function);
    function();
}

static void run_on_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, argument), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

/* Starting. */

enum { PAGE_BYTES = 4096, FATAL_STATUS = 42 };
static volatile char *volatile guarded_page;

static void open_guarded_page(int number)
{
    (void)number;
    (void)mprotect((void *)guarded_page, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

static void leave_if_overflowed(const char *why)
{
    _exit(strstr(why, "Stack overflow.\n  at <Module>.take_stack") && strstr(reported, why) ? FATAL_STATUS : 1);
}

TEST(a_fatal_error_goes_to_the_host)
{
    int status;
    if (fork() == 0) {
        ilk_on_fatal_error(leave_if_overflowed);
        ilk_open(&options);
        ilk_add_text("greedy",
                     ".assembly greedy {} .method static int32 take_stack(int32) { ldarg.0 localloc ldind.i1 ret }");
        _exit(ILK_FUNCTION("take_stack", int, int)(1 << 30));
    }
    assert_true(wait(&status) > 0 && WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), FATAL_STATUS);
}

TEST(everything_fails_until_the_runtime_is_open)
{
    assert_int_equal(ilk_open(&(ilk_run_options){.path = "absent.dll", .reporter.report = remember}), ILK_BAD_INPUT);
    assert_reported("absent.dll: cannot read it");
    assert_null(ILK_FUNCTION("Guest::Divide", int, int, int));
    assert_int_equal(ilk_add_text("early", ".assembly early {}"), ILK_BAD_INPUT);
    assert_null(ilk_new_string("early"));
    assert_null(ilk_find_type("System.Int32"));
    assert_null(ilk_catch());
}

TEST(it_opens_once)
{
    assert_int_equal(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = open_guarded_page}, NULL), 0);
    assert_int_equal(ilk_open(&options), ILK_OK);
    assert_int_equal(ilk_open(&options), ILK_BAD_INPUT);
    assert_reported("already");
    assert_int_equal(ilk_start(&(int){0}), ILK_BAD_INPUT);
    assert_reported("entry point");
}

TEST(the_host_keeps_its_own_faults)
{
    guarded_page = mmap(NULL, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *guarded_page = 7;
    assert_int_equal(*guarded_page, 7);
    ILK_FUNCTION("Shape::Area", double, ilk_object *)(NULL);
    assert_thrown("NullReferenceException");
}

/* From IL to C. */

static double scale(float x, int64_t factor)
{
    return x * (double)factor;
}

static ilk_object *shout(ilk_object *text)
{
    char loud[64];
    call("Guest::Collect");
    (void)snprintf(loud, sizeof loud, "%s!", ilk_text(text));
    return ilk_new_string(loud);
}

static int measure(const char *text)
{
    if (!text)
        ilk_throw_new("System.ArgumentException", "no text");
    return text ? (int)strlen(text) : 0;
}

static int descend(int depth)
{
    return ILK_FUNCTION("Guest::Descend", int, int)(depth) + 1;
}

TEST(il_calls_bound_functions)
{
    assert_int_equal(ilk_bind("Host::Scale", (ilk_function)scale), ILK_OK);
    assert_int_equal(ilk_bind("Host::Shout", (ilk_function)shout), ILK_OK);
    assert_int_equal(ilk_bind("Host::Measure", (ilk_function)measure), ILK_OK);
    assert_int_equal(ilk_bind("Host::Descend", (ilk_function)descend), ILK_OK);
    assert_true(ILK_FUNCTION("Guest::UseScale", double, void)() == 0x1.8p40);
    ilk_object *(*use_shout)(ilk_object *) = ILK_FUNCTION("Guest::UseShout", ilk_object *, ilk_object *);
    assert_string_equal(ilk_text(use_shout(ilk_new_string("hey"))), "hey!?");
    int (*use_measure)(ilk_object *) = ILK_FUNCTION("Guest::UseMeasure", int, ilk_object *);
    assert_int_equal(use_measure(ilk_new_string("ĉu")), 3);
    assert_int_equal(use_measure(NULL), -1);
    assert_null(ilk_catch());
}

TEST(a_wrong_binding_is_refused)
{
    assert_int_equal(ilk_bind("Host::Scale", (ilk_function)scale), ILK_BAD_INPUT);
    assert_reported("already been bound");
    assert_int_equal(ilk_bind("Guest::Divide", (ilk_function)scale), ILK_BAD_INPUT);
    assert_reported("neither internalcall nor pinvokeimpl");
    assert_int_equal(ilk_bind("System.Math::Sin", (ilk_function)scale), ILK_BAD_INPUT);
    assert_reported("class library");
    assert_int_equal(ilk_bind("Host::Unbound", NULL), ILK_BAD_INPUT);
    assert_reported("NULL");
    call("Guest::UseUnbound");
    assert_thrown("Host::Unbound");
}

/* From C to IL. */

typedef struct point {
    int32_t x, y;
} point;

typedef struct parcel {
    ilk_object *label;
    point place;
    double weight;
    bool is_sent;
} parcel;

static parcel weigh(parcel given)
{
    given.weight *= given.place.x;
    return given;
}

TEST(scalars_travel_as_in_c)
{
    double (*mix)(int8_t, uint16_t, int32_t, int64_t, float, double, bool, uint8_t, int16_t, uint32_t, int64_t) =
        (__typeof__(mix))ilk_function_of(ilk_choose_method("Guest::Mix"));
    bool (*is_odd)(int8_t) = ILK_FUNCTION("Guest::IsOdd", bool, int8_t);
    float (*half)(float) = ILK_FUNCTION("Guest::Half", float, float);
    random_source source = {1};
    for (int i = 0; i < 100000; i++) {
        uint32_t a = random_u32(&source), b = random_u32(&source);
        int64_t wide = (int64_t)(int32_t)a * 1000;
        double expected = (int8_t)a + 2.0 * (uint16_t)b + 3.0 * (int32_t)a + 4.0 * (double)wide + 5.0 * (float)i +
                          6.0 * b + (a & 1 ? 7 : 0) + 8.0 * (uint8_t)b + 9.0 * (int16_t)a + 10.0 * b -
                          11.0 * (double)wide;
        assert_true(mix((int8_t)a, (uint16_t)b, (int32_t)a, wide, (float)i, b, a & 1, (uint8_t)b, (int16_t)a, b,
                        -wide) == expected);
        assert_int_equal(is_odd((int8_t)a), a & 1);
        assert_true(half((float)i) == (float)i / 2);
    }
}

TEST(structs_travel_by_reference_and_by_value)
{
    point p = {1, 2};
    ILK_FUNCTION("Guest::Flip", void, point *)(&p);
    assert_int_equal(p.x, 2);
    assert_int_equal(ILK_FUNCTION("Point::Sum", int, point *)(&p), 3);

    assert_int_equal(ilk_bind("Parcels::Weigh", (ilk_function)weigh), ILK_OK);
    parcel (*send)(point, parcel) = ILK_FUNCTION("Parcels::Send", parcel, point, parcel);
    parcel sent = send(p, (parcel){ilk_new_string("books"), {0, 0}, 1.5, false});
    assert_string_equal(ilk_text(sent.label), "books for 2,1");
    assert_true(sent.place.x == 2 && sent.place.y == 1 && sent.weight == 3 && sent.is_sent);
    assert_int_equal(ILK_FUNCTION("Parcels::PlaceOf", point, parcel)(sent).x, 2);
    assert_null(send(p, (parcel){0}).label);
    assert_thrown("NullReferenceException");
}

TEST(overloads_go_by_their_parameters)
{
    assert_int_equal(ILK_FUNCTION("Guest::Add(int32,int32)", int, int, int)(2, 3), 5);
    assert_true(ILK_FUNCTION("Guest::Add(float64, float64)", double, double, double)(0.5, 2) == 2.5);
    assert_int_equal(ILK_FUNCTION("System.Math::Abs(int32)", int, int)(-4), 4);
    assert_null(ilk_choose_method("Guest::Add"));
    assert_reported("(int32, int32), (float64, float64)");
    assert_null(ilk_choose_method("Guest::Add(string)"));
    assert_reported("does not take (string)");
}

TEST(what_c_cannot_call_is_named)
{
    assert_null(ILK_FUNCTION("Guest::Divid", void, void));
    assert_reported("did you mean 'Guest::Divide'");
    assert_null(ILK_FUNCTION("Guest::Same", void, void));
    assert_reported("generic");
    assert_null(ILK_FUNCTION("Shape::.ctor", void, void));
    assert_reported("abstract");
    assert_null(ilk_find_type("Circle"));
    assert_reported("'Circle'");
}

TEST(objects_are_made_and_dispatched_on)
{
    ilk_object *(*new_square)(double) = ILK_FUNCTION("Square::.ctor", ilk_object *, double);
    ilk_object *square = new_square(3);
    assert_true(ILK_FUNCTION("Shape::Area", double, ilk_object *)(square) == 9);
    assert_true(*(double *)ilk_field(ilk_object_type(square), square, "Side") == 3);
    assert_true(ilk_is_instance(square, ilk_find_type("Shape")));
    assert_false(ilk_is_instance(square, ilk_find_type("Mute")));
    assert_string_equal(ilk_text(square), "square of 3");
    assert_null(new_square(-1));
    assert_thrown("no such square");
    assert_null(ilk_text(ILK_FUNCTION("Mute::.ctor", ilk_object *, void)()));
    assert_thrown("NotSupportedException");
}

TEST(strings_and_arrays_go_both_ways)
{
    ilk_object *greeting = ILK_FUNCTION("Guest::Greet", ilk_object *, ilk_object *)(ilk_new_string("世界 🙂"));
    assert_string_equal(ilk_text(greeting), "hello, 世界 🙂");
    assert_int_equal(ilk_array_length(greeting), 0);
    assert_null(ilk_array_items(greeting));

    ilk_object *numbers = ilk_new_array(ilk_find_type("System.Int32"), 3, (int32_t[]){1, 2, 3});
    ilk_object *reversed = ILK_FUNCTION("Guest::Reversed", ilk_object *, ilk_object *)(numbers);
    assert_int_equal(ilk_array_length(reversed), 3);
    assert_memory_equal(ilk_array_items(reversed), ((int32_t[]){3, 2, 1}), 3 * sizeof(int32_t));

    const ilk_type *string = ilk_find_type("System.String");
    ilk_object *words = ILK_FUNCTION("Guest::Split", ilk_object *, ilk_object *)(ilk_new_string("a b c"));
    ilk_object *two = ilk_new_array(string, 2, ilk_array_items(words));
    assert_string_equal(ilk_text(ILK_FUNCTION("Guest::Join", ilk_object *, ilk_object *)(two)), "a+b");

    assert_null(ilk_new_array(string, 1, &numbers));
    assert_thrown("ArrayTypeMismatchException");
    assert_null(ilk_new_array(string, SIZE_MAX, NULL));
    assert_thrown("OutOfMemoryException");
    assert_null(ilk_new_array(ilk_find_type("System.Void"), 1, NULL));
    assert_thrown("no arrays of System.Void");
    assert_null(ilk_new_array(NULL, 1, NULL));
    assert_thrown("ArgumentNullException");
}

/* These run on threads of their own, whose stacks then keep nothing alive. */
static void *hold_new_string(void *handle)
{
    ilk_object *string = ilk_new_string("kept");
    ILK_FUNCTION("Guest::Watch", void, ilk_object *)(string);
    *(ilk_handle *)handle = ilk_hold(string);
    return NULL;
}

static void *read_held_string(void *handle)
{
    (void)ilk_print_string(reported, sizeof reported, ilk_held(*(ilk_handle *)handle));
    return NULL;
}

static void *collect(void *is_alive)
{
    call("Guest::Collect");
    *(bool *)is_alive = ILK_FUNCTION("Guest::IsWatchedAlive", bool, void)();
    return NULL;
}

TEST(a_handle_keeps_its_object_until_it_is_released)
{
    ilk_handle handle;
    bool is_alive;
    run_on_thread(hold_new_string, &handle);
    run_on_thread(collect, &is_alive);
    assert_true(is_alive);
    run_on_thread(read_held_string, &handle);
    assert_reported("kept");
    ilk_release(&handle);
    assert_null(ilk_held(handle));
    run_on_thread(collect, &is_alive);
    assert_false(is_alive);
}

/* Exceptions. */

TEST(an_exception_is_pending_until_the_next_call)
{
    int (*divide)(int, int) = ILK_FUNCTION("Guest::Divide", int, int, int);
    for (int i = 0; i < 5000; i++) {
        assert_int_equal(divide(i, i % 100), i % 100 ? i / (i % 100) : 0);
        assert_int_equal(ilk_catch() != NULL, i % 100 == 0);
    }
    divide(1, 0);
    assert_thrown("at Guest.Divide");
    divide(1, 0);
    divide(1, 1);
    assert_null(ilk_catch());
    ILK_FUNCTION("Broken::Value", int, void)();
    assert_thrown("TypeInitializationException");
    ilk_throw_new("System.String", "");
    assert_thrown("not a class of exceptions");
    ilk_throw_new("No.Such", "");
    assert_thrown("No.Such");
}

TEST(an_exception_passes_through_nested_calls)
{
    assert_int_equal(ILK_FUNCTION("Guest::Descend", int, int)(3), 0);
    assert_thrown("the bottom");
    assert_int_equal(ILK_FUNCTION("Guest::Cleanups", int, void)(), 4);
    assert_true(ILK_FUNCTION("Guest::SeesItself", bool, void)());
}

static void *recurse_twice(void *unused)
{
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ILK_FUNCTION("Guest::Recurse", int, int)(0), 0);
        assert_thrown("System.StackOverflowException");
    }
    return unused;
}

TEST(endless_recursion_is_an_exception)
{
    recurse_twice(NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, recurse_twice, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(ILK_FUNCTION("Guest::Divide", int, int, int)(6, 3), 2);
}

TEST(the_guest_cannot_end_the_process)
{
    ILK_FUNCTION("Guest::Exit", void, int)(3);
    assert_thrown("Environment.Exit(3)");
    call("Guest::FailFast");
    assert_thrown("no hope");
    call("Guest::ThrowOnThread");
    assert_reported("unhandled exception: System.Exception: on a thread");
    for (int i = 0; i < 2; i++) {
        call("Guest::ThrowInFinalizer");
        assert_reported("in a finalizer");
    }
    int earlier_count = report_count;
    call("Guest::ThrowInPool");
    while (report_count == earlier_count)
        usleep(1000);
    assert_reported("in the pool");
    assert_true(ILK_FUNCTION("Guest::PoolWorks", bool, void)());
}

/* Threads, hooks and more assemblies. */

static int round_count;

static void *count_up(void *caught_count)
{
    void (*count)(ilk_object *) = ILK_FUNCTION("Guest::Count", void, ilk_object *);
    for (int i = 0; i < round_count; i++) {
        count(ilk_new_string(i % 10 ? "2" : "two"));
        *(atomic_int *)caught_count += ilk_catch() != NULL;
    }
    count(NULL);
    return NULL;
}

TEST(threads_of_the_host_call_in)
{
    enum { THREAD_COUNT = 4 };
    round_count = options.stresses_collector ? 10 : 20000;
    pthread_t threads[THREAD_COUNT];
    atomic_int caught_count = 0;
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_up, &caught_count), 0);
    for (int i = 0; i < THREAD_COUNT; i++) {
        call("Guest::Collect");
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(caught_count, THREAD_COUNT * round_count / 10);
    assert_int_equal(ILK_FUNCTION("Guest::Total", int64_t, void)(), 2 * (THREAD_COUNT * round_count - caught_count));
}

static void negate_result(ilk_frame *frame, void *data)
{
    (void)data;
    *(int32_t *)ilk_frame_result(frame) *= -1;
}

TEST(a_hook_reaches_a_function_that_is_already_hot)
{
    const ilk_method *method = ilk_choose_method("Guest::Add(int32, int32)");
    int (*add)(int, int) = (int (*)(int, int))ilk_function_of(method);
    for (int i = 0; i < 100000; i++)
        assert_int_equal(add(i, 1), i + 1);
    ilk_attachment *hook = ilk_attach_method(method, &(ilk_hook){.leave = negate_result, .needs = ILK_CHANGES_RESULT});
    assert_int_equal(add(2, 3), -5);
    ilk_detach(hook);
    assert_int_equal(add(2, 3), 5);
    assert_true((ilk_function)add == ilk_function_of(method));
}

TEST(more_assemblies_can_be_added)
{
    assert_int_equal(ilk_add_text("one.il", ".assembly one {} .method static int32 one() { ldc.i4.1 ret }"), ILK_OK);
    assert_int_equal(ILK_FUNCTION("one", int, void)(), 1);

    ilk_assembly built;
    ilk_asm_options source = {.paths = (const char *[]){"two.il"},
                              .path_count = 1,
                              .text = ".assembly two {} .method static int32 two() { ldc.i4.2 ret }"};
    assert_int_equal(ilk_assemble(&source, &built), ILK_OK);
    assert_int_equal(ilk_add_image("two", built.image, 100), ILK_BAD_INPUT);
    assert_reported("cannot load two");
    assert_int_equal(ilk_add_image("two", built.image, built.image_size), ILK_OK);
    ilk_assembly_free(&built);
    assert_int_equal(ILK_FUNCTION("two", int, void)(), 2);

    assert_int_equal(ilk_add_file("added.il"), ILK_OK);
    assert_int_equal(ILK_FUNCTION("three", int, void)(), 3);
}

static void write_version(const char *path, int number)
{
    char text[100];
    (void)snprintf(text, sizeof text, ".assembly script {} .method static int32 version() { ldc.i4 %d ret }", number);
    ilk_assembly built;
    ilk_asm_options source = {.paths = (const char *[]){"script.il"}, .path_count = 1, .text = text};
    assert_int_equal(ilk_assemble(&source, &built), ILK_OK);
    (void)remove(path);
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(built.image, built.image_size, 1, file), 1);
    assert_int_equal(fflush(file), 0);
    assert_int_equal(futimens(fileno(file), (struct timespec[]){{.tv_sec = number}, {.tv_sec = number}}), 0);
    assert_int_equal(fclose(file), 0);
    if (number > 1) {
        assert_int_equal(ilk_add_image("image", built.image, built.image_size), ILK_BAD_INPUT);
        assert_reported("another version of the assembly 'script'");
        assert_int_equal(ilk_add_text("text", text), ILK_BAD_INPUT);
        assert_reported("another version");
    }
    ilk_assembly_free(&built);
}

TEST(a_second_version_is_refused)
{
    char path[] = "/tmp/script-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    write_version(path, 1);
    assert_int_equal(ilk_add_file(path), ILK_OK);
    assert_int_equal(ilk_add_file(path), ILK_OK);
    write_version(path, 2);
    assert_int_equal(ilk_add_file(path), ILK_BAD_INPUT);
    assert_reported("another version");
    assert_int_equal(remove(path), 0);
    assert_int_equal(ILK_FUNCTION("version", int, void)(), 1);
}

TEST(a_bad_assembly_is_reported)
{
    assert_int_equal(ilk_add_text("bad.il", ".assembly bad {}\n.method static void f() {\npop ret }"), ILK_BAD_INPUT);
    assert_reported("bad.il: ");
    assert_int_equal(reported_line, 3);
    assert_int_equal(ilk_add_file("absent.dll"), ILK_BAD_INPUT);
    assert_reported("absent.dll");
    assert_int_equal(ilk_add_file("guest.cs"), ILK_BAD_INPUT);
    assert_reported("only ilk_open compiles C#");
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    options = (ilk_run_options){
        .path = argv[1],
        .class_library = argv[3],
        .tier = strcmp(argv[2], "optimised") == 0 ? ILK_TIER_OPTIMISED : ILK_TIER_BOTH,
        .stresses_collector = strcmp(argv[2], "gc-stress") == 0,
        .reporter.report = remember,
    };
    /* There is one runtime a process, so the order matters, and cmocka's SIGSEGV handler must not replace its own. */
    void (*const tests[])(void **) = {
        a_fatal_error_goes_to_the_host,
        everything_fails_until_the_runtime_is_open,
        it_opens_once,
        the_host_keeps_its_own_faults,
        il_calls_bound_functions,
        a_wrong_binding_is_refused,
        scalars_travel_as_in_c,
        structs_travel_by_reference_and_by_value,
        overloads_go_by_their_parameters,
        what_c_cannot_call_is_named,
        objects_are_made_and_dispatched_on,
        strings_and_arrays_go_both_ways,
        a_handle_keeps_its_object_until_it_is_released,
        an_exception_is_pending_until_the_next_call,
        an_exception_passes_through_nested_calls,
        endless_recursion_is_an_exception,
        the_guest_cannot_end_the_process,
        threads_of_the_host_call_in,
        a_hook_reaches_a_function_that_is_already_hot,
        more_assemblies_can_be_added,
        a_second_version_is_refused,
        a_bad_assembly_is_reported,
    };
    (void)setenv("CMOCKA_TEST_ABORT", "1", true);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tests[i](NULL);
    puts("passed");
    return 0;
}
