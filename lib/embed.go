// Package lib holds the runtime and the standard library, in Blaise.
package lib

import "embed"

// Files has one file for each unit, named after it in lower case.
//
//go:embed *.pas
var Files embed.FS
