package timeline

import "testing"

func TestALoneLastFinishCostsWhatTheMaximumDoes(t *testing.T) {
	const width, last = 2.0, 1
	levels := []float64{10, 100, 40}
	toLevels(levels, make([]float64, len(levels)), width)
	top := crest{levels[last], 1 / (2 * width), width}
	for _, finish := range []float64{42, 70, 500} {
		if got, want := top.cost(finish)-top.cost(100), finish-100; !nearly(got, want) || top.slope(finish) != 1 {
			t.Errorf("a finish of %v adds %v at a slope of %v, want %v and 1", finish, got, top.slope(finish), want)
		}
	}
	if top.cost(40) != top.cost(0) {
		t.Error("it gains by ending before the next finish")
	}
}
