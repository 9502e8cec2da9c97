package list

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
)

func build(tb testing.TB, spec model.Spec) *model.Instance {
	tb.Helper()
	in, err := model.New(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

func plainMakespan(in *model.Instance, plan model.Plan) float64 {
	load := make([]float64, in.NumMachines())
	for t, k := range plan.Machine {
		load[k] += in.RunTime(t, int(k))
	}
	return slices.Max(load)
}

func heuristics() (all []heuristic) {
	for _, solver := range Solvers() {
		all = append(all, solver.(heuristic))
	}
	return all
}

func TestKnownMakespans(t *testing.T) {
	two, three := make([]model.Machine, 2), make([]model.Machine, 3)
	for i, c := range []struct {
		lengths  []float64
		machines []model.Machine
		plan     func(context.Context, *model.Instance) model.Plan
		want     float64
	}{
		{[]float64{3, 3, 2, 2, 2}, two, MinMin, 7},
		{[]float64{3, 3, 2, 2, 2}, two, MaxMin, 7},
		{[]float64{1, 1, 2}, two, MinMin, 3},
		{[]float64{1, 1, 2}, two, MaxMin, 2},
		{[]float64{10, 10}, []model.Machine{{Speed: 10}, {Speed: 1}}, MinMin, 2},
		{[]float64{429, 51, 48, 47, 29}, three, MinMin, 476},
	} {
		in := build(t, model.Spec{Machines: c.machines, Tasks: model.Tasks{Length: c.lengths}})
		if got := plainMakespan(in, c.plan(t.Context(), in)); got != c.want {
			t.Errorf("case %d: makespan %v, want %v", i, got, c.want)
		}
	}
}

// tangled draws an instance with a random mix of features. Its numbers are small dyadic
// fractions, so that sums are exact and ties are many.
func tangled(tb testing.TB, seed uint64) *model.Instance {
	r := solvers.NewRand(seed, 0)
	whole := func(below int) float64 { return float64(r.IntN(below)) }
	column := func(size int, draw func() float64) []float64 {
		values := make([]float64, size)
		for i := range values {
			values[i] = draw()
		}
		return values
	}
	n, m, widest := 1+r.IntN(130), 1+r.IntN(6), 1+r.IntN(2)*r.IntN(6)
	if r.IntN(6) == 0 {
		m += indexFrom + r.IntN(20)
	}
	spec := model.Spec{Machines: make([]model.Machine, m)}
	speeds, ready, memory, transfers := 1+r.IntN(4), whole(2), whole(4) == 0, whole(6) == 0
	for k := range spec.Machines {
		machine := &spec.Machines[k]
		machine.Speed, machine.Ready, machine.Cores = math.Exp2(whole(speeds)), ready*whole(30), 1+r.IntN(widest)
		if memory {
			machine.Memory = 2 * whole(2)
		}
		if transfers {
			machine.Bandwidth, machine.Site = whole(3), []string{"a", "b"}[k%2]
		}
	}
	spec.Machines[0].Cores, spec.Machines[0].Memory = widest, 0
	times := func(rows int) []float64 {
		values := column(rows*m, func() float64 { return whole(20) })
		for i := range values {
			if i%m > 0 && r.IntN(5) == 0 {
				values[i] = math.Inf(1)
			}
		}
		return values
	}
	tasks := &spec.Tasks
	tasks.Length = column(n, func() float64 { return whole(40) })
	switch r.IntN(5) {
	case 0:
		tasks.Length, tasks.Times = nil, times(n)
	case 1:
		tasks.Times, tasks.Row = times(2), make([]int32, n)
		for t := range n {
			tasks.Row[t] = int32(r.IntN(3) - 1)
		}
	}
	if r.IntN(2) == 0 {
		tasks.Arrival = column(n, func() float64 { return whole(200) })
	}
	tasks.Memory, tasks.Input = column(n, func() float64 { return whole(4) }), column(n, func() float64 { return 8 * whole(2) })
	wide, edges := 1+r.IntN(widest), r.IntN(2)*3
	for t := range n {
		tasks.Cores = append(tasks.Cores, int32(1+r.IntN(wide)))
		tasks.Sites = append(tasks.Sites, []string{"a"}[:r.IntN(2)])
		tasks.After = append(tasks.After, nil)
		for range min(r.IntN(edges), n-1-t) {
			tasks.After[t] = append(tasks.After[t], int32(t+1+r.IntN(n-1-t)))
		}
	}
	return build(tb, spec)
}

func TestSamePlanAsTheTextbook(t *testing.T) {
	for seed := range uint64(200) {
		in := tangled(t, seed)
		for _, h := range heuristics() {
			if got, want := h.plan(t.Context(), in), textbookPlan(h.info.Name, in); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %s:\n got %v\nwant %v", seed, h.info.Name, got, want)
			}
		}
	}
}

// Small instances choose among the methods as large ones do not, so each is tried on all.
func TestEachMethodGivesTheTextbookPlan(t *testing.T) {
	for seed := range uint64(150) {
		in := tangled(t, seed)
		check := func(method, name string, got model.Plan) {
			if want := textbookPlan(name, in); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %s by %s:\n got %v\nwant %v", seed, name, method, got, want)
			}
		}
		for r, name := range map[rule]string{smallestCompletion: "minmin", largestCompletion: "maxmin"} {
			p := NewPlanner(t.Context(), in)
			check("scan", name, commitAll(p, &taskScan{planner: p, rule: r}))
			p = NewPlanner(t.Context(), in)
			if forest := newTaskForest(p, r); forest != nil {
				check("trees", name, commitAll(p, forest))
			}
		}
		p := NewPlanner(t.Context(), in)
		check("dormancy", "minmin", commitAll(p, &dormancy{planner: p, awake: &taskScan{planner: p, rule: smallestCompletion}}))
		p = NewPlanner(t.Context(), in)
		if forest := newTaskForest(p, smallestCompletion); forest != nil {
			check("dormancy over trees", "minmin", commitAll(p, &dormancy{planner: p, awake: forest}))
		}
		p = NewPlanner(t.Context(), in)
		check("heaps", "minmin", commitAll(p, newSoonest(p)))
		if sameStarts(in) {
			check("short lists", "minmin", minMinByHeads(NewPlanner(t.Context(), in), 5*in.NumMachines()))
		}
	}
}

