package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// A queue with a limit holds the oldest of the tasks that have arrived, and the order decides only
// among those. Of tasks that arrive together, the first in order is the oldest.

const unlimited = math.MaxInt

// slotsOf is the limit that machine k's lane heeds. A batch is let in in the plan's order anyway.
// Without any slot, narrow tasks pass wide ones whatever their age, which is more like no limit.
func slotsOf(space *search.Space, k int) int {
	in := space.Instance
	machine, slots := &in.Machines[k], in.Slots(k)
	if slots >= space.Tasks || machine.TimeShared || (slots == 0 && machine.Cores > 1) || (!in.HasArrivals() && !in.HasPrecedence()) {
		return unlimited
	}
	return max(slots, 1)
}

// arrivedBy counts the tasks that arrive by the time, up to a limit. Below that, it also finds the next arrival.
func (l lane) arrivedBy(time float64, limit int, linked bool) (count int, next float64, looked int) {
	next = math.Inf(1)
	for ; looked < len(l) && count < limit; looked++ {
		switch e := &l[looked]; {
		case e.arrival <= time:
			count++
		case linked && e.earliest > time:
			return count, min(next, e.earliest), looked
		case e.arrival < next:
			next = e.arrival
		}
	}
	return count, next, looked
}

// arrivedBy is that of the draft's tasks from an index on, with the rest of its lane.
func (c *chain) arrivedBy(d *draft, from int, time float64, limit int) (count int, next float64) {
	count, next, looked := d.entries[from:].arrivedBy(time, limit, false)
	more, later, lookedFurther := c.lanes[d.k][d.rest:].arrivedBy(time, limit-count, true)
	c.work += int64(4 + looked + lookedFurther)
	return count + more, min(next, later)
}

// firstOfOldest is the index of the first in order of the so many oldest tasks that are yet to run.
// The search begins at the first that has arrived.
func (c *chain) firstOfOldest(d *draft, at, queued int) int {
	for {
		before := math.Nextafter(d.entries[at].arrival, -1)
		if older, _ := c.arrivedBy(d, at+1, before, queued); older < queued {
			return at
		}
		at, _ = d.firstBy(c.lanes[d.k], before)
	}
}

// nextFromQueue is nextToStart under a limit. Within an instant the queue's tasks start first, and
// then the others are let in one at a time.
func (c *chain) nextFromQueue(d *draft) int {
	l, slots := c.lanes[d.k], c.slots[d.k]
	for {
		c.vacate(d)
		instant, next := d.now*(1+model.Tolerance), math.Inf(1)
		if d.freeCores > 0 {
			if d.queued > 0 {
				at, _ := d.firstBy(l, instant)
				if at = c.firstOfOldest(d, at, d.queued); c.fits(d, at) {
					d.now, d.queued = max(d.now, d.entries[at].arrival), d.queued-1
					return at
				}
			}
			if d.queued < slots {
				var arrived int
				if arrived, next = c.arrivedBy(d, d.ran, instant, d.queued+1); arrived > d.queued {
					d.queued++
					continue
				}
			}
		}
		if d.queued > 0 || d.freeCores == 0 {
			next = min(next, d.running.Top().Key)
		}
		c.fillQueue(d, next)
	}
}

// fillQueue moves the clock to the beginning of an instant.
func (c *chain) fillQueue(d *draft, now float64) {
	d.now, d.queued = now, 0
	if now > 0 {
		d.queued, _ = c.arrivedBy(d, d.ran, justBefore(now), c.slots[d.k])
	}
}

// firstYounger is the index of the first task before end that arrives after the time, or else end.
// None can have passed as many older ones as there are slots.
func (l lane) firstYounger(end int, time float64, slots int) int {
	first := end
	for i := end - 1; i >= 0 && slots > 0 && l[i].start > time; i-- {
		if l[i].arrival > time {
			first = i
		} else {
			slots--
		}
	}
	return first
}

// firstAdmitting is the first index at which a task that arrives at the time would have a slot.
func (l lane) firstAdmitting(time float64, slots int) int {
	low, high := l.startedBy(time), len(l)
	for first := low; first < high; {
		if middle := (first + high) / 2; l[middle].earliest < time {
			first = middle + 1
		} else {
			high = middle
		}
	}
	for i := high - 1; i >= low; i-- {
		if l[i].arrival < time {
			if slots--; slots == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// instantBefore is the index of the first task that starts at the same instant as the one before index i.
func (l lane) instantBefore(i int) int {
	for i = max(i-1, 0); i > 0 && model.NotAfter(l[i].start, l[i-1].start); {
		i--
	}
	return i
}

// endsInSameInstant reports whether the draft ends with the lane's task, as the first of an instant in both.
// Only then has the queue surely let in the same tasks.
func (d *draft) endsInSameInstant(l lane) bool {
	last := len(d.entries) - 1
	return last > 0 && d.rest > 1 && d.entries[last].task == l[d.rest-1].task &&
		waits(d.entries[last-1].start, d.now) && waits(l[d.rest-2].start, d.now)
}
