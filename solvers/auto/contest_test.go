package auto_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

var (
	contestTime = flag.Duration("contest-time", 250*time.Millisecond, "each solver's time in a contest")
	contestSeed = flag.Uint64("contest-seed", 305, "draws the contests' instances")
)

var contestObjectives = []string{
	"makespan", "wait", "mad", "flowtime", "jobtime", "cost", "energy", "tardiness", "makespan=20000,cost=0.5", "makespan=50,flowtime=1",
}

// family is a kind of instance.
type family struct {
	name   string
	matrix bool // the lengths become inconsistent times
	config generate.CloudConfig
}

// instance has all that any objective needs.
func (f family) instance(seed uint64) *model.Instance {
	c := f.config
	c.Seed, c.Prices, c.Power, c.Priorities = seed, true, true, 3
	c.Deadlines, c.Jobs = cmp.Or(c.Deadlines, 3), cmp.Or(c.Jobs, c.Tasks/8)
	spec := modeltest.Must(generate.Cloud(c)).Spec
	if f.matrix {
		random := solvers.NewRand(seed, 0)
		for _, length := range spec.Tasks.Length {
			for _, machine := range spec.Machines {
				spec.Tasks.Times = append(spec.Tasks.Times, length/machine.Speed*(0.5+4*random.Float64()))
			}
		}
		spec.Tasks.Length = nil
	}
	return modeltest.Must(model.New(spec))
}

// families has one for each feature of the model.
func families() []family {
	type config = generate.CloudConfig
	const spread = generate.LogUniform
	return []family{
		{"batch", false, config{Tasks: 500}},
		{"arrivals", false, config{Tasks: 500, Load: 0.95, Lengths: spread}},
		{"matrix", true, config{Tasks: 500, Machines: 16, Deadlines: 1}},
		{"matrix-arrivals", true, config{Tasks: 500, Machines: 16, Load: 1}},
		{"matrix-workflow", true, config{Tasks: 300, Precedence: 0.3}},
		{"stream", false, config{Tasks: 20_000, Machines: 20, Load: 0.9, Lengths: spread}},
		{"small", false, config{Tasks: 50, Machines: 4, Load: 1.2, Deadlines: 2}},
		{"workflow", false, config{Tasks: 300, Precedence: 0.6}},
		{"cores", false, config{Tasks: 500, Machines: 6, TaskCores: 4, Cores: 8, Memory: 64, Load: 0.7}},
		{"wide", false, config{Tasks: 500, Machines: 6, TaskCores: 8, Data: 100, Sites: 3}},
		{"slots", false, config{Tasks: 400, Load: 0.95, Lengths: spread, Queue: new(2)}},
		{"overflow", false, config{Tasks: 500, Load: 1.1, Queue: new(2), Overflow: model.OverflowFSQSM}},
		{"shared", false, config{Tasks: 300, Load: 0.9, Cores: 2, TimeShared: true}},
		{"turns", false, config{Tasks: 200, Machines: 5, Load: 0.8, Cores: 2, Quantum: 5}},
		{"asleep", false, config{Tasks: 300, Load: 0.4, Wake: new(30.0), Deadlines: 2}},
		{"mixed", false, config{Tasks: 400, Machines: 6, Load: 0.7, Precedence: 0.3, TaskCores: 4, Queue: new(8), Deadlines: 4}},
		{"failures", false, config{Tasks: 300, Load: 0.6, Failure: &model.Failure{Shape: 1, Scale: 150, Repair: 20}, FailureSpread: 4}},
	}
}

// randomFamily mixes features and sizes that nobody chose.
func randomFamily(seed, number uint64) family {
	random := solvers.NewRand(seed, number)
	between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	c := generate.CloudConfig{Tasks: int(between(100, 5000)), Deadlines: between(1, 5)}
	c.Machines = int(between(2, min(float64(c.Tasks)/4, 100)))
	f := family{name: fmt.Sprintf("%dx%d", c.Tasks, c.Machines)}
	for _, feature := range []struct {
		name   string
		chance float64
		add    func()
	}{
		{"arrivals", 0.6, func() { c.Load = between(0.4, 1.5) }},
		{"matrix", 0.4, func() { f.matrix, c.Load = true, c.Load/1.5 }},
		{"spread", 0.5, func() { c.Lengths = generate.LogUniform }},
		{"workflow", 0.25, func() { c.Precedence = between(0.1, 0.9) }},
		{"cores", 0.3, func() { c.Cores = 2 << random.IntN(4); c.TaskCores = 1 + random.IntN(c.Cores) }},
		{"shared", 0.12, func() { c.TimeShared = true }},
		{"slots", 0.2, func() { c.Queue = new(random.IntN(8)) }},
		{"overflow", 0.12, func() { c.Queue, c.Overflow = new(random.IntN(8)), model.OverflowFSQSM }},
		{"asleep", 0.15, func() { c.Wake = new(between(1, 100)) }},
		{"data", 0.2, func() { c.Data, c.Sites = 100, 3 }},
	} {
		if random.Float64() < feature.chance {
			feature.add()
			f.name += "-" + feature.name
		}
	}
	f.config = c
	return f
}

