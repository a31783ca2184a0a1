// Only in the static program. It cannot count on the host's locales, and without one libarchive would take names to be
// ASCII and drop their other letters. The linker sends its question here.
#include <langinfo.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses these names.
extern "C" const char* __real_nl_langinfo(nl_item item);

extern "C" const char* __wrap_nl_langinfo(nl_item item) {
    return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
