package main

import (
	"bytes"
	"fmt"
	"html"
)

// chart draws a bar for each program's speed over Free Pascal's, with gcc's beneath it.
func chart(results []result) []byte {
	const left, top, row, width = 90, 34, 30, 480.0
	longest := 0.0
	for _, r := range results {
		longest = max(longest, r.speed(), r.gccSpeed())
	}
	unit, bottom := width/longest, top+row*len(results)
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="18">Speed over fpc -O3 (dashed line): <tspan fill="#1f5fbf">blaise</tspan> and <tspan fill="#777">gcc -O2</tspan></text>
`, bottom+8, left)
	for i, r := range results {
		y := top + row*i
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>
<rect x="%d" y="%d" width="%.0f" height="14" fill="#1f5fbf"/><text x="%.0f" y="%d">%.1fx</text>
<rect x="%d" y="%d" width="%.0f" height="6" fill="#aaa"/>
`, left-8, y+14, html.EscapeString(r.name), left, y, unit*r.speed(), left+unit*r.speed()+5, y+11, r.speed(), left, y+16, unit*r.gccSpeed())
	}
	fmt.Fprintf(&svg, "<path d=\"M%.0f %dV%d\" stroke=\"black\" stroke-dasharray=\"4\"/>\n</svg>\n", left+unit, top-6, bottom)
	return svg.Bytes()
}
