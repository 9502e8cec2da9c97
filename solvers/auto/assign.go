package auto

import (
	"context"
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// assign gives each task in turn the machine with the lowest charge. Where an arriving task that
// finds no slot is redirected, it chooses among the machines that have one soonest.
func (f *tariff) assign(ctx context.Context, order []int32) model.Plan {
	p, buffer := list.NewPlanner(ctx, f.in), make([]float64, f.in.NumMachines())
	var starts [][]float64 // by machine
	if f.in.Redirects() && f.in.HasArrivals() {
		starts = make([][]float64, f.in.NumMachines())
	}
	for place, task := range list.Feasible(f.in, order) {
		if ctx.Err() != nil {
			return model.Plan{}
		}
		t := int(task)
		d, release, cores := f.demand(t), p.Release(t), f.in.Cores(t)
		best, least, soonest, begin, end := 0, math.Inf(1), math.Inf(1), 0.0, 0.0
		for k, runTime := range f.runTimes(t, buffer) {
			if runTime > math.MaxFloat64 {
				continue
			}
			start, admitted := p.FreeAt(k, cores), release
			if start < release {
				start = release
			}
			if starts != nil {
				admitted = max(admitted, slotAt(starts[k], f.in.Slots(k), start))
			}
			charge := f.charge(d, k, runTime, start+runTime)
			if cores > 1 && start > release { // cores stand idle until enough are free
				charge += f.perTaken[k] * (d.cores - 1) / 2 * (start - max(release, p.FreeAt(k, 1)))
			}
			if f.tolls != nil {
				charge += f.tolls.at(place)[k] * d.cores * runTime
			}
			if admitted < soonest || (admitted == soonest && charge < least) {
				best, least, soonest, begin, end = k, charge, admitted, start, start+runTime
			}
		}
		if f.tolls != nil {
			f.tolls.note(place, best, d, release, begin, end)
		}
		if p.CommitUntil(t, best, end); starts != nil {
			starts[best] = append(starts[best], begin)
		}
	}
	return p.Plan()
}

// slotAt is when a queue has room for one more task, which would start at the given time.
func slotAt(starts []float64, slots int, start float64) float64 {
	switch {
	case slots == 0:
		return start
	case slots > len(starts):
		return 0
	}
	return starts[len(starts)-slots]
}
