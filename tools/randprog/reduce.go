package main

import "errors"

// reduce cuts statements and expressions from a seed's program while it keeps its fault. Each
// trial is generated again with its model, so it is always a valid program with a known output.
func (c *checker) reduce(seed uint64, setup string, found *fault) (*program, *fault) {
	cuts := map[int]bool{}
	smallest := generate(seed, cuts)
	for shrank := true; shrank; {
		shrank = false
		for number := 0; number < len(smallest.ends); {
			if !cuts[number] {
				cuts[number] = true
				trial := generate(seed, cuts)
				if again := c.faultOf(trial, smallest, setup); again != nil && again.kind == found.kind {
					smallest, found, shrank = trial, again, true
				} else {
					delete(cuts, number)
					number++
					continue
				}
			}
			number = smallest.ends[number]
		}
	}
	return smallest, found
}

// faultOf checks a trial, if it is smaller than the best so far.
func (c *checker) faultOf(trial, best *program, setup string) (found *fault) {
	if trial != nil && len(trial.main)+len(trial.unit) < len(best.main)+len(best.unit) {
		_, err := c.check(trial, setup)
		errors.As(err, &found)
	}
	return found
}
