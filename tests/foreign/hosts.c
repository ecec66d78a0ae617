/* Hosts that have signals, stacks and children of their own. Each runs in a process of its own. Usage: hosts GUEST */
#include <ilk/embed.h>

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, STACK_BYTES = 512 << 10, NAP_MICROSECONDS = 30000 };

static const char *guest_path;

static void require(bool holds, int line)
{
    if (holds)
        return;
    (void)fprintf(stderr, "hosts.c:%d: failed\n", line);
    _exit(EXIT_FAILURE);
}

#define REQUIRE(condition) require(condition, __LINE__)

static void open_guest(void)
{
    REQUIRE(ilk_open(&(ilk_run_options){.path = guest_path, .reporter = ilk_stream_reporter(stderr)}) == ILK_OK);
}

static bool says(ilk_object *text, const char *expected)
{
    return strcmp(ilk_text(text), expected) == 0;
}

static void require_null_reference(void)
{
    ILK_FUNCTION("Guest::Length", int, ilk_object *)(NULL);
    REQUIRE(strstr(ilk_text(ilk_catch()), "NullReferenceException"));
}

/* Collections. */

static void sleep_through_collections(void)
{
    int (*rounds)(void) = ILK_FUNCTION("Guest::Rounds", int, void);
    for (int start = rounds(); rounds() < start + 8;)
        REQUIRE(usleep(NAP_MICROSECONDS) == 0);
}

static bool inspect(ilk_object *text)
{
    REQUIRE(usleep(NAP_MICROSECONDS) == 0);
    return says(text, "name 5");
}

static void *hold_objects(void *unused)
{
    typedef struct names {
        ilk_object *first, *second;
    } names;
    ilk_object *name = ILK_FUNCTION("Guest::Name", ilk_object *, int)(0), *made = ilk_new_string("made"), *given;
    const char *text = ilk_text(ilk_new_string("text"));
    ilk_object **items = ilk_array_items(ILK_FUNCTION("Guest::List", ilk_object *, void)());
    ilk_object *kept_item = items[0];
    sleep_through_collections();
    REQUIRE(says(name, "name 0") && says(made, "made") && strcmp(text, "text") == 0);
    REQUIRE(items[0] == kept_item && says(kept_item, "name 4"));

    ILK_FUNCTION("Guest::Give", void, ilk_object **)(&given);
    sleep_through_collections();
    names both = ILK_FUNCTION("Guest::Both", names, void)();
    sleep_through_collections();
    REQUIRE(says(given, "name 3") && says(both.first, "name 1") && says(both.second, "name 2"));
    REQUIRE(ILK_FUNCTION("Guest::PassOut", bool, void)());
    return unused;
}

static void sleeps_undisturbed_and_keeps_its_objects(void)
{
    open_guest();
    REQUIRE(ilk_bind("Guest::Inspect", (ilk_function)inspect) == ILK_OK);
    ILK_FUNCTION("Guest::StartCollecting", void, void)();
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, hold_objects, NULL) == 0);
    hold_objects(NULL);
    pthread_join(thread, NULL);
}

static void lets_go_of_objects(void)
{
    open_guest();
    ILK_FUNCTION("Guest::StartCollecting", void, void)();
    ilk_object *(*watched)(void) = ILK_FUNCTION("Guest::Watched", ilk_object *, void);
    for (int i = 0; i < 2000; i++)
        (void)watched();
    sleep_through_collections();
    (void)watched();
    sleep_through_collections();
    REQUIRE(!ILK_FUNCTION("Guest::IsWatchedAlive", bool, void)());
}

static void work_on_fiber(void)
{
    for (int i = 0; i < 2000; i++)
        (void)ilk_new_string("dropped");
    ilk_object *name = ILK_FUNCTION("Guest::Name", ilk_object *, int)(6);
    sleep_through_collections();
    REQUIRE(says(name, "name 6"));
    if (!getenv("UNDER_ASAN"))
        require_null_reference();
}

static void run_fiber(void *stack)
{
    ucontext_t fiber, own;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    fiber.uc_link = &own;
    makecontext(&fiber, work_on_fiber, 0);
    swapcontext(&own, &fiber);
}

static void calls_in_from_fibers(void)
{
    static _Alignas(16) char elsewhere[STACK_BYTES];
    _Alignas(16) char local[STACK_BYTES];
    open_guest();
    ILK_FUNCTION("Guest::StartCollecting", void, void)();
    ilk_object *held = ilk_new_string("held");
    run_fiber(elsewhere);
    REQUIRE(says(held, "held"));
    run_fiber(local);
    ILK_FUNCTION("Guest::Recurse", int, int)(0);
    REQUIRE(strstr(ilk_text(ilk_catch()), "StackOverflowException"));
}

/* Forks. */

