package timeline

import "math/bits"

// mostDrafts is the most machines that a move changes.
const mostDrafts = 3

// The kinds of move, each as the end of its share of 16 draws.
const (
	shifts        = 2  // a task takes another place on its machine
	transfers     = 6  // a task goes to another machine
	settlingSwaps = 9  // two tasks swap machines, and find their own places there
	swaps         = 11 // two tasks swap places
	exchanges     = 14 // so do two runs of up to three tasks
	passes        = 16 // a task takes the place of another, which goes to a third machine
)

// propose drafts a random move, or none.
func (c *chain) propose() []draft {
	a, i := c.pickTask()
	from, kind := c.lanes[a], c.random.IntN(passes)
	// The order matters more where it also decides what fits together, or who is late.
	reorders := (c.kinds[a] == manyCores && c.random.IntN(5) == 0) || (c.PerLateness > 0 && c.random.IntN(10) == 0)
	if (kind < shifts || reorders || !c.Assignable()) && c.kinds[a] != timeShared {
		return c.shift(a, i)
	}
	b := c.otherMachine(from[i].task)
	switch {
	case b == a:
		return nil
	case kind < transfers:
		c.begin(&c.drafts[0], a, without(i))
		c.begin(&c.drafts[1], b, with(from[i:i+1], c.placeFor(&from[i], b)))
		return c.drafts[:2]
	case len(c.lanes[b]) == 0:
		return nil
	case kind < exchanges:
		return c.exchange(kind, a, i, b, c.partnerFor(a, &from[i], c.lanes[b]))
	}
	return c.pass(a, i, b, c.partner(&from[i], c.lanes[b]))
}

// shift moves task i of machine k to another place in its lane, or has it trade places with the task there.
func (c *chain) shift(k int32, i int) []draft {
	l := c.lanes[k]
	put := i + c.offset()
	switch draw := c.random.IntN(4); {
	case draw == 0:
		put = c.placeFor(&l[i], k)
	case draw == 1 && c.staggered && c.random.IntN(2) == 0: // through a long queue
		put = l.startedBy(l[i].arrival + 2*c.random.Float64()*(l[i].finish-l[i].arrival))
	case draw == 1:
		put = i + c.farOffset(len(l))
	case put >= i:
		put += 2
	}
	if put < 0 || put > len(l) || put == i || put == i+1 || (put < i && !waits(l[i].arrival, l[put].finish)) {
		return nil
	}
	change := edit{cut: i, count: 1, coming: l[i : i+1], put: put}
	if c.random.IntN(3) == 0 {
		first, last := min(i, put), max(i, put-1)
		c.traded = append(c.traded[:0], l[first:last+1]...)
		c.traded[0], c.traded[last-first] = l[last], l[first]
		change = edit{cut: first, count: len(c.traded), coming: c.traded, put: first}
	}
	c.begin(&c.drafts[0], k, change)
	return c.drafts[:1]
}

// exchange trades tasks from index i of machine a for tasks from index j of machine b.
func (c *chain) exchange(kind int, a int32, i int, b int32, j int) []draft {
	from, to := c.lanes[a], c.lanes[b]
	leaving, coming := from[i:i+1], to[j:j+1]
	if kind >= swaps {
		leaving, coming = from[i:min(i+1+c.random.IntN(3), len(from))], to[j:min(j+1+c.random.IntN(3), len(to))]
	}
	if !c.canRun(leaving, b) || !c.canRun(coming, a) {
		return nil
	}
	putA, putB := i, j
	if kind < settlingSwaps {
		putA, putB = c.placeFor(&coming[0], a), c.placeFor(&leaving[0], b)
	}
	c.begin(&c.drafts[0], a, edit{cut: i, count: len(leaving), coming: coming, put: putA})
	c.begin(&c.drafts[1], b, edit{cut: j, count: len(coming), coming: leaving, put: putB})
	return c.drafts[:2]
}

// pass puts task i of machine a in the place of task j of machine b, which goes to a third machine.
func (c *chain) pass(a int32, i int, b int32, j int) []draft {
	leaving, ousted := c.lanes[a][i:i+1], c.lanes[b][j:j+1]
	k := c.otherMachine(ousted[0].task)
	if k == a || k == b {
		return nil
	}
	c.begin(&c.drafts[0], a, without(i))
	c.begin(&c.drafts[1], b, edit{cut: j, count: 1, coming: leaving, put: j})
	c.begin(&c.drafts[2], k, with(ousted, c.placeFor(&ousted[0], k)))
	return c.drafts[:3]
}

// offset draws a small whole number, as often below 0 as not.
func (c *chain) offset() int {
	draw := c.random.Uint64()
	size := int(draw>>8) & (1<<(draw&3) - 1)
	return size ^ -int(draw>>2&1)
}

// farOffset is like offset, with every power of two up to the limit as likely as any other.
func (c *chain) farOffset(limit int) int {
	size := c.random.IntN(2 << c.random.IntN(bits.Len(uint(min(limit, farthest)))))
	return size ^ -c.random.IntN(2)
}

// otherMachine draws a machine that can run task t.
func (c *chain) otherMachine(t int32) int32 {
	if c.shortlists != nil && c.random.IntN(4) > 0 {
		list := &c.shortlists[t]
		return list[min(c.random.IntN(len(list)), c.random.IntN(len(list)))]
	}
	if !c.Instance.RunsAnywhere() { // where few can, drawing one outlasts the move
		c.work += 2 * int64(c.Machines)
	}
	if c.Instance.Matrix() == nil && c.random.IntN(2) == 0 { // a fast machine has more places
		if k := c.machine[c.random.IntN(c.Tasks)]; c.Instance.CanRun(int(t), int(k)) {
			return k
		}
	}
	return c.PromisingMachine(t, &c.random)
}

func (c *chain) canRun(tasks lane, k int32) bool {
	for i := range tasks {
		if !c.Instance.CanRun(int(tasks[i].task), int(k)) {
			return false
		}
	}
	return true
}
