package link

import (
	stdelf "debug/elf"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"blaise/codegen/obj"
)

func TestDynamicProgram(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		p := linked(t, Options{}, newUnit(t, arch, "Main", "func @strlen foreign", "func @no_such_routine optionalforeign",
			`readonly @Text local size 8 bytes "seven!!"`,
			`readonly @Table local size 24 align 8 pointer 0 @Text 2 pointer 8 @strlen 0 pointer 16 @no_such_routine 0`).
			start(address("Table"), load(0), call("strlen")))
		if p.Type != stdelf.ET_DYN || p.image(flagsField) != imageDynamic {
			t.Error("the program is not dynamic and position-independent")
		}
		p.expectStatus(5)
	})
}

func TestOptionalSymbolIsNilWithoutC(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		u := newUnit(t, arch, "Main", "func @labs optionalforeign")
		linked(t, Options{}, u.start(call("Find")).routine("Find", addressFromCell("labs"), leave).routine("Call", call("labs"))).expectStatus(0)
		linked(t, Options{Dynamic: true}, u.start(number(3), call("labs"))).expectStatus(3)
	})
}

func TestGlibcGivesCurrentVersions(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		u := newUnit(t, arch, "Main", "func @realpath foreign", "func @pow foreign", "func @expf foreign", "func @glob foreign", "func @puts foreign")
		p := linked(t, Options{}, u.start(address("realpath"), address("pow"), address("expf"), address("glob"), address("puts"), number(0)))
		want := map[string]string{"pow": "libm.so.6 GLIBC_2.29", "expf": "libm.so.6 GLIBC_2.27", "glob": "libc.so.6 GLIBC_2.27", "puts": " ", "realpath": " "}
		if arch == obj.X86 {
			want["realpath"] = "libc.so.6 GLIBC_2.3"
		}
		for _, symbol := range must(p.ImportedSymbols())(t) {
			if got := symbol.Library + " " + symbol.Version; got != want[symbol.Name] {
				t.Errorf("%s has version %q, want %q", symbol.Name, got, want[symbol.Name])
			}
		}
		p.expectStatus(0)
	})
}

func callingLibrary(t *testing.T, arch obj.Arch, library, routine string) *testUnit {
	u := newUnit(t, arch, "Main", "func @"+routine+" foreign").start(call(routine))
	u.symbol(routine).Library = library
	return u
}

func TestOwnLibrary(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		t.Chdir(t.TempDir())
		for _, folder := range []string{"libs", "bin"} {
			if err := os.Mkdir(folder, 0o700); err != nil {
				t.Fatal(err)
			}
		}
		for name, text := range map[string]string{"versions": "V1 {}; V2 {} V1;", "libs/libdemo.so": "INPUT(libdemo.so.3)"} {
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		compileC(t, arch, ".", `__asm__(".symver old,answer@V1; .symver new,answer@@V2"); long old() { return 1; } long new() { return 2; }`,
			"-shared", "-Wl,-soname,libdemo.so.3,--version-script,versions", "-o", "libs/libdemo.so.3")

		options := Options{LibPaths: []string{"libs"}, OutputDir: "bin"}
		p := linked(t, options, callingLibrary(t, arch, "demo", "answer"))
		if paths := must(p.DynString(stdelf.DT_RUNPATH))(t); !slices.Equal(paths, []string{"$ORIGIN/../libs"}) {
			t.Errorf("the run path is %q", paths)
		}
		p.expectStatusIn(must(filepath.Abs("bin"))(t), 2)
		if arch == obj.HostArch() {
			expectRefusal(t, "unit Main uses the C routine 'anser', which is not in libdemo.so.3 or libc.so.6", options, callingLibrary(t, arch, "demo", "anser"))
		}
	})
}

func TestLibraryNames(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		for name, want := range map[string][]string{
			"m":              {libc, libm},
			"libc.so":        {libc, libm},
			"libdl":          {libc, libm, "libdl.so.2"},
			"libabsent.so":   {"libabsent.so", libc, libm},
			"rt":             {libc, libm, "librt.so.1"},
			"libabsent.so.7": {"libabsent.so.7", libc, libm},
		} {
			if got := must(linked(t, Options{}, callingLibrary(t, arch, name, "sin")).ImportedLibraries())(t); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
		expectRefusal(t, "cannot find the library 'absent'", Options{}, callingLibrary(t, arch, "absent", "f"))
	})
}

func TestCObject(t *testing.T) {
	eachArch(t, func(t *testing.T, arch obj.Arch) {
		runtime := newUnit(t, arch, "Core.Start", "func @putchar foreign").
			routine(startLibraryName, address("blaise.image"), load(0), leave).routine("MainEntry", leave)
		runtime.symbol("MainEntry").CName = mainName
		unit := newUnit(t, arch, "Demo", "func @strlen foreign", `readonly @Text local size 5 bytes "four"`,
			`writable @Link local size 8 align 8 pointer 0 @Text 0`).
			routine("Demo.Four", addressFromCell("Link"), load(0), call("strlen"), leave).
			routine("Demo.Flags", address(imageName), load(0), leave)
		unit.symbol("Demo.Four").CName, unit.symbol("Demo.Flags").CName = "Demo_Four", "Demo_Flags"

		folder := t.TempDir()
		object := must(CObject(decoded(runtime, unit), Options{Arch: arch}))(t)
		if err := os.WriteFile(filepath.Join(folder, "demo.o"), object, 0o600); err != nil {
			t.Fatal(err)
		}
		compileC(t, arch, folder, "long Demo_Four(void), Demo_Flags(void); int main() { return Demo_Flags() * 10 + Demo_Four(); }", "demo.o", "-o", "demo")
		opened(t, arch, must(os.ReadFile(filepath.Join(folder, "demo")))(t)).expectStatus((imageDynamic|imageThreaded|imageLibrary)*10 + 4)
	})
}
