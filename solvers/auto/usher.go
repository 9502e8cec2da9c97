package auto

import (
	"context"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

// usher is a policy that shows each task to the machine with the lowest charge, of those that have room.
// Under fsqsm a task waits at the interface only if none has, so a plan of these choices replays the same.
type usher struct {
	*tariff
	view  *rqcsa.View
	shuns []bool // by machine
}

// ushers reports whether a plan can repeat an usher's choices, and has need of them.
func ushers(in *model.Instance) bool {
	return in.Overflow == model.OverflowFSQSM && in.Redirects() && !in.HasFailures()
}

// usher returns a plan with no machines if ctx ends.
func (f *tariff) usher(ctx context.Context, order []int32) model.Plan {
	u := &usher{tariff: f, shuns: make([]bool, f.in.NumMachines())}
	for _, k := range f.shunned {
		u.shuns[k] = true
	}
	schedule, err := rqcsa.RunInOrder(ctx, f.in, u, order, rqcsa.Options{})
	if err != nil {
		return model.Plan{}
	}
	return model.Plan{Machine: schedule.Machine, Order: slices.Clone(order)}
}

func (u *usher) Begin(view *rqcsa.View) { u.view = view }

func (u *usher) Place(task rqcsa.Task) int {
	t := task.Index()
	need, cores, best, least := u.demand(t), u.in.Cores(t), rqcsa.Hold, math.Inf(1)
	for k, shunned := range u.shuns {
		if u.view.Room(k) < cores || !u.view.HasRoom(task, k) {
			continue
		}
		charge := math.Inf(1)
		if runTime := task.RunTime(k); !shunned {
			charge = u.charge(need, k, runTime, u.view.Now()+u.view.Delay(task, k)+runTime)
		}
		if charge < least || best == rqcsa.Hold {
			best, least = k, charge
		}
	}
	return best
}
