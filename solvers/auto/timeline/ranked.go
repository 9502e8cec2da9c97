package timeline

import (
	"cmp"
	"slices"
	"sort"
)

// A batch that shares a machine by time finishes in order of run time, so one pass gives every finish.
// Such a lane is ranked: it is in that order, and each task counts as starting once it has done all its waiting.

func (p *problem) isRanked(k int32) bool {
	return p.kinds[k] == timeShared && !p.staggered && !p.coupled
}

// rankOn counts the tasks of machine k's ranked lane that are shorter there than task t.
func (c *chain) rankOn(k, t int32) int {
	l, time := c.lanes[k], c.Instance.RunTime(int(t), int(k))
	return sort.Search(len(l), func(i int) bool { return l[i].time >= time })
}

func sortByTime(l lane) {
	slices.SortStableFunc(l, func(a, b entry) int { return cmp.Compare(a.time, b.time) })
}

func (c *chain) advanceRanked(d *draft) {
	l := c.lanes[d.k]
	c.open(d, &d.change, 0)
	d.extend(l, len(l))
	wanted := int32(0)
	for i := range d.entries {
		wanted += d.entries[i].cores
		for j := i; j > 0 && d.entries[j].time < d.entries[j-1].time; j-- {
			d.entries[j], d.entries[j-1] = d.entries[j-1], d.entries[j]
		}
	}
	perCore, done, waited := 1/float64(c.Instance.Machines[d.k].Cores), 0.0, d.now
	for i := range d.entries {
		e := &d.entries[i]
		waited += (e.time - done) * above(float64(wanted)*perCore, 1)
		e.start, e.finish = waited, waited+e.time
		e.cost = c.cost(e, d.k)
		d.rise, done, wanted = d.rise+e.cost, e.time, wanted-e.cores
	}
	c.conclude(d, waited+done)
}
