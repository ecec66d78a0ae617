/* A plug-in that doubles each int32 argument of the methods that a pattern matches.
 *
 *     cc -shared -fPIC examples/argument_changer.c -Iinclude -o argument_changer.so
 *     ilk run --plugin argument_changer.so=Account::Deposit examples/this.il
 */
#include <ilk/hooks.h>

static void double_arguments(ilk_frame *frame, void *unused)
{
    (void)unused;
    const ilk_method *method = ilk_frame_method(frame);
    for (uint32_t i = 0; i < ilk_method_parameter_count(method); i++)
        if (ilk_type_kind(ilk_method_parameter_type(method, i)) == ILK_INT32)
            *(uint32_t *)ilk_frame_argument(frame, i) *= 2;
}

ilk_status ilk_plugin_start(const char *pattern)
{
    ilk_hook hook = {.enter = double_arguments, .needs = ILK_CHANGES_ARGUMENTS};
    return ilk_attach(pattern, &hook) ? ILK_OK : ILK_BAD_INPUT;
}
