package solvers

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cloudsched/cloudsched/model"
)

// Budget limits a search; the first limit to be reached ends it. With neither, a search
// sets its own number of evaluations.
type Budget struct {
	Evals int64
	Time  time.Duration
}

// Progress is the state of a running search.
type Progress struct {
	Fraction    float64 // of the budget
	Evaluations int64
	Best        float64 // +Inf before the first plan
}

// Meter keeps one run's budget, clock and best-so-far trace.
//
// Expired and Context are safe from any goroutine. The other methods belong to the goroutine that
// drives the search, between calls of Parallel: workers count their own evaluations and hand them
// in when they meet, so that the run does not depend on the number of threads.
type Meter struct {
	ctx      context.Context
	timed    context.Context
	release  func()
	expired  atomic.Bool
	budget   Budget
	threads  int
	started  time.Time
	spent    int64
	best     float64
	weight   float64 // of the values that are recorded
	trace    []model.TracePoint
	progress func(Progress)
	reported time.Time
}

// NewMeter starts the clock. Threads of 0 means all cores, and progress may be nil. Close it after use.
func NewMeter(ctx context.Context, budget Budget, threads int, progress func(Progress)) *Meter {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	m := &Meter{ctx: ctx, budget: budget, threads: threads, started: time.Now(), best: math.Inf(1), weight: 1, progress: progress}
	if budget.Time > 0 {
		m.timed, m.release = context.WithTimeout(ctx, budget.Time)
	} else {
		m.timed, m.release = context.WithCancel(ctx)
	}
	return m
}

// Close frees the meter's timer.
func (m *Meter) Close() { m.release() }

// Context ends when the time is up or the run is cancelled.
func (m *Meter) Context() context.Context { return m.timed }

// DefaultEvals sets the number of evaluations for a run that was given no budget.
func (m *Meter) DefaultEvals(evals int64) {
	if m.budget == (Budget{}) {
		m.budget.Evals = max(evals, 1)
	}
}

// Reserve brings the time limit forward, to leave time for what a solver does after its search.
// The meter's Context follows, but one that was taken from it before keeps the full limit.
func (m *Meter) Reserve(wrapUp time.Duration) {
	if m.budget.Time == 0 {
		return
	}
	m.budget.Time = max(m.budget.Time-wrapUp, 1)
	timed, cancel := context.WithDeadline(m.timed, m.started.Add(m.budget.Time))
	release := m.release
	m.timed, m.release = timed, func() {
		cancel()
		release()
	}
}

// Budget is the run's budget.
func (m *Meter) Budget() Budget { return m.budget }

// Threads is the most goroutines that may compute at once.
func (m *Meter) Threads() int { return m.threads }

// Expired reports whether the time is up or the run is cancelled. It reads the clock, since a
// timer fires late while every core is busy, so ask every few microseconds at most.
func (m *Meter) Expired() bool {
	if m.expired.Load() {
		return true
	}
	if m.ctx.Err() != nil || (m.budget.Time > 0 && m.Elapsed() >= m.budget.Time) {
		m.expired.Store(true)
		return true
	}
	return false
}

// Done reports whether the search must stop.
func (m *Meter) Done() bool { return m.Remaining() == 0 || m.Expired() }

// Spend counts evaluations. A search never spends more than Remaining.
func (m *Meter) Spend(evals int64) {
	m.spent += evals
	const every = 50 * time.Millisecond
	if m.progress != nil && time.Since(m.reported) >= every {
		m.reported = time.Now()
		m.progress(Progress{Fraction: m.Fraction(), Evaluations: m.spent, Best: m.best})
	}
}

// Spent is the number of evaluations so far.
func (m *Meter) Spent() int64 { return m.spent }

// Remaining is the number of evaluations left, or math.MaxInt64 where only time limits the run.
func (m *Meter) Remaining() int64 {
	if m.budget.Evals == 0 {
		return math.MaxInt64
	}
	return max(0, m.budget.Evals-m.spent)
}

// Elapsed is the time since the run began.
func (m *Meter) Elapsed() time.Duration { return time.Since(m.started) }

// Fraction is the share of the budget that is used. Without a time limit it depends on
// evaluations alone, so a cooling schedule that follows it repeats exactly.
func (m *Meter) Fraction() float64 {
	fraction := 0.0
	if m.budget.Evals > 0 {
		fraction = float64(m.spent) / float64(m.budget.Evals)
	}
	if m.budget.Time > 0 {
		fraction = max(fraction, float64(m.Elapsed())/float64(m.budget.Time))
	}
	return min(fraction, 1)
}

// Record notes the objective's value of a plan; it is kept if it is the best so far.
// The first value recorded is the search's starting value.
func (m *Meter) Record(value float64) {
	if value *= m.weight; value >= m.best {
		return
	}
	m.best = value
	point := model.TracePoint{Evaluations: m.spent, Seconds: m.Elapsed().Seconds(), Value: value}
	// Points within 2% more effort merge, which keeps a trace short and even on a log axis.
	const spacing = 1.02
	if last := len(m.trace) - 1; last > 0 && float64(m.spent) <= spacing*float64(m.trace[last-1].Evaluations) {
		m.trace[last] = point
		return
	}
	m.trace = append(m.trace, point)
}

// Weigh multiplies the values that are recorded from now on, for a search that leaves out the objective's weight.
func (m *Meter) Weigh(weight float64) { m.weight = weight }

// Trace is the best value over time.
func (m *Meter) Trace() []model.TracePoint { return m.trace }

// Stop is the reason why a search that has returned did so.
func (m *Meter) Stop() model.Stop {
	switch {
	case m.ctx.Err() != nil:
		return model.StopInterrupted
	case m.Remaining() == 0:
		return model.StopEvals
	case m.Expired():
		return model.StopTime
	}
	return model.StopDone
}

// Parallel calls work once for each logical worker, on up to Threads goroutines, and waits for all.
// If a worker panics, the run is cancelled and the caller's goroutine panics, where it can be recovered.
func (m *Meter) Parallel(workers int, work func(worker int)) {
	var next atomic.Int64
	var crash atomic.Pointer[string]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				crash.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
				m.expired.Store(true)
				m.release() // others may be waiting for this one
			}
		}()
		for worker := next.Add(1) - 1; worker < int64(workers); worker = next.Add(1) - 1 {
			work(int(worker))
		}
	}
	var helpers sync.WaitGroup
	for range min(m.threads, workers) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
}
