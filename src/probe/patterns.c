#include "probe/patterns.h"

#include "base/diagnostics.h"
#include "base/vec.h"
#include "launch/session.h"
#include "probe/ending.h"
#include "types/search.h"
#include "vm/vm.h"

/* A pattern that has matched nothing so far. */
typedef struct idle_pattern {
    const char *pattern, *complaint;
    uint32_t searched_count; /* how many of the world's assemblies have been searched */
} idle_pattern;

/* Under the world's lock. */
static arena memory;
static VEC(idle_pattern) idle;

void probe_note_method(rt_method *method)
{
    if (idle.count == 0)
        return;
    buffer name = {0};
    rt_print_method_definition(&name, method);
    uint32_t kept_count = 0;
    VEC_EACH (waiting, &idle)
        if (!pattern_matches(waiting->pattern, buffer_text(&name)))
            idle.items[kept_count++] = *waiting;
    idle.count = kept_count;
    buffer_free(&name);
}

/* A method that was loaded and never called is a match too. */
static bool matches_newer_assembly(const idle_pattern *waiting)
{
    const rt_assembly *assembly;
    for (uint32_t i = waiting->searched_count; (assembly = rt_assembly_at(vm_world, i)); i++)
        if (rt_next_match(waiting->pattern, assembly, 0, NULL))
            return true;
    return false;
}

static bool warn_of_idle_patterns(void)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (waiting, &idle)
        if (!matches_newer_assembly(waiting))
            report_on_file(session_options->reporter, ILK_WARNING, session_options->path, waiting->complaint);
    idle.count = 0;
    return true;
}

static void add_idle(const char *pattern, const char *complaint)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (waiting, &idle)
        if (strcmp(waiting->pattern, pattern) == 0)
            return;
    idle_pattern added = {arena_printf(&memory, "%s", pattern), arena_printf(&memory, "%s", complaint), 0};
    while (rt_assembly_at(vm_world, added.searched_count))
        added.searched_count++;
    VEC_PUSH(&memory, &idle, added);
}

static void watch_for_the_end(void)
{
    probe_at_end(warn_of_idle_patterns);
}

static bool check_pattern(const char *pattern)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    buffer miss = {0};
    bool can_match = rt_can_match(session_program, pattern, &miss);
    if (!can_match && rt_may_gain_methods(session_program)) {
        add_idle(pattern, buffer_text(&miss));
        pthread_once(&once, watch_for_the_end);
        can_match = true;
    }
    if (!can_match)
        session_fail("%s", buffer_text(&miss));
    buffer_free(&miss);
    return can_match;
}

bool probe_check_patterns(const ilk_method_filter *filter)
{
    for (size_t i = 0; i < filter->include_count; i++)
        if (!check_pattern(filter->includes[i]))
            return false;
    return true;
}
