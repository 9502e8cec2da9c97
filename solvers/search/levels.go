package search

import "slices"

// Levels smooths the last of several finishes as the sum of their squares above levels, over twice
// the width. It overwrites the finishes with those levels, under which the slopes sum to 1.
//
// Shares holds the part of the slope that each has lately borne, and follows it at the rate of learning.
// A large share lowers a level, so that all come to end together however great the width: the method of multipliers.
func Levels(finishes, shares []float64, width, learning float64) (common float64) {
	for i := range finishes {
		finishes[i] += width * shares[i]
	}
	common = waterLevel(finishes, width)
	for i, finish := range finishes {
		finishes[i] = common - width*shares[i]
		shares[i] += learning * (max(finish-common, 0)/width - shares[i])
	}
	return common
}

// waterLevel is the time above which the finishes sum to width.
func waterLevel(finishes []float64, width float64) float64 {
	level := slices.Max(finishes) - width
	for {
		sum, count := 0.0, 0.0
		for _, finish := range finishes {
			if finish >= level {
				sum += finish
				count++
			}
		}
		next := (sum - width) / count
		if count == 0 || next <= level {
			return level
		}
		level = next
	}
}
