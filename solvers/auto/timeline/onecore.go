package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// runOneCore starts the draft's tasks as the replay would, with their order as their priority.
func (c *chain) runOneCore(d *draft) {
	l, slots := c.lanes[d.k], c.slots[d.k]
	for ; d.ran < len(d.entries); d.ran++ {
		at := d.ran
		if !waits(d.entries[at].arrival, d.now) && c.staggered {
			at, _ = d.firstBy(l, max(justBefore(d.now), c.earliest(d)))
		}
		if slots != unlimited {
			at = c.firstOfOldest(d, at, slots)
		}
		d.bringForward(at)
		e := &d.entries[d.ran]
		if e.start = d.now; e.arrival > d.now {
			e.start = e.arrival
		}
		e.finish = e.start + e.time
		e.cost = c.cost(e, d.k)
		d.now, d.rise = e.finish, d.rise+e.cost
	}
	if d.rest == len(l) {
		c.conclude(d, d.now)
		return
	}
	next, start := &l[d.rest], d.now
	if next.earliest > start {
		start = next.earliest
	}
	if shift := start - next.start; math.Abs(shift) > model.Tolerance*start {
		d.outlook = d.rise + c.putOff(d.k, d.rest, shift)
	} else {
		// The same start is not enough: who has the first turn then depends on who was waiting.
		d.outlook, d.settled = d.rise, waits(next.arrival, d.now) || next.arrival == next.earliest
	}
}

// justBefore is the last arrival of a task that waits at the time.
func justBefore(time float64) float64 { return time * (1 - model.Tolerance) }
