package qbe

import (
	_ "embed"
	"regexp"
	"strings"

	"blaise/codegen/obj"
)

// Each file is a list of definitions with blank lines between them. A definition comes before
// those that it uses.
var (
	//go:embed helpers/common.ssa
	commonHelpers string
	//go:embed helpers/x86.ssa
	x86Helpers string
	//go:embed helpers/arm64.ssa
	arm64Helpers string
)

var helperName = regexp.MustCompile(`\$qbe\.helper\.\w+`)

// helper returns the symbol of a helper, which the program will then include.
func (p *printer) helper(name string) string {
	name = "$qbe.helper." + name
	p.helpers[name] = true
	return name
}

func (p *printer) writeHelpers() {
	text := commonHelpers + "\n" + [...]string{obj.X86: x86Helpers, obj.ARM64: arm64Helpers}[p.Arch]
	for definition := range strings.SplitSeq(text, "\n\n") {
		if names := helperName.FindAllString(definition, -1); len(names) > 0 && p.helpers[names[0]] {
			p.printf("\n%s\n", strings.TrimSpace(definition))
			for _, name := range names {
				p.helpers[name] = true
			}
		}
	}
}