func TestMinMinOnRealTimesIsTheTextbooks(t *testing.T) {
	for _, consistent := range []bool{false, true} {
		in := randomMatrix(t, 400, 24, consistent)
		if !reflect.DeepEqual(MinMin(t.Context(), in), textbookMinMin(in)) {
			t.Errorf("consistent %v: the plans differ", consistent)
		}
	}
}

func TestEqualGapsTieDespiteRounding(t *testing.T) {
	lengths := []float64{0.1, 0.7, 0.2, 1e3 / 3, 0.3, 0.9, 1.1}
	in := build(t, model.Spec{Machines: make([]model.Machine, 3), Tasks: model.Tasks{Length: lengths}})
	// On equal machines every task has the same gap, so they go in file order.
	if order := Sufferage(t.Context(), in).Order; !slices.IsSorted(order) {
		t.Errorf("order %v", order)
	}
}

// endsAfter is a context that ends once it has been asked a number of times.
type endsAfter struct {
	context.Context
	polls int
}

func (c *endsAfter) Err() error {
	if c.polls--; c.polls < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelledPlansAreWhole(t *testing.T) {
	instances := []*model.Instance{randomMatrix(t, 2000, 20, true), trace(t, 2000, 70, shape{speeds: true, arrivals: true, after: true, cores: 8})}
	for seed := range uint64(30) {
		instances = append(instances, tangled(t, seed))
	}
	for i, in := range instances {
		for _, h := range heuristics() {
			for _, polls := range []int{0, 1, 4, 12} {
				plan := h.plan(&endsAfter{t.Context(), polls}, in)
				if err := plan.Check(in); err != nil {
					t.Fatalf("instance %d, %s after %d polls: %v", i, h.info.Name, polls, err)
				}
			}
		}
	}
}

func TestWakeTimeCounts(t *testing.T) {
	wake := 10.0
	in := build(t, model.Spec{Machines: []model.Machine{{Speed: 2, Wake: &wake}, {}}, Tasks: model.Tasks{Length: []float64{8, 8}}})
	// The first ends at 8 on the awake machine against 14; the second at 16 against 14.
	if got := MCT(t.Context(), in).Machine; !slices.Equal(got, []int32{1, 0}) {
		t.Errorf("machines %v", got)
	}
}
