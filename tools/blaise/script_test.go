package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"blaise/codegen/obj"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"blaise": main}) }

func TestScripts(t *testing.T) { runScripts(t, obj.HostArch(), "RUN=env") }

// TestCrossScripts runs again, for the other architecture, the scripts that name $TARGET.
func TestCrossScripts(t *testing.T) {
	arch := obj.X86 + obj.ARM64 - obj.HostArch()
	triple := arch.Triple()
	emulator := "qemu-" + strings.TrimSuffix(triple, "-linux-gnu")
	for _, tool := range []string{emulator, arch.Tool("cc")} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not on the PATH", tool)
		}
	}
	runScripts(t, arch, "RUN="+emulator, "QEMU_LD_PREFIX=/usr/"+triple)
}

// runScripts starts each script with a cache of its own, which has the runtime in it already.
func runScripts(t *testing.T, arch obj.Arch, variables ...string) {
	scripts, _ := filepath.Glob("testdata/*.txtar")
	scripts = slices.DeleteFunc(scripts, func(path string) bool {
		text, err := os.ReadFile(path)
		return err == nil && arch != obj.HostArch() && !strings.Contains(string(text), "$TARGET")
	})
	seed := t.TempDir()
	warm := exec.Command("blaise", "build", "testdata/empty.pas", "--target", arch.String(), "-o", filepath.Join(t.TempDir(), "empty"))
	warm.Env = append(os.Environ(), "BLAISE_CACHE="+seed, "HOME="+seed)
	if out, err := warm.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	testscript.Run(t, testscript.Params{
		Files: scripts,
		Setup: func(env *testscript.Env) error {
			folder := filepath.Join(env.WorkDir, ".cache")
			env.Setenv("BLAISE_CACHE", folder)
			env.Vars = append(append(env.Vars, variables...), "TARGET="+arch.String(),
				"CC="+arch.Tool("cc"), "AS="+arch.Tool("as"), "LD="+arch.Tool("ld"))
			return errors.Join(setUpRepository(env), os.CopyFS(folder, os.DirFS(seed)))
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition")
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "compiled": compiled, "replace": replace, "damage": damage, "signals": signals,
			"repository": repository, "addargument": addArgument,
		},
	})
}

// status N COMMAND... runs a command that must exit with status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("status %d, want %s", got, args[0])
	}
}

// compiled UNIT... wants the last command to have named exactly these units under -v.
func compiled(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for _, match := range regexp.MustCompile(`(?m)^compile (.*)$`).FindAllStringSubmatch(ts.ReadFile("stderr"), -1) {
		got = append(got, match[1])
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		ts.Fatalf("compiled %v, want %v", got, want)
	}
}

// replace FILE OLD NEW edits a file, and keeps its date. In NEW, \n is a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	path, text := ts.MkAbs(args[0]), ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	info, err := os.Stat(path)
	ts.Check(err)
	ts.Check(os.WriteFile(path, []byte(strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o666))
	ts.Check(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// damage flip|truncate|zero|swap GLOB spoils each file that matches.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	paths, _ := filepath.Glob(ts.MkAbs(args[1]))
	if len(paths) == 0 {
		ts.Fatalf("nothing matches %s", args[1])
	}
	previous := []byte(ts.ReadFile(paths[len(paths)-1]))
	for _, path := range paths {
		data := []byte(ts.ReadFile(path))
		switch args[0] {
		case "flip":
			data[len(data)-20] ^= 1
		case "truncate":
			data = data[:len(data)/2]
		case "zero":
			clear(data[len(data)/4 : len(data)/2])
		case "swap":
			data, previous = previous, data
		}
		ts.Check(os.WriteFile(path, data, 0o666))
	}
}

// signals INT|KILL ARGS... starts blaise again and again, and signals it a little later each time,
// until it gets to finish.
func signals(ts *testscript.TestScript, _ bool, args []string) {
	signal := map[string]syscall.Signal{"INT": syscall.SIGINT, "KILL": syscall.SIGKILL}[args[0]]
	for delay := time.Millisecond; ; delay += delay / 2 {
		command := exec.Command("blaise", args[1:]...)
		command.Dir, command.Env = ts.MkAbs("."), []string{"BLAISE_CACHE=" + ts.Getenv("BLAISE_CACHE")}
		ts.Check(command.Start())
		time.Sleep(delay)
		ts.Check(command.Process.Signal(signal))
		if command.Wait() == nil {
			return
		}
		if code := command.ProcessState.ExitCode(); code != -1 && code != 128+int(signal) {
			ts.Fatalf("after %v: %v", delay, command.ProcessState)
		}
	}
}
