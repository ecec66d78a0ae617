#include "cli/sarif.h"

#include "base/diagnostics.h"
#include "base/json.h"
#include "base/output_file.h"
#include "verify/verify.h"

#include <ctype.h>

typedef enum rule { RULE_VALID, RULE_TYPE_SAFE, RULE_CLS } rule;

static const struct {
    const char *id, *description;
} rules[] = {
    [RULE_VALID] = {"valid", "The program must be valid CIL, and its references must resolve."},
    [RULE_TYPE_SAFE] = {"type-safe", "The code must follow the verification rules of ECMA-335 III."},
    [RULE_CLS] = {"cls-compliant", "What the assembly exports must follow the rules of ECMA-335 I.11."},
};

static rule rule_of(const char *message)
{
    if (strncmp(message, VERIFY_UNSAFE_OPENING, strlen(VERIFY_UNSAFE_OPENING)) == 0)
        return RULE_TYPE_SAFE;
    return strstr(message, VERIFY_NOT_CLS_PHRASE) ? RULE_CLS : RULE_VALID;
}

/* Escapes a message for SARIF, which takes braces for placeholders (3.11.5) and "](" for part of a link (3.11.6). */
static void add_message(buffer *out, const char *key, const char *message)
{
    buffer text = {0};
    for (const char *at = message; *at; at++) {
        buffer_add_u8(&text, *at);
        if (*at == '{' || *at == '}')
            buffer_add_u8(&text, *at);
        else if (*at == ']' && at[1] == '(')
            buffer_add_u8(&text, ' ');
    }
    json_open_member(out, key, "{");
    json_string_member(out, "text", buffer_text(&text));
    buffer_add_u8(out, '}');
    buffer_free(&text);
}

/* A relative path stays a relative reference, which review tools take from the repository's root. */
static void add_artifact(buffer *out, const char *path)
{
    json_open_member(out, "artifactLocation", "{");
    json_open_member(out, "uri", *path == '/' ? "\"file://" : "\"");
    for (const uint8_t *at = (const uint8_t *)path; *at; at++)
        buffer_printf(out, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    buffer_add_text(out, "\"}");
}

/* `place` is "Program::Main:IL_000c", or a name alone. */
static void add_logical_location(buffer *out, const char *place)
{
    const char *offset = strrchr(place, ':');
    if (offset && (offset == place || offset[-1] == ':' || strncmp(offset, ":IL_", strlen(":IL_")) != 0))
        offset = NULL;
    buffer name = {0};
    buffer_add(&name, place, offset ? (size_t)(offset - place) : strlen(place));
    json_open_member(out, "logicalLocations", "[{");
    json_string_member(out, "fullyQualifiedName", buffer_text(&name));
    buffer_add_text(out, "}]");
    if (offset)
        add_message(out, "message", offset + 1);
    buffer_free(&name);
}

/* What follows the file's name in the path of a diagnostic about an assembly; NULL if it is no such path. */
static const char *place_in_file(const char *path, const char *file)
{
    buffer printed = {0};
    add_printable(&printed, file, file + strlen(file));
    size_t length = printed.size;
    bool is_inside = strncmp(path, buffer_text(&printed), length) == 0 && path[length] == ':';
    buffer_free(&printed);
    return is_inside ? path + length + 1 : NULL;
}

static void add_location(buffer *out, const char *file, const ilk_diagnostic *diagnostic)
{
    const char *place = diagnostic->line ? NULL : place_in_file(diagnostic->path, file);
    json_open_member(out, "locations", "[{");
    json_open_member(out, "physicalLocation", "{");
    add_artifact(out, place ? file : diagnostic->path);
    if (diagnostic->line) {
        json_open_member(out, "region", "{");
        json_number_member(out, "startLine", diagnostic->line);
        json_number_member(out, "startColumn", diagnostic->column);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, '}');
    if (place)
        add_logical_location(out, place);
    buffer_add_text(out, "}]");
}

static void add_result(void *context, const ilk_diagnostic *diagnostic)
{
    static const char *const levels[] = {[ILK_NOTE] = "note", [ILK_WARNING] = "warning", [ILK_ERROR] = "error"};
    sarif_log *log = context;
    log->echo.report(log->echo.context, diagnostic);
    buffer *out = &log->results;
    buffer_add_text(out, out->size ? ",\n{" : "\n{");
    json_string_member(out, "ruleId", rules[rule_of(diagnostic->message)].id);
    json_string_member(out, "level", levels[diagnostic->severity]);
    add_message(out, "message", diagnostic->message);
    add_location(out, log->file, diagnostic);
    buffer_add_u8(out, '}');
}

ilk_reporter sarif_reporter(sarif_log *log)
{
    return (ilk_reporter){add_result, log};
}

static void add_tool(buffer *out)
{
    json_open_member(out, "tool", "{");
    json_open_member(out, "driver", "{");
    json_string_member(out, "name", "ilk");
    json_string_member(out, "semanticVersion", ILK_VERSION);
    json_open_member(out, "rules", "[");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        json_open_object(out);
        json_string_member(out, "id", rules[i].id);
        add_message(out, "shortDescription", rules[i].description);
        buffer_add_u8(out, '}');
    }
    buffer_add_text(out, "]}}");
}

bool sarif_save(sarif_log *log, const char *path)
{
    buffer out = {0};
    buffer_add_u8(&out, '{');
    json_string_member(&out, "version", "2.1.0");
    json_string_member(&out, "$schema",
                       "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_open_member(&out, "runs", "[{");
    add_tool(&out);
    json_string_member(&out, "columnKind", "unicodeCodePoints");
    json_open_member(&out, "results", "[");
    buffer_printf(&out, "%s\n]}]}\n", buffer_text(&log->results));
    bool is_written = file_write(path, out.bytes, out.size);
    buffer_free(&out);
    buffer_free(&log->results);
    return is_written;
}
