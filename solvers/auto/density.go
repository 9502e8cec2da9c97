package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/solvers/list"
)

// densityCounts reports whether the objective is mostly a weighted sum of a workflow's finishes.
func (l *workload) densityCounts() bool {
	return l.in.HasPrecedence() && l.w.perWait > 0 && !l.w.jobs && l.w.perLateness == 0
}

// group is a task with those after it that raise its weight for each second of work.
type group struct {
	work, weight float64
	rest         *group // the densest that it left out, or nil
}

func (g *group) density() float64 { return g.weight / g.work }

// absorb takes in a share of a later group, and then of those that it left out, while they are denser.
func (g *group) absorb(later *group, share float64) {
	const most = 32 // or many tasks before one long chain would each walk all of it
	for taken := 0; later != nil && taken < most && later.density() > g.density(); taken++ {
		g.work, g.weight, later = g.work+share*later.work, g.weight+share*later.weight, later.rest
	}
	if later != nil && (g.rest == nil || later.density() > g.rest.density()) {
		g.rest = later
	}
}

// densestFirst ranks a task by its group, which gives the best sequence of chains on one machine.
// A task that comes after several gives each an equal share.
func (l *workload) densestFirst(runTime func(t int) float64) []int32 {
	in, breadth := l.in, l.breadth()
	groups, densities := make([]group, in.NumTasks()), make([]float64, in.NumTasks())
	share := func(t int32) float64 { return 1 / float64(len(in.After(int(t)))) }
	perRelease := 1 - l.w.perRun/l.w.perWait // a later release shortens a wait, but not the flowtime
	var densest []int32
	l.backwards(func(t int, successors []int32) {
		g := &groups[t]
		g.work, g.weight = max(runTime(t)*breadth(t), math.SmallestNonzeroFloat32), 1
		for _, next := range successors {
			g.weight -= perRelease * share(next)
		}
		densest = append(densest[:0], successors...)
		slices.SortStableFunc(densest, func(a, b int32) int { return cmp.Compare(densities[b], densities[a]) })
		for _, next := range densest {
			g.absorb(&groups[next], share(next))
		}
		densities[t] = g.density()
	})
	return list.Descending(densities)
}
