package tests

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"blaise/codegen/link"
	"blaise/codegen/obj"
	"blaise/compiler/build"
	"blaise/compiler/cache"
)

// sharedCache lets all the tests compile the library once for each setup.
var sharedCache *cache.Cache

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "blaise-tests-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(folder)
	debug.SetGCPercent(400)
	sharedCache = cache.Open(folder, cache.DefaultLimit)
	m.Run()
}

// setup is one way to build and run programs.
type setup struct {
	name       string
	arch       obj.Arch
	backend    build.Backend
	noOptimise bool
}

var optimised = setup{name: "optimised", arch: obj.HostArch()}

// otherArch is the architecture that runs under qemu.
var otherArch = obj.X86 + obj.ARM64 - obj.HostArch()

var cross = setup{name: "cross", arch: otherArch}

var setups = []setup{
	optimised,
	{name: "O0", arch: obj.HostArch(), noOptimise: true},
	{name: "qbe", arch: obj.HostArch(), backend: build.QBE},
	cross,
}

func (s setup) options() build.Options {
	return build.Options{
		Options: link.Options{Arch: s.arch, LeakReport: true}, Flags: build.Flags{NoOptimise: s.noOptimise},
		Backend: s.backend, Cache: sharedCache, Verify: true,
	}
}

// emulator returns the command that runs the setup's programs, if they are not the host's.
func (s setup) emulator() []string {
	if s.arch == obj.HostArch() {
		return nil
	}
	command := map[obj.Arch]string{obj.X86: "qemu-x86_64", obj.ARM64: "qemu-aarch64"}[s.arch]
	return []string{command, "-L", "/usr/" + s.arch.Triple()}
}

// requireTools skips the test unless the setup can be used on this machine.
func (s setup) requireTools(t *testing.T) {
	var tools []string
	if emulator := s.emulator(); emulator != nil {
		tools = append(tools, emulator[0])
	}
	if s.backend == build.QBE {
		tools = append(tools, "qbe", "cc")
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not on the PATH", tool)
		}
	}
}

var warmed sync.Map

// compile builds a product, which must succeed. The first build for each setup runs alone, so
// that the runtime is compiled only once.
func (s setup) compile(t testing.TB, path string, product build.Product, options build.Options) *build.Result {
	t.Helper()
	var result *build.Result
	compile := func() { result = build.Build(t.Context(), path, product, options) }
	once, _ := warmed.LoadOrStore(s, new(sync.Once))
	if once.(*sync.Once).Do(compile); result == nil {
		compile()
	}
	if result.Failed() {
		t.Fatalf("%s does not compile:\n%s", path, result.Diagnostics.String())
	}
	return result
}

// writeExecutable puts one in an empty folder, and returns its path.
func writeExecutable(t testing.TB, executable []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case")
	// A child that is forked meanwhile would keep the file open for writing, and so unable to run.
	syscall.ForkLock.RLock()
	err := os.WriteFile(path, executable, 0o755)
	syscall.ForkLock.RUnlock()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// run runs an executable in an empty folder.
func (s setup) run(t *testing.T, executable, input []byte) (state *os.ProcessState, output, errors []byte) {
	t.Helper()
	path := writeExecutable(t, executable)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	words := slices.Concat(s.emulator(), []string{path})
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	var stdout, stderr limitedBuffer
	command.Dir, command.Stdin, command.Stdout, command.Stderr = filepath.Dir(path), bytes.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState, stdout.data, stderr.data
}

// expect compares what an executable does with the case.
func (s setup) expect(t *testing.T, c testCase, executable []byte) {
	t.Helper()
	state, stdout, stderr := s.run(t, executable, c.sidecar(".in"))
	if state.ExitCode() != c.status() {
		t.Errorf("%s: %s, want status %d; standard error:\n%.2000s", c.path, state, c.status(), stderr)
	}
	if diff := cmp.Diff(string(c.sidecar(".out")), string(stdout)); diff != "" {
		t.Errorf("%s: wrong output (-want +got):\n%.2000s", c.path, diff)
	}
}

// limitedBuffer stops a miscompiled loop from filling memory.
type limitedBuffer struct{ data []byte }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data) > 16<<20 {
		return 0, bytes.ErrTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
