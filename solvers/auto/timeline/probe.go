package timeline

import (
	"slices"

	"github.com/cloudsched/cloudsched/model"
)

// probeEdits share the cost of following a replay.
const probeEdits = 8

// probe replays a few single edits of the kept plan itself. They pass no estimate, and the lanes
// only suggest which tasks meet, so they gain where the lanes are a poor picture.
func (c *chain) probe(s stage) (gain float64) {
	var last *model.Schedule
	for try := 0; try < probeEdits && c.spent < c.quota && !c.expired; try++ {
		copy(c.trial.Machine, c.plan.Machine)
		copy(c.trial.Order, c.plan.Order)
		if c.work += proposalWork; !c.editTrial() {
			continue
		}
		schedule, worth, kept := c.judge(c.affordable(s, 1))
		if gain += worth; kept {
			last, c.engine, c.spare = schedule, c.spare, c.engine
		}
	}
	if last != nil {
		c.follow(last)
		c.keep(s.blur)
	}
	return gain
}

// editTrial moves a task to another machine or place in the order, or swaps two. It may find no edit.
func (c *chain) editTrial() bool {
	k := c.machine[c.random.IntN(c.Tasks)]
	e, machine := &c.lanes[k][c.random.IntN(len(c.lanes[k]))], c.trial.Machine
	if !c.Assignable() || (c.random.IntN(3) == 0 && c.orderCounts(k)) {
		if c.Instance.Redirects() && c.random.IntN(2) == 0 { // then tasks of all machines meet at the interface
			k = c.machine[c.random.IntN(c.Tasks)]
		}
		return c.putBeside(e.task, c.neighbour(e, k))
	}
	from, to := machine[e.task], c.otherMachine(e.task)
	if machine[e.task] = to; to == from || len(c.lanes[to]) == 0 {
		return to != from
	}
	other := c.neighbour(e, to)
	swaps := c.random.IntN(2) == 0 && other != e.task && c.Instance.CanRun(int(other), int(from))
	if swaps {
		machine[other] = from
	}
	switch order := c.trial.Order; {
	case c.random.IntN(4) > 0: // they keep their priorities
	case swaps:
		i, j := slices.Index(order, e.task), slices.Index(order, other)
		order[i], order[j] = other, e.task
	default:
		c.putBeside(e.task, other)
	}
	return true
}

// orderCounts is false for a machine that starts every task as it comes.
func (c *chain) orderCounts(k int32) bool {
	in := c.Instance
	return c.kinds[k] != timeShared || in.Machines[k].Quantum > 0 || in.HasQueueLimits() || in.Tasks.Memory != nil
}

// neighbour draws a task of machine k, half of the time one that starts at about the same time as e.
func (c *chain) neighbour(e *entry, k int32) int32 {
	l := c.lanes[k]
	switch draw := c.random.IntN(8); {
	case draw < 4:
		return l[c.random.IntN(len(l))].task
	case draw == 4:
		return l[l.around(e.start, c.farOffset(len(l)))].task
	}
	return l[l.around(e.start, c.offset())].task
}

// putBeside takes task t to just before or after another in the trial's order, and reports whether that is a change.
func (c *chain) putBeside(t, other int32) bool {
	order := c.trial.Order
	from, to := slices.Index(order, t), slices.Index(order, other)+c.random.IntN(2)
	if to > from {
		to--
	}
	c.trial.Order = slices.Insert(slices.Delete(order, from, from+1), to, t)
	return to != from
}
