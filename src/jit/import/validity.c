/* A body is verified before it is imported, unless the class library or the runtime itself has supplied it. */
#include "jit/import/importer.h"
#include "types/world.h"
#include "verify/verify.h"

static bool is_trusted(rt_method *method, const rt_body *body)
{
    if (body->handles ? method->implementation->is_hidden : rt_is_in_class_library(method->owner->assembly))
        return true;
    return !rt_method_has_body(method) || rt_method_body(method) != body;
}

bool import_is_valid(ir_function *fn, rt_method *method, const rt_body *body)
{
    if (is_trusted(method, body))
        return true;
    jit_record *record = fn->runtime->record(method);
    if (!record->is_valid)
        record->is_valid = verify_is_valid(fn->arena, method);
    return record->is_valid;
}
