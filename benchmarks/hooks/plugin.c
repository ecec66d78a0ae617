/* Hooks Program::Small with an empty enter and leave. Given "reading", the enter reads both arguments. */
#include <ilk/hooks.h>

#include <string.h>

static void do_nothing(ilk_frame *frame, void *data)
{
    (void)frame;
    (void)data;
}

static void read_arguments(ilk_frame *frame, void *sum)
{
    *(uint32_t *)sum = *(uint32_t *)ilk_frame_argument(frame, 0) + *(uint32_t *)ilk_frame_argument(frame, 1);
}

ilk_status ilk_plugin_start(const char *kind)
{
    static uint32_t sum;
    ilk_hook empty = {do_nothing, do_nothing, NULL, 0},
             reading = {read_arguments, do_nothing, &sum, ILK_READS_ARGUMENTS};
    return ilk_attach("Program::Small", strcmp(kind, "reading") == 0 ? &reading : &empty) ? ILK_OK : ILK_BAD_INPUT;
}
