package timeline

import "math"

// Under time sharing the order plays no part, and a lane is in order of arrival. A task also slows
// those that came before it, so a draft is run in one go, from one idle time to a later one.

func (c *chain) beginShared(d *draft, change *edit) {
	if len(change.coming) > 0 {
		change.put = c.lanes[d.k].startedBy(change.coming.firstArrival())
	}
	c.guess(d, change, 0)
}

func (c *chain) openShared(d *draft) {
	l, first := c.lanes[d.k], min(d.change.cut, d.change.put)
	if first > 0 {
		first = l.firstSpellAfter(first, math.Nextafter(l[first-1].since, -1))
	}
	c.open(d, &d.change, first)
	if d.first > 0 {
		d.now = l[d.first-1].reach
	}
	for i := range d.change.coming {
		d.extend(l, max(l.startedBy(d.change.coming[i].arrival)-d.rest, 0))
	}
	sortByArrival(d.entries)
	c.emptyCrowd(d)
}

func (c *chain) advanceShared(d *draft) {
	c.openShared(d)
	l, cores := c.lanes[d.k], float64(d.freeCores)
	done := 0.0 // the work that a task present all along would have had; running tasks end by it
	for {
		arrival, slowdown := max(d.now, d.nextArrival(l)), max(1, 1-float64(d.freeCores)/cores)
		if d.running.Len() == 0 {
			if done = 0; d.ran == len(d.entries) && c.endsIdle(d) {
				return
			}
		} else if finish := d.now + above(d.running.Top().Key, done)*slowdown; finish <= arrival {
			d.now, d.reach, done = finish, finish, max(d.running.Top().Key, done)
			e := &d.entries[d.running.Pop().Value]
			e.finish, d.freeCores = finish, d.freeCores+e.cores
			e.cost = c.cost(e, d.k)
			d.rise += e.cost
			continue
		} else {
			done += (arrival - d.now) / slowdown
		}
		if d.now = arrival; d.ran == len(d.entries) {
			d.extend(l, 1)
		}
		e := &d.entries[d.ran]
		e.start, d.freeCores = e.arrival, d.freeCores-e.cores
		d.running.Push(done+e.time, int32(d.ran))
		c.work += entryWork
		d.ran++
	}
}

func (d *draft) nextArrival(l lane) float64 {
	switch {
	case d.ran < len(d.entries):
		return d.entries[d.ran].arrival
	case d.rest < len(l):
		return l[d.rest].arrival
	}
	return math.Inf(1)
}

// endsIdle settles a draft whose tasks have all finished, if the rest of the lane finds the machine idle as it did.
func (c *chain) endsIdle(d *draft) bool {
	switch l := c.lanes[d.k]; {
	case d.rest == len(l):
		c.conclude(d, max(d.reach, l[:d.first].finish()))
	case d.rest > 0 && l[d.rest].since != l[d.rest-1].since && d.now <= l[d.rest].start:
		d.outlook, d.settled = d.rise, true
	}
	return d.settled
}
