package timeline

// weighSuccessors gives each task what its finish means to the tasks that come after it. Going
// backwards in time, a task passes its weight on to whatever ended just before it started: the
// task before it on its machine, or those that it comes after, or else nothing.
func (c *chain) weighSuccessors() {
	for t := range c.limits {
		limit := &c.limits[t]
		limit.pull, limit.needed, limit.perDelay = 0, 0, 0
		c.weights[t] = c.weight(c.entryOf(int32(t)))
	}
	for k, l := range c.lanes {
		if len(l) > 0 {
			c.weights[l[len(l)-1].task] += c.spans[k].slope(l.finish())
		}
	}
	for i := len(c.byStart) - 1; i >= 0; i-- {
		c.passWeightBack(c.byStart[i])
	}
}

// entryOf is valid until the first move after a replay.
func (c *chain) entryOf(t int32) *entry { return &c.lanes[c.machine[t]][c.index[t]] }

func (c *chain) passWeightBack(t int32) {
	in, e, weight := c.Instance, c.entryOf(t), c.weights[t]
	near := 0.3 * c.meanTime
	closeness := func(time float64) float64 { return above(min(time, e.start), e.start-near) }

	total, onMachine := closeness(in.Arrival(int(t))), 0.0
	for _, before := range in.After(int(t)) {
		total += closeness(c.entryOf(before).finish)
	}
	if c.index[t] > 0 {
		previous := &c.lanes[c.machine[t]][c.index[t]-1]
		onMachine = closeness(previous.finish)
		c.weights[previous.task] += weight * onMachine / max(total+onMachine, near)
	}
	total = max(total+onMachine, near)

	perRelease := c.PerWait - c.PerRun // a later release shortens the wait, but not the flowtime
	for _, before := range in.After(int(t)) {
		finish, limit := c.entryOf(before).finish, &c.limits[before]
		pull := weight * closeness(finish) / total
		if limit.perDelay == 0 || e.start < limit.needed {
			const harm = 0.25 // a machine mostly finds other work while a task is late
			limit.needed, limit.perDelay = e.start, harm*above(weight, pull+perRelease)
		}
		if finish == e.arrival {
			pull -= perRelease
		}
		limit.pull += pull
		c.weights[before] += pull
	}
}
