/* Preloaded into a process, this sends it the signal $SIGNAL just before its step number $STEP.
 * A step is a call that changes a directory or flushes a file. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>

static void step(void) {
  static int taken;
  if (++taken == atoi(getenv("STEP"))) kill(getpid(), atoi(getenv("SIGNAL")));
}

/* A test runner may have been started with these ignored, and its children would inherit that. */
__attribute__((constructor)) static void reset(void) {
  signal(SIGINT, SIG_DFL);
  signal(SIGHUP, SIG_DFL);
}

#define STEP(name, parameters, arguments) \
  int name parameters { \
    step(); \
    return ((int(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
  }

STEP(fsync, (int file), (file))
STEP(mkdir, (const char *path, mode_t mode), (path, mode))
STEP(rename, (const char *from, const char *to), (from, to))
STEP(rmdir, (const char *path), (path))
STEP(unlink, (const char *path), (path))
