/* Each test lays out /proc and /sys in a scratch folder, as some system or container has them. */
#include "base/control_group.h"
#include "base/helper_thread.h"
#include "gc/gc.h"
#include "harness/unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[PATH_MAX];

static int make_root(__attribute__((unused)) void **state)
{
    (void)snprintf(root, sizeof root, "control_group.XXXXXX");
    control_group_set_root(root);
    return !mkdtemp(root);
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

static int remove_root(__attribute__((unused)) void **state)
{
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

TEST(no_group_sets_no_limit)
{
    assert_int_equal(control_group_memory_limit(), 0);
    put("proc/self/cgroup", "4:memory:/\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    assert_int_equal(control_group_memory_limit(), 0);
    assert_int_equal(control_group_processor_limit(), 0);
}

TEST(version_2_takes_the_tightest_limit_above_the_process)
{
    put("proc/self/cgroup", "0::/pod/box\n");
    put("sys/fs/cgroup/pod/memory.max", "5000\n");
    put("sys/fs/cgroup/pod/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/pod/box/memory.max", "max\n");
    put("sys/fs/cgroup/pod/box/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/pod/box/memory.current", "3000\n");
    put("sys/fs/cgroup/pod/box/memory.stat", "anon 2000\ninactive_file 800\n");
    assert_int_equal(control_group_memory_limit(), 5000);
    assert_int_equal(control_group_processor_limit(), 3);
    assert_int_equal(control_group_memory_used(), 2200);
}

TEST(version_1_may_show_the_group_as_the_root)
{
    put("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(control_group_memory_limit(), 7000);
    assert_int_equal(control_group_processor_limit(), 2);
}

TEST(the_heap_and_the_helpers_keep_to_the_group)
{
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "209715200\n");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    gc_start(&(gc_options){0});
    assert_int_equal(gc_read_statistics().limit_bytes, 150 << 20);
    assert_int_equal(processor_count(), 1);
}

#define GROUP_TEST(name) cmocka_unit_test_setup_teardown(name, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        GROUP_TEST(no_group_sets_no_limit),
        GROUP_TEST(version_2_takes_the_tightest_limit_above_the_process),
        GROUP_TEST(version_1_may_show_the_group_as_the_root),
        GROUP_TEST(the_heap_and_the_helpers_keep_to_the_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
