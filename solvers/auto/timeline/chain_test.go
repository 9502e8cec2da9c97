package timeline

import (
	"math"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// randomChain starts from a random plan.
func randomChain(t *testing.T, in *model.Instance, objective string, seed uint64) *chain {
	meter := solvers.NewMeter(t.Context(), solvers.Budget{Evals: math.MaxInt32}, 1, nil)
	t.Cleanup(meter.Close)
	space, random := search.NewSpace(in, modeltest.Must(model.ParseObjective(objective)), seed, false), solvers.NewRand(seed, 0)
	plan, keys := model.Plan{}, make([]float64, in.NumTasks())
	for task := range keys {
		plan.Machine, keys[task] = append(plan.Machine, space.RandomMachine(int32(task), &random)), random.Float64()
	}
	plan.Order = model.SortedBy(keys)
	c := newChain(modeltest.Must(newProblem(meter, space, seed, plan)), random)
	c.spell = c.meanSpell()
	return c
}

func (c *chain) replayLanes(t *testing.T) *model.Schedule {
	plan := model.Plan{Machine: c.machine}
	for _, l := range c.lanes {
		plan.Order = l.appendTasks(plan.Order)
	}
	return modeltest.Must(rqcsa.Replay(t.Context(), c.Instance, plan, rqcsa.Options{}))
}

// independent has every feature under which lanes are exact, and whole numbers for many ties.
func independent(seed uint64) *model.Instance {
	features := modeltest.Mixed(seed, 30, 4)
	features.Precedence, features.Queues, features.Overflow, features.Failures = false, seed%3 == 0, false, false
	features.Arrivals = seed%4 > 0
	spec := modeltest.Random(seed, features).Spec
	for k := range spec.Machines {
		if machine := &spec.Machines[k]; machine.TimeShared {
			machine.Quantum, machine.Memory, machine.Queue = 0, 0, nil
		} else if machine.Queue != nil {
			machine.Queue = new(1 + *machine.Queue)
		}
	}
	for task := range spec.Tasks.Arrival { // so that machines also run dry
		spec.Tasks.Arrival[task] *= float64(1 + seed%7)
	}
	return modeltest.Must(model.New(spec))
}

func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(a, b, 1) }

func TestEveryMoveGivesWhatTheReplayDoes(t *testing.T) {
	objectives := []string{"makespan", "wait", "flowtime", "jobtime", "energy", "tardiness", "makespan=1,cost=2,wait=3,energy=0.1,tardiness=1,jobtime=2"}
	checked := 0
	for seed := range uint64(1500) {
		in, objective := independent(seed), objectives[seed%uint64(len(objectives))]
		c := randomChain(t, in, objective, seed)
		if c.coupled {
			continue
		}
		c.refresh(0.5)
		for move := range 100 {
			if !c.step(c.unit*float64(move%5)) && move > 0 {
				continue
			}
			checked++
			schedule := c.replayLanes(t)
			for _, l := range c.lanes {
				for _, e := range l {
					if !nearly(e.finish, schedule.Finish[e.task]) {
						t.Fatalf("seed %d, move %d: task %d finishes at %v, and in the replay at %v", seed, move, e.task, e.finish, schedule.Finish[e.task])
					}
				}
			}
			if got, want := c.value(), c.Objective.Value(&schedule.Metrics); !nearly(got, want) {
				t.Fatalf("seed %d, move %d: %s is %v, and in the replay %v", seed, move, objective, got, want)
			}
		}
	}
	if checked < 30_000 {
		t.Errorf("only %d moves were made", checked)
	}
}

func (c *chain) guideValue() (value float64) {
	for k, l := range c.lanes {
		for i := range l {
			value += c.cost(&l[i], int32(k))
		}
		value += c.spans[k].cost(l.finish())
		if len(l) > 0 && c.Instance.Machines[k].Wake != nil {
			value += c.PerAwakeSecond[k] * (c.span - l.firstArrival())
		}
	}
	return value
}

func TestSettledDraftsGiveTheGuidesRise(t *testing.T) {
	for seed := range uint64(500) {
		c := randomChain(t, independent(seed), "makespan=1,cost=2,wait=3,energy=0.1,tardiness=1,jobtime=2", seed)
		c.refresh(0.5)
		for move := 0; move < 100 && !c.coupled; move++ {
			drafts, before := c.propose(), c.guideValue()
			if !c.within(drafts, math.MaxFloat64) {
				t.Fatalf("seed %d, move %d is beyond any limit", seed, move)
			}
			for i := range drafts {
				c.adopt(&drafts[i])
			}
			if got, want := before+outlook(drafts), c.guideValue(); !nearly(got, want) {
				t.Fatalf("seed %d, move %d: the drafts promised %v, and the guide is %v", seed, move, got, want)
			}
		}
	}
}

func TestBestPlanHasItsValueWhateverTheFeatures(t *testing.T) {
	objectives := []string{"makespan", "wait", "mad", "jobtime", "energy", "tardiness=1,flowtime=0.1,mad=2"}
	for seed := range uint64(1500) {
		features := modeltest.Mixed(seed, 25, 4)
		features.Overflow, features.Failures = false, false
		c := randomChain(t, modeltest.Random(seed, features), objectives[seed%uint64(len(objectives))], seed)
		first := c.bestValue
		for _, heat := range []float64{3, 0.1, 0} {
			c.spent, c.quota = 0, 20
			c.sweep(stage{temperature: heat * c.unit, blur: min(heat, 1), work: 100_000, replays: 500})
		}
		schedule := modeltest.Must(rqcsa.Replay(t.Context(), c.Instance, c.bestPlan(), rqcsa.Options{}))
		if want := c.Objective.Value(&schedule.Metrics); !nearly(c.bestValue, want) || c.bestValue > first {
			t.Fatalf("seed %d: from %v to %v, and in the replay %v", seed, first, c.bestValue, want)
		}
	}
}
