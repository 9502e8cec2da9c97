package solvers

import (
	"context"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudsched/cloudsched/model"
)

func TestParamsAreCheckedAndDefaulted(t *testing.T) {
	info := Info{Name: "x", Params: []Param{
		Int("ants", 10, 1, 100, ""), Float("rate", 0.1, 0, 1, ""), Bool("polish", false, ""), Choice("init", []string{"minmin", "random"}, ""),
	}}
	params, err := info.ParseParams(map[string]string{"Ants": " 1e1 ", "polish": "T", "init": "RANDOM"})
	if err != nil || params.Int("ants") != 10 || params.Float("rate") != 0.1 || !params.Bool("polish") || params["init"] != "random" {
		t.Errorf("got %v, %v", params, err)
	}
	for setting, want := range map[[2]string]string{
		{"bees", "1"}: "it takes ants, init, polish, rate", {"ants", "1.5"}: "a whole number from 1 to 100",
		{"rate", "NaN"}: "a number from 0 to 1", {"polish", "maybe"}: "true or false", {"init", "x"}: "minmin or random",
	} {
		if _, err := info.ParseParams(map[string]string{setting[0]: setting[1]}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", setting, err, want)
		}
	}
}

func TestMeterSaysWhyItStopped(t *testing.T) {
	counted := NewMeter(t.Context(), Budget{Evals: 10}, 1, nil)
	defer counted.Close()
	counted.DefaultEvals(1000)
	if counted.Spend(4); counted.Done() || counted.Remaining() != 6 || counted.Fraction() != 0.4 {
		t.Errorf("after 4 of 10: %d left, fraction %v", counted.Remaining(), counted.Fraction())
	}
	if counted.Spend(6); !counted.Done() || counted.Stop() != model.StopEvals {
		t.Errorf("after 10 of 10: %s", counted.Stop())
	}

	timed := NewMeter(t.Context(), Budget{Time: time.Millisecond}, 1, nil)
	defer timed.Close()
	if <-timed.Context().Done(); !timed.Done() || timed.Stop() != model.StopTime {
		t.Errorf("after its time: %s", timed.Stop())
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancelled := NewMeter(ctx, Budget{}, 1, nil)
	defer cancelled.Close()
	if cancel(); !cancelled.Done() || cancelled.Stop() != model.StopInterrupted {
		t.Errorf("after cancelling: %s", cancelled.Stop())
	}
}

func TestTraceKeepsTheStartAndTheBestInFewPoints(t *testing.T) {
	meter := NewMeter(t.Context(), Budget{}, 1, nil)
	defer meter.Close()
	const steps = 100_000
	for step := range steps {
		meter.Record(float64(steps - step))
		meter.Record(math.MaxFloat64)
		meter.Spend(1)
	}
	if trace := meter.Trace(); trace[0].Value != steps || trace[len(trace)-1].Value != 1 || len(trace) > 1000 {
		t.Errorf("%d points from %v to %v", len(trace), trace[0], trace[len(trace)-1])
	}
}

func TestParallelRunsEachWorkerOnceWithinTheThreads(t *testing.T) {
	meter := NewMeter(t.Context(), Budget{}, 3, nil)
	defer meter.Close()
	var calls [20]atomic.Int32
	var running atomic.Int32
	meter.Parallel(len(calls), func(worker int) {
		if running.Add(1) > 3 {
			t.Error("more than 3 workers at once")
		}
		calls[worker].Add(1)
		time.Sleep(time.Millisecond)
		running.Add(-1)
	})
	for worker := range calls {
		if calls[worker].Load() != 1 {
			t.Errorf("worker %d ran %d times", worker, calls[worker].Load())
		}
	}
}

func TestRandIsUniformAndItsStreamsDiffer(t *testing.T) {
	const cells, draws = 10, 100_000
	a, b := NewRand(1, 0), NewRand(1, 1)
	var counts [cells * cells]float64
	for range draws {
		counts[a.IntN(cells)*cells+int(b.Float64()*cells)]++
	}
	chiSquared, expected := 0.0, float64(draws)/float64(len(counts))
	for _, count := range counts {
		chiSquared += (count - expected) * (count - expected) / expected
	}
	const critical = 148.2 // 99.9% at 99 degrees of freedom
	if chiSquared > critical {
		t.Errorf("chi-squared is %v", chiSquared)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	for _, crashing := range []int{0, 1, 2} {
		meter := NewMeter(t.Context(), Budget{}, 3, nil)
		func() {
			defer func() {
				if cause, _ := recover().(string); !strings.HasPrefix(cause, "a bug") || !meter.Done() {
					t.Errorf("worker %d: the caller got %q, and done is %v", crashing, cause, meter.Done())
				}
			}()
			meter.Parallel(3, func(worker int) {
				if worker == crashing {
					panic("a bug")
				}
				<-meter.Context().Done()
			})
		}()
	}
}
