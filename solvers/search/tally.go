package search

import "github.com/cloudsched/cloudsched/model"

// setPlain fills in the tally of a machine that runs its tasks without a pause.
func (s *state) setPlain(t *tally, k int32, tasks int, busy, waited float64) {
	t.finish, t.busy, t.waited = s.ready[k]+busy, busy, waited
	if tasks == 0 {
		t.finish, t.busy, t.waited = 0, 0, 0
	}
	t.own = s.PerWait*t.waited + (s.PerRun+s.PerCoreSecond[k])*t.busy
	t.rate = s.PerAwakeSecond[k]
}

// runLane runs machine k's tasks, notes when each starts, and adds them up.
func (s *state) runLane(k int32) tally { return s.runStretch(k, s.lanes[k], true) }

// runStretch is runLane for tasks that find the machine idle, and are its first if leading.
func (s *state) runStretch(k int32, l lane, leading bool) tally {
	var result tally
	busy, waited := 0.0, 0.0
	switch {
	case s.scoring == bySums:
		for i := range l {
			busy += l[i].time
		}
	case s.plain:
		for i, ready := 0, s.ready[k]; i < len(l); i++ {
			l[i].start = ready + busy
			waited += l[i].start
			busy += l[i].time
		}
	default:
		s.runQueue(k, l, leading)
		return s.addUp(k, l, leading)
	}
	s.setPlain(&result, k, len(l), busy, waited)
	result.own += s.tardiness(l)
	return result
}

// addUp tallies a stretch that has been through runQueue, and marks its idle spells.
func (s *state) addUp(k int32, l lane, leading bool) tally {
	in := s.Instance
	finish, busy, waited, coreSeconds := 0.0, 0.0, 0.0, 0.0
	for i := range l {
		e := &l[i]
		arrival := in.Arrival(int(e.task))
		e.idle = !model.NotAfter(arrival, finish)
		if end := e.start + e.time; end > finish {
			finish = end
		}
		busy += e.time
		waited += e.start - arrival
		coreSeconds += e.time * float64(in.Cores(int(e.task)))
	}
	result := tally{finish: finish, busy: busy, waited: waited, rate: s.PerAwakeSecond[k]}
	result.own = s.PerWait*waited + s.PerRun*busy + s.PerCoreSecond[k]*coreSeconds + s.tardiness(l)
	if in.Machines[k].Wake != nil && leading {
		if len(l) == 0 {
			return tally{}
		}
		result.own -= result.rate * in.Arrival(int(l[0].task))
	}
	return result
}

// tardiness is its weighted part of the objective.
func (s *state) tardiness(l lane) float64 {
	if s.PerLateness == 0 {
		return 0
	}
	total, deadlines := 0.0, s.Instance.Tasks.Deadline
	for _, e := range l {
		if finish, due := e.start+e.time, deadlines[e.task]; !model.NotAfter(finish, due) {
			total += s.Instance.Priority(int(e.task)) * (finish - due)
		}
	}
	return s.Objective[model.Tardiness] * total
}

// meanJobtime takes the lanes of machines a and b, where not none, from the scratch lanes.
func (s *state) meanJobtime(a, b int32) float64 {
	clear(s.jobEnds)
	for k, l := range s.lanes {
		switch int32(k) {
		case a:
			l = s.scratch[0].entries
		case b:
			l = s.scratch[1].entries
		}
		for _, e := range l {
			end := &s.jobEnds[s.Instance.Job(int(e.task))]
			*end = max(*end, e.start+e.time)
		}
	}
	total := 0.0
	for _, end := range s.jobEnds {
		total += end
	}
	return (total - s.FirstArrivals) / float64(len(s.jobEnds))
}

func (s *state) trySums(a, b int32) {
	move := &s.trial.move
	busyA, tasksA := s.tallies[a].busy-s.lanes[a][s.slot[move.task]].time, len(s.lanes[a])-1
	busyB, tasksB := s.tallies[b].busy+s.timeOn(move.task, b), len(s.lanes[b])+1
	if move.other != none {
		busyA, tasksA = busyA+s.timeOn(move.other, a), tasksA+1
		busyB -= s.lanes[b][s.slot[move.other]].time
	}
	s.setPlain(&s.trial.from, a, tasksA, busyA, 0)
	s.setPlain(&s.trial.to, b, tasksB, busyB, 0)
}

func (s *state) tryStarts(a, b int32) {
	move := &s.trial.move
	s.exchange(&s.trial.from, a, move.task, move.other, move.keys.other)
	s.exchange(&s.trial.to, b, move.other, move.task, move.keys.task)
}

// exchange tallies plain machine k without one task and with another; either may be none.
// A task delays each one after it by its own run time.
func (s *state) exchange(result *tally, k, leaving, coming int32, key float64) {
	l, old := s.lanes[k], &s.tallies[k]
	busy, waited, tasks := old.busy, old.waited, len(l)
	left, leftTime := len(l), 0.0
	if leaving != none {
		left = s.indexOf(leaving)
		leftTime = l[left].time
		waited -= l[left].start + leftTime*float64(len(l)-1-left)
		busy, tasks = busy-leftTime, tasks-1
	}
	if coming != none {
		at, start, time := s.position(l, coming, key), s.ready[k]+old.busy, s.Instance.RunTime(int(coming), int(k))
		if at < len(l) {
			start = l[at].start
		}
		if left < at {
			at, start = at-1, start-leftTime
		}
		waited += start + time*float64(tasks-at)
		busy, tasks = busy+time, tasks+1
	}
	s.setPlain(result, k, tasks, busy, waited)
}
