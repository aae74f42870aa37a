package diag

import "strings"

// Suggest returns the candidate that wanted is most likely a misspelling of, or "" if none is
// close. Case is ignored, and the order of the candidates does not matter.
func Suggest(wanted string, candidates []string) string {
	const longest = 100 // the distance is quadratic, and nobody types such a name
	if len(wanted) > longest {
		return ""
	}
	lower := strings.ToLower(wanted)
	best, limit := "", min((len(wanted)+1)/3, len(wanted)-2, 3)
	for _, candidate := range candidates {
		if candidate == wanted || max(len(candidate)-len(wanted), len(wanted)-len(candidate)) > max(limit, 0) {
			continue
		}
		distance := editDistance(lower, strings.ToLower(candidate))
		if distance <= max(limit, 0) && (best == "" || distance < limit || candidate < best) {
			best, limit = candidate, distance
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
