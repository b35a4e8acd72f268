package memory

/*
#include <malloc.h>
#include <sys/resource.h>

// glibc reserves 64 MiB of addresses for each thread, which under "ulimit -v"
// leaves none for Go's heap. The runtime starts its threads before main, so
// this has to run before the runtime.
__attribute__((constructor)) static void share_one_arena(void) {
#ifdef M_ARENA_MAX
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
#endif
}
*/
import "C"
