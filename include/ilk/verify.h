/* The verifier: says whether a program is valid, type-safe and CLS-compliant, and if not, where and why.
 *
 *     ilk_verify_options options = {.path = "app.exe", .checks_safety = true, .reporter = ilk_stream_reporter(stderr)};
 *     bool is_safe = ilk_verify(&options) == ILK_OK;
 */
#ifndef ILK_VERIFY_H
#define ILK_VERIFY_H

#include "ilk/common.h"

/* Zero is the default of every field but the path. */
typedef struct ilk_verify_options {
    const char *path;   /* ILAsm text, an assembly or C# source, told apart as by ilk_run */
    bool checks_safety; /* the verification rules of ECMA-335 III */
    bool checks_cls;    /* the rules of ECMA-335 I.11, on what other assemblies can see */
    /* As in ilk_run_options, except that NULL means the assembly's own folder if mscorlib.dll or
     * System.Private.CoreLib.dll lies there. */
    const char *class_library;
    const char *reference_path; /* more folders that hold assemblies, with ':' between them */
    ilk_reporter reporter;
} ilk_verify_options;

/* ILK_OK if there was no error; there may have been warnings. None of the program is run. In an assembly, a
 * diagnostic has no line, and its path is followed by the place: "app.exe:Program::Main:IL_000c". */
ILK_API ilk_status ilk_verify(const ilk_verify_options *options);

#endif
