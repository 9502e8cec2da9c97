package auto

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/cloudsched/cloudsched/model"
)

// tariff estimates what a task adds to the objective on a machine, given when it would finish there.
type tariff struct {
	in            *model.Instance
	looked        *atomic.Int64
	sizes         []float64
	perFinish     float64
	perRun        float64 // beyond what perFinish counts
	perCoreSecond []float64
	perTaken      []float64 // by machine: for a core-second that others cannot use
	perLateness   float64
	// A finish after target costs perOverrun for each second.
	target, perOverrun float64
	failures           []failure // nil where no machine fails
	caution            float64
	shunned            []int32
	tolls              *tolls // or nil
}

type failure struct{ meanUpTime, repair float64 }

// terms are the guesses behind a tariff.
type terms struct {
	patience float64 // the seconds of waiting that a task accepts to run a second less
	target   float64 // the makespan to aim at
	haste    float64 // the share of a finish after the target that adds to the makespan
	caution  float64 // scales the time that failures add to a task
	thrift   float64 // the seconds of waiting that a task accepts to take a second less of a mean machine from others
	rush     float64 // the share of a mean machine's price that a task pays to finish a second sooner
	shunned  []int32 // machines for the tasks that can run nowhere else
}

func (l *workload) newTariff(guess terms) *tariff {
	in, w := l.in, l.w
	t := &tariff{in: in, looked: &l.looked, sizes: l.sizes, perFinish: w.perWait, perLateness: w.perLateness, shunned: guess.shunned, caution: guess.caution, target: guess.target, perOverrun: guess.haste * w.perMakespan}
	// Finishing early leaves room for others, whatever the objective.
	const room = 0.01
	t.perFinish = max(t.perFinish, room*w.perLateness, w.Objective[model.MAD]/float64(in.NumTasks()), math.SmallestNonzeroFloat32)
	t.perFinish += guess.rush * stat.Mean(w.perCoreSecond, nil)
	delay := t.perFinish
	if t.target == 0 {
		delay += t.perOverrun
	}
	t.perRun = (guess.patience - 1) * delay
	for k, machine := range in.Machines {
		t.perTaken = append(t.perTaken, guess.thrift*delay*l.paces[k])
		t.perCoreSecond = append(t.perCoreSecond, w.perCoreSecond[k]+t.perTaken[k])
		if in.HasFailures() {
			t.failures = append(t.failures, failure{meanUpTime: math.Inf(1)})
		}
		if f := machine.Failure; f != nil {
			t.failures[k] = failure{f.Scale * math.Gamma(1+1/f.Shape), f.Repair}
		}
	}
	return t
}

// runTimes is expectedTimes without the shunned machines, unless the task has no other.
func (f *tariff) runTimes(t int, buffer []float64) []float64 {
	times := f.expectedTimes(t, buffer)
	if f.shunned == nil {
		return times
	}
	copy(buffer, times)
	for _, k := range f.shunned {
		buffer[k] = math.Inf(1)
	}
	if slices.Min(buffer) > math.MaxFloat64 {
		return f.expectedTimes(t, buffer)
	}
	return buffer
}

// expectedTimes is Instance.RunTimes with the restarts that a task should expect, were up-times exponential.
func (f *tariff) expectedTimes(t int, buffer []float64) []float64 {
	times := f.in.RunTimes(t, buffer)
	if f.failures == nil {
		return times
	}
	for k, time := range times {
		buffer[k] = time
		if up := f.failures[k].meanUpTime; up <= math.MaxFloat64 && time <= math.MaxFloat64 {
			const hopeless = 30 // up-times
			buffer[k] += f.caution * max((up+f.failures[k].repair)*math.Expm1(min(time/up, hopeless))-time, 0)
		}
	}
	return buffer
}

// demand is what a tariff needs to know of a task.
type demand struct{ cores, due, perLateness float64 }

func (f *tariff) demand(t int) demand {
	return demand{float64(f.in.Cores(t)), f.in.Deadline(t), f.perLateness * f.in.Priority(t)}
}

func (f *tariff) charge(d demand, k int, runTime, finish float64) float64 {
	charge := f.perFinish*finish + (f.perRun+f.perCoreSecond[k]*d.cores)*runTime
	if finish > f.target {
		charge += f.perOverrun * (finish - f.target)
	}
	if finish > d.due {
		charge += d.perLateness * (finish - d.due)
	}
	return charge
}
