package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/solvers/list"
)

// crowd is what a draft knows of a machine that runs several tasks at once.
type crowd struct {
	guessed bool // the draft is not yet open
	change  edit

	running    list.Heap // by end: tasks, or under time sharing their indexes in the draft
	queued     int       // the tasks in slots, where those are limited
	freeCores  int32
	usedMemory float64
	reach      float64 // the last finish so far
	horizon    float64 // the last finish, old or new, of the tasks that have changed
}

// guess sets the outlook of an edit without running a task, since the first would need all those around it.
func (c *chain) guess(d *draft, change *edit) {
	d.guessed, d.outlook = true, 0
	if c.kinds[d.k] == timeShared && len(change.coming) > 0 {
		change.put = c.sharedPlace(change.coming, d.k)
	}
	switch d.change = *change; {
	case c.mayWakeOtherwise(d.k, change) || c.isRanked(d.k):
		d.outlook = math.Inf(-1)
	case c.kinds[d.k] == timeShared:
		c.guessShared(d, change)
	default:
		c.guessCores(d, change)
	}
}

func (c *chain) emptyCrowd(d *draft) {
	d.running.Clear()
	d.guessed, d.freeCores, d.usedMemory, d.reach = false, int32(c.Instance.Machines[d.k].Cores), 0, 0
}

// share is the part of machine k that a task takes, in cores or memory.
func (c *chain) share(e *entry, k int32) float64 {
	machine := &c.Instance.Machines[k]
	share := float64(e.cores) / float64(machine.Cores)
	if machine.Memory > 0 {
		share = max(share, c.Instance.Memory(int(e.task))/machine.Memory)
	}
	return share
}

// guessCores takes an edit as if the machine's work were a fluid.
// It errs on the low side, since a task may fit in a gap, and its leaving may close one.
func (c *chain) guessCores(d *draft, change *edit) {
	const hope = 0.8
	startAt := 0.0
	if change.put > 0 {
		startAt = c.lanes[d.k][change.put-1].start
	}
	l, gone, come := c.lanes[d.k], 0.0, 0.0
	for i := change.cut; i < change.cut+change.count; i++ {
		d.outlook -= l[i].cost
		gone += l[i].time * c.share(&l[i], d.k)
	}
	for i := range change.coming {
		e := c.newEntry(change.coming[i].task, d.k)
		e.finish = max(startAt, e.arrival) + e.time
		d.outlook += c.cost(&e, d.k)
		come += e.time * c.share(&e, d.k)
	}
	if change.count > 0 {
		d.outlook += c.putOff(d.k, change.cut, -gone*(1+hope))
	}
	if put := change.put; put > 0 && put < len(l) && l[put].since == l[put-1].since { // else it may find room to spare
		d.outlook += c.putOff(d.k, put, come*(1-hope))
	}
}

// mayWakeOtherwise reports whether an edit may change when machine k wakes, or whether it does.
func (c *chain) mayWakeOtherwise(k int32, change *edit) bool {
	l := c.lanes[k]
	if c.Instance.Machines[k].Wake == nil {
		return false
	}
	return len(l) == change.count || (c.staggered && change.firstArrival(l) <= l[0].earliest)
}