static void forks(void)
{
    open_guest();
    ILK_FUNCTION("Guest::StartCollecting", void, void)();
    int turn[2], status;
    REQUIRE(pipe(turn) == 0);
    pid_t child = fork();
    int (*operation)(int, int) = ILK_FUNCTION(child ? "Guest::Add" : "Guest::Multiply", int, int, int);
    if (!child) {
        REQUIRE(read(turn[0], &(char){0}, 1) == 1);
        for (int i = 0; i < 1000000; i++)
            REQUIRE(operation(i % 100, 7) == i % 100 * 7 && ilk_new_string("garbage"));
        _exit(EXIT_SUCCESS);
    }
    REQUIRE(operation(6, 7) == 13 && write(turn[1], "", 1) == 1);
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    REQUIRE(operation(6, 7) == 13);
}

/* Faults. */

static volatile char *volatile guarded;
static volatile int *volatile nowhere;
static sigjmp_buf recovery;
static sigset_t seen_mask;
static stack_t seen_stack;
static volatile int seen_count;

static void unguard(int number, siginfo_t *information, void *context)
{
    REQUIRE(number == SIGSEGV && information->si_addr == guarded && context);
    pthread_sigmask(SIG_BLOCK, NULL, &seen_mask);
    sigaltstack(NULL, &seen_stack);
    seen_count++;
    (void)mprotect((void *)guarded, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

static void touch_guarded_page(void)
{
    static volatile double factor = 1.5;
    guarded = mmap(NULL, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    double before = factor * 2;
    *guarded = 1;
    REQUIRE(before * factor == 4.5);
}

static void check_delivery(int flags)
{
    struct sigaction action = {.sa_sigaction = unguard, .sa_flags = SA_SIGINFO | flags};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &action, NULL);
    open_guest();
    touch_guarded_page();
    REQUIRE(seen_count == 1 && sigismember(&seen_mask, SIGUSR1) && !sigismember(&seen_mask, SIGUSR2));
    REQUIRE(sigismember(&seen_mask, SIGSEGV) == !(flags & SA_NODEFER));
    REQUIRE(!(seen_stack.ss_flags & SS_ONSTACK) == !(flags & SA_ONSTACK));
    pthread_sigmask(SIG_BLOCK, NULL, &seen_mask);
    REQUIRE(!sigismember(&seen_mask, SIGUSR1));
    require_null_reference();
    touch_guarded_page();
}

static void handles_on_its_own_stack(void)
{
    check_delivery(0);
}

static void handles_on_the_alternate_stack(void)
{
    check_delivery(SA_ONSTACK | SA_NODEFER);
}

static void handles_only_once(void)
{
    check_delivery(SA_RESETHAND);
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static int descend(int depth)
{
    volatile char room[256] = {(char)depth};
    return depth < 0 ? 0 : descend(depth + 1) + room[0];
}

static bool fault_in_bound_function(ilk_object *text)
{
    return sigsetjmp(recovery, true) ? says(text, "name 5") : *nowhere;
}

static void recovers_from_its_own_faults(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK}, NULL);
    open_guest();
    if (!sigsetjmp(recovery, true))
        REQUIRE(descend(0) && false);
    REQUIRE(ilk_bind("Guest::Inspect", (ilk_function)fault_in_bound_function) == ILK_OK);
    REQUIRE(ILK_FUNCTION("Guest::PassOut", bool, void)());
    require_null_reference();
}

static void ignores_a_sent_fault(void)
{
    (void)signal(SIGSEGV, SIG_IGN);
    open_guest();
    (void)raise(SIGSEGV);
    require_null_reference();
}

static void dies_of_its_own_overflow(void)
{
    open_guest();
    REQUIRE(descend(0) && false);
}

int main(int argc, char **argv)
{
#define HOST(function, fatal_signal)      \
    {                                     \
#function, function, fatal_signal \
    }
    static const struct {
        const char *name;
        void (*run)(void);
        int fatal_signal;
    } hosts[] = {
        HOST(sleeps_undisturbed_and_keeps_its_objects, 0),
        HOST(lets_go_of_objects, 0),
        HOST(calls_in_from_fibers, 0),
        HOST(forks, 0),
        HOST(handles_on_its_own_stack, 0),
        HOST(handles_on_the_alternate_stack, 0),
        HOST(handles_only_once, SIGSEGV),
        HOST(recovers_from_its_own_faults, 0),
        HOST(ignores_a_sent_fault, 0),
        HOST(dies_of_its_own_overflow, SIGSEGV),
    };
    REQUIRE(argc == 2 && setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    guest_path = argv[1];
    int failed_count = 0;
    for (size_t i = 0; i < sizeof hosts / sizeof *hosts; i++) {
        if (fork() == 0) {
            hosts[i].run();
            _exit(EXIT_SUCCESS);
        }
        int status;
        REQUIRE(wait(&status) > 0);
        if (WIFSIGNALED(status) ? WTERMSIG(status) != hosts[i].fatal_signal : status || hosts[i].fatal_signal) {
            (void)fprintf(stderr, "%s: wait status %#x\n", hosts[i].name, (unsigned)status);
            failed_count++;
        }
    }
    return failed_count > 0;
}
