#include "binding/binding.h"

const library_binding *current_binding;