// entrant is a solver with its value for each seed so far.
type entrant struct {
	solvers.Info
	params map[string]string
	values []float64
}

func (e *entrant) mean() float64 { return stat.Mean(e.values, nil) }

func byMean(a, b *entrant) int { return cmp.Compare(a.mean(), b.mean()) }

// run gives the entrant one thread, with the next seeds. Where machines fail, a value is the mean
// over the same draws for all, none of which a search has seen.
func (e *entrant) run(b *testing.B, in *model.Instance, objective string, seeds int) {
	const draws, firstDraw = 100, 1000
	weights := modeltest.Must(model.ParseObjective(objective))
	for range seeds {
		options := catalogue.Options{Algo: e.Name, Params: e.params, Objective: objective, Seed: uint64(1 + len(e.values)), Threads: 1, Budget: solvers.Budget{Time: *contestTime}}
		result := solve(b, in, options)
		if in.HasFailures() {
			result.Value = 0
			for options.Seed = firstDraw; options.Seed < firstDraw+draws; options.Seed++ {
				if e.Kind == solvers.Online || e.params != nil {
					result.Value += solve(b, in, options).Value / draws
				} else {
					result.Value += weights.Value(&modeltest.Must(rqcsa.Replay(b.Context(), in, result.Schedule.Plan, rqcsa.Options{Seed: options.Seed})).Metrics) / draws
				}
			}
		}
		e.values = append(e.values, result.Value)
	}
}

// contest runs every solver once, and then auto and the three best other planners with five seeds.
// It reports by how many percent auto's mean is below the best of their means, and how far auto with
// react=true is below the best policy. It fails if every run of one rival beats every run of ours.
func contest(b *testing.B, in *model.Instance, objective string) {
	const seeds, finalists = 5, 3
	var planning, reacts *entrant
	var planners, policies []*entrant
	for _, solver := range catalogue.All() {
		switch e := (&entrant{Info: solver.Info()}); {
		case e.Name == "auto":
			planning, reacts = e, &entrant{Info: e.Info, params: reacting}
			planning.run(b, in, objective, seeds)
			reacts.run(b, in, objective, 1)
		case e.Kind == solvers.Online:
			policies = append(policies, e)
			e.run(b, in, objective, 1)
		case e.Kind == solvers.Heuristic || e.Kind == solvers.Search:
			planners = append(planners, e)
			e.run(b, in, objective, 1)
		}
	}
	slices.SortStableFunc(planners, byMean)
	for _, e := range planners[:finalists] {
		e.run(b, in, objective, seeds-1)
	}
	margins := map[string]float64{"%-plan-below-policy": margin(planning, slices.MinFunc(policies, byMean))}
	decide(b, margins, planning, planners[:finalists])
	decide(b, margins, reacts, policies)
	for unit, value := range margins {
		b.ReportMetric(value, unit)
	}
	if b.Failed() { // its metrics are not printed
		b.Log(margins)
	}
}

func decide(b *testing.B, margins map[string]float64, ours *entrant, rivals []*entrant) {
	for _, e := range rivals {
		if worse(slices.Min(ours.values), slices.Max(e.values)) {
			b.Errorf("%s has %v, and auto %v", e.Name, e.values, ours.values)
		}
	}
	best := slices.MinFunc(rivals, byMean)
	margins["%-below-"+string(best.Kind)+"-"+best.Name] = margin(ours, best)
}

func margin(ours, rival *entrant) float64 {
	if modeltest.Close(rival.mean(), ours.mean()) {
		return 0
	}
	return 100 * (rival.mean() - ours.mean()) / max(rival.mean(), ours.mean())
}

// BenchmarkAgainstAll holds a contest for every family and objective.
func BenchmarkAgainstAll(b *testing.B) {
	for _, f := range families() {
		for _, objective := range contestObjectives {
			b.Run(f.name+"/"+objective, func(b *testing.B) { contest(b, f.instance(*contestSeed), objective) })
		}
	}
}

// BenchmarkAgainstAllAtRandom holds a contest on each of many random families, with the objectives in turn.
func BenchmarkAgainstAllAtRandom(b *testing.B) {
	for number := range uint64(6 * len(contestObjectives)) {
		f, objective := randomFamily(*contestSeed, number), contestObjectives[number%uint64(len(contestObjectives))]
		b.Run(f.name+"/"+objective, func(b *testing.B) { contest(b, f.instance(*contestSeed), objective) })
	}
}
