package opt

import "slices"

// PassNames returns the name of every pass in the pipeline, once.
func PassNames() (names []string) {
	for queue := slices.Concat(earlyPasses, latePasses, finishingPasses); len(queue) > 0; queue = queue[1:] {
		names, queue = append(names, queue[0].name), append(queue, queue[0].then...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
