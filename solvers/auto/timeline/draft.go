package timeline

import (
	"math"
	"slices"
)

// draft is a lane as a move would leave it: its entries take the place of lane[first:rest].
// It grows until the rest of the lane runs as before, or until the move is known to be too bad.
type draft struct {
	k           int32
	first, rest int
	entries     lane
	ran         int     // of the entries
	now         float64 // before which no further task can start
	rise        float64 // of the guide, so far

	// outlook is rise with an estimate for the tasks yet to run, and exact once settled.
	outlook float64
	settled bool

	placed []int32 // the tasks that the edit puts in; noted only where the order is patched

	crowd
}

// edit takes count tasks from index cut of a lane, and puts the coming ones before index put.
type edit struct {
	cut, count int
	coming     lane
	put        int
}

// firstArrival is that of the tasks that come to the lane or leave it.
func (change *edit) firstArrival(l lane) float64 {
	return min(change.coming.firstArrival(), l[change.cut:][:change.count].firstArrival())
}

func without(i int) edit { return edit{cut: i, count: 1, put: i} }

func with(coming lane, put int) edit { return edit{cut: put, coming: coming, put: put} }

// begin drafts an edit of machine k's lane.
func (c *chain) begin(d *draft, k int32, change edit) {
	d.k, d.entries, d.rise, d.ran, d.settled = k, d.entries[:0], 0, 0, false
	if c.patches {
		d.placed = change.coming.appendTasks(d.placed[:0])
	}
	if c.kinds[k] != oneCore {
		c.guess(d, &change)
		return
	}
	c.open(d, &change, c.firstAffected(k, &change))
	c.runOneCore(d)
	c.work += int64(entryWork * len(d.entries))
}

// advance runs about this many more of the lane's tasks.
func (c *chain) advance(d *draft, tasks int) {
	held := len(d.entries)
	switch c.kinds[d.k] {
	case oneCore:
		d.extend(c.lanes[d.k], tasks)
		c.runOneCore(d)
	case manyCores:
		c.advanceCores(d, tasks)
	case timeShared:
		if c.isRanked(d.k) {
			c.advanceRanked(d)
		} else {
			c.advanceShared(d)
		}
	}
	c.work += int64(entryWork * (len(d.entries) - held))
}

// firstAffected is the index of the first task that an edit may move in time.
func (c *chain) firstAffected(k int32, change *edit) int {
	l, first, from := c.lanes[k], min(change.cut, change.put), change.coming.firstArrival()
	if c.kinds[k] == manyCores || c.slots[k] != unlimited { // those that leave may have kept others from starting
		from = change.firstArrival(l)
	}
	switch {
	case c.slots[k] == unlimited:
		return l.firstSpellAfter(first, from)
	case c.kinds[k] == oneCore:
		return l.firstYounger(first, from, c.slots[k])
	}
	return l.instantBefore(l.firstYounger(first, from, c.slots[k]))
}

// open fills the draft with the edited tasks, from the given index of the lane on.
func (c *chain) open(d *draft, change *edit, first int) {
	l, machine := c.lanes[d.k], &c.Instance.Machines[d.k]
	cut, end := change.cut, change.cut+change.count
	d.first, d.rest = first, max(end, change.put)
	if machine.Wake != nil && cut < end && l[cut].earliest <= l[0].earliest {
		d.first = 0 // it may wake later
	}
	for i := d.first; ; i++ {
		if i == change.put {
			for j := range change.coming {
				d.entries = append(d.entries, c.newEntry(change.coming[j].task, d.k))
			}
		}
		if i == d.rest {
			break
		}
		if d.rise -= l[i].cost; i < cut || i >= end {
			d.entries = append(d.entries, l[i])
		}
	}
	switch {
	case d.first > 0:
		d.now = l[d.first-1].finish
	case machine.Wake == nil:
		d.now = machine.Ready
	default:
		woken := c.earliest(d)
		d.now = max(machine.Ready, woken+*machine.Wake)
		if len(l) > 0 {
			d.rise -= c.PerAwakeSecond[d.k] * (c.span - l[0].earliest)
		}
		if woken <= math.MaxFloat64 {
			d.rise += c.PerAwakeSecond[d.k] * (c.span - woken)
		}
	}
}

