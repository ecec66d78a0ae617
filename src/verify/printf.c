/* Warns where a constant format of C's printf family disagrees with the call's arguments. */
#include "abi/printf.h"
#include "flow/c_calls.h"
#include "verify/judge.h"

static void warn(judge *j, const char *message)
{
    verify_place place = {j->m.method->token, j->step->instruction.offset};
    verifier_report(j->run, ILK_WARNING, place, rt_method_name(j->m.method).text, message);
}

static const char *outcome(const judge *j, abi_architecture architecture, const abi_reading *reading)
{
    const char *end = reading->is_sound  ? ""
                      : reading->printed ? arena_printf(j->scratch, ", and prints %s", reading->printed)
                                         : "";
    return arena_printf(j->scratch, "on %s it reads %s, which holds %s%s", abi_architecture_name(architecture),
                        reading->location, reading->found, end);
}

/* Only the first mismatch is reported, since it may throw all the later conversions out of step. */
static bool warn_of_first_mismatch(judge *j, const abi_prototype *call, const abi_printout *printouts)
{
    for (uint32_t i = 0; i < printouts[0].readings.count; i++) {
        const abi_reading *wide = &printouts[ABI_X86_64].readings.items[i];
        const abi_reading *narrow = &printouts[ABI_IA_32].readings.items[i];
        if (wide->is_sound && narrow->is_sound)
            continue;
        const char *given = wide->argument < call->arguments.count
                                ? arena_printf(j->scratch, "argument %u is %s", wide->argument + 1,
                                               call->arguments.items[wide->argument].type_text)
                                : "no argument is left for it";
        warn(j,
             arena_printf(j->scratch, "in the format of %s, %s wants %s, but %s: %s; %s", call->name, wide->conversion,
                          wide->wanted, given, outcome(j, ABI_X86_64, wide), outcome(j, ABI_IA_32, narrow)));
        return true;
    }
    return false;
}

void check_printf_format(judge *j)
{
    const char *name = j->run->options.omits_warnings ? NULL : flow_import_name(j->step->member.method);
    abi_prototype call;
    if (!name || abi_format_index(name) == ABI_NO_FORMAT || !flow_describe_call(j->scratch, &j->m, j->step, &call))
        return;
    abi_printout printouts[ABI_ARCHITECTURE_COUNT];
    ABI_EACH_ARCHITECTURE (architecture)
        if (!abi_follow_printf(j->scratch, &call, architecture, &printouts[architecture]))
            return;
    if (warn_of_first_mismatch(j, &call, printouts))
        return;
    if (printouts->unsupported && !strchr(printouts->unsupported, '$'))
        warn(j, arena_printf(j->scratch, "in the format of %s, %s is no conversion", name, printouts->unsupported));
    else if (printouts->unread_count)
        warn(j, arena_printf(j->scratch, "the format of %s has no conversion for argument %u", name,
                             call.arguments.count - printouts->unread_count + 1));
}
