package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// freshOrder is one under which the machines run about as the lanes say. It reuses the trial's.
func (c *chain) freshOrder() []int32 {
	order := c.trial.Order[:0]
	for _, l := range c.lanes {
		order = l.appendTasks(order)
	}
	if c.Instance.Redirects() {
		return model.Reordered(order, c.admissions())
	}
	return order
}

// patchedOrder is the kept plan's order, but for the tasks that the stride has placed. It serves where
// tasks are redirected and the lanes do not tell when each got its slot. A fresh order there hands
// out the slots differently, and often loses more than the moves gain.
func (c *chain) patchedOrder() []int32 {
	for rank, t := range c.plan.Order {
		c.ranks[t] = float64(rank)
	}
	for k, l := range c.lanes {
		if !c.changed[k] {
			continue
		}
		const mostRivals = 32
		for i := range l {
			if c.placed[l[i].task] {
				c.rankAmongRivals(l, i, min(max(c.Instance.Slots(k), 1), mostRivals))
			}
		}
	}
	return model.ReorderedBy(c.plan.Order, func(t int) float64 { return c.ranks[t] })
}

// rankAmongRivals moves task i of a lane in the order, as little as will start it at its place
// among the tasks on either side that wait when it does.
func (c *chain) rankAmongRivals(l lane, i, reach int) {
	after, before := math.Inf(-1), math.Inf(1)
	for j := max(i-reach, 0); j < i; j++ {
		if l[j].start >= l[i].arrival {
			after = max(after, c.ranks[l[j].task])
		}
	}
	for j := i + 1; j <= min(i+reach, len(l)-1); j++ {
		if l[j].arrival <= l[i].start && !c.placed[l[j].task] {
			before = min(before, c.ranks[l[j].task])
		}
	}
	const step = 1e-3 // leaves room for others between two ranks
	switch rank := &c.ranks[l[i].task]; {
	case *rank > before:
		*rank = max(before-0.5, min(after+step, before-step/10))
	case *rank < after:
		*rank = after + step
	}
}
