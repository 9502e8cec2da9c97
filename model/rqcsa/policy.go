package rqcsa

import (
	"fmt"

	"github.com/cloudsched/cloudsched/model"
)

// Policy places tasks as they are released, in a plan's stead. One value serves one replay.
type Policy interface {
	// Begin hands over the view before the first task is offered.
	Begin(view *View)
	// Place returns a machine that can run the task, Hold, Drop or Keep. Where the machine has no
	// room, the overflow rule applies. A task is placed anew each time it is offered, except that
	// under the wait rule it stays held for the machine that it was given.
	Place(task Task) int
}

// What Place can answer instead of a machine.
const (
	// Hold keeps the task at the interface until a machine changes and has room for it.
	Hold = -1
	// Drop gives the task up, and with it all tasks that come after it.
	Drop = -2
	// Keep leaves the task with a Manager, which must Send it in this round or a later one.
	Keep = -3
)

// Traits change how the engine serves a policy that has a method Traits() Traits.
type Traits struct {
	// NoQueues gives every machine 0 slots, so that tasks wait at the interface for free cores.
	NoQueues bool
	// ByPriority makes the order higher priority first, and only then earlier arrival.
	ByPriority bool
}

// TraitsOf is the zero value for a policy without that method.
func TraitsOf(policy Policy) Traits {
	if p, ok := policy.(interface{ Traits() Traits }); ok {
		return p.Traits()
	}
	return Traits{}
}

// order is the one in which a policy with these traits meets the tasks.
func (t Traits) order(in *model.Instance) []int32 {
	if !t.ByPriority || in.Tasks.Priority == nil {
		return in.ArrivalOrder()
	}
	return model.ReorderedBy(in.ArrivalOrder(), func(task int) float64 { return -in.Priority(task) })
}

// Manager is a policy that also acts at the end of each round, once it has seen all of the round's tasks.
type Manager interface {
	Policy
	Act(controls Controls)
}

// Controls are what a Manager can do in Act.
type Controls struct{ e *Engine }

// Send ends the keeping of a task, with any answer that Place could have given.
func (c Controls) Send(task Task, choice int) {
	if !c.e.follow(task.rank, choice) {
		c.e.hold(&c.e.held, task.rank)
	}
}

// Move takes the task that is next in one machine's queue to another machine, if that has room for it.
func (c Controls) Move(from, to int) bool {
	e, giver := c.e, &c.e.stations[from]
	if from == to || giver.queue.empty() {
		return false
	}
	rank := giver.queue.front()
	if !e.accepts(to, e.order[rank]) {
		return false
	}
	giver.queue.remove(rank)
	giver.drains -= e.share(int32(from), e.order[rank])
	e.startWaiting(int32(from))
	e.touch(int32(from))
	e.admit(int32(to), rank)
	e.moved = true
	return true
}

// steering is the engine's state for a policy.
type steering struct {
	policy  Policy
	manager Manager
	traits  Traits
	moved   bool    // in this call of Act
	fastest float64 // the highest speed
}

// steer puts a policy in charge.
func (e *Engine) steer(policy Policy) {
	e.policy, e.traits, e.lanes = policy, TraitsOf(policy), false
	e.manager, _ = policy.(Manager)
	for k := range e.in.Machines {
		e.fastest = max(e.fastest, e.in.Machines[k].Speed)
	}
}

// follow carries out a policy's choice. It reports false if the task is to wait for any machine.
func (e *Engine) follow(rank int32, choice int) bool {
	task := e.order[rank]
	switch {
	case choice >= 0 && choice < len(e.stations) && e.in.CanRun(int(task), choice):
		e.planned[task] = int32(choice)
		return e.send(rank)
	case choice == Hold:
		return false
	case choice == Drop:
		e.drop(task)
	case choice != Keep || e.manager == nil:
		e.err = fmt.Errorf("the policy put task %q on machine number %d, where it cannot run", e.in.TaskID(int(task)), choice)
	}
	return true
}

// manage lets the manager act, and gives the slots that its moves free to the tasks that are held.
func (e *Engine) manage() {
	for {
		e.moved = false
		e.manager.Act(Controls{e})
		if !e.moved || e.holding == 0 {
			return
		}
		e.offerHeld()
	}
}

// share is how long a task would keep all of a machine's cores busy.
func (e *Engine) share(k, task int32) float64 {
	return e.in.RunTime(int(task), int(k)) * float64(e.in.Cores(int(task))) / float64(e.stations[k].cores)
}
