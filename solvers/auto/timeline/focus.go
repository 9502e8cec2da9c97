package timeline

import "math"

// spot is a machine at a time.
type spot struct {
	machine int32
	time    float64
}

// findFocus samples the tasks by blame. Where a few late, last or waiting tasks make up the objective,
// moves of the others seldom help.
func (c *chain) findFocus() {
	const spots = 128
	c.focus = c.focus[:0]
	if c.limits == nil && !c.spanCounts && !c.fewWait() {
		return
	}
	total := 0.0
	c.eachBlame(func(_ int32, _ *entry, blame float64) { total += blame })
	if !(total > 0 && total <= math.MaxFloat64) {
		return
	}
	next := c.random.Float64() * total / spots
	c.eachBlame(func(k int32, e *entry, blame float64) {
		for next -= blame; next < 0 && len(c.focus) < spots; next += total / spots {
			c.focus = append(c.focus, spot{k, e.finish - e.time/2})
		}
	})
}

func (p *problem) fewWait() bool { return p.meanWait < p.meanTime/2 }

// eachBlame visits the tasks with the weight of the late, last and waiting ones that they hold up.
func (c *chain) eachBlame(visit func(k int32, e *entry, blame float64)) {
	const fading = 0.9 // from one task to the one before it
	for k, l := range c.lanes {
		blame := c.spans[k].slope(l.finish())
		for i := len(l) - 1; i >= 0; i-- {
			if i+1 < len(l) && l[i+1].since != l[i].since {
				blame = 0
			}
			blame += above(c.weight(&l[i]), c.perFinish)
			if c.fewWait() {
				blame += c.PerWait * min(l[i].wait()/c.meanTime, 1)
			}
			visit(int32(k), &l[i], blame)
			if blame *= fading; blame < math.SmallestNonzeroFloat32 { // or it would pass through the slow subnormal numbers
				blame = 0
			}
		}
	}
}

// pickTask draws a machine and an index of its lane: any, or one of the focus, or one that runs
// elsewhere at such a time and may have to make room.
func (c *chain) pickTask() (k int32, i int) {
	const focused = 0.6
	k = c.machine[c.random.IntN(c.Tasks)]
	if len(c.focus) == 0 || c.random.Float64() >= focused {
		return k, c.random.IntN(len(c.lanes[k]))
	}
	spot := c.focus[c.random.IntN(len(c.focus))]
	if c.random.IntN(2) == 0 && len(c.lanes[spot.machine]) > 0 {
		k = spot.machine
	}
	return k, c.lanes[k].around(spot.time, c.offset()/2)
}
