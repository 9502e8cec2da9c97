// Package rqcsa is the evaluator: it replays a plan or a policy through the Reference Queue based
// Cloud Service Architecture, in which an interface hands tasks to machines that each have a queue.
//
// Each instant is a round. Tasks that finish free their cores; each machine starts its waiting
// tasks in plan order; then the interface offers the tasks that it holds and those just released.
// A replay of n tasks takes O(n log n) time.
package rqcsa

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/cloudsched/cloudsched/model"
)

// Options are the settings of a replay.
type Options struct {
	// Seed draws the failures and the choices of the random overflow rule.
	Seed uint64
	// Overflow is the rule for an instance that names none; empty means wait.
	Overflow model.Overflow
	// History keeps queue lengths and outages in the schedule.
	History bool
}

// Replay checks a plan and scores it.
func Replay(ctx context.Context, in *model.Instance, plan model.Plan, options Options) (*model.Schedule, error) {
	if err := plan.Check(in); err != nil {
		return nil, err
	}
	return NewEngine(in, options).playInFull(ctx, plan)
}

// Run scores an online policy, which meets the tasks in arrival order.
func Run(ctx context.Context, in *model.Instance, policy Policy, options Options) (*model.Schedule, error) {
	return runPolicy(ctx, in, policy, TraitsOf(policy).order(in), options)
}

// RunInOrder is Run with another order of all tasks in the place of their arrivals'.
func RunInOrder(ctx context.Context, in *model.Instance, policy Policy, order []int32, options Options) (*model.Schedule, error) {
	if err := in.CheckOrder(order); err != nil {
		return nil, err
	}
	return runPolicy(ctx, in, policy, order, options)
}

func runPolicy(ctx context.Context, in *model.Instance, policy Policy, order []int32, options Options) (*model.Schedule, error) {
	e := NewEngine(in, options)
	e.steer(policy)
	return e.playInFull(ctx, model.Plan{Machine: make([]int32, in.NumTasks()), Order: order})
}

// Engine replays plans of one instance on buffers that it reuses. It is not safe for concurrent use.
//
// Inside it a task is mostly known by its rank: its place in the plan's order.
type Engine struct {
	in      *model.Instance
	options Options
	rule    model.Overflow
	lanes   bool // no events are needed

	out      model.Schedule
	order    []int32 // the task of each rank
	planned  []int32 // by task
	stations []station

	now     float64
	left    int // tasks neither finished nor dropped
	events  eventHeap
	due     []event // of this round
	touched []int32 // machines that may have gained room in this round
	err     error

	rankings []*Ranking // told of every change to a machine

	steering
	releases
	overflow
	balance  balance
	admitted bool // in this round
	outages
	sharing

	jobSpans []span
}

// NewEngine returns an engine for searches, which score many plans.
func NewEngine(in *model.Instance, options Options) *Engine {
	n := in.NumTasks()
	e := &Engine{
		in: in, options: options, rule: cmp.Or(in.Overflow, options.Overflow, model.OverflowWait),
		stations: make([]station, in.NumMachines()),
		lanes:    in.Plain() && !in.HasQueueLimits() && !options.History,
	}
	e.out = model.Schedule{
		Machine: make([]int32, n), Start: make([]float64, n), Finish: make([]float64, n),
		Release: in.Tasks.Arrival, Loads: make([]model.Load, in.NumMachines()),
	}
	if in.HasPrecedence() || !in.HasArrivals() {
		e.out.Release = make([]float64, n)
	}
	if in.HasFailures() {
		e.out.Restarts, e.runningAt = make([]int32, n), make([]int32, n)
	}
	e.random = rand.New(&e.randomSource)
	return e
}

// Evaluate scores a plan that is known to be valid, leaving out only Metrics.WaitP95.
// The schedule is the engine's own and lasts until the next call.
func (e *Engine) Evaluate(ctx context.Context, plan model.Plan) (*model.Schedule, error) {
	e.reset(plan)
	if e.policy != nil {
		e.policy.Begin(&View{e})
	}
	if e.lanes {
		e.playLanes()
	} else if err := e.playRounds(ctx); err != nil {
		return nil, err
	}
	e.measure()
	return &e.out, nil
}

func (e *Engine) playInFull(ctx context.Context, plan model.Plan) (*model.Schedule, error) {
	if _, err := e.Evaluate(ctx, plan); err != nil {
		return nil, err
	}
	schedule := e.out // a copy, so that the engine's buffers can be collected
	schedule.Metrics.WaitP95 = e.waitPercentile(95)
	return &schedule, nil
}

func (e *Engine) reset(plan model.Plan) {
	if plan.Order == nil {
		plan.Order = model.Identity(e.in.NumTasks())
	}
	e.out.Plan, e.order, e.planned = plan, plan.Order, plan.Machine
	e.out.Metrics = model.Metrics{}
	e.out.Queues, e.out.Outages = e.out.Queues[:0], e.out.Outages[:0]
	clear(e.out.Loads)
	clear(e.out.Restarts)

	e.now, e.left, e.err, e.touched = 0, e.in.NumTasks(), nil, e.touched[:0]
	e.rankings = e.rankings[:0]
	e.events.reset()
	e.balance.reset(len(e.stations))
	e.outages.reset()
	e.sharing.reset()
	if !e.lanes {
		e.resetReleases()
	}
	e.resetOverflow()
	for k := range e.stations {
		e.resetStation(int32(k))
	}
}
