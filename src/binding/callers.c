#include "binding/callers.h"

#include "binding/access.h"

const vm_frame *current_frame(size_t depth)
{
    if (depth >= vm_current_frames(NULL, 0))
        return NULL;
    vm_frame *frames = new_scratch((depth + 1) * sizeof *frames);
    vm_current_frames(frames, depth + 1);
    return &frames[depth];
}

rt_method *calling_method(size_t depth)
{
    const vm_frame *frame = current_frame(depth);
    return frame ? frame->method : NULL;
}

rt_assembly *calling_user_assembly(void)
{
    vm_frame frames[16];
    size_t count = vm_current_frames(frames, COUNT_OF(frames));
    rt_assembly *core = rt_core_assembly(vm_world);
    for (size_t i = 0; i < count && i < COUNT_OF(frames); i++)
        if (frames[i].method->owner->assembly != core)
            return frames[i].method->owner->assembly;
    return core;
}