// earliest is the first arrival of the tasks that are yet to run.
func (c *chain) earliest(d *draft) float64 {
	l := c.lanes[d.k]
	c.work += int64(len(d.entries) - d.ran)
	earliest := d.entries[d.ran:].firstArrival()
	if d.rest < len(l) && l[d.rest].earliest < earliest {
		return l[d.rest].earliest
	}
	return earliest
}

// extend takes more of the lane's tasks into the draft.
func (d *draft) extend(l lane, tasks int) {
	more := l[d.rest:min(d.rest+tasks, len(l))]
	for i := range more {
		d.rise -= more[i].cost
	}
	d.entries, d.rest = append(d.entries, more...), d.rest+len(more)
}

// firstBy is the index of the first task yet to run that arrives by the time, as one must.
// It also returns the first arrival of those before it.
func (d *draft) firstBy(l lane, time float64) (at int, overtaken float64) {
	for at, overtaken = d.ran, math.Inf(1); ; at++ {
		if at == len(d.entries) {
			d.extend(l, 1)
		}
		arrival := d.entries[at].arrival
		if arrival <= time {
			return at, overtaken
		}
		if arrival < overtaken {
			overtaken = arrival
		}
	}
}

// bringForward makes a task the next to run.
func (d *draft) bringForward(at int) {
	if at > d.ran {
		next := d.entries[at]
		copy(d.entries[d.ran+1:], d.entries[d.ran:at])
		d.entries[d.ran] = next
	}
}

// conclude settles a draft that has run its machine's last task.
func (c *chain) conclude(d *draft, finish float64) {
	if d.first+len(d.entries) == 0 {
		finish = 0
	}
	span := c.spans[d.k]
	d.outlook, d.settled = d.rise+span.cost(finish)-span.cost(c.lanes[d.k].finish()), true
}

// putOff estimates what the guide gains if the lane from index i on is put off by so many seconds.
// Costs are convex, so on one core it is never too high unless those tasks change their order.
func (c *chain) putOff(k int32, i int, seconds float64) float64 {
	l := c.lanes[k]
	rise := l[i].slope * seconds
	if last := &l[len(l)-1]; l[i].since == last.since {
		rise += c.spans[k].cost(last.reach+seconds) - c.spans[k].cost(last.reach)
	}
	return rise
}

// within reports whether the drafts raise the guide by no more than the limit, and settles them if so.
func (c *chain) within(drafts []draft, limit float64) bool {
	const mostAtOnce = 32
	for tasks := 1; outlook(drafts) <= limit && !c.expired; tasks = min(2*tasks, mostAtOnce) {
		settled := true
		for i := range drafts {
			if d := &drafts[i]; !d.settled && (settled || outlook(drafts) <= limit) {
				c.advance(d, tasks)
				settled = false
			}
		}
		if settled {
			return true
		}
	}
	return false
}

func outlook(drafts []draft) (total float64) {
	for i := range drafts {
		total += drafts[i].outlook
	}
	return total
}

// adopt makes a settled draft its machine's lane.
func (c *chain) adopt(d *draft) {
	l := c.lanes[d.k]
	if !c.coupled { // else a replay gives the value
		c.own += c.exactCost(d.k, d.entries) - c.exactCost(d.k, l[d.first:d.rest])
		c.peak = max(c.peak, c.own)
	}
	if c.work += int64(entryWork * len(d.entries)); len(d.entries) != d.rest-d.first {
		c.work += int64(3 * (len(l) - d.rest)) // to move the rest along
	}
	c.lanes[d.k], c.changed[d.k] = slices.Replace(l, d.first, d.rest, d.entries...), true
	for i := range d.entries {
		c.machine[d.entries[i].task] = d.k
	}
	for _, t := range d.placed {
		c.placed[t] = true
	}
	c.link(d.k, d.first, d.first+len(d.entries))
}
