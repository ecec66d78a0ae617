/* The commands of the `ilk` program, and what they share. */
#ifndef ILK_CLI_CLI_H
#define ILK_CLI_CLI_H

#include "ilk/runtime.h"

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

/* A command gets its own name as argv[0], and returns the exit status. */
int command_abi(int argc, char **argv);
int command_asm(int argc, char **argv);
int command_dis(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_ilasm(int argc, char **argv);
int command_ildasm(int argc, char **argv);
int command_native(int argc, char **argv);
int command_profile(int argc, char **argv);
int command_run(int argc, char **argv);
int command_step(int argc, char **argv);
int command_trace(int argc, char **argv);
int command_verify(int argc, char **argv);
int command_weave(int argc, char **argv);

/* Prints what is wrong with the command line and where help is, and returns EXIT_BAD_USAGE. */
int usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Acts on --arch, by starting the other architecture's program in this one's place if need be. `argv` is the
 * command's. Returns 0 to go on, or else the exit status. */
int choose_architecture(const char *name, char **argv);

/* The same as usage_error for what getopt_long has just refused. Its option string must start with ':', after any '+'.
 */
int option_error(int result, char *const *argv);

/* Reads the value of --tier. False once it has printed a usage error. */
bool parse_tier(const char *command, const char *name, ilk_tier *tier);

#endif
