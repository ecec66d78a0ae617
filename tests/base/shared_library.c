/* libilk.so can be loaded by a program that did not link it, as Python's ctypes does. */
#include "harness/unit.h"

#include <dlfcn.h>

TEST(loads_at_run_time)
{
    void *library = dlopen(SHARED_LIBRARY, RTLD_NOW);
    if (!library)
        fail_msg("%s", dlerror());
    assert_non_null(dlsym(library, "ilk_run"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(loads_at_run_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
