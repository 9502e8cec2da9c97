package rqcsa

import "github.com/cloudsched/cloudsched/model"

// Task is a released task. Only the engine makes one, so a policy cannot look ahead.
type Task struct {
	e    *Engine
	rank int32
	held bool
}

// Index is the task's place in the instance.
func (t Task) Index() int { return int(t.e.order[t.rank]) }

// CanRun reports whether the task can run on machine k.
func (t Task) CanRun(k int) bool { return t.e.in.CanRun(t.Index(), k) }

// RunTime is the task's run time on machine k, or +Inf.
func (t Task) RunTime(k int) float64 { return t.e.in.RunTime(t.Index(), k) }

// Size is the task's length over the highest speed or, where it comes as times, its shortest run time.
func (t Task) Size() float64 {
	if in := t.e.in; in.Tasks.Times != nil {
		return in.ShortestRunTime(t.Index())
	}
	return t.e.in.Tasks.Length[t.Index()] / t.e.fastest
}

// Deadline is when the task is due, or +Inf.
func (t Task) Deadline() float64 { return t.e.in.Deadline(t.Index()) }

// Profit is what the task earns.
func (t Task) Profit() float64 { return t.e.in.Profit(t.Index()) }

// WasHeld reports whether the task comes back from a Hold, because a machine now has room for it.
func (t Task) WasHeld() bool { return t.held }

// View is what a policy may know: the machines' present state and their past, but not how they fail.
type View struct{ e *Engine }

// Now is the time of the round.
func (v *View) Now() float64 { return v.e.now }

// NumMachines is the number of machines.
func (v *View) NumMachines() int { return len(v.e.stations) }

// Links is the network, or nil where all machines are linked. The caller must not change it.
func (v *View) Links() []model.Link { return v.e.in.Links }

// Price is the cost of one busy core of machine k for a second.
func (v *View) Price(k int) float64 { return v.e.in.Machines[k].Price }

// Waiting is the number of tasks that take a slot of machine k.
func (v *View) Waiting(k int) int { return v.e.stations[k].waiting }

// Next is the task that machine k will start next, if it has one that has not started.
func (v *View) Next(k int) (Task, bool) {
	if queue := &v.e.stations[k].queue; !queue.empty() {
		return Task{e: v.e, rank: queue.front()}, true
	}
	return Task{}, false
}

// FreeCores is the number of cores of machine k that no task holds.
func (v *View) FreeCores(k int) int { return max(0, v.e.stations[k].freeCores) }

// HasRoom reports whether machine k can run the task and would admit it now.
func (v *View) HasRoom(task Task, k int) bool { return v.e.accepts(k, int32(task.Index())) }

// Room is the most cores that a task may need for machine k to admit it now.
func (v *View) Room(k int) int {
	cores, _ := v.e.stations[k].room()
	return cores
}

// Delay is how long the task would wait behind the work that machine k has admitted. It is exact
// for one core that is shared by space and does not fail; else that work is spread over the cores.
func (v *View) Delay(task Task, k int) float64 {
	e, s := v.e, &v.e.stations[k]
	if s.asleep {
		return max(s.drains-e.now, *e.in.Machines[k].Wake)
	}
	if s.closed == 0 && s.waiting == 0 && s.freeCores > 0 && e.fits(s, int32(task.Index())) {
		return 0
	}
	return max(0, s.drains-e.now)
}

// Finished is the number of tasks that machine k has finished.
func (v *View) Finished(k int) int { return v.e.out.Loads[k].Tasks }

// Interrupted is the number of tasks that were running on machine k when it failed.
func (v *View) Interrupted(k int) int {
	if failure := v.e.stations[k].failure; failure != nil {
		return failure.interrupted
	}
	return 0
}

// UpSince is when machine k last recovered, or its ready time if it has not failed.
func (v *View) UpSince(k int) float64 {
	if failure := v.e.stations[k].failure; failure != nil {
		return failure.upSince
	}
	return v.e.in.Machines[k].Ready
}

// MostSlots is the machine that the fsqsm rule picks for the task, or Hold if none has room.
// It moves the rule's cursor past the pick.
func (v *View) MostSlots(task Task) int { return int(v.e.mostSlots(int32(task.Index()))) }
