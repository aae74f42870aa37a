package arm64

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/link"
	"blaise/codegen/native"
	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

var (
	expectation    = regexp.MustCompile(`((?:; .*\n)+)func @(\w+).*\{`)
	registerNumber = regexp.MustCompile(`\b([wx])\d+\b|(\.)L\w+`)
)

func TestSelection(t *testing.T) {
	source := string(backendtest.Must(os.ReadFile("testdata/selection.ir"))(t))
	module := backendtest.Must(ir.Parse(source))(t)
	if err := opt.Run(module, opt.Options{Verify: true}); err != nil {
		t.Fatal(err)
	}
	listing := string(backendtest.Must(native.Print(Target, "gas", &link.Whole{Module: module}, native.Options{}))(t))
	for _, match := range expectation.FindAllStringSubmatch(source, -1) {
		_, text, _ := strings.Cut(listing, "\n"+match[2]+":\n")
		text, _, _ = strings.Cut(text, ".cfi_endproc")
		var got strings.Builder
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '.' {
				got.WriteString("; " + registerNumber.ReplaceAllString(line, "$1$2"))
			}
		}
		if want := strings.ReplaceAll(match[1], "\n", ""); got.String() != want {
			t.Errorf("%s:\n got%s\nwant%s", match[2], got.String(), want)
		}
	}
}
