/* The internal calls and imports that ilk leaves out, and why. docs/internals/class-library.md lists the same. */
#ifndef ILK_MONO_OUT_OF_SCOPE_H
#define ILK_MONO_OUT_OF_SCOPE_H

#include "jit/runtime.h"

/* Each completes the sentence "ilk does not support ...". */
#define EXCLUDED_FEATURES(X)                                                             \
    X(REMOTING, "remoting")                                                              \
    X(CODE_ACCESS_SECURITY, "code access security")                                      \
    X(COM, "COM")                                                                        \
    X(SECOND_DOMAIN, "secondary application domains")                                    \
    X(NATIVE_TLS, "TLS, which needs Mono's native library")                              \
    X(NATIVE_NEGOTIATION, "Negotiate authentication, which needs Mono's native library") \
    X(SERIAL_PORTS, "serial ports, which need Mono's POSIX helper")                      \
    X(NETWORK_EVENTS, "network change events, which need Mono's POSIX helper")           \
    X(WINDOWS, "calls that only Windows has")                                            \
    X(OTHER_SYSTEMS, "calls for macOS, BSD, AIX or FAM")                                 \
    X(SWITCHED_OFF, "calls behind a switch that ilk keeps off")                          \
    X(UNREACHABLE, "calls that no public member leads to")

#define AS_ENUM(id, description) EXCLUDED_##id,
typedef enum excluded_feature { EXCLUDED_FEATURES(AS_ENUM) EXCLUDED_FEATURE_COUNT } excluded_feature;
#undef AS_ENUM

extern const char *const excluded_feature_names[EXCLUDED_FEATURE_COUNT];

typedef struct exclusion {
    excluded_feature feature;
    const char *class_name;
    const char *method_names; /* with spaces between; NULL for every method of the class that has no IL */
} exclusion;

extern const exclusion exclusions[];
extern const size_t exclusion_count;

/* The exclusion that covers a class library method with no IL, or NULL if the method is in scope. */
const exclusion *find_exclusion(const rt_method *method);
/* A body that throws a PlatformNotSupportedException, which names the feature and the method. */
const rt_body *refusing_body(rt_method *method, const exclusion *reason);

#endif
