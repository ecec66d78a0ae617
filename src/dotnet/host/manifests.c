/* Reading a runtimeconfig.json or a deps.json. A member of the wrong kind would otherwise count as empty, and the
 * program would fail later, far from the cause. */
#include "dotnet/host/host.h"

#include <unistd.h>

enum { MAX_DEPTH = 4 };

/* The keys lead from the root to a member, and "*" stands for any. */
static const struct {
    const char *keys[MAX_DEPTH + 1];
    json_kind kind;
} containers[] = {
    {{"runtimeOptions"}, JSON_OBJECT},
    {{"runtimeOptions", "configProperties"}, JSON_OBJECT},
    {{"runtimeOptions", "frameworks"}, JSON_ARRAY},
    {{"libraries"}, JSON_OBJECT},
    {{"targets"}, JSON_OBJECT},
    {{"targets", "*"}, JSON_OBJECT},
    {{"targets", "*", "*"}, JSON_OBJECT},
    {{"targets", "*", "*", "runtime"}, JSON_OBJECT},
    {{"targets", "*", "*", "runtimeTargets"}, JSON_OBJECT},
    {{"targets", "*", "*", "native"}, JSON_OBJECT},
    {{"targets", "*", "*", "resources"}, JSON_OBJECT},
};

static void check_kind(application *app, const char *path, const json_value *parent, const char *const *keys,
                       json_kind kind)
{
    JSON_EACH_MEMBER (member, parent) {
        if (strcmp(*keys, "*") != 0 && strcmp(*keys, member->key) != 0)
            continue;
        if (keys[1])
            check_kind(app, path, member, keys + 1, kind);
        else if (member->kind != kind && !(member->kind == JSON_LITERAL && strcmp(member->text, "null") == 0))
            dotnet_obstruct(app, "in %s, \"%s\"%s%s must be a JSON %s", path, member->key, parent->key ? " of " : "",
                            parent->key ? parent->key : "", kind == JSON_ARRAY ? "array" : "object");
    }
}

const json_value *dotnet_read_optional(application *app, const char *path)
{
    const char *problem = NULL;
    const json_value *root = access(path, F_OK) == 0 ? json_read_file(app->memory, path, &problem) : NULL;
    if (problem)
        dotnet_obstruct(app, "%s", problem);
    for (size_t i = 0; root && i < COUNT_OF(containers); i++)
        check_kind(app, path, root, containers[i].keys, containers[i].kind);
    return root;
}
