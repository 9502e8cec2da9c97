package timeline

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// entry is a task on a machine.
type entry struct {
	task, cores   int32
	arrival, time float64
	start, finish float64 // under time sharing it starts as it arrives
	cost          float64 // in the guide

	// slope is what the guide gains for each second by which it and the rest of its spell are put off.
	slope    float64
	earliest float64 // the first arrival of it and the tasks after it
	reach    float64 // the last finish of it and the tasks before it
	// since is when its spell began. During a spell no task from later in the order could slip in.
	since float64
}

func (e *entry) wait() float64 { return e.finish - e.time - e.arrival }

// waits reports whether a task is in the queue by the given time. One that arrives just then is
// not: the replay offers it only after the waiting tasks have had their turn.
func waits(arrival, time float64) bool { return !model.NotAfter(time, arrival) }

// lane is one machine's tasks in the order in which they start.
type lane []entry

// startedBy counts the tasks that start by the time. It has no branch to mispredict.
func (l lane) startedBy(time float64) int {
	count := 0
	for size := len(l); size > 0; size /= 2 {
		count += (size - size/2) &^ int(int64(math.Float64bits(time-l[count+size/2].start))>>63)
	}
	return count
}

// firstSpellAfter goes back from an index over the spells that began after the time.
func (l lane) firstSpellAfter(i int, time float64) int {
	for i > 0 && l[i-1].since > time {
		i--
	}
	return i
}

func (l lane) firstArrival() float64 {
	first := math.Inf(1)
	for i := range l {
		if l[i].arrival < first {
			first = l[i].arrival
		}
	}
	return first
}

func (l lane) finish() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].reach
}

// link brings up to date what entries know of their neighbours, after a change to lane[first:end].
func (c *chain) link(k int32, first, end int) {
	l, kind := c.lanes[k], c.kinds[k]
	for i := first; i < len(l); i++ {
		e := &l[i]
		since, reach := e.arrival, e.finish
		if i > 0 {
			previous := &l[i-1]
			blocked := previous.reach
			if kind == manyCores {
				blocked = previous.start
			}
			if waits(e.arrival, blocked) || e.arrival <= previous.since {
				since = previous.since
			}
			if previous.reach > reach {
				reach = previous.reach
			}
		}
		if i >= end && since == e.since && reach == e.reach {
			break
		}
		e.since, e.reach = since, reach
	}
	for i := end - 1; i >= 0; i-- {
		e := &l[i]
		slope, earliest := c.weight(e), e.arrival
		if i+1 < len(l) {
			next := &l[i+1]
			if next.since == e.since {
				slope += next.slope
			}
			if next.earliest < earliest {
				earliest = next.earliest
			}
		}
		if i < first && slope == e.slope && earliest == e.earliest {
			break
		}
		e.slope, e.earliest = slope, earliest
	}
}

func (l lane) appendTasks(tasks []int32) []int32 {
	for i := range l {
		tasks = append(tasks, l[i].task)
	}
	return tasks
}

// around is the index of the task that started last by the time, or of one so many places from it.
func (l lane) around(time float64, offset int) int {
	return min(max(l.startedBy(time)-1+offset, 0), len(l)-1)
}
