package auto_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

// leastAssignment adds one row at a time by Bellman-Ford over every row and column.
func leastAssignment(rows, columns int, cost func(row, column int) float64) (total float64) {
	holder := slices.Repeat([]int{-1}, columns)
	for row := range rows {
		distance, from := make([]float64, columns), slices.Repeat([]int{-1}, columns)
		for c := range distance {
			distance[c] = cost(row, c)
		}
		for changed := true; changed; {
			changed = false
			for via, other := range holder {
				for c := 0; other >= 0 && c < columns; c++ {
					if d := distance[via] - cost(other, via) + cost(other, c); d < distance[c]-1e-9 {
						distance[c], from[c], changed = d, via, true
					}
				}
			}
		}
		end := -1
		for c, other := range holder {
			if other < 0 && (end < 0 || distance[c] < distance[end]) {
				end = c
			}
		}
		for total += distance[end]; from[end] >= 0; end = from[end] {
			holder[end] = holder[from[end]]
		}
		holder[end] = row
	}
	return total
}

// sharedBatch has one-core tasks, on machines of several cores of which some share by time.
func sharedBatch(seed uint64, features modeltest.Features, unhindered bool) *model.Instance {
	features = features.OnlyPlain()
	features.Cores, features.TimeSharing, features.Costs = true, true, true
	if unhindered {
		features.Queues, features.Memory = false, false
	}
	spec := modeltest.Random(seed, features).Spec
	spec.Tasks.Cores = nil
	for k := 0; unhindered && k < len(spec.Machines); k++ {
		spec.Machines[k].Quantum = 0
	}
	return modeltest.Must(model.New(spec))
}

// With one evaluation only an exact method can say optimal, and it must not where sharing is hindered.
func TestFlowtimeUnderTimeSharingEqualsBruteForce(t *testing.T) {
	for seed := range uint64(600) {
		unhindered, objective := seed%2 == 0, []string{"flowtime", "wait", "flowtime=1,cost=2,wait=3"}[seed%3]
		in := sharedBatch(seed, modeltest.Mixed(seed, 5, 2), unhindered)
		got := solve(t, in, catalogue.Options{Objective: objective, Budget: solvers.Budget{Evals: 1}})
		if got.Stopped != model.StopOptimal && !unhindered {
			continue
		}
		if want := modeltest.Optimum(in, modeltest.Must(model.ParseObjective(objective))); !modeltest.Close(got.Value, want) || got.Stopped != model.StopOptimal {
			t.Errorf("%s, %s: %v (%s), and the optimum is %v", in.Name, objective, got.Value, got.Stopped, want)
		}
	}
}

// equalTasksWait is the total wait of so many tasks of one second that a machine gets at once.
func equalTasksWait(machine model.Machine, tasks int) (total float64) {
	for task := range tasks {
		if machine.TimeShared {
			total += max(float64(tasks)/float64(machine.Cores), 1) - 1
		} else {
			total += float64(task / machine.Cores)
		}
	}
	return total
}

func TestFlowtimeEqualsTheDenseAssignment(t *testing.T) {
	for seed := range uint64(3000) {
		features := modeltest.Mixed(seed, 45, 14).OnlyPlain()
		features.Costs = true
		in := modeltest.Random(seed, features)
		if seed >= 150 { // fractions, since rounding decides among the equal slots of several cores
			features.Tasks, features.Machines, features.Fractions = 20, 5, true
			in = sharedBatch(seed, features, true)
		}
		n, m := in.NumTasks(), in.NumMachines()
		flowtime, wait, cost := float64(min(seed%3, 1)), float64(seed%3%2*7+1), float64(seed%2)
		delays := make([]float64, n*m)
		for slot := range delays {
			delays[slot] = equalTasksWait(in.Machines[slot%m], slot/m+1) - equalTasksWait(in.Machines[slot%m], slot/m)
		}
		want := leastAssignment(n, n*m, func(task, slot int) float64 {
			machine, time := in.Machines[slot%m], in.RunTime(task, slot%m)
			if math.IsInf(time, 1) {
				return time
			}
			return (flowtime+wait/float64(n))*(machine.Ready+delays[slot]*time) + (flowtime+cost*machine.Price)*time
		})
		objective := fmt.Sprintf("flowtime=%v,wait=%v,cost=%v", flowtime, wait, cost)
		got := solve(t, in, catalogue.Options{Objective: objective, Budget: solvers.Budget{Evals: 1}})
		if !modeltest.Close(got.Value, want) || got.Stopped != model.StopOptimal {
			t.Errorf("%s, %s: %v (%s), want %v", in.Name, objective, got.Value, got.Stopped, want)
		}
	}
}

// Lengths and speeds have a method of their own, which must agree with that for a matrix.
func TestFlowtimeOfSpeedsEqualsThatOfTheirMatrix(t *testing.T) {
	for seed := range uint64(300) {
		in := modeltest.Random(seed, modeltest.Features{Tasks: 200, Machines: 20, Ready: true, Costs: true, Zeros: seed%3 == 0, Fractions: seed%2 == 0})
		spec := model.Spec{Machines: in.Machines}
		for task := range in.NumTasks() {
			spec.Tasks.Times = append(spec.Tasks.Times, in.RunTimes(task, make([]float64, in.NumMachines()))...)
		}
		options := catalogue.Options{Objective: []string{"flowtime", "wait", "flowtime=1,cost=3"}[seed/6%3]}
		if got, want := solve(t, in, options).Value, solve(t, modeltest.Must(model.New(spec)), options).Value; !modeltest.Close(got, want) {
			t.Errorf("%s, %s: %v, and from the matrix %v", in.Name, options.Objective, got, want)
		}
	}
}

func BenchmarkExact(b *testing.B) {
	etc := func(tasks, machines int, consistency string) func() (*model.Instance, error) {
		return func() (*model.Instance, error) {
			return generate.ETC(generate.ETCConfig{Tasks: tasks, Machines: machines, Consistency: consistency})
		}
	}
	cloud := func(config generate.CloudConfig) func() (*model.Instance, error) {
		return func() (*model.Instance, error) { return generate.Cloud(config) }
	}
	million := cloud(generate.CloudConfig{Tasks: 1_000_000, Machines: 100, Prices: true})
	for _, c := range []struct {
		name, objective string
		draw            func() (*model.Instance, error)
	}{
		{"consistent-512x16", "flowtime", etc(512, 16, generate.Consistent)},
		{"consistent-2048x64", "flowtime", etc(2048, 64, generate.Consistent)},
		{"consistent-8192x256", "flowtime", etc(8192, 256, generate.Consistent)},
		{"inconsistent-8192x256", "flowtime", etc(8192, 256, generate.Inconsistent)},
		{"transfers-2000x50", "flowtime", cloud(generate.CloudConfig{Tasks: 2000, Machines: 50, Data: 10})},
		{"ready-1000000x100", "flowtime", cloud(generate.CloudConfig{Tasks: 1_000_000, Machines: 100, Ready: 100_000})},
		{"shared-1000000x100", "flowtime", cloud(generate.CloudConfig{Tasks: 1_000_000, Machines: 100, Cores: 4, TimeShared: true})},
		{"lengths-1000000x100", "flowtime", million},
		{"lengths-1000000x100", "cost", million},
	} {
		b.Run(c.objective+"/"+c.name, func(b *testing.B) {
			in := modeltest.Must(c.draw())
			for b.Loop() {
				if result := solve(b, in, catalogue.Options{Objective: c.objective}); result.Stopped != model.StopOptimal {
					b.Errorf("stopped by %s", result.Stopped)
				}
			}
		})
	}
}
