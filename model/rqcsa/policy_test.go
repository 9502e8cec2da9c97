package rqcsa_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/model/rqcsa"
)

// shortestQueue gives each task to the machine with room where the fewest wait.
type shortestQueue struct{ machines *rqcsa.Ranking }

func (p *shortestQueue) Begin(view *rqcsa.View) {
	p.machines = view.Rank(rqcsa.WithRoom, func(k int) float64 { return float64(view.Waiting(k) - view.FreeCores(k)) })
}

func (p *shortestQueue) Place(task rqcsa.Task) int { return p.machines.First(task) }

func ExampleRun() {
	in, err := model.New(model.Spec{
		Machines: []model.Machine{{ID: "a"}, {ID: "b"}},
		Tasks:    model.Tasks{Length: []float64{4, 1, 2}, Arrival: []float64{0, 0, 1}},
	})
	if err != nil {
		panic(err)
	}
	schedule, err := rqcsa.Run(context.Background(), in, &shortestQueue{}, rqcsa.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(schedule.Machine, schedule.Metrics.Makespan)
	// Output: [0 1 1] 4
}

// scripted is a policy made of a function.
type scripted struct {
	view  *rqcsa.View
	place func(view *rqcsa.View, task rqcsa.Task) int
}

func (p *scripted) Begin(view *rqcsa.View)    { p.view = view }
func (p *scripted) Place(task rqcsa.Task) int { return p.place(p.view, task) }

func run(t *testing.T, in *model.Instance, policy rqcsa.Policy) *model.Schedule {
	t.Helper()
	schedule, err := rqcsa.Run(t.Context(), in, policy, rqcsa.Options{History: true})
	if err != nil {
		t.Fatalf("%s: %v", in.Name, err)
	}
	return schedule
}

func TestARankingEqualsAScanOfAllMachines(t *testing.T) {
	scan := func(view *rqcsa.View, task rqcsa.Task) int {
		best, least := rqcsa.Hold, math.MaxInt
		for k := range view.NumMachines() {
			if score := view.Waiting(k) - view.FreeCores(k); view.HasRoom(task, k) && score < least {
				best, least = k, score
			}
		}
		return best
	}
	for seed := range uint64(1000) {
		in := modeltest.Random(seed, modeltest.Mixed(seed, 120, 24))
		got, want := run(t, in, &shortestQueue{}), run(t, in, &scripted{place: scan})
		if !slices.Equal(got.Machine, want.Machine) || got.Metrics != want.Metrics {
			t.Fatalf("seed %d: got machines %v, want %v", seed, got.Machine, want.Machine)
		}
	}
}

func TestADropTakesItsSuccessorsAlong(t *testing.T) {
	in := instance(t, model.Spec{
		Machines: []model.Machine{{}},
		Tasks: model.Tasks{
			Length: []float64{9, 1, 1, 2}, Arrival: []float64{0, 0, 5, 1}, After: [][]int32{nil, {0, 3}, {1}, nil},
			Deadline: []float64{0, 0, 0, 3},
		},
	})
	got := run(t, in, &scripted{place: func(_ *rqcsa.View, task rqcsa.Task) int {
		if task.Size() == 9 {
			return rqcsa.Drop
		}
		return 0
	}})
	expectFigures(t, "drop", got, map[string]float64{"dropped": 3, "completed": 1, "makespan": 3, "flowtime": 2, "jobtime": 2, "late": 0})
}

func TestAWrongAnswerOfAPolicyIsAnError(t *testing.T) {
	in := instance(t, model.Spec{Machines: make([]model.Machine, 2), Tasks: model.Tasks{Times: []float64{1, math.Inf(1)}}})
	for answer, want := range map[int]string{1: "cannot run", 2: "cannot run", rqcsa.Keep: "cannot run", rqcsa.Hold: "cannot end"} {
		_, err := rqcsa.Run(t.Context(), in, &scripted{place: func(*rqcsa.View, rqcsa.Task) int { return answer }}, rqcsa.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("answer %d: got error %v, want one with %q", answer, err, want)
		}
	}
}

func TestAPolicyMeetsTasksInTheGivenOrder(t *testing.T) {
	in := instance(t, model.Spec{Machines: []model.Machine{{}}, Tasks: model.Tasks{Length: []float64{1, 2, 4}}})
	got := modeltest.Must(rqcsa.RunInOrder(t.Context(), in, &shortestQueue{}, []int32{2, 0, 1}, rqcsa.Options{}))
	if want := []float64{4, 5, 0}; !slices.Equal(got.Start, want) {
		t.Errorf("the starts are %v, want %v", got.Start, want)
	}
	if _, err := rqcsa.RunInOrder(t.Context(), in, &shortestQueue{}, []int32{2, 0}, rqcsa.Options{}); err == nil || !strings.Contains(err.Error(), `misses task "t1"`) {
		t.Errorf("an order without t1 gave the error %v", err)
	}
}
