/* Watches for cultures that the fast paths for text cannot serve. */
#include "mono/fast/cultures.h"

#include "mono/natives.h"

atomic_bool may_sort_unusually, may_sort_letters_unusually, may_case_unusually;

static bool has_language_among(const char *name, const char *languages)
{
    if (strcspn(name, "-_.@") != 2)
        return false;
    return strstr(languages, (char[]){name[0], name[1], '\0'}) != NULL;
}

/* The lists are of what the class library's own tables do: Czech sorts "ch" after "h", and Turkish has a dotless i. */
void note_language(const char *name)
{
    if (has_language_among(name, "az cs da et fi hu ja ko lt nb nn no sv tr vi"))
        may_sort_unusually = true;
    if (strcspn(name, "-_.@") == 2 && !has_language_among(name, "bg de en fr it pt ru"))
        may_sort_letters_unusually = true;
    if (has_language_among(name, "az tr"))
        may_case_unusually = true;
}

/* A subclass may answer with any other culture's rules, and one that was deserialized has not been looked up yet. */
static void note_current_culture(const gc_object *culture)
{
    if (!culture)
        return;
    if (rt_type_of(culture) != CORE_TYPE("System.Globalization.CultureInfo"))
        may_sort_unusually = may_sort_letters_unusually = may_case_unusually = true;
    else if (FIELD(rt_string *, culture, "m_name"))
        note_language(vm_string_to_text(FIELD(rt_string *, culture, "m_name")));
}

static void set_current_culture(gc_object *thread, gc_object *culture, rt_method *method)
{
    note_current_culture(culture);
    BY_IL(method, set_current_culture, thread, culture);
}

static void set_default_culture(gc_object *culture, rt_method *method)
{
    note_current_culture(culture);
    BY_IL(method, set_default_culture, culture);
}

const native culture_fast_paths[] = {
    CLASS("System.Threading.Thread"),
    FAST_PATH("set_CurrentCulture", set_current_culture),

    CLASS("System.Globalization.CultureInfo"),
    FAST_PATH("set_DefaultThreadCurrentCulture", set_default_culture),
    END_OF_NATIVES,
};
