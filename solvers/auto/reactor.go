package auto

import (
	"math"

	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers/list"
)

// reactor is the dispatcher as an online policy. Tasks wait at the interface and choose from the
// machines as they are, so a failure holds up only the tasks that it cuts short.
type reactor struct {
	desk
	view     *rqcsa.View
	controls rqcsa.Controls
	tasks    []rqcsa.Task // by index, once released
	kept     int
	machines []watched
}

// watched is what a reactor knows of a machine.
type watched struct {
	ends        list.Heap // of its running tasks
	interrupted int
	room        int // cores
}

func newReactor(f *tariff, priority []int32, ahead lookahead) *reactor {
	return &reactor{desk: newDesk(f, priority, ahead), tasks: make([]rqcsa.Task, f.in.NumTasks()), machines: make([]watched, f.in.NumMachines())}
}

func (*reactor) Traits() rqcsa.Traits { return rqcsa.Traits{NoQueues: true} }

func (r *reactor) Begin(view *rqcsa.View) { r.view = view }

func (r *reactor) Place(task rqcsa.Task) int {
	t := task.Index()
	r.tasks[t], r.kept = task, r.kept+1
	r.waiting.add(int32(t), r.in.Cores(t))
	return rqcsa.Keep
}

func (r *reactor) Act(controls rqcsa.Controls) {
	if r.kept == 0 {
		return
	}
	r.controls, r.mostFree = controls, 0
	for k := range r.machines {
		r.watch(k)
		r.mostFree = max(r.mostFree, r.machines[k].room)
	}
	r.serve(r.tryToStart)
}

func (r *reactor) watch(k int) {
	w, interrupted := &r.machines[k], r.view.Interrupted(k)
	for w.ends.Len() > 0 && (interrupted != w.interrupted || w.ends.Top().Key <= r.view.Now()) {
		w.ends.Pop()
	}
	w.interrupted, w.room = interrupted, r.view.Room(k)
}

// tryToStart breaks ties as the dispatcher does.
func (r *reactor) tryToStart(t int) bool {
	task, need, cores := r.tasks[t], r.demand(t), r.in.Cores(t)
	best, least, spare := 0, math.Inf(1), math.MaxInt
	runTimes := r.runTimes(t, r.buffer)
	for k, runTime := range runTimes {
		w, start, left := &r.machines[k], r.view.Now(), math.MaxInt
		switch {
		case runTime > math.MaxFloat64:
			continue
		case cores <= w.room && (r.in.Tasks.Memory == nil || r.view.HasRoom(task, k)):
			if left = w.room; r.in.Machines[k].Wake != nil {
				start += r.view.Delay(task, k)
			}
		case w.ends.Len() > 0:
			start = w.ends.Top().Key + r.claims[k]
		default: // down, or not yet ready
			start += r.view.Delay(task, k) + r.claims[k]
		}
		if charge := r.charge(need, k, runTime, start+runTime); charge < least || (charge == least && left < spare) {
			best, least, spare = k, charge, left
		}
	}
	if spare == math.MaxInt {
		r.claim(best, runTimes[best]*need.cores)
		return false
	}
	r.start(task, best)
	return true
}

func (r *reactor) start(task rqcsa.Task, k int) {
	r.machines[k].ends.Push(r.view.Now()+r.view.Delay(task, k)+task.RunTime(k), 0)
	r.controls.Send(task, k)
	r.watch(k)
	r.kept, r.mostFree = r.kept-1, 0
	for k := range r.machines {
		r.mostFree = max(r.mostFree, r.machines[k].room)
	}
}
