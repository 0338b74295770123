/* Linked into the sanitized programs. Once a graphics driver is unloaded, LeakSanitizer takes what
 * its globals held for leaks, and has no names by which to suppress them. */
#include <dlfcn.h>

int dlclose(void *library)
{
    (void)library;
    return 0;
}
