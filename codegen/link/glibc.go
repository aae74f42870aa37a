package link

import (
	"slices"
	"strings"

	"blaise/codegen/obj"
)

const (
	libc = "libc.so.6"
	libm = "libm.so.6"
)

// glibcSonames names the libraries that need not be installed to be linked with.
var glibcSonames = map[string]string{
	"c": libc, "m": libm, "pthread": "libpthread.so.0", "dl": "libdl.so.2", "rt": "librt.so.1",
}

// standIns gives the runtime's routine for each that glibc has only in a static library, which a C compiler adds.
var standIns = map[string]string{
	"atexit": "Core.Libc.AtExit", "at_quick_exit": "Core.Libc.AtQuickExit", "pthread_atfork": "Core.Libc.AtFork",
}

// glibcName returns the short name of one of glibc's libraries, and nothing for any other.
func glibcName(soname string) string {
	for name, known := range glibcSonames {
		if known == soname {
			return name
		}
	}
	return ""
}

func isGlibc(soname string) bool { return glibcName(soname) != "" }

// A reference without a version gets glibc's oldest, which for these routines behaves differently
// from today's. The rest stay unversioned, so that a program runs on as many systems as it can.
// Those marked x86 changed before ARM64 was ported, so there the oldest is the current one.
var glibcVersions = []struct {
	soname, version string
	x86Only         bool
	names           string
}{
	{libc, "GLIBC_2.3", true, "realpath"},
	{libc, "GLIBC_2.3.2", true, "pthread_cond_broadcast pthread_cond_destroy pthread_cond_init pthread_cond_signal " +
		"pthread_cond_timedwait pthread_cond_wait"},
	{libc, "GLIBC_2.3.3", true, "nftw nftw64 timer_create timer_delete timer_getoverrun timer_gettime timer_settime"},
	{libc, "GLIBC_2.3.4", true, "regexec sched_getaffinity sched_setaffinity pthread_getaffinity_np pthread_setaffinity_np " +
		"pthread_attr_getaffinity_np pthread_attr_setaffinity_np"},
	{libc, "GLIBC_2.4", true, "lio_listio lio_listio64"},
	{libc, "GLIBC_2.14", true, "memcpy"},
	{libc, "GLIBC_2.15", true, "posix_spawn posix_spawnp"},
	{libc, "GLIBC_2.22", false, "fmemopen"},
	{libc, "GLIBC_2.24", false, "quick_exit"},
	{libc, "GLIBC_2.27", false, "glob glob64"},
	{libm, "GLIBC_2.23", false, "lgamma lgammaf lgammal"},
	{libm, "GLIBC_2.27", false, "exp2f expf log2f logf powf"},
	{libm, "GLIBC_2.29", false, "exp exp2 log log2 pow"},
	{libm, "GLIBC_2.31", false, "totalorder totalorderf totalorderl totalordermag totalordermagf totalordermagl"},
}

func glibcVersion(arch obj.Arch, name string) (soname, version string) {
	for _, entry := range glibcVersions {
		if (arch == obj.X86 || !entry.x86Only) && strings.Contains(entry.names, name) && slices.Contains(strings.Fields(entry.names), name) {
			return entry.soname, entry.version
		}
	}
	return "", ""
}
