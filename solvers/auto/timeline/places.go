package timeline

import "math"

// farthest is the most places that a task passes in its lane on one move.
const farthest = 256

// partner draws a task of another lane that runs at about the time when e waits or runs.
// In a batch it may be any.
func (c *chain) partner(e *entry, l lane) int {
	if !c.staggered && c.random.IntN(4) == 0 {
		return c.random.IntN(len(l))
	}
	if k := c.machine[l[0].task]; c.isRanked(k) && c.random.IntN(4) > 0 { // one of its size disturbs the others least
		return min(max(c.rankOn(k, e.task)+c.offset()/2, 0), len(l)-1)
	}
	time := e.start
	if c.random.IntN(2) == 0 {
		time = e.arrival + c.random.Float64()*(e.finish-e.arrival)
	}
	return l.around(time, (c.offset()+1)/2)
}

// partnerFor is the one of a few partners that loses least by going to machine k.
func (c *chain) partnerFor(k int32, e *entry, l lane) int {
	best := c.partner(e, l)
	if c.Handicaps == nil {
		return best
	}
	slowdown := func(j int) float64 { return c.Instance.RunTime(int(l[j].task), int(k)) / l[j].time }
	least, first := slowdown(best), best
	for range c.random.IntN(6) {
		j := min(max(first+c.offset(), 0), len(l)-1)
		if factor := slowdown(j); factor < least {
			best, least = j, factor
		}
	}
	return best
}

// placeFor finds an index of machine k's lane for a task. From about the time when it runs now,
// the task passes its neighbours for as long as that lowers the cost of the two.
func (c *chain) placeFor(e *entry, k int32) int {
	l, moved, time := c.lanes[k], c.newEntry(e.task, k), e.start
	if c.kinds[k] == timeShared {
		return l.startedBy(e.arrival)
	}
	if slots := c.slots[k]; slots != unlimited {
		if at := l.firstAdmitting(e.arrival, slots); at > 0 {
			return c.passLater(&moved, k, at, slots-1+max(c.offset(), 0)*min(slots-1, 1))
		}
	}
	if c.random.IntN(2) == 0 {
		time = e.finish - moved.time
	}
	at := l.startedBy(time)
	if at > 0 && c.kinds[k] == oneCore && l[at-1].finish > time {
		at--
	}
	for at > 0 && l[at-1].since > e.arrival {
		at-- // it would start before that spell
		c.work++
	}
	if queued := c.PerWait > 0 && c.staggered && !c.fewWait(); (queued || c.PerLateness > 0) && c.random.IntN(2) == 0 {
		at = c.cheapestPlace(&moved, k, at)
	}
	from := at
	for at > max(from-farthest, 0) && waits(e.arrival, l[at-1].start) && c.goesFirst(&moved, &l[at-1], k) {
		at--
	}
	if at < from {
		return at
	}
	return c.passLater(&moved, k, at, farthest)
}

// passLater lets up to so many tasks from an index on go before the moved one.
func (c *chain) passLater(moved *entry, k int32, at, most int) int {
	l := c.lanes[k]
	for end := min(at+most, len(l)); at < end && l[at].since <= moved.arrival && (!waits(moved.arrival, l[at].start) || !c.goesFirst(moved, &l[at], k)); {
		at++
	}
	return at
}

// cheapestPlace is the best of an index and a few far from it, by the slopes of the tasks that
// the moved one would put off. Passing neighbours does not find it, where some have time to spare.
func (c *chain) cheapestPlace(moved *entry, k int32, near int) int {
	const tries = 8
	l, best, least, work := c.lanes[k], near, math.Inf(1), moved.time*c.share(moved, k)
	for try, at := 0, near; try < tries; try, at = try+1, min(max(near+c.farOffset(len(l)), 0), len(l)) {
		start := moved.arrival
		if (at > 0 && l[at-1].since > start) || (at < len(l) && l[at].finish < start) {
			continue // it would have started by then, or not yet have come
		}
		cost := 0.0
		if at < len(l) {
			start, cost = max(start, l[at].start), l[at].slope*work
		} else if at > 0 {
			start = max(start, l[at-1].reach)
		}
		moved.finish = start + moved.time
		if cost += c.cost(moved, k); cost < least {
			best, least = at, cost
		}
	}
	return best
}

// goesFirst reports whether the moved task costs no more just before the other than just after it.
// On several cores that depends on what else fits, so the answer is partly chance.
func (c *chain) goesFirst(moved, other *entry, k int32) bool {
	switch {
	case c.kinds[k] == manyCores:
		chance := 0.25
		if c.perFinish > 0 && moved.time*c.share(moved, k) <= other.time*c.share(other, k) {
			chance = 0.85
		}
		return c.random.Float64() < chance
	case c.limits == nil:
		return moved.time <= other.time
	}
	delayed := entry{task: other.task, cores: other.cores, arrival: other.arrival, time: other.time, finish: other.finish + moved.time}
	moved.finish = delayed.finish
	after := c.cost(moved, k) + other.cost
	moved.finish -= other.time
	return c.cost(moved, k)+c.cost(&delayed, k) <= after
}
