package search

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestLevelsLearnWhoBearsTheSlope(t *testing.T) {
	finishes, shares := []float64{10, 9, 2}, make([]float64, 3)
	// 10 and 9 are 2 and 1 above 8, which makes the width of 3.
	levels := slices.Clone(finishes)
	if common := Levels(levels, shares, 3, 1); common != 8 || !slices.Equal(levels, []float64{8, 8, 8}) || !floats.EqualApprox(shares, []float64{2.0 / 3, 1.0 / 3, 0}, 1e-12) {
		t.Fatalf("the level is %v, or %v, with the shares %v", common, levels, shares)
	}
	// While the first stays last, it comes to bear the whole slope, as under a true maximum.
	for range 10 {
		copy(levels, finishes)
		Levels(levels, shares, 3, 1)
	}
	if !floats.EqualApprox(shares, []float64{1, 0, 0}, 1e-12) || levels[0] != 7 || levels[1] < 9 {
		t.Errorf("the shares end at %v, with the levels %v", shares, levels)
	}
}
